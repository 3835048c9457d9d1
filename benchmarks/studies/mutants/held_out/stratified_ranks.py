"""Van Elteren's rank test across strata, with corrections for ties and for continuity."""

import numpy as np
from scipy.special import ndtr
from scipy.stats import rankdata

import jdebench


@jdebench.gene_score(stratified=True)
def stratified_ranks(X, y, cohort, continuity=0.5, smallest=4):
    strata = np.zeros(len(y), int) if cohort.strata is None else cohort.strata
    total, variance, weights = np.zeros(X.shape[1]), np.zeros(X.shape[1]), []
    for stratum in np.unique(strata):
        rows = strata == stratum
        n, n1 = rows.sum(), y[rows].sum()
        if n < smallest or n1 in (0, n):
            continue
        ranks = rankdata(X[rows], axis=0) - (n + 1) / 2
        weights.append(1 / (n + 1))
        total += weights[-1] * ranks[y[rows] == 1].sum(axis=0)
        variance += weights[-1] ** 2 * n1 * (n - n1) / (n * (n - 1)) * (ranks**2).sum(axis=0)
    departure = np.abs(total)
    if len(y) < 50 and weights:
        departure = np.maximum(departure - continuity * min(weights), 0)
    z = departure / np.sqrt(np.where(variance > 0, variance, 1))
    return jdebench.GeneScores(z, 2 * ndtr(-z))
