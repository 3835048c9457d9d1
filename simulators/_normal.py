"""Bivariate normal pairs."""

from typing import Annotated

import numpy as np
from pydantic import Field

Correlation = Annotated[float, Field(gt=-1, lt=1)]
Distance = Annotated[float, Field(ge=0, le=100)]


def normal_pairs(
    rng: np.random.Generator, y: np.ndarray, count: int, by_class: tuple[float, float]
) -> np.ndarray:
    """Pairs with zero means, unit variances and each class's own correlation: (samples, count, 2)."""
    pairs = rng.standard_normal((len(y), count, 2))
    correlation = np.array(by_class)[y, None]
    pairs[..., 1] = correlation * pairs[..., 0] + np.sqrt(1 - correlation**2) * pairs[..., 1]
    return pairs


def class_means(y: np.ndarray, mean0: np.ndarray, mean1: np.ndarray) -> np.ndarray:
    """Each sample's mean, shaped to be added to its pairs."""
    return np.array([mean0, mean1])[y, None, :]
