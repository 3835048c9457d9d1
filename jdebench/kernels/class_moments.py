"""Per-gene quantities from which a pair's correlations follow by dot products."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numba.extending import register_jitable

from .cohort import Cohort
from .jit import REORDER_SUMS, kernel

Correlation = Literal["pearson", "spearman"]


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
    """Keep a correlation off +-1, ahead of `atanh` or `log(1 - r^2)`."""
    return np.clip(r, -0.999999, 0.999999)


@kernel(fastmath=REORDER_SUMS)
def dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for sample in range(first.size):
        total += first[sample] * second[sample]
    return total


@kernel
def _standardise(by_gene: np.ndarray, samples: np.ndarray, out: Standardised) -> None:
    share = np.full(samples.size, 1.0 / samples.size)
    for gene in range(by_gene.shape[0]):
        values, unit = by_gene[gene], out.unit[gene]
        pivot = values[samples[0]]
        for place in range(samples.size):
            unit[place] = values[samples[place]] - pivot
        offset = dot(unit, share)
        for place in range(samples.size):
            unit[place] -= offset
        norm = np.sqrt(dot(unit, unit))
        if not 1e-140 < norm < 1e140:
            # The squares overflowed or underflowed, or the gene is constant.
            norm = 0.0
            for place in range(samples.size):
                norm = np.hypot(norm, unit[place])
        scale = 1.0 / norm if norm > 0 else 0.0
        for place in range(samples.size):
            unit[place] *= scale
        out.pivot[gene], out.offset[gene], out.norm[gene] = pivot, offset, norm


def standardise(by_gene: np.ndarray, samples: np.ndarray) -> Standardised:
    genes = len(by_gene)
    out = Standardised(np.empty((genes, len(samples))), np.empty(genes), np.empty(genes), np.empty(genes))
    _standardise(by_gene, samples, out)
    return out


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
    """Genes x samples: average ranks among the samples with the same label. One sort serves all labels."""
    order = cohort.shared("order", lambda: np.argsort(cohort.by_gene, axis=1).astype(np.int32))
    ranks = np.empty(order.shape)
    _ranks_within(cohort.by_gene, order, y.copy(), ranks)
    ranks.flags.writeable = False  # like by_gene, so that one compiled kernel serves both
    return ranks


def pooled_ranks(cohort: Cohort) -> np.ndarray:
    """Genes x samples: average ranks over all samples, centred and of length 1."""
    everyone = np.arange(len(cohort.y))
    return cohort.shared(
        "pooled_ranks", lambda: standardise(ranks_within(cohort, 0 * everyone), everyone).unit
    )


@kernel
def listed_dots(vectors: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Dot products of the listed pairs of rows."""
    dots = np.empty(a.size)
    for pair in range(a.size):
        dots[pair] = dot(vectors[a[pair]], vectors[b[pair]])
    return dots


@register_jitable
def _pooled(r0: Any, r1: Any, a: Any, b: Any) -> Any:
    return a[0] * b[0] * r0 + a[1] * b[1] * r1 + a[2] * b[2]


@kernel
def _pooled_tile(r0: np.ndarray, r1: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    r = np.empty_like(r0)
    for i in range(r.shape[0]):
        a = (rows[0, i], rows[1, i], rows[2, i])
        for j in range(r.shape[1]):
            r[i, j] = _pooled(r0[i, j], r1[i, j], a, (columns[0, j], columns[1, j], columns[2, j]))
    return r


class ClassCorrelations:
    """r0, r1 and r of one labelling, for listed pairs or for a tile."""

    def __init__(self, cohort: Cohort, correlation: Correlation) -> None:
        self.cohort, self.correlation = cohort, correlation
        ranked = correlation == "spearman"
        self.classes = self._by_class(ranks_within(cohort, cohort.y)) if ranked else self.raw
        self._cast_units: dict[tuple[str, type], np.ndarray] = {}

    def _by_class(self, by_gene: np.ndarray) -> list[Standardised]:
        return [standardise(by_gene, np.flatnonzero(self.cohort.y == label)) for label in (0, 1)]

    @cached_property
    def raw(self) -> list[Standardised]:
        """Each class on the data's own scale, whatever the correlation."""
        return self._by_class(self.cohort.by_gene)

    @cached_property
    def moments(self) -> dict[str, np.ndarray]:
        """Each gene's mean0, mean1, sd0, sd1 (with n - 1) and difference, which is mean1 - mean0."""
        first, second = self.raw
        found = {"difference": (second.pivot - first.pivot) + (second.offset - first.offset)}
        for label, side in enumerate(self.raw):
            found[f"mean{label}"] = side.pivot + side.offset
            found[f"sd{label}"] = side.norm / np.sqrt(max(side.unit.shape[1] - 1, 1))
        return found

    @cached_property
    def _weights(self) -> np.ndarray:
        """Pearson's r is a weighted sum of r0, r1 and 1, which saves a third matrix product."""
        (n0, n1), (first, second) = self.cohort.class_sizes, self.raw
        parts = np.array([first.norm, second.norm, self.moments["difference"] * np.sqrt(n0 * n1 / (n0 + n1))])
        total = np.hypot.reduce(parts, axis=0)
        return parts / np.where(total > 0, total, 1.0)

    def _units(self, name: str) -> np.ndarray:
        return pooled_ranks(self.cohort) if name == "r" else self.classes[int(name[1])].unit

    def _products(self, wanted: frozenset[str]) -> list[str]:
        return ["r0", "r1"] if self.correlation == "pearson" and "r" in wanted else sorted(wanted)

    def listed(self, wanted: frozenset[str], a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        found = {name: listed_dots(self._units(name), a, b) for name in self._products(wanted)}
        if "r" in wanted and "r" not in found:
            found["r"] = _pooled(found["r0"], found["r1"], self._weights[:, a], self._weights[:, b])
        return {name: np.minimum(np.maximum(found[name], -1.0), 1.0) for name in wanted}

    def tile(self, wanted: frozenset[str], rows: slice, columns: slice, dtype: type) -> dict[str, np.ndarray]:
        found = {}
        for name in self._products(wanted):
            if (name, dtype) not in self._cast_units:
                self._cast_units[name, dtype] = self._units(name).astype(dtype, copy=False)
            units = self._cast_units[name, dtype]
            found[name] = units[rows] @ units[columns].T
        if "r" in wanted and "r" not in found:
            weights = (
                np.ascontiguousarray(self._weights[:, side], found["r0"].dtype) for side in (rows, columns)
            )
            found["r"] = _pooled_tile(found["r0"], found["r1"], *weights)
        return {name: found[name] for name in wanted}


def pair_correlations(
    cohort: Cohort, pairs: np.ndarray, correlation: Correlation = "pearson"
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(r, r0, r1) of the listed pairs; NaN where a gene is constant."""
    genes, places = np.unique(np.asarray(pairs, np.intp).T.ravel(), return_inverse=True)
    a, b = places.reshape(2, -1)
    moments = ClassCorrelations(Cohort.of(cohort.by_gene[genes].T, cohort.y), correlation)
    found = moments.listed(frozenset({"r", "r0", "r1"}), a, b)
    flat0, flat1 = (side.norm == 0 for side in moments.classes)
    flat = flat0 & flat1 & (moments.raw[0].pivot == moments.raw[1].pivot)
    for name, constant in (("r", flat), ("r0", flat0), ("r1", flat1)):
        found[name][constant[a] | constant[b]] = np.nan
    return found["r"], found["r0"], found["r1"]
