"""The trials of a comparison, and the standard error of what they measure.

Trials share their samples, so the error is not that of a mean of independent values. It is the spread that
another cohort of the same size would show.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from jdebench import engine
from jdebench.core.estimates import Estimate
from jdebench.core.seeds import generator
from jdebench.kernels import Cohort

from .splits import deal, subset
from .trial import Trial

#: The jackknife leaves out one of this many parts.
_PARTS = 5


@dataclass(frozen=True)
class Scheme(ABC):
    cohorts: tuple[Cohort, ...]
    replicates: int
    options: engine.Options

    name: ClassVar[str]

    def _trial(self, first: Cohort, second: Cohort, *place: int) -> Trial:
        seed = int(generator(self.options.seed, "trial", *place).integers(2**62))
        return Trial(first, second, replace(self.options, seed=seed))

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Trial]: ...

    @abstractmethod
    def estimate(self, values: np.ndarray) -> Estimate:
        """From one value for each trial."""


class Halves(Scheme):
    """One cohort is halved again and again, and each half in turn finds the pairs."""

    name = "halves"

    def __len__(self) -> int:
        return 2 * self.replicates

    def __iter__(self) -> Iterator[Trial]:
        (cohort,) = self.cohorts
        for replicate in range(self.replicates):
            half = deal(cohort.design, 2, generator(self.options.seed, "halves", replicate))
            first, second = subset(cohort, half == 0), subset(cohort, half == 1)
            yield self._trial(first, second, replicate, 0)
            yield self._trial(second, first, replicate, 1)

    def estimate(self, values: np.ndarray) -> Estimate:
        """Nadeau and Bengio's correction, for equal halves: one trial's variance stands for the cohort's."""
        of_splitting = Estimate.mean_of(values.reshape(-1, 2).mean(axis=1))
        error = np.sqrt(values.var(ddof=1) + of_splitting.error**2)
        return of_splitting._replace(error=float(error))


class TwoCohorts(Scheme):
    """The first cohort finds the pairs and the second tests them. Further trials serve only the error."""

    name = "two cohorts"

    def __len__(self) -> int:
        return 1 + self.replicates

    def __iter__(self) -> Iterator[Trial]:
        yield self._trial(self.cohorts[0], self.cohorts[1])
        for replicate in range(self.replicates):
            rng = generator(self.options.seed, "jackknife", replicate)
            first, second = (subset(cohort, deal(cohort.design, _PARTS, rng) > 0) for cohort in self.cohorts)
            yield self._trial(first, second, replicate)

    def estimate(self, values: np.ndarray) -> Estimate:
        """The delete-d jackknife, which unlike delete-1 holds for a choice of the best pairs."""
        error = np.sqrt((_PARTS - 1) * values[1:].var(ddof=1))
        return Estimate(float(values[0]), float(error), self.replicates)
