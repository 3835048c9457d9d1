"""Slow, obvious versions of the gene methods. They share no code with the kernels."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import norm, zscore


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
        variance = (s**2 / (sizes - k - 3)).sum()
        one_sided = (s[1] ** 2 - s[0] ** 2) ** 2 / (variance * (sizes @ s**2))
        e, f = _residual(x, whole[:, : k + 1]), whole[:, k]
        shortfall = np.clip(1 - np.mean(e**2 * f**2) / (np.mean(e**2) * np.mean(f**2)), 0, 0.9)
        variance *= widening * (1 - shortfall * (1 - one_sided))
        t.append((s[1] * a[1] - s[0] * a[0]) / np.sqrt(variance))
    return np.sqrt(4 * np.log(np.mean(np.exp(np.square(t) / 4))))


def rewiring_with_partners(X, factors, by_factors, y, count=20):
    """Every gene's score, from whole correlation matrices and the scores `by_factors` alone."""
    n, genes = X.shape
    loads = np.abs(np.corrcoef(X.T, factors.T)[:genes, genes:]) > 2 / np.sqrt(n)
    background = factors[:, loads.mean(axis=0) > 0.5]
    rest = zscore(_residual(X, background))
    r, r0, r1 = (
        np.corrcoef(part.T) * ~np.eye(genes, dtype=bool) for part in (rest, rest[y == 0], rest[y == 1])
    )
    linked = np.argsort(np.argsort(-np.abs(r), axis=1), axis=1) < count
    linked |= linked.T
    z = np.abs(np.arctanh(r)) * np.sqrt(n - 3 - background.shape[1])
    links = np.clip((linked & (z > norm.isf(0.025 / genes))).sum() / genes - 0.05, 0.02, 1)
    odds, own, scores = links / genes * np.exp(z**2 / 2), np.square(by_factors), []
    for a in range(genes):
        weights, squares = [], []
        for b in np.flatnonzero(linked[a] & (odds[a] / (1 + odds[a]) >= 1e-3)):
            influence = rest[:, a] * rest[:, b] - r[a, b] * (rest[:, a] ** 2 + rest[:, b] ** 2) / 2
            widening = max(np.mean(influence**2) / (1 - r[a, b] ** 2) ** 2, 1)
            square = (np.arctanh(r0[a, b]) - np.arctanh(r1[a, b])) ** 2
            square /= widening * (1 / (np.bincount(y) - 3)).sum()
            squares.append(max(square - max(own[b] - max(own[a], 6), 0), min(square, 6)))
            weights.append(odds[a, b] / (1 + odds[a, b]))
        weights = np.array(weights) / max(sum(weights) / 0.3, 1)
        mean = np.average(np.exp(np.array([own[a], *squares]) / 2), weights=[1, *weights])
        scores.append(np.sqrt(2 * np.log(mean)))
    return np.array(scores)
