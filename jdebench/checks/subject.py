"""The method under test, seen the same way whether it scores pairs or genes."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import Unsuitable, describe_failure
from jdebench.kernels.cohort import Cohort
from jdebench.simulation.simulate import Scenario

from . import cases
from .cases import Case, CaseSpec
from .differences import ROUNDING

T = TypeVar("T")

#: The least CPU time that one case may take before it counts as a hang. It leaves room for compilation.
TIME_LIMIT_SECONDS = 15.0
_FIRST_CALL_SECONDS = 120.0
#: A case with more values than the ordinary one gets more time, up to this factor.
_MOST_EXTRA_TIME = 8


class Failed(Exception):
    """A check's finding, with the cases that show it."""

    def __init__(self, message: str, *shown_by: Case) -> None:
        super().__init__(message)
        self.cases = shown_by


class Declined(Failed):
    """The method raised Unsuitable."""


class Stopped(Failed):
    """The method hung, or crashed its process."""


class NotApplicable(Exception):
    """The method has nothing for this check to test."""


class Running(NamedTuple):
    case: Case
    #: The CPU time after which it counts as a hang.
    seconds: float


#: Is told when the method starts on a case, and None when it has finished.
Announce = Callable[[Running | None], None]


class Scores(NamedTuple):
    #: Column indices: (m, 2) for pairs, (m, 1) for genes.
    candidates: np.ndarray
    score: np.ndarray
    p_value: np.ndarray | None
    #: Candidates that the method itself leaves out, for holding a tied gene.
    left_out: np.ndarray


def candidate_name(candidate: np.ndarray) -> str:
    return f"gene {candidate[0]}" if len(candidate) == 1 else f"pair ({candidate[0]}, {candidate[1]})"


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


class Subject:
    def __init__(
        self, method: Method, announce: Announce, scenarios: Sequence[Scenario] = (), seed: int = 0
    ) -> None:
        self.method, self._announce, self._seed = method, announce, seed
        #: The share of its size by which a score may differ from itself.
        self.tolerance = max(ROUNDING, 2 * method.tolerance)
        #: Where its author expects it to find something.
        self.scenarios = scenarios
        self.scores_pairs = method.level == "pair"
        self.is_search = isinstance(method, PairMethod) and method.search
        self._time_limit, self._ordinary_values = _FIRST_CALL_SECONDS, np.inf
        self._kept: dict[Any, Any] = {}

    def configured(self, **settings: Any) -> Self:
        """The same subject with other parameter values, on cases of the same size."""
        twin = copy(self)
        twin.method, twin._kept = self.method.configure(**settings), {}
        return twin

    def once(self, key: Any, compute: Callable[[], T]) -> T:
        """Share a result between checks."""
        if key not in self._kept:
            self._kept[key] = compute()
        return self._kept[key]

    @cached_property
    def _first_run(self) -> tuple[CaseSpec, Case, Scores]:
        n0 = max(cases.SMALL_CLASS, self.method.min_class_size)
        # Six genes keep a slow pair score quick; a search or a gene method needs many genes.
        small = CaseSpec(n0, n0 + 4, 6 if self.scores_pairs and not self.is_search else 28, self._seed)
        try:
            return self._first_run_at(small)
        except Declined:
            return self._first_run_at(CaseSpec(3 * small.n0, 3 * small.n1, 5 * small.genes, self._seed))

    def _first_run_at(self, spec: CaseSpec) -> tuple[CaseSpec, Case, Scores]:
        case, start = cases.ordinary(spec), _cpu_seconds()
        scores = self.scores(case)
        self._time_limit = max(TIME_LIMIT_SECONDS, 20 * (_cpu_seconds() - start))
        self._ordinary_values = case.X.size
        return spec, case, scores

    @property
    def spec(self) -> CaseSpec:
        return self._first_run[0]

    @property
    def ordinary(self) -> Case:
        return self._first_run[1]

    @property
    def reference(self) -> Scores:
        """Its scores on the ordinary case."""
        return self._first_run[2]

    @contextmanager
    def running(self, case: Case) -> Iterator[None]:
        """Turn whatever goes wrong in the method into a finding on `case`."""
        extra_time = min(max(case.X.size / self._ordinary_values, 1), _MOST_EXTRA_TIME)
        self._announce(Running(case, self._time_limit * extra_time))
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except Failed:
            raise
        except Unsuitable as error:
            raise Declined(f"It declines the data: {error}", case) from error
        except (Exception, SystemExit) as error:
            raise Failed(describe_failure(error), case) from error
        finally:
            self._announce(None)

    def run(
        self, cohort: Cohort, seed: int = 0, listed: np.ndarray | None = None, threads: int = 1
    ) -> engine.Run:
        """Only a pair method that is no search can be held to the `listed` candidates."""
        pairs = listed if self.scores_pairs and not self.is_search else None
        return engine.run(self.method, cohort, engine.Options(seed, pairs, engine.Resources(threads)))

    def scores(
        self,
        case: Case,
        candidates: np.ndarray | None = None,
        *,
        seed: int = 0,
        threads: int = 1,
        cohort: Cohort | None = None,
    ) -> Scores:
        """Score `candidates` (by default all) through the engine, on `cohort` or on a new one of the case."""
        cohort = cohort or case.cohort()
        with self.running(case):
            run = self.run(cohort, seed, candidates, threads)
            candidates = run.all_candidates() if candidates is None else np.sort(candidates, axis=1)
            score, p_value, tied = run.score(candidates), run.own_p_values(candidates), run.tied_genes
        return Scores(candidates, score, p_value, np.isin(candidates, tied).max(axis=1))
