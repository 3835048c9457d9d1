"""One method on one simulated data set: its metrics at each level, and its runtime."""

from typing import Literal, NamedTuple

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.design import Design
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.cohort import Cohort

from .genes import evaluate_genes, score_null_genes
from .metrics import LevelResult
from .pairs import evaluate_all_pairs, evaluate_listed_pairs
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


def design_of(data: Dataset, strata: bool) -> Design:
    return Design.of(data.y, strata=data.batch if strata else None)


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
    design, clock = design_of(data, strata), Stopwatch()
    # A new cohort each time, so that no method's time gains from what another has cached.
    cohort = Cohort.of(data.X, design)
    count = None if permutations == "auto" else permutations
    listed = [data.true_pairs, data.null_pairs, *data.decoys.values()]
    pairs = np.concatenate(listed) if data.mode == "listed" and method.level == "pair" else None
    options = engine.Options(seed, pairs, engine.Resources(threads))
    with clock:
        run = engine.run(method, cohort, options)
    notes: tuple[str, ...] = ()
    if not isinstance(run, PairRun):
        result, notes = evaluate_genes(run, data, count, clock)
        levels = {"gene": result}
    elif pairs is not None:
        levels = evaluate_listed_pairs(run, data, pairs, count, clock)
    else:
        levels = evaluate_all_pairs(run, data, count, clock)
        if levels["gene"].awaiting_null and (genes or data.level == "gene"):
            score_null_genes(levels["gene"], method, data, design, options)
    return Evaluation(levels, clock.seconds, clock.startup_seconds, clock.cold, notes)
