"""One method on one simulated data set: its metrics at each level, and its runtime."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.metric import Metric
from jdebench.contracts.simulator import Dataset
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.engine.base import FDR_LEVEL
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.cohort import Cohort

from .all_pairs import HELD_PAIRS
from .genes import evaluate_genes, score_null_genes
from .metrics import LevelResult
from .nulls import NullDraws
from .pairs import evaluate_all_pairs, evaluate_listed_pairs
from .stopwatch import Stopwatch
from .warning_count import WarningCount, counting_warnings

Permutations = int | Literal["auto"]


class Evaluation(NamedTuple):
    #: A pair method has both levels: each gene gets its best pair's score.
    levels: dict[str, LevelResult]
    seconds: float
    startup_seconds: float
    #: Whether code was compiled or imported while the clock ran.
    cold: bool
    notes: tuple[str, ...]
    warnings: WarningCount

    @property
    def metrics(self) -> dict[str, dict[str, float]]:
        return {level: result.metrics for level, result in self.levels.items()}


def design_of(data: Dataset, strata: bool, unit: bool) -> Design:
    return Design.of(data.y, strata=data.batch if strata else None, units=data.unit if unit else None)


def _refuse_too_many_pairs(metrics: Sequence[Metric], genes: int) -> None:
    for metric in metrics:
        if math.comb(genes, 2) > HELD_PAIRS and metric.level != "gene" and not metric.asks_for("weights"):
            raise JdebenchError(
                f"The metric {metric.name} takes every pair's score, but {genes:,} genes have more than "
                f"{HELD_PAIRS:,} pairs. Let it ask for `weights` too: it then gets the best pairs, the true "
                "pairs and a sample of the rest, and each score stands for that many pairs."
            )


def _add_user_metrics(levels: dict[str, LevelResult], metrics: Sequence[Metric]) -> None:
    for level, result in levels.items():
        if (wanted := [metric for metric in metrics if metric.level in (None, level)]) and result.scored:
            scored = result.scored()
            if scored.truth.any():
                result.metrics |= {metric.name: metric.measure(*scored) for metric in wanted}


def evaluate(
    method: Method,
    data: Dataset,
    *,
    seed: int = 0,
    permutations: Permutations = 0,
    strata: bool = False,
    unit: bool = True,
    threads: int = 1,
    genes: bool = True,
    fdr: float = FDR_LEVEL,
    draws: NullDraws | None = None,
    metrics: Sequence[Metric] = (),
) -> Evaluation:
    """Raises `Unsuitable` if the method declines the data, and another error if it fails or returns NaN.

    `genes=False` lets a pair method leave its gene level awaiting the null, where pairs were planted.
    `draws` supply the null units of a data set that has none. `metrics` are the user's.
    """
    design, clock = design_of(data, strata, unit), Stopwatch()
    # A new cohort each time, so that no method's time gains from what another has cached.
    cohort = Cohort.of(data.X, design)
    count = None if permutations == "auto" else permutations
    listed = [data.true_pairs, data.null_pairs, *data.decoys.values()]
    pairs = np.concatenate(listed) if data.mode == "listed" and method.level == "pair" else None
    options = engine.Options(seed, pairs, engine.Resources(threads), fdr)
    if method.level == "pair" and pairs is None:
        _refuse_too_many_pairs(metrics, cohort.n_genes)
    notes: tuple[str, ...] = ()
    with counting_warnings() as warnings:
        with clock:
            run = engine.run(method, cohort, options)
        if not isinstance(run, PairRun):
            result, notes = evaluate_genes(run, data, count, clock, draws)
            levels = {"gene": result}
        elif pairs is not None:
            levels = evaluate_listed_pairs(run, data, pairs, count, clock)
        else:
            levels = evaluate_all_pairs(run, data, count, clock, draws)
            if levels["gene"].awaiting_null and (genes or data.level == "gene"):
                score_null_genes(levels["gene"], method, data, design, options, draws)
    if count and method.level == "pair" and (count + 1) * fdr < 1 - 1e-9:
        notes += (
            f"No pair can be selected: {count:,} permutations cannot resolve an FDR of {fdr:g}. "
            f"Use at least {math.ceil(1 / fdr - 1e-9) - 1:,}, or permutations=auto.",
        )
    _add_user_metrics(levels, metrics)
    return Evaluation(levels, clock.seconds, clock.startup_seconds, clock.cold, notes + run.notes, warnings)
