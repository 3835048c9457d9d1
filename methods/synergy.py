"""Interaction information under normality: what a pair says of the class beyond its two genes alone.

log(1 - r^2)/2 - sum_c (n_c/n) log(1 - r_c^2)/2

By default it is robust: it is computed on normal scores, and divided by the pair's null spread.
"""

import numpy as np

from jdebench import correlation_score
from jdebench.kernels import clipped


def _unexplained(r: np.ndarray) -> np.ndarray:
    return 1 - clipped(r) ** 2


@correlation_score(robust=True, invariances=("shift", "scale", "sign", "label_swap"))
def synergy(
    r: np.ndarray, r0: np.ndarray, r1: np.ndarray, n0: int, n1: int, null_spread: np.ndarray
) -> np.ndarray:
    overall, within0, within1 = _unexplained(r), _unexplained(r0), _unexplained(r1)
    # The three logarithms as two.
    gain = np.log(overall / within1) - n0 / (n0 + n1) * np.log(within0 / within1)
    return gain / 2 / null_spread
