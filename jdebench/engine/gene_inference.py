"""Testing each gene against its own permutation null.

A gene is selected where p <= pfer / genes (extended Bonferroni). It stops being permuted at the very
permutation that gives it too many exceedances ever to be selected, and at least `LEAST_EXCEEDANCES`
(Besag and Clifford 1991). So selections equal those of the full run, and batches change no result.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from jdebench.core.errors import JdebenchError

from .base import MAX_PERMUTATIONS, Inference
from .permutations import NullTally, permute
from .resources import Resources

if TYPE_CHECKING:
    from .gene_run import GeneRun

LEAST_EXCEEDANCES = 10
LEAST_DEFAULT_PERMUTATIONS = 10_000
#: Null scores held at a time.
_BATCH_VALUES = 1_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneInference(Inference):
    #: How many permutations each gene got, and how many of them reached its score.
    draws: np.ndarray | None = None
    exceedances: np.ndarray | None = None


def default_permutations(n_genes: int, pfer: float) -> int:
    """Enough for a p-value to fall well below pfer / genes."""
    return max(LEAST_DEFAULT_PERMUTATIONS, math.ceil(min(2 * n_genes / pfer, 1e18)))


def _null_scores(genes: np.ndarray, run: "GeneRun", numbers: range) -> np.ndarray:
    """Permutations x genes."""
    return np.array([run.permuted(number).evaluate(genes)[0] for number in numbers])


class _NullSample(NullTally[np.ndarray]):
    def __init__(self, genes: np.ndarray) -> None:
        self.genes, self.scores = genes, np.empty((0, len(genes)))

    def task(self) -> Callable[["GeneRun", range], np.ndarray]:
        return partial(_null_scores, self.genes)

    def add(self, parts: list[np.ndarray]) -> None:
        self.scores = np.concatenate([self.scores, *parts])


def sampled_null(run: "GeneRun", genes: np.ndarray, permutations: int) -> np.ndarray:
    """The null scores of some genes, as permutations x genes."""
    permute(run, sample := _NullSample(genes), permutations)
    return sample.scores


class _GeneNulls(NullTally[np.ndarray]):
    """Each gene's null so far, up to the permutation at which it stopped."""

    def __init__(self, score: np.ndarray, rounding: float, stop_at: int, cheapens: bool) -> None:
        self.stop_at = stop_at
        #: Whether a permutation costs less as genes stop.
        self.cheapens = cheapens
        self.origin = np.where(np.isfinite(score), score, 0)
        self.threshold = score - rounding * np.abs(self.origin)
        self.active = np.flatnonzero(~np.isnan(score))
        self.draws, self.exceedances = np.zeros((2, len(score)), np.int64)
        #: Count, sum and sum of squares of the finite null scores, measured from the observed score.
        self.moments = np.zeros((3, len(score)))

    def task(self) -> Callable[["GeneRun", range], np.ndarray]:
        return partial(_null_scores, self.active)

    def next_round(self, done: int, most: int, resources: Resources) -> int:
        """Rounds grow with the count so far, so that little is spent on genes that have just stopped."""
        genes, threads = len(self.active), resources.threads
        if not genes:
            return 0
        if resources.scheduler:
            # Each round sends the data anew, so a cluster gets few.
            return max(1, min(max(32, 2 * done), 8 * _BATCH_VALUES // genes))
        return threads * max(1, min(done // 16, 200 * threads, _BATCH_VALUES // genes) // threads)

    def work_left(self, done: int, most: int) -> float:
        """Of genes with uniform p-values, a share stop_at / k is left after k permutations."""
        thinning_from = max(done, self.stop_at)
        if not self.cheapens or thinning_from >= most:
            return most - done
        return thinning_from - done + thinning_from * math.log(most / thinning_from)

    def add(self, parts: list[np.ndarray]) -> None:
        genes, null = self.active, np.concatenate(parts)
        reached = null >= self.threshold[genes]
        used = self.exceedances[genes] + np.cumsum(reached, axis=0) - reached < self.stop_at
        self.draws[genes] += used.sum(axis=0)
        self.exceedances[genes] += (reached & used).sum(axis=0)
        used &= np.isfinite(null)
        offsets = np.where(used, null - self.origin[genes], 0)
        for moment, terms in zip(self.moments, (used, offsets, offsets**2), strict=True):
            # A running sum adds in one order, wherever a batch ends.
            moment[genes] = np.cumsum(np.vstack([moment[genes], terms]), axis=0)[-1]
        self.active = genes[self.exceedances[genes] < self.stop_at]

    def standardised(self, score: np.ndarray) -> np.ndarray:
        count, total, squares = self.moments
        if self.draws.max() < 2:
            return score
        with np.errstate(all="ignore"):
            mean = total / count
            z = -mean / np.sqrt(np.maximum(squares - total * mean, 0) / (count - 1))
        return np.where(np.isfinite(score), np.where(np.isnan(z), 0, z), score)

    def p_values(self, permutations: int, count_observed: bool) -> np.ndarray:
        extra = count_observed & (self.draws == permutations)
        with np.errstate(invalid="ignore"):
            return (self.exceedances + extra) / (self.draws + extra)


def infer_genes(
    run: "GeneRun", genes: np.ndarray, permutations: int | None, *, early_stopping: bool = True
) -> GeneInference | None:
    method, score, pfer = run.method, run.gene_best(), run.method.settings["pfer"]
    level = pfer / len(score)
    if (p_value := run.own_p_values(run.all_candidates())) is not None:
        selected = p_value <= level
        return GeneInference(
            score=score[genes],
            p_value=p_value[genes],
            selected=selected[genes],
            ranking=score[genes],
            passing=int(selected.sum()),
            permutations=0,
        )
    permutations = default_permutations(len(score), pfer) if permutations is None else permutations
    if permutations == 0:
        return None
    if not 0 < permutations <= MAX_PERMUTATIONS:
        raise JdebenchError(
            f"{method.name} can run 0 to {MAX_PERMUTATIONS:,} permutations, not {permutations:,}. "
            "Set permutations, or raise pfer: the default is at least 2 * genes / pfer."
        )

    stop_at = max(LEAST_EXCEEDANCES, math.floor(min(level, 1) * permutations * (1 + 1e-12)) + 1)
    stop_at = stop_at if early_stopping else permutations + 1
    permute(run, tally := _GeneNulls(score, method.rounding, stop_at, method.asks_for("genes")), permutations)
    count_observed = method.settings["count_observed"]
    p_value = tally.p_values(permutations, count_observed)
    notes = []
    if 1 / (permutations + 1) > level:
        harm = "No gene can be selected" if count_observed else "False selections will exceed pfer"
        notes.append(
            f"{harm}: {permutations:,} permutations cannot resolve a p-value of pfer / genes = {level:.2g}. "
            f"Use at least {math.ceil(1 / level - 1e-9) - 1:,}."
        )
    selected = p_value <= level
    return GeneInference(
        score=score[genes],
        p_value=p_value[genes],
        selected=selected[genes],
        ranking=tally.standardised(score)[genes],
        passing=int(selected.sum()),
        permutations=permutations,
        draws=tally.draws[genes],
        exceedances=tally.exceedances[genes],
        notes=tuple(notes),
    )
