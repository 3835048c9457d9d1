"""Permutation p-values, FDR and family-wise p-values for any pair method.

The null scores of all pairs are pooled, and only their counts at some thresholds are kept. The thresholds
for the FDR form a ladder that does not depend on which pairs are reported: the best observed scores one by
one, then even steps down. Counting is dear where many null scores reach, so the step-up minimum goes only
as deep as a pilot says that the FDR could matter; below that, the FDR is a running maximum.
"""

import time
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..progress import progress_bar
from ..seeds import generator
from .distribute import distribute
from .pair_scan import PairScan, lowered
from .reducers import ThresholdCounts
from .resources import map_in_threads

FDR_LEVEL = 0.05
PAIR_PERMUTATIONS = 199
#: With up to this many candidates, every observed score is a threshold.
_FEW_PAIRS = 20_000
_BEST_SCORES = 1000
_STEPS = 512
_PILOT_PAIRS, _PILOT_PERMUTATIONS = 4000, 10
#: The ladder is climbed down to where the pilot's FDR passes this.
_PILOT_FDR = 3 * FDR_LEVEL
#: From this many pairs on, threads share one permutation's tiles, which keeps one prepared copy in memory.
_MANY_PAIRS = 20_000_000
_PAIRS_A_CLUSTER_TASK = 20_000_000


@dataclass(frozen=True)
class PairInference:
    #: One value for each of the given scores.
    p_value: np.ndarray
    fdr: np.ndarray
    p_fwer: np.ndarray
    #: How many of all candidates pass at FDR_LEVEL, and the score from which they do (inf if none).
    passing: int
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


def _count_permutations(scan: PairScan, ascending: np.ndarray, numbers: range) -> _Null:
    counts, usable_pairs, maxima = np.zeros(len(ascending), np.int64), 0, []
    for number in numbers:
        permuted = scan.permuted(number)
        reducer = permuted.reduce(partial(ThresholdCounts, ascending))
        counts += reducer.counts
        usable_pairs += permuted.n_usable_pairs
        maxima.append(reducer.maximum)
    return _Null(counts, usable_pairs, maxima)


def _count_null(scan: PairScan, ascending: np.ndarray, permutations: int) -> _Null:
    outer, inner = scan.resources, scan.resources.for_one_task()
    batch = min(16, 1 + _PAIRS_A_CLUSTER_TASK // max(scan.n_pairs, 1)) if outer.scheduler else 1
    if scan.n_pairs >= _MANY_PAIRS and not outer.scheduler:
        outer, inner = replace(outer, threads=1), replace(inner, threads=outer.threads)
    counts, usable_pairs, maxima = np.zeros(len(ascending), np.int64), 0, np.empty(permutations)
    batches = (
        range(first, min(first + batch, permutations + 1)) for first in range(1, permutations + 1, batch)
    )

    def collect(numbers: range, part: _Null) -> None:
        nonlocal counts, usable_pairs
        counts, usable_pairs = counts + part.counts, usable_pairs + part.usable_pairs
        maxima[numbers.start - 1 : numbers.stop - 1] = part.maxima
        bar.update(len(numbers))

    work = f"{permutations:,} permutations of {scan.n_pairs:,} pairs"
    with progress_bar(permutations, "Permuting", unit="permutation", show=outer.progress, work=work) as bar:
        distribute(partial(_count_permutations, scan.using(inner), ascending), batches, collect, outer)
    return _Null(counts, usable_pairs, maxima.tolist())


def _share_reaching(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    ordered = np.sort(np.fmax(scores, -np.inf))
    return 1 - np.searchsorted(ordered, lowered(thresholds)) / len(ordered)


def _random_pairs(scan: PairScan, count: int, draw: int) -> np.ndarray:
    rng = generator(scan.seed, "pilot", draw)
    if scan.pairs is not None:
        return rng.choice(scan.pairs, count)
    return rng.integers(scan.cohort.n_genes, size=(count, 2))


def _ladder(scan: PairScan, permutations: int) -> tuple[np.ndarray, int]:
    """Descending thresholds that end in -inf, and how many of them the step-up minimum covers."""
    best = np.unique(scan.top(_FEW_PAIRS if scan.n_pairs <= _FEW_PAIRS else _BEST_SCORES).score)[::-1]
    if scan.n_pairs <= _FEW_PAIRS or not len(best):
        return np.append(best, -np.inf), len(best)
    sample = scan.score(_random_pairs(scan, _FEW_PAIRS, 0))
    finite = sample[np.isfinite(sample) & (sample < best[-1])]
    if not len(finite):
        return np.append(best, -np.inf), len(best)
    highest = best[-1] if np.isfinite(best[-1]) else finite.max()
    # A percentile, since a few very low scores would stretch every step.
    steps = np.unique(np.linspace(highest, np.quantile(finite, 0.01), _STEPS + 1)[1:])[::-1]
    steps = steps[steps < best[-1]]
    single = scan.using(scan.resources.for_one_task())
    null = map_in_threads(
        lambda number: single.permuted(number).score(_random_pairs(scan, _PILOT_PAIRS, number)),
        range(1, min(permutations, _PILOT_PERMUTATIONS) + 1),
        scan.resources.threads,
    )
    promising = _share_reaching(np.concatenate(null), steps) <= _PILOT_FDR * _share_reaching(sample, steps)
    depth = len(best) + int(np.flatnonzero(promising).max(initial=-1)) + 1
    return np.concatenate([best, steps, [-np.inf]]), depth


def _monotone(ratios: np.ndarray, depth: int) -> np.ndarray:
    stepped_up = np.minimum.accumulate(ratios[:depth][::-1])[::-1]
    return np.minimum(np.maximum.accumulate(np.concatenate([stepped_up, ratios[depth:]])), 1.0)


def infer_pairs(scan: PairScan, scores: np.ndarray, permutations: int) -> PairInference:
    """Error rates for observed `scores` of the scan's candidates; that labelling counts as one draw."""
    ladder, depth = _ladder(scan, permutations)
    defined = scores > -np.inf
    # Each score takes the FDR of the first threshold that it reaches.
    rung = np.searchsorted(-lowered(ladder), -scores[defined])
    while True:
        used = ladder[: max(depth, rung.max(initial=0) + 1)]
        ascending = np.unique(np.concatenate([used, scores[defined]]))
        started = time.perf_counter()
        observed = scan.count_reaching(ascending)
        resources = scan.resources.for_steps_of(time.perf_counter() - started)
        null = _count_null(scan.using(resources), lowered(ascending), permutations)
        pooled, on_ladder = null.counts + observed, np.searchsorted(ascending, used)
        fdr = _monotone(pooled[on_ladder] / (permutations + 1) / np.maximum(observed[on_ladder], 1), depth)
        if depth in (0, len(ladder)) or fdr[depth - 1] > FDR_LEVEL or scan.n_pairs <= _FEW_PAIRS:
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
    return PairInference(
        p_value=for_each_score(pooled[own] / max(null.usable_pairs + scan.n_usable_pairs, 1)),
        fdr=for_each_score(fdr[rung]),
        p_fwer=for_each_score((beaten + 1) / (permutations + 1)),
        passing=int(observed[last].sum()),
        cutoff=float(lowered(ascending[last]).min(initial=np.inf)),
        thresholds=ascending[shown],
        observed=observed[shown],
        expected=null.counts[shown] / permutations,
        maxima=maxima,
    )
