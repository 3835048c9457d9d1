"""A t-test with variances shrunk toward their trimmed mean, in the style of limma and Cyber-T."""

import numpy as np
from scipy.special import stdtr

import jdebench


@jdebench.gene_score(exempt={"calibration": "A fixed prior is conservative on equal variances."})
def moderated_t(X, y, prior=4, trim=0.1):
    first, second = X[y == 0], X[y == 1]
    n0, n1 = len(first), len(second)
    freedom = n0 + n1 - 2
    pooled = ((n0 - 1) * first.var(axis=0, ddof=1) + (n1 - 1) * second.var(axis=0, ddof=1)) / freedom
    ordered = np.sort(pooled[pooled > 1e-20])
    dropped = int(trim * len(ordered))
    typical = ordered[dropped : len(ordered) - dropped].mean()
    if min(n0, n1) < 10:
        prior = 2 * prior
    variance = (prior * typical + freedom * pooled) / (prior + freedom)
    t = np.abs(second.mean(axis=0) - first.mean(axis=0)) / np.sqrt(variance * (1 / n0 + 1 / n1))
    return jdebench.GeneScores(t, np.maximum(2 * stdtr(freedom + prior, -t), 1e-200))
