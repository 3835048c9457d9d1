"""What a run offers, whether its candidates are pairs or genes.

Candidates are given as column indices, in an array of shape (m, 2) for pairs or (m, 1) for genes.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from jdebench.contracts.method import Method
from jdebench.core.errors import Unsuitable
from jdebench.core.seeds import generator
from jdebench.kernels.cohort import Cohort

from .resources import Resources

MAX_PERMUTATIONS = 100_000_000
FDR_LEVEL = 0.05
_MOST_REDRAWS = 1000

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    seed: int = 0
    #: The only candidates of a pair method; by default all pairs are.
    pairs: np.ndarray | None = None
    resources: Resources = field(default_factory=Resources)
    #: The false discovery rate at which pairs are selected.
    fdr: float = FDR_LEVEL


class Ranked(NamedTuple):
    candidates: np.ndarray
    score: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class Inference:
    """The test of a run. Each array has one value for each candidate that was asked about."""

    score: np.ndarray
    #: NaN where there is no score.
    p_value: np.ndarray
    selected: np.ndarray
    #: What orders the candidates: the score, or a gene's score standardised against its own null.
    ranking: np.ndarray
    #: How many of all candidates are selected.
    passing: int
    #: The most that any candidate got; 0 if the p-values are the method's own.
    permutations: int
    #: What a reader of the result must know.
    notes: tuple[str, ...] = ()


class Run(ABC):
    """A method on a cohort, under the observed labels or one permutation of them."""

    method: Method

    def __init__(self, method: Method, cohort: Cohort, options: Options) -> None:
        #: `cohort` holds the values that are scored: for a robust method, the normal scores of `given`.
        self.method, self.given, self.cohort = method, cohort, method.as_scored(cohort)
        self.seed, self.resources, self.fdr = options.seed, options.resources, options.fdr
        #: 0 for the observed labels, then 1, 2, ...
        self.permutation = 0

    def using(self, resources: Resources) -> Self:
        twin = copy(self)
        twin.resources = resources
        return twin

    @property
    def details(self) -> Mapping[str, Any]:
        """Whatever else the method found."""
        return {}

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader must know about the scoring so far."""
        return ()

    @property
    def batch_size(self) -> int:
        """How many permutations are cheaper together than apart."""
        return 1

    @property
    def own_p_values_hold(self) -> bool:
        """Whether analytic p-values suit the design. If they do not, they are withheld."""
        design = self.cohort.design
        return design.is_simple or (self.method.stratified and design.units is None)

    def _on_accepted_labels(self, work: Callable[[], T]) -> T:
        """Do `work`, and draw this permutation anew while the method declines its class sizes.

        Only units of unequal size change those sizes. The null is then that of the permutations that the
        method accepts. The observed one is among them, so the test stays exact.
        """
        if not self.permutation or self.cohort.design.units is None:
            return work()
        for attempt in range(_MOST_REDRAWS):
            try:
                self.method.require_class_sizes(self.cohort)
                return work()
            except Unsuitable as error:
                cause = error
                self.cohort = self.cohort.permuted(generator(self.seed, "redraw", self.permutation, attempt))
        raise Unsuitable(f"{self.method.name} declines nearly every permutation of the units. {cause}")

    @property
    def is_large(self) -> bool:
        """Whether threads should share the work of one permutation, in place of taking one each."""
        return False

    @property
    @abstractmethod
    def n_candidates(self) -> int: ...

    @property
    @abstractmethod
    def tied_genes(self) -> np.ndarray:
        """The genes that these labels leave without a usable score."""

    @abstractmethod
    def all_candidates(self) -> np.ndarray: ...

    @abstractmethod
    def permuted(self, number: int) -> Self:
        """This run under permutation `number` (1, 2, ...), with every step that sees labels redone."""

    @abstractmethod
    def score(self, candidates: np.ndarray) -> np.ndarray:
        """Exact scores, in the order given; NaN where undefined."""

    @abstractmethod
    def top(self, k: int) -> Ranked:
        """The best k candidates, best first; fewer if fewer have a score."""

    @abstractmethod
    def gene_best(self) -> np.ndarray:
        """Each gene's own score, or that of its best pair; NaN if it has none."""

    @abstractmethod
    def _analytic_p_values(self, candidates: np.ndarray) -> np.ndarray | None: ...

    def own_p_values(self, candidates: np.ndarray) -> np.ndarray | None:
        """The method's analytic p-values, if it has any that suit the design."""
        return self._analytic_p_values(candidates) if self.own_p_values_hold else None

    def withholds_p_values(self, candidates: np.ndarray) -> bool:
        """Whether the method has analytic p-values for these candidates that do not suit the design."""
        return not self.own_p_values_hold and self._analytic_p_values(candidates) is not None

    @abstractmethod
    def test(self, candidates: np.ndarray, permutations: int | None = None) -> Inference | None:
        """Test all candidates, and report on these. `permutations=None` takes the default number.

        The result is None if `permutations` is 0 and the method selects nothing by itself.
        """
