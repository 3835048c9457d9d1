"""Permutation p-values, FDR and family-wise p-values for any pair method.

The null scores of all pairs are pooled, and only their counts at some thresholds are kept. Each reported pair
is also compared with its own null scores.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from . import stopping
from .base import Inference
from .blocks import allow_rounding
from .pair_null import NullCounts, count_null
from .permutations import NullTally, permute
from .resources import Resources
from .thresholds import FEW_PAIRS, Ladder, choose_ladder, first_reached

if TYPE_CHECKING:
    from .pair_run import PairRun

#: Up to this many candidates, each pair's own p-value is the point, so the permutations never stop early.
_NEVER_STOPPED_PAIRS = 1000
#: A round holds about this many counts: one for each threshold, permutation and thread that works on it.
_COUNTS_A_ROUND = 10_000_000


def passes(fdr: np.ndarray, level: float) -> np.ndarray:
    """An FDR is a ratio of counts, and one that equals the level must not miss it by rounding."""
    return fdr <= level * (1 + 1e-12)


def _cutoff(thresholds: np.ndarray, observed: np.ndarray, fdr: np.ndarray, level: float) -> float:
    return float(allow_rounding(thresholds[passes(fdr, level) & (observed > 0)]).min(initial=np.inf))


@dataclass(frozen=True, eq=False, kw_only=True)
class PairInference(Inference):
    #: The share of all pairs' null scores that reach the score. It is no p-value for that one pair.
    p_pooled: np.ndarray
    fdr: np.ndarray
    p_fwer: np.ndarray
    #: The FDR at which pairs are selected, and the score from which they are; inf if none is.
    level: float
    cutoff: float
    #: Descending scores, with the observed and the mean null number of pairs that reach each, and their FDR.
    thresholds: np.ndarray
    observed: np.ndarray
    expected: np.ndarray
    threshold_fdr: np.ndarray
    #: Each permutation's best score; -inf if it reached no threshold.
    maxima: np.ndarray

    def cutoff_at(self, level: float) -> float:
        """The score from which pairs pass another FDR level. Far above `self.level` it is conservative."""
        return _cutoff(self.thresholds, self.observed, self.threshold_fdr, level)

    def fdr_at(self, scores: np.ndarray) -> np.ndarray:
        """The FDR of pairs with these scores, each of which must reach a threshold."""
        return self.threshold_fdr[first_reached(self.thresholds, scores)]


class _PooledNull(NullTally[NullCounts]):
    """`pairs` are distinct and in order. With `may_stop`, it projects to the full number of permutations."""

    def __init__(
        self, run: "PairRun", ladder: Ladder, pairs: np.ndarray, scores: np.ndarray, may_stop: bool
    ) -> None:
        self.level, self.may_stop, self.pairs, self.scores = run.fdr, may_stop, pairs, scores
        self.is_large = run.is_large
        defined = scores[scores > -np.inf]
        self.ladder = ladder.down_to(defined)
        self.ascending = np.unique(np.concatenate([self.ladder.thresholds, defined]))
        self.on_ladder = np.searchsorted(self.ascending, self.ladder.thresholds)
        self.observed = run.count_reaching(self.ascending)
        self.null = NullCounts.none(len(self.ascending), len(pairs))

    def task(self) -> Callable[["PairRun", range], NullCounts]:
        return partial(count_null, allow_rounding(self.ascending), self.pairs, allow_rounding(self.scores))

    def add(self, parts: list[NullCounts]) -> None:
        for part in parts:
            self.null = self.null.plus(part)

    def state(self) -> dict[str, np.ndarray]:
        rule = np.array([self.may_stop, self.level, self.ladder.depth])
        return self.null._asdict() | {"thresholds": self.ascending, "scores": self.scores, "rule": rule}

    def restore(self, state: dict[str, np.ndarray]) -> None:
        self.null = NullCounts._make(state[name][()] for name in NullCounts._fields)

    def fdr(self, mean: np.ndarray, permutations: int) -> np.ndarray:
        """At each threshold, from its mean null count. The observed labels count as one permutation."""
        observed = self.observed[self.on_ladder]
        return self.ladder.monotone(
            (observed + permutations * mean) / (permutations + 1) / np.maximum(observed, 1)
        )

    def passing(self, fdr: np.ndarray) -> int:
        """Only down to the ladder's depth: the thresholds below it depend on which pairs are reported."""
        depth = self.ladder.depth
        return int(self.observed[self.on_ladder[:depth]][passes(fdr[:depth], self.level)].max(initial=0))

    def _still_needed(self, done: int, most: int) -> int:
        if not self.may_stop:
            return most - done
        sums = self.null.counts[self.on_ladder], self.null.squares[self.on_ladder]
        # One borderline pair is not worth five times the work of a large scan.
        settled = stopping.is_settled(
            lambda mean: self.passing(self.fdr(mean, most)), *sums, done, self.level, spare=int(self.is_large)
        )
        return 0 if settled else stopping.next_look(done, self.level) - done

    def next_round(self, done: int, most: int, resources: Resources) -> int:
        needed, threads = self._still_needed(done, most), resources.threads
        if resources.scheduler:
            return needed
        each_thread = max(1, _COUNTS_A_ROUND // (len(self.ascending) * threads))
        return min(needed, each_thread if self.is_large else each_thread * threads)


def infer_pairs(run: "PairRun", candidates: np.ndarray, permutations: int | None) -> PairInference:
    """`permutations=None` uses only as many as the answer needs."""
    may_stop = permutations is None and run.pairs is None and run.n_candidates > _NEVER_STOPPED_PAIRS
    most = permutations or stopping.full_permutations(run.fdr)
    genes = run.cohort.n_genes
    codes, places = np.unique(candidates.min(axis=1) * genes + candidates.max(axis=1), return_inverse=True)
    pairs = np.column_stack(np.divmod(codes, genes))
    started = time.perf_counter()
    scores, ladder = run.score(pairs), choose_ladder(run, most)
    while True:
        tally = _PooledNull(run, ladder, pairs, scores, may_stop)
        done = permute(run.using(run.resources.for_steps_of(time.perf_counter() - started)), tally, most)
        # A run that stopped early claims no FDR below what its own permutations can show.
        fdr = np.maximum(tally.fdr(tally.null.counts[tally.on_ladder] / done, most), 1 / (done + 1))
        depth = ladder.depth
        is_whole = depth in (0, len(ladder.thresholds)) or run.n_candidates <= FEW_PAIRS
        if is_whole or not passes(fdr[depth - 1], run.fdr):
            break
        # The pilot stopped short of the last pair that passes.
        ladder = ladder._replace(depth=len(ladder.thresholds))

    null, thresholds, observed = tally.null, tally.ladder.thresholds, tally.observed[tally.on_ladder]
    defined = scores > -np.inf

    def for_each_candidate(values: np.ndarray) -> np.ndarray:
        spread = np.full(len(scores), np.nan)
        spread[defined] = values
        return spread[places]

    beaten = done - np.searchsorted(np.sort(null.maxima), allow_rounding(scores[defined]))
    pooled = (null.counts + tally.observed)[np.searchsorted(tally.ascending, scores[defined])]
    passing, shown = tally.passing(fdr), np.isfinite(thresholds)
    cutoff = _cutoff(thresholds, observed, fdr, run.fdr)
    return PairInference(
        score=scores[places],
        ranking=scores[places],
        selected=(scores[places] >= cutoff) & (passing > 0),
        p_value=for_each_candidate((null.exceedances[defined] + 1) / (done + 1)),
        p_pooled=for_each_candidate(pooled / max(null.usable_pairs + run.n_usable_pairs, 1)),
        fdr=for_each_candidate(fdr[ladder.rungs(scores[defined])]),
        p_fwer=for_each_candidate((beaten + 1) / (done + 1)),
        passing=passing,
        permutations=done,
        level=run.fdr,
        cutoff=cutoff,
        thresholds=thresholds[shown],
        observed=observed[shown],
        expected=null.counts[tally.on_ladder][shown] / done,
        threshold_fdr=fdr[shown],
        maxima=null.maxima,
        notes=(run.fallback_note,) if null.fell_back and not run.notes else (),
    )
