"""A z-test between two biweight midcorrelations, with Pearson's as the fallback, in the style of WGCNA."""

import numpy as np

import jdebench


def _unit_columns(X, cut):
    centred = X - np.median(X, axis=0)
    mad = np.median(np.abs(centred), axis=0)
    u = centred / (cut * np.where(mad > 0, mad, 1))
    weights = (1 - u**2) ** 2
    weights[np.abs(u) >= 1] = 0
    values = np.where(mad > 0, centred * weights, X - X.mean(axis=0))
    return values / np.maximum(np.sqrt((values**2).sum(axis=0)), 1e-30)


@jdebench.matrix_score
def biweight_change(X, y, cut=9.0, signed=True):
    z, variance = [], 0.0
    for label in (0, 1):
        unit = _unit_columns(X[y == label], cut)
        r = unit.T @ unit
        r = np.clip(r, -0.9999, 0.9999)
        z.append(np.arctanh(r if signed else np.abs(r)))
        variance += 1 / max(len(unit) - 3, 3)
    return np.abs(z[0] - z[1]) / np.sqrt(variance)
