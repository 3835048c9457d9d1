"""The method under test, seen the same way whether it scores pairs or genes."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import Unsuitable, describe_failure
from jdebench.engine.pair_run import PairRun
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort
from jdebench.simulation.simulate import Scenario

from . import cases
from .cases import Case, Design
from .time_limit import OutOfPatience, patience

T = TypeVar("T")

#: The least CPU time that one case may take before it counts as a hang. It leaves room for compilation.
PATIENCE_SECONDS = 15.0
_FIRST_CALL_SECONDS = 120.0


class Failed(Exception):
    """A check's finding, with the cases that show it."""

    def __init__(self, message: str, *shown_by: Case) -> None:
        super().__init__(message)
        self.cases = shown_by


class Declined(Failed):
    """The method raised Unsuitable."""


class Hung(Failed):
    """The method did not return."""


class NotApplicable(Exception):
    """The method has nothing for this check to test."""


class Scores(NamedTuple):
    #: Column indices: (m, 2) for pairs, (m, 1) for genes.
    units: np.ndarray
    score: np.ndarray
    p_value: np.ndarray | None
    #: Units that the method itself leaves out, for holding a tied gene.
    left_out: np.ndarray


def unit_name(unit: np.ndarray) -> str:
    return f"gene {unit[0]}" if len(unit) == 1 else f"pair ({unit[0]}, {unit[1]})"


class Subject:
    def __init__(self, method: Method, scenarios: Sequence[Scenario] = (), seed: int = 0) -> None:
        self.method, self._seed = method, seed
        #: Where its author expects it to find something.
        self.scenarios = scenarios
        self.scores_pairs = isinstance(method, PairMethod)
        self.is_search = isinstance(method, PairMethod) and method.search
        self._patience = _FIRST_CALL_SECONDS
        self._kept: dict[Any, Any] = {}

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        """Share a result between checks."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    @cached_property
    def _first_run(self) -> tuple[Design, Case, Scores]:
        n0 = max(cases.SMALL_CLASS, self.method.min_class_size)
        # Six genes keep a slow pair score quick; a search or a gene method needs a crowd.
        small = Design(n0, n0 + 4, 6 if self.scores_pairs and not self.is_search else 28, self._seed)
        try:
            return self._first_run_at(small)
        except Declined:
            return self._first_run_at(Design(3 * small.n0, 3 * small.n1, 5 * small.genes, self._seed))

    def _first_run_at(self, design: Design) -> tuple[Design, Case, Scores]:
        case, start = cases.ordinary(design), time.perf_counter()
        scores = self.scores(case)
        self._patience = max(PATIENCE_SECONDS, 20 * (time.perf_counter() - start))
        return design, case, scores

    @property
    def design(self) -> Design:
        return self._first_run[0]

    @property
    def ordinary(self) -> Case:
        return self._first_run[1]

    @property
    def reference(self) -> Scores:
        """Its scores on the ordinary case."""
        return self._first_run[2]

    @contextmanager
    def running(self, case: Case, *, limited: bool = True) -> Iterator[None]:
        """Turn whatever goes wrong in the method into a finding on `case`."""
        try:
            with patience(self._patience if limited else np.inf), warnings.catch_warnings(action="ignore"):
                yield
        except OutOfPatience as error:
            places = describe_failure(error).partition("\n")[2]
            message = f"It had not returned after {self._patience:.0f} s. Give every loop a limit.\n{places}"
            raise Hung(message.strip(), case) from None
        except Failed:
            raise
        except Unsuitable as error:
            raise Declined(f"It declines the data: {error}", case) from error
        except (Exception, SystemExit) as error:
            raise Failed(describe_failure(error), case) from error

    def pair_scan(
        self, cohort: Cohort, seed: int = 0, pairs: np.ndarray | None = None, threads: int = 1
    ) -> PairRun:
        assert isinstance(self.method, PairMethod)
        return engine.run(
            self.method, cohort, engine.Options(seed, None if self.is_search else pairs, Resources(threads))
        )

    def all_units(self, genes: int) -> np.ndarray:
        return np.column_stack(np.triu_indices(genes, 1)) if self.scores_pairs else np.arange(genes)[:, None]

    def scores(
        self,
        case: Case,
        units: np.ndarray | None = None,
        *,
        seed: int = 0,
        threads: int = 1,
        cohort: Cohort | None = None,
    ) -> Scores:
        """Score `units` (by default all) through the engine, on `cohort` or on a new one of the case."""
        cohort, wanted = cohort or case.cohort(), units
        units = self.all_units(cohort.n_genes) if wanted is None else np.sort(wanted, axis=1)
        with self.running(case):
            pairs = wanted if self.scores_pairs and not self.is_search else None
            run = engine.run(self.method, cohort, engine.Options(seed, pairs, Resources(threads)))
            score, p_value, tied = run.score(units), run.own_p_values(units), run.tied_genes
        return Scores(units, score, p_value, np.isin(units, tied).max(axis=1))
