"""What makes a score resist outlying values and near-copies of a gene. Neither part sees the labels.

Normal scores bound what one sample can do to a gene. They do not help two genes that nearly agree: their
difference is then mostly a few samples, and a permutation that puts those in one class changes the class
correlations far more than it would for normal data. `null_spread` measures that for each pair.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from .class_moments import Standardised
from .cohort import Cohort
from .jit import REORDER_SUMS, kernel
from .vector_math import inlined

#: A pair counts as a near-copy from the first of these correlations on, and in full from the second.
_CLOSE, _VERY_CLOSE = 0.5, 0.7
#: A normal difference has kurtosis 3, but a true change of correlation raises it too.
_ALLOWED_KURTOSIS = 5.0
_SPREAD_PER_KURTOSIS = 0.4


@cache
def _quantiles(samples: int, offset: float) -> np.ndarray:
    """The score of each rank 1, 1.5, 2, ..."""
    shares = (np.arange(2, 2 * samples + 1) / 2 - offset) / (samples + 1 - 2 * offset)
    return np.array([NormalDist().inv_cdf(share) for share in shares.tolist()])


@kernel
def _assign(by_gene: np.ndarray, order: np.ndarray, quantiles: np.ndarray, scores: np.ndarray) -> None:
    for gene in range(len(by_gene)):
        values, ascending, start = by_gene[gene], order[gene], 0
        while start < len(values):
            stop = start + 1
            while stop < len(values) and values[ascending[stop]] == values[ascending[start]]:
                stop += 1
            for place in range(start, stop):
                scores[gene, ascending[place]] = quantiles[start + stop - 1]
            start = stop


def normal_scores(cohort: Cohort, offset: float = 3 / 8) -> Cohort:
    """Replace each gene by the normal quantiles of its average ranks over all samples.

    Args:
        cohort: The data.
        offset: A rank gives Phi^-1((rank - offset) / (n + 1 - 2 offset)). The default is Blom's.

    Returns:
        The same samples, genes and labels, with these values.

    Examples:
        >>> round(float(kernels.normal_scores(cohort).X.max()), 1)
        2.3
    """
    quantiles = _quantiles(len(cohort.y), offset)
    scores, step = np.empty(cohort.X.shape[::-1]), 1 + 30_000 // len(cohort.y)
    # A few genes at a time, which stay in the processor's cache.
    for first in range(0, cohort.n_genes, step):
        by_gene = np.array(cohort.X[:, first : first + step].T, order="C")
        _assign(by_gene, np.argsort(by_gene), quantiles, scores[first : first + step])
    return cohort.with_values(scores.T)


@inlined
def _spread(r: float, samples: int, squares: float, fourth_powers: float) -> float:
    """1 + 0.4 * closeness * max(kurtosis - 5, 0), from sums over the difference of two standardised genes."""
    closeness = min((abs(r) - _CLOSE) * (1 / (_VERY_CLOSE - _CLOSE)), 1.0)
    # Exact copies differ only by rounding.
    kurtosis = samples * fourth_powers / (squares * squares) if squares > 1e-15 else 0.0
    return 1 + _SPREAD_PER_KURTOSIS * closeness * max(kurtosis - _ALLOWED_KURTOSIS, 0.0)


# These kernels index matrices directly: making a view of a row costs more than its sum.


@kernel(fastmath=REORDER_SUMS)
def listed_null_spread(
    by_gene: np.ndarray, moments: Standardised, a: np.ndarray, b: np.ndarray, r: np.ndarray
) -> np.ndarray:
    """Where r is negative, the second gene is negated. Genes may be numbered as in a batch."""
    spread, samples = np.ones(len(a)), by_gene.shape[1]
    for pair in range(len(a)):
        if abs(r[pair]) > _CLOSE:
            i, j, squares, fourth_powers = a[pair] % len(by_gene), b[pair] % len(by_gene), 0.0, 0.0
            scale_a, scale_b = 1 / moments.norm[i], np.sign(r[pair]) / moments.norm[j]
            mean = (moments.pivot[i] + moments.offset[i]) * scale_a - (
                moments.pivot[j] + moments.offset[j]
            ) * scale_b
            for sample in range(samples):
                square = (by_gene[i, sample] * scale_a - by_gene[j, sample] * scale_b - mean) ** 2
                squares, fourth_powers = squares + square, fourth_powers + square * square
            spread[pair] = _spread(r[pair], samples, squares, fourth_powers)
    return spread


@kernel(fastmath=REORDER_SUMS)
def tile_null_spread(rows: np.ndarray, columns: np.ndarray, r: np.ndarray, out: np.ndarray) -> None:
    """`rows` and `columns` hold the genes, centred and of length 1. `r` and `out` may be larger."""
    (height, samples), width = rows.shape, len(columns)
    zero, close, places = r.dtype.type(0), r.dtype.type(_CLOSE), np.empty(width + 1, np.uintp)
    for i in range(height):
        count = np.int32(0)
        for j in range(width):
            out[i, j] = 1
            count = np.int32(count + np.int32(abs(r[i, j]) > close))
        # The close pairs are listed without a branch, which would be mispredicted.
        found = 0
        for j in range(width if count else 0):
            places[found] = j
            found += abs(r[i, j]) > close
        for place in range(found):
            k, squares, fourth_powers = places[place], zero, zero
            sign = np.sign(r[i, k])
            for sample in range(samples):
                difference = rows[i, sample] - sign * columns[k, sample]
                square = difference * difference
                squares, fourth_powers = squares + square, fourth_powers + square * square
            out[i, k] = _spread(r[i, k], samples, squares, fourth_powers)
