"""The difference of two class means of a product, each by Huber's M-estimator: robust liquid association."""

import numpy as np

import jdebench


def _huber_means(values, k, steps):
    centre = np.median(values, axis=0)
    scale = np.maximum(1.4826 * np.median(np.abs(values - centre), axis=0), 1e-3)
    for _ in range(steps):
        centre = centre + scale * np.clip((values - centre) / scale, -k, k).mean(axis=0)
    return centre


@jdebench.block_score
def huber_interaction(X, y, k=1.345, steps=8):
    sd = X.std(axis=0)
    z = (X - X.mean(axis=0)) / np.where(sd > 1e-12, sd, 1)
    z[np.abs(z) > 4] = 0

    def listed(a, b):
        products = z[:, a] * z[:, b]
        return np.abs(_huber_means(products[y == 1], k, steps) - _huber_means(products[y == 0], k, steps))

    return listed
