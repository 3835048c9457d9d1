"""How far apart two sets of scores are."""

import numpy as np

#: As a share of a score's size: room for sums in another order, in float32 too.
ROUNDING = 1e-5


def distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Absolute differences: 0 where both are the same NaN or infinity, infinite where just one is."""
    same = (first == second) | (np.isnan(first) & np.isnan(second))
    with np.errstate(invalid="ignore"):
        return np.where(same, 0.0, np.nan_to_num(np.abs(first - second), nan=np.inf, posinf=np.inf))


def largest(scores: np.ndarray) -> float:
    return float(np.abs(scores[np.isfinite(scores)]).max(initial=0.0))
