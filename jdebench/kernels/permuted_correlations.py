"""Pearson's correlations under a batch of permutations.

Genes are standardised over all samples, which does not depend on the labels. A pair's sum of products over
all samples is then r. Its sum over the smaller class, and the rest, give r0 and r1 by each gene's moments.

The batch numbers its genes in one range: gene g under its k-th permutation is `k * genes + g`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .class_moments import Standardised, class_moments
from .cohort import Cohort
from .correlations import NULL_SPREAD, ListedCorrelations, scratch
from .jit import kernel
from .lanes import LANES
from .robust import tile_null_spread
from .subset_sums import COLUMNS, ROWS, packed, plan_sweeps, roundings, subset_sums
from .vector_math import inlined

#: A block's sums for twenty permutations take 6 MB. Both sides are multiples of ROWS and COLUMNS.
_HEIGHT, _WIDTH = 192, 384
#: A gene's rounding is measured in terms of a plain dot product. Beyond the most, it is left to exact scores.
_FEWEST_TERMS, _MOST_TERMS = 128, 4096
#: So is the worst share of the others, which would widen the tolerance for all.
_FEW_UNSAFE = 0.0005


class Sums(NamedTuple):
    """One block of pairs. Its arrays are padded, and valid until this thread asks for the next."""

    total: np.ndarray
    #: Rows x permutations x columns, over the class `small`.
    sums: np.ndarray
    spread: np.ndarray
    #: 4 x permutations x genes, for `class_correlations`.
    solving: np.ndarray
    small: int
    #: Permutations x genes.
    is_tied: np.ndarray
    top: int
    left: int
    height: int
    width: int

    def tiles(self, member: int) -> dict[str, np.ndarray]:
        """The correlations and the null spread under one permutation."""
        r0, r1 = (scratch(name, (self.height, self.width)) for name in ("r0", "r1"))
        _class_tiles(self, member, r0, r1)
        r, spread = (values[: self.height, : self.width] for values in (self.total, self.spread))
        return {"r": r, "r0": r0, "r1": r1, NULL_SPREAD: spread}


@inlined
def of_gene(solving: np.ndarray, member: int, gene: int) -> tuple[np.float32, ...]:
    """Its scale and scaled mean in the smaller class, then in the larger."""
    at = np.uintp(gene)
    return solving[0, member, at], solving[1, member, at], solving[2, member, at], solving[3, member, at]


@inlined
def class_correlations(total: float, part: float, a: tuple, b: tuple, small: int) -> tuple[float, float]:
    """r0 and r1. `a` and `b` come from `of_gene`."""
    within = part * (a[0] * b[0]) - a[1] * b[1]
    rest = (total - part) * (a[2] * b[2]) - a[3] * b[3]
    return (rest, within) if small else (within, rest)


@kernel
def _solving(
    weights: np.ndarray, small: int, shares: np.ndarray, tied: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What `of_gene` reads, and each gene's `counts` of roundings as its scales magnify them."""
    solving, terms = np.zeros((4, *tied.shape), np.float32), np.zeros(tied.shape)
    for k in range(len(tied)):
        root_of_small, root_of_large = np.sqrt(shares[k]), np.sqrt(1 - shares[k])
        for gene in range(tied.shape[1]):
            if not tied[k, gene]:
                within, rest = 1 / weights[small, k, gene], 1 / weights[1 - small, k, gene]
                between = weights[2, k, gene]
                solving[0, k, gene], solving[1, k, gene] = within, within * between * root_of_large
                solving[2, k, gene], solving[3, k, gene] = rest, rest * between * root_of_small
                terms[k, gene] = max(counts[k] * within**2, (counts[k] + counts[-1]) * rest**2)
    return solving, terms


@kernel
def _class_tiles(block: Sums, member: int, r0: np.ndarray, r1: np.ndarray) -> None:
    total, sums, solving = block.total, block.sums, block.solving
    for i in range(block.height):
        a = of_gene(solving, member, block.top + i)
        for j in range(block.width):
            b = of_gene(solving, member, block.left + j)
            r0[i, j], r1[i, j] = class_correlations(total[i, j], sums[i, member, j], a, b, block.small)


