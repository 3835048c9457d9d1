"""A Fisher test whose pairs are classed by the sign of each significant correlation, in the style of DGCA."""

from typing import Literal

import numpy as np
from scipy.special import ndtr

import jdebench


def _z(r, ceiling):
    return np.arctanh(np.clip(r, -ceiling, ceiling))


def _columns(score, r0, r1, n0, n1, level):
    def sign(r, n):
        significant = 2 * ndtr(-np.abs(_z(r, 0.999)) * np.sqrt(n - 3)) < level
        return np.where(significant, np.where(r > 0, "+", "-"), "0")

    return {"p_change": np.minimum(2 * ndtr(-score), 1), "classes": np.char.add(sign(r0, n0), sign(r1, n1))}


@jdebench.correlation_score(annotate=_columns)
def classified_change(
    r0, r1, n0, n1, ceiling=0.99, level=0.05, correlation: Literal["pearson", "spearman"] = "pearson"
):
    inflation = 1.06 if correlation == "spearman" else 1.0
    error = np.sqrt(inflation / (n0 - 3) + inflation / (n1 - 3))
    return np.abs(_z(r0, ceiling) - _z(r1, ceiling)) / error
