"""How many pairs reach a score in an average permutation, from the best scores of a few permutations.

A single discovery at FDR 0.05 needs a score that about one permutation in twenty reaches. A few permutations
show the counts down to about one; a generalised Pareto tail, fitted to their best scores, gives the rest.
"""

from collections.abc import Sequence

import numpy as np

from jdebench.engine.blocks import allow_rounding

#: Of all permutations together: counts are taken as they are down to this many pairs, and the tail is fitted
#: to this many.
_COUNTED, _FITTED = 15, 1500


def _pareto_survival(excesses: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Fitted to ascending `excesses` by probability-weighted moments (Hosking and Wallis 1987)."""
    mean = excesses.mean()
    weighted = np.mean(excesses * (1 - (np.arange(len(excesses)) + 0.65) / len(excesses)))
    shape, scale = 2 - mean / (mean - 2 * weighted), 2 * mean * weighted / (mean - 2 * weighted)
    with np.errstate(divide="ignore", over="ignore"):
        return np.exp(-np.log1p(np.maximum(shape * at / scale, -1)) / shape)


class NullTail:
    def __init__(self, best: Sequence[np.ndarray], depth: int) -> None:
        """`best` holds each permutation's best scores, in descending order: `depth` of them, or all."""
        self._permutations, self._ascending = len(best), np.sort(np.concatenate(best))
        #: Up to this score, the counts are incomplete.
        self._floor = max((scores[-1] for scores in best if len(scores) >= depth), default=-np.inf)

    def _count(self, scores: np.ndarray) -> np.ndarray:
        return len(self._ascending) - np.searchsorted(self._ascending, allow_rounding(scores))

    def expected(self, scores: np.ndarray) -> np.ndarray:
        """Infinite for a score that is undefined, or too low to tell."""
        scores = np.fmax(scores, -np.inf)
        counts = self._count(scores).astype(float)
        finite = self._ascending[np.isfinite(self._ascending)]
        if len(finite) > _COUNTED:
            last_left_out = max(finite[-min(_FITTED, len(finite) // 2)], self._floor)
            fitted, anchor = finite[finite > last_left_out], finite[-_COUNTED]
            if len(fitted) > _COUNTED and fitted[-1] > fitted[0]:
                # Halfway, which matters for a score that takes few values.
                start = (last_left_out + fitted[0]) / 2
                beyond = np.isfinite(scores) & (scores > anchor)
                survival = _pareto_survival(fitted - start, np.append(scores[beyond], anchor) - start)
                if survival[-1] > 0:
                    counts[beyond] = self._count(np.array([anchor])) * survival[:-1] / survival[-1]
        return np.where(scores > self._floor, counts / self._permutations, np.inf)
