"""How far a formula of correlations can move when a tile computes them in finite precision."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

#: Beyond these, log(1 - r^2) and atanh magnify rounding so much that only the listed score will do.
SAFE_CORRELATION: dict[type, float] = {np.float32: 0.95, np.float64: 0.99999}


class FormulaError(NamedTuple):
    absolute: float
    relative: float
    #: Whether the bound fails beyond SAFE_CORRELATION.
    steep_near_one: bool


@cache
def probe_points(dtype: type = np.float32) -> np.ndarray:
    """3 x points: a grid of (r, r0, r1) that includes the ends of the safe range, and +-1."""
    safe = SAFE_CORRELATION[dtype]
    axis = [-1.0, -safe, -0.47, 0.03, 0.51, safe, 1.0]
    return np.array(np.meshgrid(axis, axis, axis)).reshape(3, -1)


def formula_error(formula: Callable[[np.ndarray], np.ndarray], terms: float, dtype: type) -> FormulaError:
    """Nudge each correlation by its worst rounding error, and watch what the formula does."""
    # A dot product of unit vectors errs by half an epsilon a term.
    nudge = (terms + 16) * float(np.finfo(dtype).eps) / 2
    relative = max(64 * nudge, 1e-9)
    points = probe_points(dtype)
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
    typical = float(np.median(error[measured])) if measured.any() else 0.0
    absolute = 2 * max(float(excess[measured].max(initial=0.0)), typical)
    return FormulaError(absolute, relative, not np.all(excess[~inner] <= absolute))
