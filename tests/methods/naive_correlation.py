"""The correlation scores of one pair, straight from their formulas. No code is shared with the product."""

from itertools import combinations

import numpy as np
from scipy import stats


def correlations(a, b, y, correlation="pearson"):
    def one(u, v):
        if correlation == "spearman":
            u, v = stats.rankdata(u), stats.rankdata(v)
        return np.corrcoef(u - u[0], v - v[0])[0, 1]

    return one(a, b), one(a[y == 0], b[y == 0]), one(a[y == 1], b[y == 1])


def clip(r):
    return min(max(r, -0.999999), 0.999999)


def corscor_gap(a, b, y, alpha=1.5, correlation="pearson"):
    r, r0, r1 = correlations(a, b, y, correlation)
    return abs(r0 + r1 - alpha * r)


def corscor_onoff(a, b, y, correlation="spearman"):
    _, r0, r1 = correlations(a, b, y, correlation)
    return abs(r1 - r0)


def synergy(a, b, y, correlation="pearson"):
    r, r0, r1 = (np.log(1 - clip(value) ** 2) / 2 for value in correlations(a, b, y, correlation))
    return r - np.mean(y == 0) * r0 - np.mean(y == 1) * r1


def fisher_z(a, b, y, correlation="pearson"):
    _, r0, r1 = correlations(a, b, y, correlation)
    c = 1.06 if correlation == "spearman" else 1
    spread = np.sqrt(c / (np.sum(y == 0) - 3) + c / (np.sum(y == 1) - 3))
    return abs(np.arctanh(clip(r0)) - np.arctanh(clip(r1))) / spread


def entropy(a, b, y):
    h, h0, h1 = (stats.entropy([1 + abs(r), 1 - abs(r)], base=2) for r in correlations(a, b, y))
    return abs((h0 + h1) / 2 - h)


def ecf(a, b, y):
    _, *r = correlations(a, b, y)
    w = [np.mean(y == 0), np.mean(y == 1)]

    def direction(x, z):
        sx, sz = ([v[y == c].std(ddof=1) for c in (0, 1)] for v in (x, z))
        dx, dz = (v[y == 1].mean() - v[y == 0].mean() for v in (x, z))
        slope = [r[c] * sz[c] / sx[c] for c in (0, 1)]
        top = sum(
            w[c] * ((dz - slope[1 - c] * dx) ** 2 + (slope[0] - slope[1]) ** 2 * sx[c] ** 2) for c in (0, 1)
        )
        return w[0] * w[1] * top / sum(w[c] * sz[c] ** 2 * (1 - clip(r[c]) ** 2) for c in (0, 1))

    return (direction(a, b) + direction(b, a)) / 2


def _pooled_covariance(pair, y):
    return sum((np.sum(y == c) - 1) * np.cov(pair[y == c].T) for c in (0, 1)) / (len(y) - 2)


def hotelling(a, b, y):
    pair = np.column_stack([a, b])
    difference = pair[y == 1].mean(axis=0) - pair[y == 0].mean(axis=0)
    return (
        np.sum(y == 0)
        * np.sum(y == 1)
        / len(y)
        * difference
        @ np.linalg.solve(_pooled_covariance(pair, y), difference)
    )


def omnibus(a, b, y, null_spread=1):
    """For genes without ties, where SciPy's Wilcoxon and Mood statistics are orthogonal."""

    def t_squared(x):
        return stats.ttest_ind(x[y == 0], x[y == 1]).statistic ** 2

    def margin(x):
        return sum(test(x[y == 0], x[y == 1]).statistic ** 2 for test in (stats.ranksums, stats.mood))

    covariance = _pooled_covariance(np.column_stack([a, b]), y)
    sd = np.sqrt(np.diag(covariance))
    within = covariance[0, 1] / sd.prod()
    diagonal = max(t_squared(a / sd[0] + sign * b / sd[1]) for sign in (-1, 1))
    stronger = max(t_squared(a), t_squared(b))
    added = (hotelling(a, b, y) - stronger) / (1 + stronger / (len(y) - 2))
    capped = min(diagonal, added + 5 * abs(within))
    margins = min((margin(a) + margin(b)) / 2, min(margin(a), margin(b)) + 2)
    return max(
        fisher_z(a, b, y) ** 2 / 2 / null_spread - 0.3,
        (len(y) - 2.5) / 2 * np.log1p(capped / (len(y) - 2)),
        margins / (1 + abs(within)) - 2.75,
    )


def normal_scores(X):
    return stats.norm.ppf((stats.rankdata(X, axis=0) - 3 / 8) / (len(X) + 1 / 4))


def null_spread(a, b):
    r = np.corrcoef(a, b)[0, 1]
    difference = stats.zscore(a) - np.sign(r) * stats.zscore(b)
    kurtosis = stats.kurtosis(difference, fisher=False) if difference.std() > 1e-9 else 3
    return 1 + 0.4 * np.clip((abs(r) - 0.5) / 0.2, 0, 1) * max(kurtosis - 5, 0)


def all_pairs(score, X, y, **settings):
    pairs = np.array(list(combinations(range(X.shape[1]), 2)))
    return pairs, np.array([score(X[:, a], X[:, b], y, **settings) for a, b in pairs])
