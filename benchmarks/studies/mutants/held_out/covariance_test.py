"""The studentised difference of two covariances of Cai, Liu and Xia, on winsorised genes."""

import numpy as np
from scipy.special import ndtr

import jdebench


@jdebench.block_score
def covariance_test(X, y, winsor=0.02):
    low, high = np.quantile(X, [winsor, 1 - winsor], axis=0)
    X = np.clip(X, low, high)
    spread = X.std(axis=0)
    X = X / np.where(spread > 1e-10, spread, np.inf)
    classes = [X[y == label] - X[y == label].mean(axis=0) for label in (0, 1)]

    def statistic(moments):
        (c0, s0), (c1, s1) = moments
        variance = (s0 - c0**2) / len(classes[0]) + (s1 - c1**2) / len(classes[1])
        return np.abs(c0 - c1) / np.sqrt(np.maximum(variance, 1e-3))

    def listed(a, b):
        products = [z[:, a] * z[:, b] for z in classes]
        return statistic([(p.mean(axis=0), (p**2).mean(axis=0)) for p in products])

    def tile(rows, columns):
        parts = [(z[:, rows].T.astype(np.float32), z[:, columns].astype(np.float32)) for z in classes]
        return statistic([(u @ v / len(v), u**2 @ v**2 / len(v)) for u, v in parts])

    def annotate(a, b):
        return {"p_normal": 2 * ndtr(-listed(a, b))}

    return jdebench.PairScorer(listed, tile, jdebench.Tolerance(1e-3, 1e-3), annotate=annotate)
