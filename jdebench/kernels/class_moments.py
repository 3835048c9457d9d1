"""Per-gene quantities from which a pair's correlations follow by dot products."""

from typing import NamedTuple

import numpy as np

from .cohort import Cohort
from .jit import REORDER_SUMS, kernel
from .threads import map_in_threads

#: This many values stay in the cache while each permutation reads them.
_CACHED_VALUES = 65_000


class Standardised(NamedTuple):
    """Every gene over one set of samples."""

    #: Genes x samples, centred and of length 1; zeros for a constant gene.
    unit: np.ndarray
    #: The mean is `pivot + offset`. Kept apart, they give differences of means near 1e6 in full precision.
    pivot: np.ndarray
    offset: np.ndarray
    #: Root of the sum of squares about the mean.
    norm: np.ndarray


def clipped(r: np.ndarray) -> np.ndarray:
    """Keep correlations away from ±1, ahead of `arctanh` or `log(1 - r^2)`.

    Args:
        r: Correlations.

    Returns:
        The same, within ±0.999999.

    Examples:
        >>> kernels.clipped(np.array([0.5, 1.0]))
        array([0.5     , 0.999999])
    """
    return np.clip(r, -0.999999, 0.999999)


@kernel(fastmath=REORDER_SUMS)
def dot(first: np.ndarray, second: np.ndarray) -> float:
    """A vectorised dot product, for use inside a kernel.

    Args:
        first: A vector.
        second: Another of the same length.

    Returns:
        The sum of their products.

    Examples:
        >>> float(kernels.dot(np.array([1.0, 2.0]), np.array([3.0, 4.0])))
        11.0
    """
    total = 0.0
    for sample in range(first.size):
        total += first[sample] * second[sample]
    return total


@kernel(fastmath=REORDER_SUMS)
def _standardise(by_gene: np.ndarray, samples: np.ndarray, out: Standardised) -> None:
    """Each subtraction has a loop of its own, so that none is reordered."""
    unit, pivots, offsets, norms = out
    share, centred = 1.0 / samples.size, np.empty(samples.size)
    for gene in range(by_gene.shape[0]):
        pivot, offset, squares = by_gene[gene, samples[0]], 0.0, 0.0
        for place in range(samples.size):
            centred[place] = by_gene[gene, np.uintp(samples[place])] - pivot
        for place in range(samples.size):
            offset += centred[place] * share
        for place in range(samples.size):
            centred[place] -= offset
            squares += centred[place] * centred[place]
        norm = np.sqrt(squares)
        if not 1e-140 < norm < 1e140:
            # The squares overflowed or underflowed, or the gene is constant.
            norm = 0.0
            for place in range(samples.size):
                norm = np.hypot(norm, centred[place])
        scale = 1.0 / norm if norm > 0 else 0.0
        for place in range(unit.shape[1]):
            unit[gene, place] = centred[place] * scale
        pivots[gene], offsets[gene], norms[gene] = pivot, offset, norm


def standardise(by_gene: np.ndarray, samples: np.ndarray, dtype: type | None = np.float64) -> Standardised:
    """Centre and scale each gene over some samples.

    Args:
        by_gene: Genes x samples, as `cohort.by_gene`.
        samples: The positions of the samples to use.
        dtype: The type of `unit`; None leaves it empty.

    Returns:
        Each gene centred and of length 1 (`unit`), its mean (`pivot + offset`) and its `norm`. The dot
        product of two rows of `unit` is their correlation.

    Examples:
        >>> unit = kernels.standardise(cohort.by_gene, np.flatnonzero(cohort.y == 0)).unit
        >>> np.allclose(unit @ unit.T, np.corrcoef(X[y == 0].T))
        True
    """
    unit: np.ndarray = np.empty((len(by_gene), len(samples) if dtype else 0), dtype or np.float32)
    out = Standardised(unit, *np.empty((3, len(by_gene))))
    _standardise(by_gene, samples, out)
    return out


