"""The Wilcoxon rank-sum test of each gene alone.

The score is abs(U - n0 n1 / 2) / sd(U), with average ranks and the variance corrected for ties. Two-sided
p-values follow R's `wilcox.test`: exact for a gene without ties when both classes have fewer than 50
samples, and otherwise normal with a continuity correction.
"""

import math
from functools import cache

import numpy as np

from jdebench import GeneScores, gene_score
from jdebench.engine.class_moments import ranks_within
from jdebench.engine.cohort import Cohort

EXACT_BELOW = 50


@cache
def exact_p_values(n0: int, n1: int) -> np.ndarray:
    """The two-sided p-value of each U from 0 to n0 n1, without ties."""
    # Row k counts the ways in which k samples of class 1 reach each U, as samples of class 0 are added.
    ways = np.zeros((n1 + 1, n0 * n1 + 1))
    ways[:, 0] = 1
    for below in range(1, n0 + 1):
        for k in range(1, n1 + 1):
            ways[k, below:] += ways[k - 1, :-below]
    lower = np.cumsum(ways[n1]) / ways[n1].sum()
    return np.minimum(1, 2 * np.minimum(lower, lower[::-1]))


@gene_score(min_class_size=2, invariances=("shift", "scale", "sign", "monotone", "label_swap"))
def wilcoxon(cohort: Cohort) -> GeneScores:
    """A constant gene has score 0 and p-value 1."""
    n, (n0, n1) = len(cohort.y), cohort.class_sizes
    ranks = ranks_within(cohort, 0 * cohort.y) - (n + 1) / 2
    sums, squares = ranks @ cohort.y, np.einsum("gs,gs->g", ranks, ranks)
    sd = np.where(squares > 0, np.sqrt(squares * n0 * n1 / (n * (n - 1))), np.inf)
    corrected = np.maximum(np.abs(sums) - 0.5, 0) / sd
    p_value = np.array([math.erfc(z) for z in (corrected / math.sqrt(2)).tolist()])
    if max(n0, n1) < EXACT_BELOW:
        untied = squares == n * (n * n - 1) / 12
        p_value[untied] = exact_p_values(n0, n1)[np.rint(sums[untied] + n0 * n1 / 2).astype(np.intp)]
    return GeneScores(np.abs(sums) / sd, np.maximum(p_value, np.finfo(float).tiny))
