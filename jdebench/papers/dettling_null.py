"""The permutation analysis of Dettling et al. 2005: the null is the mean within rank of permuted scores."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..engine.pair_scan import PairScan
from ..errors import Unsuitable
from ..progress import announce_estimate, progress_bar
from .verdict import Estimate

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

    def pairs_exceeding(self, scan: PairScan, shares: Sequence[float]) -> list[Estimate]:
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


def rank_null(scan: PairScan, permutations: int, largest_share: float) -> RankNull:
    n_pairs, show = scan.n_usable_pairs, scan.resources.progress
    needed = min(n_pairs, math.ceil(largest_share * n_pairs) + 2)
    depth = max(needed, min(math.ceil(TAIL * n_pairs), _MOST_SHOWN))
    mean, squares = np.zeros((2, depth))
    quiet = scan.using(replace(scan.resources, progress=False))
    with progress_bar(permutations, f"Permuting {scan.method.name}", unit="permutation", show=show) as bar:
        for number in range(permutations):
            started = time.perf_counter()
            best = quiet.permuted(number + 1).top(len(mean)).score
            if len(best) < needed:
                raise Unsuitable(f"{scan.method.name} ranks only {len(best)} pairs under a permutation.")
            if not np.isfinite(best).all():
                raise Unsuitable(f"{scan.method.name} gives infinite scores, which have no mean.")
            step = best - mean[: len(best)]  # Welford's update
            mean = mean[: len(best)] + step / (number + 1)
            squares = squares[: len(best)] + step * (best - mean)
            if number == 0:
                work = f"{permutations} permutations of {scan.method.name}"
                announce_estimate(work, permutations * (time.perf_counter() - started), show=show)
            bar.update()
    return RankNull(mean, np.sqrt(squares / (permutations * (permutations - 1))), n_pairs, permutations)
