"""Hotelling's two-sample T^2 on the pair. It rewards marginal shifts as much as joint ones."""

from types import SimpleNamespace as Gene
from typing import Literal

import numpy as np

from jdebench import correlation_score
from jdebench.kernels import clipped


def t_and_shares(
    difference: np.ndarray, sd0: np.ndarray, sd1: np.ndarray, n0: int, n1: int
) -> dict[str, np.ndarray]:
    """Each gene's t statistic, and the root of each class's share of its within-class sum of squares."""
    norm0, norm1 = sd0 * np.sqrt(n0 - 1), sd1 * np.sqrt(n1 - 1)
    norm = np.hypot(norm0, norm1)
    t = difference / norm * np.sqrt((n0 + n1 - 2) / (1 / n0 + 1 / n1))
    return {"t": t, "share0": norm0 / norm, "share1": norm1 / norm}


def diagonal_shifts(r0: np.ndarray, r1: np.ndarray, a: Gene, b: Gene) -> tuple[np.ndarray, ...]:
    """The pooled within-class correlation, and the squared t of a - b and of a + b, which sum to T^2."""
    within = clipped(r0 * (a.share0 * b.share0) + r1 * (a.share1 * b.share1))
    half_a, half_b = a.t * 0.5**0.5, b.t * 0.5**0.5
    return within, (half_a - half_b) ** 2 / (1 - within), (half_a + half_b) ** 2 / (1 + within)


@correlation_score(per_gene=t_and_shares, invariances=("shift", "scale", "sign", "label_swap"))
def hotelling(
    r0: np.ndarray, r1: np.ndarray, gene_a: Gene, gene_b: Gene, *, correlation: Literal["pearson"] = "pearson"
) -> np.ndarray:
    _, of_difference, of_sum = diagonal_shifts(r0, r1, gene_a, gene_b)
    return of_difference + of_sum
