"""The change in Wilcox's percentage bend correlation, which bounds the pull of outlying values."""

import numpy as np

import jdebench


def _bent(x, beta):
    median = np.median(x)
    omega = np.sort(np.abs(x - median))[int((1 - beta) * len(x) + 0.5) - 1]
    if omega <= 1e-12:
        return np.sign(x - median)
    low, high = x - median < -omega, x - median > omega
    inner = x[~(low | high)]
    location = (omega * (high.sum() - low.sum()) + inner.sum()) / len(inner)
    return np.clip((x - location) / omega, -1, 1)


def _correlation(a, b, beta):
    u, v = _bent(a, beta), _bent(b, beta)
    size = np.sqrt((u @ u) * (v @ v))
    return u @ v / size if size > 0 else 0.0


@jdebench.pair_score
def percentage_bend(a, b, y, beta=0.2):
    r0, r1 = (_correlation(a[y == label], b[y == label], beta) for label in (0, 1))
    return abs(r0 - r1)