@kernel
def pairs_at(
    block: Sums, places: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two genes and the value at each place in permutations x rows x columns that holds a usable pair."""
    a, b, kept = np.empty(len(places), np.intp), np.empty(len(places), np.intp), np.empty_like(values)
    tied, found = block.is_tied, 0
    for k in range(len(places)):
        # Unsigned 32-bit division is the quickest.
        row, column = divmod(np.uint32(places[k]), np.uint32(block.width))
        member, row = divmod(row, np.uint32(block.height))
        first, i, j = member * tied.shape[1], block.top + row, block.left + column
        a[found], b[found], kept[found] = first + i, first + j, values[k]
        found += int((i < j) & ~tied[member, i] & ~tied[member, j])
    return a[:found], b[:found], kept[:found]


class PermutedCorrelations(ListedCorrelations):
    """`members` are the same matrix under each permutation, and `tied` has the tied genes of each."""

    def __init__(self, members: Sequence[Cohort], tied: Sequence[np.ndarray], threads: int) -> None:
        cohort, labels = members[0], np.array([member.y for member in members])
        classes = class_moments(cohort.by_gene, labels, threads)
        sizes = np.array([member.class_sizes for member in members]).T.repeat(cohort.n_genes, axis=1)
        super().__init__(cohort, "pearson", cohort.by_gene, labels, classes, sizes)
        self.members, self._is_tied = members, np.zeros((len(members), cohort.n_genes), bool)
        for mask, genes in zip(self._is_tied, tied, strict=True):
            mask[genes] = True
        self.tied = np.flatnonzero(self._is_tied)
        self._small = int(labels.mean() < 0.5)
        subsets = labels == self._small
        self._sweeps = plan_sweeps(subsets)
        self._solving, self.terms = self._solve(subsets)

    def of_member(self, k: int) -> ListedCorrelations:
        member = self.members[k]
        own = slice(k * member.n_genes, (k + 1) * member.n_genes)
        classes = [Standardised(*(values[own] for values in side)) for side in self.classes]
        return ListedCorrelations(
            member, "pearson", self._values, self._labels[k : k + 1], classes, member.class_sizes
        )

    def _solve(self, subsets: np.ndarray) -> tuple[np.ndarray, float]:
        """Also how many terms a plain dot product would need in order to round as badly."""
        weights = self.weights.reshape(3, *self._is_tied.shape)
        # Roundings are of partial sums, and mostly cancel. A quarter of their number overstates them.
        counts = roundings(self._sweeps, subsets) / 4
        solving, terms = _solving(weights, self._small, subsets.mean(axis=1), self._is_tied, counts)
        allowed = np.append(terms[terms <= _MOST_TERMS], 0)
        usual = np.partition(allowed, place := int(allowed.size * (1 - _FEW_UNSAFE)))[place]
        # A power of two, so that batches can share the tolerance that is worked out from it.
        most = float(2 ** np.ceil(np.log2(max(usual, _FEWEST_TERMS))))
        np.copyto(solving, np.nan, where=~(terms <= most))
        return solving, most

    @property
    def unsafe_share(self) -> float:
        """Of genes whose spread within a class is too small to solve for. Their correlations are NaN."""
        return float(np.isnan(self._solving[0]).mean())

    def blocks(self) -> Iterator[tuple[slice, slice]]:
        genes = self.cohort.n_genes
        for top in range(0, genes - 1, _HEIGHT):
            for left in range(top, genes, _WIDTH):
                yield slice(top, min(top + _HEIGHT, genes)), slice(left, min(left + _WIDTH, genes))

    def _panels(self, genes: slice, width: int) -> np.ndarray:
        panels = self.cohort.shared(("packed", width), lambda: packed(self.pooled(np.float32).unit, width))
        return panels[genes.start // width : -(-genes.stop // width)]

    def sums(self, rows: slice, columns: slice, *, with_spread: bool) -> Sums:
        """For one of `blocks`."""
        first, second = self._panels(rows, ROWS), self._panels(columns, COLUMNS)
        # One vector more, so that the rows do not all fall into the same few sets of the cache.
        shape = len(first) * ROWS, len(second) * COLUMNS + LANES
        total, sums = scratch("r", shape), scratch("sums", (shape[0], len(self._labels), shape[1]))
        subset_sums(first, second, self._sweeps, total, sums)
        spread = scratch(NULL_SPREAD, shape)
        if with_spread:
            units = self.pooled(np.float32).unit
            tile_null_spread(units[rows], units[columns], total, spread)
        sides = rows.start, columns.start, rows.stop - rows.start, columns.stop - columns.start
        return Sums(total, sums, spread, self._solving, self._small, self._is_tied, *sides)
