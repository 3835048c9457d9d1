"""Box's M test of two covariance matrices, with a ridge and the small-sample correction of the chi-square."""

import numpy as np
from scipy.special import chdtrc

import jdebench


def _variance_ratios(sd0, sd1, n0, n1):
    pooled = ((n0 - 1) * sd0**2 + (n1 - 1) * sd1**2) / (n0 + n1 - 2)
    return {"first": sd0 / np.sqrt(pooled), "second": sd1 / np.sqrt(pooled)}


def _p_value(score, r0, r1):
    return {"p_chi2": chdtrc(3, score), "flips": (r0 * r1 < 0) & (np.minimum(abs(r0), abs(r1)) > 0.3)}


@jdebench.correlation_score(per_gene=_variance_ratios, annotate=_p_value, precision="float64")
def box_m(r0, r1, n0, n1, gene_a, gene_b, ridge=1e-4, corrected=True):
    f0, f1 = n0 - 1, n1 - 1
    scale0, scale1 = gene_a.first * gene_b.first, gene_a.second * gene_b.second
    pooled = (f0 * r0 * scale0 + f1 * r1 * scale1) / (f0 + f1)
    within = f0 * np.log(scale0**2 * (1 - r0**2) + ridge) + f1 * np.log(scale1**2 * (1 - r1**2) + ridge)
    statistic = (f0 + f1) * np.log(1 - pooled**2 + ridge) - within
    if corrected:
        statistic = statistic * (1 - 13 / 18 * (1 / f0 + 1 / f1 - 1 / (f0 + f1)))
    return np.maximum(statistic, 0)
