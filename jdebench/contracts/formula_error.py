"""How far a formula of correlations can move when a tile computes them in finite precision."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

#: Beyond these, log(1 - r^2) and atanh magnify rounding so much that only the listed score will do.
SAFE_CORRELATION: dict[type, float] = {np.float32: 0.95, np.float64: 0.99999}
#: Other limits for float32. A lower one tightens the tolerance, as the small scores of large cohorts need.
_LOWER_LIMITS, _HIGHER_LIMITS = (0.1, 0.2, 0.35, 0.5, 0.7, 0.85), (0.99, 0.997)
#: A higher limit is worth its wider tolerance if more than this share of the pairs lie beyond the one below.
_FEW_BEYOND = 0.02
#: The limit of a formula that is not steep. Only a broken tile exceeds it.
ANY_CORRELATION = 1.01


class FormulaError(NamedTuple):
    absolute: float
    relative: float
    #: A pair whose correlation in a tile is beyond this, or NaN, is left to its exact score.
    limit: float


def fitting_limit(largest: np.ndarray, class_size: int) -> float:
    """The limit that suits float32 tiles, given the largest absolute correlation of each of some pairs."""
    for limit in _LOWER_LIMITS:
        # A standard error inside it, so that far fewer than one in this many pairs lie beyond.
        if not (largest > np.tanh(np.arctanh(limit) - class_size**-0.5)).any():
            return limit
    for limit in (SAFE_CORRELATION[np.float32], *_HIGHER_LIMITS):
        if np.mean(largest > limit) <= _FEW_BEYOND:
            return limit
    return SAFE_CORRELATION[np.float32]


@cache
def probe_points(limit: float = SAFE_CORRELATION[np.float32]) -> np.ndarray:
    """3 x points: a grid of (r, r0, r1) that includes +-`limit` and +-1."""
    inner = np.array([-0.47, 0.03, 0.51]) * min(limit / SAFE_CORRELATION[np.float32], 1)
    axis = [-1.0, -limit, *inner, limit, 1.0]
    return np.array(np.meshgrid(axis, axis, axis)).reshape(3, -1)


def formula_error(
    formula: Callable[[np.ndarray], np.ndarray], terms: float, dtype: type, limit: float
) -> FormulaError:
    """Nudge each correlation by its worst rounding error, and watch what the formula does."""
    # A dot product of unit vectors errs by half an epsilon a term.
    nudge = (terms + 16) * float(np.finfo(dtype).eps) / 2
    relative = max(64 * nudge, 1e-9)
    points = probe_points(limit)
    steps = nudge * np.hstack([np.zeros((3, 1)), np.eye(3), -np.eye(3)])
    values = formula(points[:, None, :] + steps[:, :, None])
    rounded = formula(points.astype(dtype))
    with np.errstate(all="ignore"):
        moves = np.abs(values[1:] - values[0]).reshape(2, 3, -1)
        error = moves.max(axis=0).sum(axis=0) + 4 * np.abs(rounded - values[0])
        excess = error - relative * np.abs(values[0])
    inner = np.abs(points).max(axis=0) < 1
    measured = inner & np.isfinite(excess)
    # Where the relative term covers every probe, a score between probes may still cross zero.
    # Probes where the formula is flat say nothing of that.
    moving = measured & (error > 0)
    typical = float(np.median(error[moving])) if moving.any() else 0.0
    absolute = 2 * max(float(excess[measured].max(initial=0.0)), typical)
    holds_everywhere = limit == SAFE_CORRELATION[dtype] and np.all(excess[~inner] <= absolute)
    return FormulaError(absolute, relative, ANY_CORRELATION if holds_everywhere else limit)
