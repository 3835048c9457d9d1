"""The normal test of equal correlations, as in DGCA and dcanr.

abs(atanh r0 - atanh r1) / sqrt(c/(n0 - 3) + c/(n1 - 3)), with c = 1 (Pearson) or 1.06 (Spearman)
"""

import math
from typing import Literal

import numpy as np

from jdebench import correlation_score
from jdebench.kernels import clipped


def correlation_change(
    r0: np.ndarray, r1: np.ndarray, n0: int, n1: int, inflation: float = 1.0
) -> np.ndarray:
    """The z statistic of r0 - r1."""
    r0, r1 = clipped(r0), clipped(r1)
    # Two atanh as one log, which NumPy vectorises on every processor.
    twice_difference = np.log((1 + r0) * (1 - r1) / ((1 - r0) * (1 + r1)))
    return twice_difference * (0.5 / math.sqrt(inflation / (n0 - 3) + inflation / (n1 - 3)))


def _normal_p_value(score: np.ndarray) -> dict[str, np.ndarray]:
    return {"p_normal": np.array([math.erfc(z / math.sqrt(2)) for z in score])}


@correlation_score(invariances=("shift", "scale", "sign", "label_swap"), annotate=_normal_p_value)
def fisher_z(
    r0: np.ndarray,
    r1: np.ndarray,
    n0: int,
    n1: int,
    *,
    correlation: Literal["pearson", "spearman"] = "pearson",
) -> np.ndarray:
    return np.abs(correlation_change(r0, r1, n0, n1, 1.06 if correlation == "spearman" else 1.0))
