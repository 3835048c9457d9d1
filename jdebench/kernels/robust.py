"""What makes a score resist outlying values and near-copies of a gene. Neither part sees the labels.

Normal scores bound what one sample can do to a gene. They do not help two genes that nearly agree: their
difference is then mostly a few samples, and a permutation that puts those in one class changes the class
correlations far more than it would for normal data. `null_spread` measures that for each pair.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from .cohort import Cohort
from .jit import REORDER_SUMS, kernel

#: A pair counts as a near-copy from the first of these correlations on, and in full from the second.
_CLOSE, _VERY_CLOSE = 0.5, 0.7
#: A normal difference has kurtosis 3, but a true change of correlation raises it too.
_ALLOWED_KURTOSIS = 5.0
_SPREAD_PER_KURTOSIS = 0.4


@cache
def _quantiles(samples: int) -> np.ndarray:
    """Blom's score of each rank 1, 1.5, 2, ..."""
    return np.array(
        [NormalDist().inv_cdf((k / 2 + 5 / 8) / (samples + 1 / 4)) for k in range(2 * samples - 1)]
    )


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


def normal_scores(cohort: Cohort) -> Cohort:
    """Each gene as Phi^-1((rank - 3/8) / (n + 1/4)), with average ranks over all samples."""
    scores, step = np.empty(cohort.X.shape[::-1]), 1 + 30_000 // len(cohort.y)
    # A few genes at a time, which stay in the processor's cache.
    for first in range(0, cohort.n_genes, step):
        by_gene = np.array(cohort.X[:, first : first + step].T, order="C")
        _assign(by_gene, np.argsort(by_gene), _quantiles(len(cohort.y)), scores[first : first + step])
    return cohort.with_values(scores.T)


@kernel(fastmath=REORDER_SUMS)
def _spread(first: np.ndarray, second: np.ndarray, r: float) -> float:
    """For two centred genes of length 1, with abs(r) above _CLOSE."""
    sign = first.dtype.type(1 if r > 0 else -1)
    squares = fourth_powers = first.dtype.type(0)
    for sample in range(len(first)):
        difference = first[sample] - sign * second[sample]
        squares += difference * difference
        fourth_powers += (difference * difference) * (difference * difference)
    excess = len(first) * fourth_powers - _ALLOWED_KURTOSIS * squares * squares
    # Exact copies differ only by rounding.
    if excess <= 0 or squares < 1e-20:
        return 1.0
    closeness = min((abs(r) - _CLOSE) * (1 / (_VERY_CLOSE - _CLOSE)), 1.0)
    return 1 + _SPREAD_PER_KURTOSIS * closeness * excess / (squares * squares)


@kernel(fastmath=REORDER_SUMS)
def _fill_unit(scores: np.ndarray, unit: np.ndarray) -> None:
    """Normal scores have a mean near 0, so their plain sums lose no digits."""
    total = squares = 0.0
    for sample in range(len(scores)):
        total += scores[sample]
        squares += scores[sample] * scores[sample]
    mean = total / len(scores)
    scale = 1 / np.sqrt(squares - total * mean)
    for sample in range(len(scores)):
        unit[sample] = (scores[sample] - mean) * scale


@kernel
def listed_null_spread(by_gene: np.ndarray, a: np.ndarray, b: np.ndarray, r: np.ndarray) -> np.ndarray:
    """1 + 0.4 * closeness * max(kurtosis - 5, 0), for the difference of the genes (their sum if r < 0)."""
    spread, units = np.ones(len(a)), np.empty((2, by_gene.shape[1]))
    for pair in range(len(a)):
        if abs(r[pair]) > _CLOSE:
            _fill_unit(by_gene[a[pair]], units[0])
            _fill_unit(by_gene[b[pair]], units[1])
            spread[pair] = _spread(units[0], units[1], r[pair])
    return spread


@kernel
def tile_null_spread(rows: np.ndarray, columns: np.ndarray, r: np.ndarray, out: np.ndarray) -> None:
    close, places = r.dtype.type(_CLOSE), np.empty(r.shape[1] + 1, np.intp)
    for i in range(len(r)):
        correlations, spread, count = r[i], out[i], np.int32(0)
        for j in range(len(correlations)):
            spread[j] = 1
            count = np.int32(count + np.int32(abs(correlations[j]) > close))
        if count:
            # Without a branch, which would be mispredicted.
            found = 0
            for j in range(len(correlations)):
                places[found] = j
                found += abs(correlations[j]) > close
            for j in places[:found]:
                spread[j] = _spread(rows[i], columns[j], correlations[j])
