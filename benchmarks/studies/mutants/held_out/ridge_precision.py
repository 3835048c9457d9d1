"""The change in shrunken partial correlations, in the style of GeneNet."""

import numpy as np

import jdebench


def _partial_correlations(X, least):
    n = len(X)
    sd = X.std(axis=0, ddof=1)
    z = (X - X.mean(axis=0)) / np.where(sd > 1e-12, sd, np.inf)
    r = z.T @ z / (n - 1)
    variance = n / (n - 1) ** 3 * ((z**2).T @ z**2 - (z.T @ z) ** 2 / n)
    off = ~np.eye(len(r), dtype=bool)
    intensity = np.clip(variance[off].sum() / max((r[off] ** 2).sum(), 1e-12), least, 0.9)
    shrunken = (1 - intensity) * r
    np.fill_diagonal(shrunken, 1)
    precision = np.linalg.inv(shrunken)
    scale = np.sqrt(np.diag(precision))
    return -precision / np.outer(scale, scale) / (1 - intensity)


@jdebench.matrix_score
def ridge_precision(X, y, least=0.05, power=1.0):
    first, second = (_partial_correlations(X[y == label], least) for label in (0, 1))
    return np.abs(np.sign(first) * np.abs(first) ** power - np.sign(second) * np.abs(second) ** power)
