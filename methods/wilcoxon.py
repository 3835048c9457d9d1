"""The Wilcoxon rank-sum test of each gene alone.

The score is abs(U - n0 n1 / 2) / sd(U), with average ranks and the variance corrected for ties. Two-sided
p-values follow R's `wilcox.test`: exact for a gene without ties when both classes have fewer than 50
samples, and otherwise normal with a continuity correction.
"""

import math
from functools import cache

import numpy as np

from jdebench import GeneScores, gene_score
from jdebench.engine.cohort import Cohort
from jdebench.engine.kernels import kernel

EXACT_BELOW = 50


@kernel
def _rank_sums(by_gene: np.ndarray, order: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each gene, the sum of class 1's centred average ranks, and the sum of squares of all of them."""
    sums, squares, n = np.zeros(len(by_gene)), np.zeros(len(by_gene)), len(y)
    for gene in range(len(by_gene)):
        start = in_class = 0
        for end in range(1, n + 1):
            in_class += y[order[gene, end - 1]]
            if end == n or by_gene[gene, order[gene, end]] != by_gene[gene, order[gene, start]]:
                rank = (start + end - n) / 2
                sums[gene] += in_class * rank
                squares[gene] += (end - start) * rank**2
                start, in_class = end, 0
    return sums, squares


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


def rank_sum_test(by_gene: np.ndarray, y: np.ndarray) -> GeneScores:
    """Test each row. A constant one has score 0 and p-value 1."""
    n, n1 = len(y), int(y.sum())
    n0 = n - n1
    sums, squares = _rank_sums(by_gene, np.argsort(by_gene, axis=1), y)
    sd = np.where(squares > 0, np.sqrt(squares * n0 * n1 / (n * (n - 1))), np.inf)
    corrected = np.maximum(np.abs(sums) - 0.5, 0) / sd
    p_value = np.array([math.erfc(z) for z in (corrected / math.sqrt(2)).tolist()])
    if max(n0, n1) < EXACT_BELOW:
        untied = squares == n * (n * n - 1) / 12
        p_value[untied] = exact_p_values(n0, n1)[np.rint(sums[untied] + n0 * n1 / 2).astype(np.intp)]
    return GeneScores(np.abs(sums) / sd, np.maximum(p_value, np.finfo(float).tiny))


@gene_score(min_class_size=2, invariances=("shift", "scale", "sign", "monotone", "label_swap"))
def wilcoxon(cohort: Cohort) -> GeneScores:
    return rank_sum_test(cohort.by_gene, cohort.y)
