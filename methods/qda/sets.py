"""Cross-validated QDA errors for sets of any number of genes, with different sets in the vector lanes.

The rule is that of `qda_pairs`, gene by gene: each gene is regressed on the set's earlier genes within each
class, and the share of its variance that they leave is at least `ridge`.
"""

import numpy as np

from jdebench.kernels import kernel

from .folds import BOUNDARY, FoldMoments

_LANES = 64
_FUSED = frozenset({"contract"})


@kernel(fastmath=_FUSED)
def _add_products(values: np.ndarray, start: int, stop: int, sums: np.ndarray) -> None:
    """Add the products of each two genes of each set, over samples `start` to `stop`."""
    for k in range(values.shape[1]):
        for m in range(k):
            for i in range(start, stop):
                for j in range(_LANES):
                    sums[k * (k - 1) // 2 + m, j] += values[i, k, j] * values[i, m, j]


@kernel(fastmath=_FUSED)
def _factor(lower: np.ndarray, inverse: np.ndarray, ridge: float, scaled: np.ndarray) -> None:
    """Turn correlations (below the diagonal, row by row) into L of R = L D L', and `inverse` into 1 / D."""
    for k in range(len(inverse)):
        row = k * (k - 1) // 2
        for j in range(_LANES):
            inverse[k, j] = 1.0
        for m in range(k):
            for j in range(_LANES):
                scaled[m, j] = lower[row + m, j]
            for t in range(m):
                for j in range(_LANES):
                    scaled[m, j] -= scaled[t, j] * lower[m * (m - 1) // 2 + t, j]
            for j in range(_LANES):
                lower[row + m, j] = scaled[m, j] * inverse[m, j]
                inverse[k, j] -= scaled[m, j] * lower[row + m, j]
        for j in range(_LANES):
            inverse[k, j] = 1 / (inverse[k, j] if inverse[k, j] > ridge else ridge)


@kernel(fastmath=_FUSED)
def _add_distance(
    units: np.ndarray, lower: np.ndarray, inverse: np.ndarray, sign: float, lead: np.ndarray
) -> None:
    """Add `sign` times the squared Mahalanobis length of standardised values, which are overwritten."""
    for k in range(len(units)):
        for m in range(k):
            for j in range(_LANES):
                units[k, j] -= lower[k * (k - 1) // 2 + m, j] * units[m, j]
        for j in range(_LANES):
            lead[j] += sign * units[k, j] * units[k, j] * inverse[k, j]


@kernel
def _gather(table: np.ndarray, members: np.ndarray, lanes: np.ndarray) -> None:
    for row in range(len(table)):
        for k in range(len(members)):
            for j in range(_LANES):
                lanes[row, k, j] = table[row, members[k, j]]


@kernel(fastmath=_FUSED)
def _count_errors(moments: FoldMoments, ridge: float, members: np.ndarray, errors: np.ndarray) -> None:
    """`members` is batches x genes of a set x lanes; `errors` is batches x lanes, and starts at zero."""
    bounds, sizes = moments.bounds, moments.sizes
    n, n_genes = moments.centred.shape
    n_folds, p = len(sizes), members.shape[1]
    entries = p * (p - 1) // 2
    values, gap = np.empty((n, p, _LANES)), np.empty((1, p, _LANES))
    means, precisions = np.empty((2 * n_folds, p, _LANES)), np.empty((2 * n_folds, p, _LANES))
    log_ratios = np.empty((n_folds, p, _LANES))
    sums, lower = np.empty((n_folds + 1, 2, entries, _LANES)), np.empty((2, entries, _LANES))
    inverse, units = np.empty((2, p, _LANES)), np.empty((p, _LANES))
    cut, lead, ratio = np.empty(_LANES), np.empty(_LANES), np.empty(_LANES)
    for batch in range(len(members)):
        _gather(moments.centred, members[batch], values)
        _gather(moments.median_gap.reshape(1, n_genes), members[batch], gap)
        _gather(moments.means.reshape(2 * n_folds, n_genes), members[batch], means)
        _gather(moments.precisions.reshape(2 * n_folds, n_genes), members[batch], precisions)
        _gather(moments.log_variance_ratios, members[batch], log_ratios)
        # sums[f] covers the folds from f on, until sums[0] is reused for those before the one held out.
        sums[n_folds] = 0.0
        for fold in range(n_folds - 1, 0, -1):
            for c in range(2):
                for entry in range(entries):
                    for j in range(_LANES):
                        sums[fold, c, entry, j] = sums[fold + 1, c, entry, j]
                _add_products(values, bounds[2 * fold + c], bounds[2 * fold + c + 1], sums[fold, c])
        sums[0] = 0.0
        for fold in range(n_folds):
            for c in range(2):
                at, size, per_sample = 2 * fold + c, float(sizes[fold, c]), 1 / (sizes[fold, c] - 1)
                for k in range(p):
                    for m in range(k):
                        entry = k * (k - 1) // 2 + m
                        for j in range(_LANES):
                            total = sums[0, c, entry, j] + sums[fold + 1, c, entry, j]
                            covariance = (total - size * means[at, k, j] * means[at, m, j]) * per_sample
                            lower[c, entry, j] = covariance * precisions[at, k, j] * precisions[at, m, j]
                _factor(lower[c], inverse[c], ridge, units)
            cut[:], ratio[:] = 2 * np.log(sizes[fold, 1] / sizes[fold, 0]), 1.0
            for k in range(p):
                for j in range(_LANES):
                    is_copy = (inverse[0, k, j] == 1 / ridge) & (inverse[1, k, j] == 1 / ridge)
                    cut[j] += 0.0 if is_copy else log_ratios[fold, k, j]
                    ratio[j] *= inverse[1, k, j] / inverse[0, k, j]
                if k == p - 1 or k % 16 == 15:  # One logarithm serves as many ratios as cannot overflow.
                    for j in range(_LANES):
                        cut[j], ratio[j] = cut[j] + np.log(ratio[j]), 1.0
            for c in range(2):
                start, stop, toward = bounds[2 * fold + c], bounds[2 * fold + c + 1], 2.0 * c - 1
                for i in range(start, stop):
                    for j in range(_LANES):
                        lead[j] = toward * cut[j]
                    for to in range(2):
                        at, shift = 2 * fold + to, float(c - to)
                        for k in range(p):
                            for j in range(_LANES):
                                centred = values[i, k, j] + shift * gap[0, k, j] - means[at, k, j]
                                units[k, j] = centred * precisions[at, k, j]
                        _add_distance(units, lower[to], inverse[to], -1.0 if to == c else 1.0, lead)
                    for j in range(_LANES):
                        errors[batch, j] += 0.5 if abs(lead[j]) <= BOUNDARY else (1.0 if lead[j] < 0 else 0.0)
                _add_products(values, start, stop, sums[0, c])


def set_errors(moments: FoldMoments, ridge: float, sets: np.ndarray) -> np.ndarray:
    """The share of samples misclassified for each row of `sets`, which holds gene columns."""
    count, size = sets.shape
    batches = -(-count // _LANES)
    members = np.zeros((batches * _LANES, size), np.uintp)
    members[:count] = sets
    errors = np.zeros((batches, _LANES))
    _count_errors(moments, ridge, members.reshape(batches, _LANES, size).transpose(0, 2, 1).copy(), errors)
    return errors.ravel()[:count] / len(moments.centred)
