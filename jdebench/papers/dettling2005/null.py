"""The permutation analysis of Dettling et al. 2005: the null is the mean within rank of permuted scores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from jdebench.core.errors import Unsuitable
from jdebench.core.estimates import Estimate
from jdebench.engine.pair_run import PairRun
from jdebench.engine.permutations import NullTally, permute
from jdebench.engine.resources import Resources

#: Figure 5 shows this share of the null, or its best _MOST_SHOWN scores if those are fewer.
TAIL = 0.05
_MOST_SHOWN = 250_000
_MOVES = np.array([0, -3, 3])


@dataclass(frozen=True)
class RankNull:
    #: The upper tail of the null, descending, and the standard error of each of its values.
    tail: np.ndarray
    error: np.ndarray
    n_pairs: int
    permutations: int

    def _count(self, counts: np.ndarray) -> Estimate:
        """A count's error is a third of how far it goes when the null moves by three errors.

        A small count is a step function of the threshold, so its slope there would say nothing.
        """
        return Estimate(float(counts[0]), float(np.abs(counts - counts[0]).max() / 3), self.permutations)

    def pairs_exceeding(self, scan: PairRun, shares: Sequence[float]) -> list[Estimate]:
        """How many observed pairs exceed the score that each share of the null exceeds; 0 is its maximum."""
        places, ranks = np.array(shares) * (self.n_pairs - 1), np.arange(len(self.tail))
        quantiles, errors = (np.interp(places, ranks, values)[:, None] for values in (self.tail, self.error))
        thresholds = quantiles + errors * _MOVES
        # Just above, since a tie does not exceed, and count_reaching allows for rounding.
        counts = scan.count_reaching((thresholds + 1e-8 * np.abs(thresholds) + 1e-300).ravel())
        return [self._count(row) for row in counts.reshape(thresholds.shape)]

    def scores_exceeding(self, score: float) -> Estimate:
        """How many null scores exceed an observed one; NaN if all that were kept do."""
        counts = np.count_nonzero(self.tail + self.error * _MOVES[:, None] > score, axis=1)
        return self._count(counts) if counts[0] < len(self.tail) else Estimate(math.nan)


def _best_scores(depth: int, run: PairRun, numbers: range) -> list[np.ndarray]:
    return [run.permuted(number).top(depth).score for number in numbers]


class _MeansByRank(NullTally[list[np.ndarray]]):
    def __init__(self, name: str, needed: int, depth: int) -> None:
        self.name, self.needed, self.count = name, needed, 0
        self.mean, self.squares = np.zeros((2, depth))

    def task(self) -> Callable[[PairRun, range], list[np.ndarray]]:
        return partial(_best_scores, len(self.mean))

    def next_round(self, done: int, most: int, resources: Resources) -> int:
        """Each permutation's scores are held until the round ends."""
        return resources.threads

    def add(self, parts: list[list[np.ndarray]]) -> None:
        for best in (scores for part in parts for scores in part):
            if len(best) < self.needed:
                raise Unsuitable(f"{self.name} ranks only {len(best)} pairs under a permutation.")
            if not np.isfinite(best).all():
                raise Unsuitable(f"{self.name} gives infinite scores, which have no mean.")
            self.count, depth = self.count + 1, min(len(best), len(self.mean))
            step = best[:depth] - self.mean[:depth]  # Welford's update
            self.mean = self.mean[:depth] + step / self.count
            self.squares = self.squares[:depth] + step * (best[:depth] - self.mean)


def rank_null(scan: PairRun, permutations: int, largest_share: float) -> RankNull:
    n_pairs = scan.n_usable_pairs
    needed = min(n_pairs, math.ceil(largest_share * n_pairs) + 2)
    depth = max(needed, min(math.ceil(TAIL * n_pairs), _MOST_SHOWN))
    permute(scan, null := _MeansByRank(scan.method.name, needed, depth), permutations)
    return RankNull(
        null.mean, np.sqrt(null.squares / (permutations * (permutations - 1))), n_pairs, permutations
    )
