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
from jdebench.kernels.cohort import Cohort
from jdebench.simulation.simulate import Scenario

from . import cases
from .cases import Case, CaseSpec
from .time_limit import TimeLimitExceeded, time_limit

T = TypeVar("T")

#: The least CPU time that one case may take before it counts as a hang. It leaves room for compilation.
TIME_LIMIT_SECONDS = 15.0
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
    candidates: np.ndarray
    score: np.ndarray
    p_value: np.ndarray | None
    #: Candidates that the method itself leaves out, for holding a tied gene.
    left_out: np.ndarray


def candidate_name(candidate: np.ndarray) -> str:
    return f"gene {candidate[0]}" if len(candidate) == 1 else f"pair ({candidate[0]}, {candidate[1]})"


class Subject:
    def __init__(self, method: Method, scenarios: Sequence[Scenario] = (), seed: int = 0) -> None:
        self.method, self._seed = method, seed
        #: Where its author expects it to find something.
        self.scenarios = scenarios
        self.scores_pairs = method.level == "pair"
        self.is_search = isinstance(method, PairMethod) and method.search
        self._time_limit = _FIRST_CALL_SECONDS
        self._kept: dict[Any, Any] = {}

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
        case, start = cases.ordinary(spec), time.perf_counter()
        scores = self.scores(case)
        self._time_limit = max(TIME_LIMIT_SECONDS, 20 * (time.perf_counter() - start))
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
    def running(self, case: Case, *, limited: bool = True) -> Iterator[None]:
        """Turn whatever goes wrong in the method into a finding on `case`."""
        try:
            with (
                time_limit(self._time_limit if limited else np.inf),
                warnings.catch_warnings(action="ignore"),
            ):
                yield
        except TimeLimitExceeded as error:
            places = describe_failure(error).partition("\n")[2]
            message = (
                f"It had not returned after {self._time_limit:.0f} s. Give every loop a limit.\n{places}"
            )
            raise Hung(message.strip(), case) from None
        except Failed:
            raise
        except Unsuitable as error:
            raise Declined(f"It declines the data: {error}", case) from error
        except (Exception, SystemExit) as error:
            raise Failed(describe_failure(error), case) from error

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