@kernel
def _standardise_classes(
    by_gene: np.ndarray, labels: np.ndarray, start: int, stop: int, out: np.ndarray
) -> None:
    no_units = np.empty((stop - start, 0), np.float32)
    for k in range(len(labels)):
        for label in range(2):
            kept = out[label, 0, k, start:stop], out[label, 1, k, start:stop], out[label, 2, k, start:stop]
            _standardise(
                by_gene[start:stop], np.flatnonzero(labels[k] == label), Standardised(no_units, *kept)
            )


def class_moments(by_gene: np.ndarray, labels: np.ndarray, threads: int) -> list[Standardised]:
    """Each class under each row of `labels`, without units. Gene g under the k-th row is `k * genes + g`."""
    genes, out = len(by_gene), np.empty((2, 3, len(labels), len(by_gene)))
    step = max(16, _CACHED_VALUES // by_gene.shape[1])
    map_in_threads(
        lambda start: _standardise_classes(by_gene, labels, start, min(start + step, genes), out),
        range(0, genes, step),
        threads,
    )
    return [Standardised(np.empty((0, 0), np.float32), *side.reshape(3, -1)) for side in out]


@kernel
def _ranks_within(by_gene: np.ndarray, order: np.ndarray, y: np.ndarray, ranks: np.ndarray) -> None:
    samples = y.size
    for gene in range(by_gene.shape[0]):
        values, ascending = by_gene[gene], order[gene]
        start, ones_below = 0, 0
        while start < samples:
            stop, ones = start + 1, y[ascending[start]]
            while stop < samples and values[ascending[stop]] == values[ascending[start]]:
                ones += y[ascending[stop]]
                stop += 1
            rank0 = start - ones_below + (stop - start - ones + 1) / 2
            rank1 = ones_below + (ones + 1) / 2
            for place in range(start, stop):
                ranks[gene, ascending[place]] = rank0 + y[ascending[place]] * (rank1 - rank0)
            start, ones_below = stop, ones_below + ones


def ranks_within(cohort: Cohort, y: np.ndarray) -> np.ndarray:
    """Rank each gene within each class. One sort serves all permutations.

    Args:
        cohort: The data.
        y: Each sample's label.

    Returns:
        Genes x samples: average ranks among the samples with the same label.

    Examples:
        >>> kernels.ranks_within(cohort, cohort.y).shape
        (50, 62)
    """
    order = cohort.shared("order", lambda: np.argsort(cohort.by_gene, axis=1).astype(np.int32))
    ranks = np.empty(order.shape)
    _ranks_within(cohort.by_gene, order, y.copy(), ranks)
    ranks.flags.writeable = False  # like by_gene, so that one compiled kernel serves both
    return ranks


def pooled_ranks(cohort: Cohort) -> np.ndarray:
    """Rank each gene over all samples, once for all permutations.

    Args:
        cohort: The data.

    Returns:
        Genes x samples: average ranks, centred and of length 1.

    Examples:
        >>> ranks = kernels.pooled_ranks(cohort)
        >>> spearman = ranks @ ranks.T
    """
    everyone = np.arange(len(cohort.y))
    return cohort.shared(
        "pooled_ranks", lambda: standardise(ranks_within(cohort, 0 * everyone), everyone).unit
    )


@kernel
def listed_dots(vectors: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Take the dot products of listed pairs of rows.

    Args:
        vectors: A matrix with one row for each gene.
        a: Each pair's first row.
        b: Each pair's second row.

    Returns:
        The dot product of rows `a[k]` and `b[k]`, for each k.

    Examples:
        >>> kernels.listed_dots(np.eye(2), np.array([0, 0]), np.array([0, 1]))
        array([1., 0.])
    """
    dots = np.empty(a.size)
    for pair in range(a.size):
        dots[pair] = dot(vectors[a[pair]], vectors[b[pair]])
    return dots
