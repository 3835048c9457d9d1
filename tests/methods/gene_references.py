"""Slow, obvious versions of the gene methods. They share no code with the kernels."""

import numpy as np
from scipy.spatial.distance import cdist


def n_statistic(X, subsets0, subsets1, fisher=True):
    """N for every gene, from the lists of samples that make each class's correlation vectors."""

    def matrix(samples):
        with np.errstate(all="ignore"):
            r = np.corrcoef(X[samples], rowvar=False)
        constant = np.ptp(X[samples], axis=0) == 0
        r[constant], r[:, constant] = 0, 0
        return np.arctanh(np.clip(r, -0.999999, 0.999999)) if fisher else r

    matrices = [np.array([matrix(samples) for samples in subsets]) for subsets in (subsets0, subsets1)]
    scores = []
    for gene in range(X.shape[1]):
        A, B = (np.delete(stack[:, gene], gene, axis=1) for stack in matrices)
        scores.append(2 * cdist(A, B).mean() - cdist(A, A).mean() - cdist(B, B).mean())
    return np.array(scores)


def _residual(values, given):
    design = np.column_stack([np.ones(len(values)), given])
    return values - design @ np.linalg.lstsq(design, values)[0]


def rewiring_score(x, factors, own, y):
    """One gene's score, by regressions on `factors` (samples x factors) less the gene's `own` part."""
    whole, factors = factors, factors - np.outer(x, own)
    sizes, t = np.bincount(y), []
    for k in range(factors.shape[1]):
        r, s, kurtosis = np.empty((3, 2))
        for c in (0, 1):
            stronger = factors[y == c, :k]
            gene, factor = _residual(x[y == c], stronger), _residual(factors[y == c, k], stronger)
            r[c], s[c] = np.corrcoef(gene, factor)[0, 1], factor.std(ddof=k + 1)
            factor = _residual(whole[y == c, k], whole[y == c, :k])
            kurtosis[c] = np.mean(factor**4) / np.mean(factor**2) ** 2
        a = np.arctanh(r)
        mean_r, mean_a, mean_kurtosis = np.average([r, a, kurtosis], axis=1, weights=sizes)
        widening = 1 - mean_r**2 / 2 + (mean_a + mean_r) ** 2 * (mean_kurtosis - 1) / 4
        variance = (s**2 / (sizes - k - 3)).sum() * widening
        t.append((s[1] * a[1] - s[0] * a[0]) / np.sqrt(variance))
    return np.sqrt(4 * np.log(np.mean(np.exp(np.square(t) / 4))))
