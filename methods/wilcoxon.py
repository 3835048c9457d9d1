"""The Wilcoxon rank-sum test of each gene alone.

The score is abs(U - n0 n1 / 2) / sd(U), with average ranks and the variance corrected for ties. Two-sided
p-values follow R's `wilcox.test`: exact for a gene without ties when both classes have fewer than 50
samples, and otherwise normal with a continuity correction.

Under strata it is van Elteren's test: samples are ranked within their stratum, the strata's U are added with
weights 1 / (size + 1), and p-values are normal.
"""

import math
from functools import cache

import numpy as np

from jdebench import GeneScores, Unsuitable, gene_score
from jdebench.kernels import Cohort, ranks_within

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


def _rank_sums(cohort: Cohort) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each gene, U - n0 n1 / 2, its variance, and whether the gene has no ties."""
    n, (n0, n1) = len(cohort.y), cohort.class_sizes
    ranks = ranks_within(cohort, 0 * cohort.y) - (n + 1) / 2
    squares = np.einsum("gs,gs->g", ranks, ranks)
    return ranks @ cohort.y, squares * n0 * n1 / (n * (n - 1)), squares == n * (n * n - 1) / 12


def _informative_strata(cohort: Cohort) -> list[Cohort]:
    if cohort.strata is None:
        return [cohort]
    members = (cohort.strata == code for code in np.unique(cohort.strata))
    strata = [Cohort.of(cohort.X[rows], cohort.y[rows]) for rows in members if np.ptp(cohort.y[rows])]
    if not strata:
        raise Unsuitable(
            "No stratum holds both classes, so wilcoxon has nothing to compare. Use coarser strata."
        )
    return strata


@gene_score(
    min_class_size=2, stratified=True, invariances=("shift", "scale", "sign", "monotone", "label_swap")
)
def wilcoxon(cohort: Cohort) -> GeneScores:
    """A constant gene has score 0 and p-value 1."""
    strata = _informative_strata(cohort)
    largest = max(len(stratum.y) for stratum in strata)
    total, variance = np.zeros((2, cohort.n_genes))
    for stratum in strata:
        # The largest stratum gets weight 1, so that 0.5 is half of a step in its U.
        weight = (largest + 1) / (len(stratum.y) + 1)
        sums, variances, untied = _rank_sums(stratum)
        total, variance = total + weight * sums, variance + weight**2 * variances
    sd = np.where(variance > 0, np.sqrt(variance), np.inf)
    corrected = np.maximum(np.abs(total) - 0.5, 0) / sd
    p_value = np.array([math.erfc(z) for z in (corrected / math.sqrt(2)).tolist()])
    n0, n1 = strata[0].class_sizes
    if len(strata) == 1 and max(n0, n1) < EXACT_BELOW:
        p_value[untied] = exact_p_values(n0, n1)[np.rint(total[untied] + n0 * n1 / 2).astype(np.intp)]
    return GeneScores(np.abs(total) / sd, np.maximum(p_value, np.finfo(float).tiny))
