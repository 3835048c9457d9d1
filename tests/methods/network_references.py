"""Plain NumPy versions of the network methods, on whole matrices. They share no code with the kernels."""

import numpy as np
from scipy.special import entr
from scipy.stats import rankdata


def midcorrelations(X):
    centred = X - np.median(X, axis=0)
    mad = np.median(np.abs(centred), axis=0)
    u = centred / (9 * np.where(mad > 0, mad, 1))
    weighted = np.where(mad > 0, centred * (1 - u**2) ** 2 * (np.abs(u) < 1), X - X.mean(axis=0))
    weighted /= np.linalg.norm(weighted, axis=0)
    return weighted.T @ weighted


def bicor(X, y):
    z0, z1 = (np.arctanh(np.clip(midcorrelations(X[y == c]), -0.999999, 0.999999)) for c in (0, 1))
    return np.abs(z0 - z1) / np.sqrt((1 / (np.bincount(y) - 3)).sum())


def off_diagonal(matrix):
    return matrix[~np.eye(len(matrix), dtype=bool)]


def shrunk_partial_correlations(X, shrinkage=None):
    """Schäfer and Strimmer 2005, with the variance of r from their appendix A."""
    n, z = len(X), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    mean_product = z.T @ z / n
    r = mean_product * n / (n - 1)
    if shrinkage is None:
        variance = n / (n - 1) ** 3 * ((z**2).T @ z**2 - n * mean_product**2)
        shrinkage = min(off_diagonal(variance).sum() / (off_diagonal(r) ** 2).sum(), 1)
    precision = np.linalg.inv((1 - shrinkage) * r + shrinkage * np.eye(len(r)))
    scale = np.sqrt(np.diag(precision))
    return -precision / np.outer(scale, scale)


def partial_correlation(X, y, shrinkage=None, rescale=True):
    p = [shrunk_partial_correlations(X[y == c], shrinkage) for c in (0, 1)]
    if not rescale:
        return np.abs(p[0] - p[1])
    freedom = np.bincount(y) - 1
    q0, q1 = (p[c] / np.sqrt(np.mean(off_diagonal(p[c]) ** 2) * freedom[c]) for c in (0, 1))
    return np.abs(q0 - q1) / np.sqrt((1 / freedom).sum())


def bin_codes(X, bins):
    return np.floor((rankdata(X, axis=0) - 0.5) * bins / len(X)).astype(int)


def binned_information(X, y, bins=3):
    n, codes = len(y), bin_codes(X, bins)
    indicators = [(codes == code).astype(float) for code in range(bins)]
    of_class = entr(np.bincount(y) / n).sum()

    def information(cells):
        """From the counts of each cell in the two classes."""
        return of_class + sum(entr((c0 + c1) / n) - entr(c0 / n) - entr(c1 / n) for c0, c1 in cells)

    single = information([a[y == c].sum(axis=0) for c in (0, 1)] for a in indicators)
    joint = information([a[y == c].T @ b[y == c] for c in (0, 1)] for a in indicators for b in indicators)
    return joint - single[:, None] - single


def connectivity(X, y, power=6, relative=False):
    k = []
    for c in (0, 1):
        adjacency = np.abs(np.corrcoef(X[y == c], rowvar=False)) ** power
        np.fill_diagonal(adjacency, 0)
        sums = adjacency.sum(axis=1)
        k.append(sums / sums.max() if relative else sums)
    return np.abs(k[1] - k[0])
