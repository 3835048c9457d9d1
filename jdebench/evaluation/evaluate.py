"""One method on one simulated data set: its metrics at each level, and its runtime."""

from typing import Literal, NamedTuple

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.design import Design
from jdebench.engine.pair_run import PairRun
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort

from .genes import evaluate_genes, matched_haystack, set_against_null
from .metrics import LevelResult
from .pairs import evaluate_pairs
from .stopwatch import Stopwatch

Permutations = int | Literal["auto"]


class Evaluation(NamedTuple):
    #: A pair method has both levels: each gene gets its best pair's score.
    levels: dict[str, LevelResult]
    seconds: float
    startup_seconds: float
    #: Whether code was compiled or imported while the clock ran.
    cold: bool
    notes: tuple[str, ...]

    @property
    def metrics(self) -> dict[str, dict[str, float]]:
        return {level: result.metrics for level, result in self.levels.items()}

    @property
    def roc(self) -> dict[str, np.ndarray]:
        return {level: result.roc for level, result in self.levels.items() if result.roc is not None}


def cohort_of(data: Dataset, strata: bool) -> Cohort:
    """A new one each time, so that no method's time gains from what another has cached."""
    return Cohort.of(data.X, Design.of(data.y, strata=data.batch if strata else None))


def score_null_genes(
    result: LevelResult, method: Method, data: Dataset, *, seed: int, strata: bool, threads: int
) -> None:
    """Complete a pair method's gene level that awaits its null. That takes a scan of a second data set."""
    cohort, columns = matched_haystack(data, cohort_of(data, strata))
    run = engine.run(method, cohort, engine.Options(seed, resources=Resources(threads)))
    set_against_null(result, run.gene_best()[columns], data)


def evaluate(
    method: Method,
    data: Dataset,
    *,
    seed: int = 0,
    permutations: Permutations = 0,
    strata: bool = False,
    threads: int = 1,
    genes: bool = True,
) -> Evaluation:
    """Raises `Unsuitable` if the method declines the data, and another error if it fails or returns NaN.

    `genes=False` lets a pair method leave its gene level awaiting the null, where pairs were planted.
    """
    cohort, resources, clock = cohort_of(data, strata), Resources(threads=threads), Stopwatch()
    count = None if permutations == "auto" else permutations
    notes: tuple[str, ...] = ()
    listed = [data.true_pairs, data.null_pairs, *data.decoys.values()]
    pairs = np.concatenate(listed) if data.mode == "listed" and method.level == "pair" else None
    with clock:
        run = engine.run(method, cohort, engine.Options(seed, pairs, resources))
    if not isinstance(run, PairRun):
        result, notes = evaluate_genes(run, data, count, clock)
        levels = {"gene": result}
    else:
        levels = evaluate_pairs(run, data, pairs, count, clock)
        if levels["gene"].awaiting_null and (genes or data.level == "gene"):
            score_null_genes(levels["gene"], method, data, seed=seed, strata=strata, threads=threads)
    return Evaluation(levels, clock.seconds, clock.startup_seconds, clock.cold, notes)
