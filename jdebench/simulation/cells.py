"""Cells of donors: each simulated sample becomes a donor, whose cells scatter around its values.

    cell = mean + sqrt(1 - noise) (donor - mean) + sqrt(noise) sd e,    e ~ N(0, 1) for each cell and gene

A gene keeps its variance. Donors stay exchangeable at `effect=0`, but cells do not.
"""

import numpy as np

from jdebench.contracts.simulator import check_size


def draw_donors(
    rng: np.random.Generator, donors: int, genes: int, *, cells: float, spread: float
) -> np.ndarray:
    """Each cell's donor. Sizes are log-normal with mean `cells`, whatever the class, and at least 1."""
    sizes = np.maximum(1, np.rint(cells * rng.lognormal(-(spread**2) / 2, spread, donors))).astype(np.int64)
    check_size(int(sizes.sum()), genes)
    return np.repeat(np.arange(donors), sizes)


def as_cells(rng: np.random.Generator, X: np.ndarray, donor: np.ndarray, *, noise: float) -> np.ndarray:
    mean, own = X.mean(axis=0), rng.standard_normal((len(donor), X.shape[1]))
    return mean + np.sqrt(1 - noise) * (X - mean)[donor] + np.sqrt(noise) * X.std(axis=0) * own
