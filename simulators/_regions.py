"""Patterns in which a region of the plane decides the class."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import Field

# Bounded so that neither class's region is too rare to draw from.
Extent = Annotated[float, Field(ge=0.25, le=2.5)]


def region_pairs(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    effect: float,
    *,
    draw: Callable[[tuple[int, int]], np.ndarray],
    is_class_1: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> np.ndarray:
    """With chance `effect` a sample lies in its own class's region, and otherwise in either, equally."""
    shape = (len(y), count)
    wanted = np.where(rng.random(shape) < effect, y[:, None] == 1, rng.random(shape) < 0.5).ravel()
    points = np.empty((wanted.size, 2))
    pending = np.arange(wanted.size)
    while pending.size:
        points[pending] = proposed = draw((pending.size, 2))
        pending = pending[is_class_1(*proposed.T) != wanted[pending]]
    return points.reshape(*shape, 2)
