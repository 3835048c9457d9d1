"""Permutation p-values, FDR and family-wise p-values for any pair method.

The null scores of all pairs are pooled, and only their counts at some thresholds are kept. The thresholds
for the FDR form a ladder that does not depend on which pairs are reported: the best observed scores one by
one, then even steps down. Counting is dear where many null scores reach, so the step-up minimum goes only
as deep as a pilot says that the FDR could matter; below that, the FDR is a running maximum.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from jdebench.core.seeds import generator
from jdebench.kernels.threads import map_in_threads

from .base import Inference
from .blocks import lowered
from .permutations import NullTally, permute
from .reducers import ThresholdCounts

if TYPE_CHECKING:
    from .pair_run import PairRun

FDR_LEVEL = 0.05
PAIR_PERMUTATIONS = 199
#: With up to this many candidates, every observed score is a threshold.
_FEW_PAIRS = 20_000
_BEST_SCORES = 1000
_STEPS = 512
_PILOT_PAIRS, _PILOT_PERMUTATIONS = 4000, 10
#: The ladder is climbed down to where the pilot's FDR passes this.
_PILOT_FDR = 3 * FDR_LEVEL


@dataclass(frozen=True, eq=False, kw_only=True)
class PairInference(Inference):
    fdr: np.ndarray
    p_fwer: np.ndarray
    #: The score from which pairs are selected; inf if none is.
    cutoff: float
    #: Descending scores, with the observed and the mean null number of pairs that reach each.
    thresholds: np.ndarray
    observed: np.ndarray
    expected: np.ndarray
    #: Each permutation's best score; -inf if it reached no threshold.
    maxima: np.ndarray


class _Null(NamedTuple):
    counts: np.ndarray
    usable_pairs: int
    maxima: list[float]


def _count_permutations(ascending: np.ndarray, run: "PairRun", numbers: range) -> _Null:
    counts, usable_pairs, maxima = np.zeros(len(ascending), np.int64), 0, []
    for number in numbers:
        permuted = run.permuted(number)
        reducer = permuted.reduce(partial(ThresholdCounts, ascending))
        counts += reducer.counts
        usable_pairs += permuted.n_usable_pairs
        maxima.append(reducer.maximum)
    return _Null(counts, usable_pairs, maxima)


class _NullCounts(NullTally[_Null]):
    def __init__(self, ascending: np.ndarray) -> None:
        self.ascending, self.counts, self.usable_pairs = ascending, np.zeros(len(ascending), np.int64), 0
        self.maxima: list[float] = []

    def task(self) -> Callable[["PairRun", range], _Null]:
        return partial(_count_permutations, self.ascending)

    def add(self, parts: list[_Null]) -> None:
        for part in parts:
            self.counts += part.counts
            self.usable_pairs += part.usable_pairs
            self.maxima += part.maxima


def _share_reaching(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    ordered = np.sort(np.fmax(scores, -np.inf))
    return 1 - np.searchsorted(ordered, lowered(thresholds)) / len(ordered)


def _random_pairs(run: "PairRun", count: int, draw: int) -> np.ndarray:
    rng = generator(run.seed, "pilot", draw)
    if run.pairs is not None:
        return rng.choice(run.pairs, count)
    return rng.integers(run.cohort.n_genes, size=(count, 2))


def _ladder(run: "PairRun", permutations: int) -> tuple[np.ndarray, int]:
    """Descending thresholds that end in -inf, and how many of them the step-up minimum covers."""
    best = np.unique(run.top(_FEW_PAIRS if run.n_candidates <= _FEW_PAIRS else _BEST_SCORES).score)[::-1]
    if run.n_candidates <= _FEW_PAIRS or not len(best):
        return np.append(best, -np.inf), len(best)
    sample = run.score(_random_pairs(run, _FEW_PAIRS, 0))
    finite = sample[np.isfinite(sample) & (sample < best[-1])]
    if not len(finite):
        return np.append(best, -np.inf), len(best)
    highest = best[-1] if np.isfinite(best[-1]) else finite.max()
    # A percentile, since a few very low scores would stretch every step.
    steps = np.unique(np.linspace(highest, np.quantile(finite, 0.01), _STEPS + 1)[1:])[::-1]
    steps = steps[steps < best[-1]]
    single = run.using(run.resources.for_one_task())
    null = map_in_threads(
        lambda number: single.permuted(number).score(_random_pairs(run, _PILOT_PAIRS, number)),
        range(1, min(permutations, _PILOT_PERMUTATIONS) + 1),
        run.resources.threads,
    )
    promising = _share_reaching(np.concatenate(null), steps) <= _PILOT_FDR * _share_reaching(sample, steps)
    depth = len(best) + int(np.flatnonzero(promising).max(initial=-1)) + 1
    return np.concatenate([best, steps, [-np.inf]]), depth


def _monotone(ratios: np.ndarray, depth: int) -> np.ndarray:
    stepped_up = np.minimum.accumulate(ratios[:depth][::-1])[::-1]
    return np.minimum(np.maximum.accumulate(np.concatenate([stepped_up, ratios[depth:]])), 1.0)


def infer_pairs(run: "PairRun", scores: np.ndarray, permutations: int) -> PairInference:
    """Error rates for observed `scores` of the run's candidates; that labelling counts as one draw."""
    ladder, depth = _ladder(run, permutations)
    defined = scores > -np.inf
    # Each score takes the FDR of the first threshold that it reaches.
    rung = np.searchsorted(-lowered(ladder), -scores[defined])
    while True:
        used = ladder[: max(depth, rung.max(initial=0) + 1)]
        ascending = np.unique(np.concatenate([used, scores[defined]]))
        started = time.perf_counter()
        observed = run.count_reaching(ascending)
        resources = run.resources.for_steps_of(time.perf_counter() - started)
        permute(run.using(resources), null := _NullCounts(lowered(ascending)), permutations)
        pooled, on_ladder = null.counts + observed, np.searchsorted(ascending, used)
        fdr = _monotone(pooled[on_ladder] / (permutations + 1) / np.maximum(observed[on_ladder], 1), depth)
        if depth in (0, len(ladder)) or fdr[depth - 1] > FDR_LEVEL or run.n_candidates <= _FEW_PAIRS:
            break
        depth = len(ladder)  # The pilot stopped short of the last pair that passes.

    def for_each_score(values: np.ndarray) -> np.ndarray:
        spread = np.full(len(scores), np.nan)
        spread[defined] = values
        return spread

    maxima = np.array(null.maxima)
    beaten = permutations - np.searchsorted(np.sort(maxima), lowered(scores[defined]))
    own = np.searchsorted(ascending, scores[defined])
    last = on_ladder[(fdr <= FDR_LEVEL * (1 + 1e-12)) & (observed[on_ladder] > 0)][-1:]
    shown = on_ladder[np.isfinite(used)]
    cutoff = float(lowered(ascending[last]).min(initial=np.inf))
    return PairInference(
        selected=(scores >= cutoff) & (len(last) > 0),
        score=scores,
        ranking=scores,
        permutations=permutations,
        p_value=for_each_score(pooled[own] / max(null.usable_pairs + run.n_usable_pairs, 1)),
        fdr=for_each_score(fdr[rung]),
        p_fwer=for_each_score((beaten + 1) / (permutations + 1)),
        passing=int(observed[last].sum()),
        cutoff=cutoff,
        thresholds=ascending[shown],
        observed=observed[shown],
        expected=null.counts[shown] / permutations,
        maxima=maxima,
    )
