"""A pair's correlations under one set of labels, for listed pairs or for a tile.

Pearson's correlations are tied together by weights that each gene has on its own:

    r = w0_a w0_b r0 + w1_a w1_b r1 + d_a d_b

So the scores need two matrix products, for r0 and r1.
"""

import math
import threading
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
from numba.extending import register_jitable

from .class_moments import Standardised, listed_dots, pooled_ranks, ranks_within, standardise
from .cohort import Cohort
from .jit import REORDER_SUMS, kernel
from .lanes import aligned
from .robust import listed_null_spread, tile_null_spread
from .vector_math import inlined

Correlation = Literal["pearson", "spearman"]
CORRELATIONS = ("r", "r0", "r1")
NULL_SPREAD = "null_spread"

_SAMPLED_PAIRS = 1024

_per_thread = threading.local()


def scratch(name: str, shape: tuple[int, ...]) -> np.ndarray:
    """A float32 array that this thread reuses, since a new one may have to be faulted in page by page."""
    size, held = math.prod(shape), vars(_per_thread)
    if name not in held or held[name].size < size:
        held[name] = aligned(np.empty(size + 16, np.float32), size)
    return held[name][:size].reshape(shape)


@register_jitable
def _combined(first: Any, second: Any, a: Any, b: Any) -> Any:
    return a[0] * b[0] * first + a[1] * b[1] * second + a[2] * b[2]


@kernel(fastmath=frozenset({"contract"}))
def _combine_tiles(
    first: np.ndarray,
    second: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    top: int,
    left: int,
    out: np.ndarray,
) -> None:
    b0, b1, b2 = columns[0, left:], columns[1, left:], columns[2, left:]
    for i in range(out.shape[0]):
        a = (rows[0, top + i], rows[1, top + i], rows[2, top + i])
        for j in range(out.shape[1]):
            out[i, j] = _combined(first[i, j], second[i, j], a, (b0[j], b1[j], b2[j]))


@kernel(fastmath=REORDER_SUMS)
def _listed_within(
    by_gene: np.ndarray,
    labels: np.ndarray,
    first: Standardised,
    second: Standardised,
    a: np.ndarray,
    b: np.ndarray,
) -> np.ndarray:
    """r0 and r1, straight from the values. Pairs in a row with the same first gene share its preparation."""
    (genes, samples), found = by_gene.shape, np.empty((2, len(a)))
    units, member = np.empty((2, samples)), 0
    for pair in range(len(a)):
        i, j = a[pair], b[pair]
        if pair == 0 or i != a[pair - 1]:
            member = i // genes
            one = (first.pivot[i], first.offset[i], _inverse(first.norm[i]))
            other = (second.pivot[i], second.offset[i], _inverse(second.norm[i]))
            gene = np.uintp(i - member * genes)
            for sample in range(samples):
                value, label = by_gene[gene, sample], labels[member, sample]
                in0, in1 = _unit_value(value, *one), _unit_value(value, *other)
                units[0, sample], units[1, sample] = 0.0 if label else in0, in1 if label else 0.0
        # The units sum to 0, so the rounding of these means does not matter.
        mean0, mean1 = first.pivot[j] + first.offset[j], second.pivot[j] + second.offset[j]
        gene, sum0, sum1 = np.uintp(j - member * genes), 0.0, 0.0
        for sample in range(samples):
            sum0 += units[0, sample] * _unit_value(by_gene[gene, sample], mean0, 0.0, 1.0)
            sum1 += units[1, sample] * _unit_value(by_gene[gene, sample], mean1, 0.0, 1.0)
        found[0, pair] = _bounded(sum0 * _inverse(first.norm[j]))
        found[1, pair] = _bounded(sum1 * _inverse(second.norm[j]))
    return found


@inlined
def _bounded(r: float) -> float:
    return 1.0 if r > 1 else -1.0 if r < -1 else r


@inlined
def _inverse(norm: float) -> float:
    return 1 / norm if norm else 0.0


@kernel
def _unit_value(value: float, pivot: float, offset: float, scale: float) -> float:
    """A kernel of its own, so that these steps are not reordered."""
    return (value - pivot - offset) * scale


@kernel
def _listed_combined(
    r0: np.ndarray, r1: np.ndarray, w: np.ndarray, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    r = np.empty(len(a))
    for pair in range(len(a)):
        i, j = a[pair], b[pair]
        of_a, of_b = (w[0, i], w[1, i], w[2, i]), (w[0, j], w[1, j], w[2, j])
        r[pair] = _bounded(_combined(r0[pair], r1[pair], of_a, of_b))
    return r


@kernel
def _weights(norm0: np.ndarray, norm1: np.ndarray, between: np.ndarray) -> np.ndarray:
    """Each gene's three, scaled to length 1."""
    weights = np.zeros((3, len(between)))
    for gene in range(len(between)):
        # Scaled by the largest first, so that no square overflows.
        scale = _inverse(max(norm0[gene], norm1[gene], abs(between[gene])))
        w0, w1, d = norm0[gene] * scale, norm1[gene] * scale, between[gene] * scale
        scale = _inverse(np.sqrt(w0 * w0 + w1 * w1 + d * d))
        weights[0, gene], weights[1, gene], weights[2, gene] = w0 * scale, w1 * scale, d * scale
    return weights


@cache
def _uniform_draws() -> np.ndarray:
    """They decide only how pairs are screened, so no result depends on them."""
    return np.random.default_rng(0).random((3, _SAMPLED_PAIRS))


class ListedCorrelations:
    """Exact correlations under each row of `labels`. Gene g under the k-th row is `k * genes + g`.

    `values` are the genes or their ranks, `classes` their moments, and `sizes` n0 and n1, for all or each.
    """

    #: The genes that are never ranked.
    tied: np.ndarray

    def __init__(
        self,
        cohort: Cohort,
        correlation: Correlation,
        values: np.ndarray,
        labels: np.ndarray,
        classes: list[Standardised],
        sizes: Any,
    ) -> None:
        self.cohort, self.correlation, self.classes = cohort, correlation, classes
        self._values, self._labels, self._sizes = values, labels, sizes

    @cached_property
    def raw(self) -> list[Standardised]:
        """Each class on the data's own scale, whatever the correlation."""
        if self.correlation == "pearson":
            return self.classes
        return [standardise(self.cohort.by_gene, np.flatnonzero(self.cohort.y == c), None) for c in (0, 1)]

    @property
    def _difference(self) -> np.ndarray:
        first, second = self.raw
        return (second.pivot - first.pivot) + (second.offset - first.offset)

    @cached_property
    def moments(self) -> dict[str, np.ndarray]:
        """Each gene's mean0, mean1, sd0, sd1 (with n - 1) and difference, which is mean1 - mean0."""
        found = {"difference": self._difference}
        for label, (side, size) in enumerate(zip(self.raw, self._sizes, strict=True)):
            found[f"mean{label}"] = side.pivot + side.offset
            found[f"sd{label}"] = side.norm / np.sqrt(np.maximum(size - 1, 1))
        return found

    @cached_property
    def weights(self) -> np.ndarray:
        """w0, w1 and d of every gene."""
        (n0, n1), (first, second) = self._sizes, self.raw
        return _weights(first.norm, second.norm, self._difference * np.sqrt(n0 * n1 / (n0 + n1)))

    def pooled(self, dtype: type | None) -> Standardised:
        by_gene = self.cohort.by_gene
        return self.cohort.shared(
            ("pooled", dtype), lambda: standardise(by_gene, np.arange(by_gene.shape[1]), dtype)
        )

    def listed(self, wanted: frozenset[str], a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        r0, r1 = _listed_within(self._values, self._labels, *self.classes, a, b)
        found = {"r0": r0, "r1": r1}
        if not wanted.isdisjoint(("r", NULL_SPREAD)):
            if self.correlation == "pearson":
                found["r"] = _listed_combined(r0, r1, self.weights, a, b)
            else:
                found["r"] = listed_dots(pooled_ranks(self.cohort), a, b).clip(-1, 1)
        if NULL_SPREAD in wanted:
            found[NULL_SPREAD] = listed_null_spread(
                self.cohort.by_gene, self.pooled(np.float32), a, b, found["r"]
            )
        return {name: found[name] for name in wanted}

    @cached_property
    def sampled_largest(self) -> np.ndarray:
        """The largest of |r|, |r0| and |r1| for some random pairs. It is 0 for any that is never ranked."""
        genes, (member, first, second) = self.cohort.n_genes, _uniform_draws()
        start = genes * (member * len(self._labels)).astype(np.intp)
        a, b = start + (first * genes).astype(np.intp), start + (second * genes).astype(np.intp)
        usable = np.ones(genes * len(self._labels), bool)
        usable[self.tied] = False
        largest = np.abs([*self.listed(frozenset(CORRELATIONS), a, b).values()]).max(axis=0)
        return np.where(usable[a] & usable[b] & (a != b), largest, 0.0)


class ClassCorrelations(ListedCorrelations):
    """Under the cohort's own labels. `tied` genes are never ranked, so their values in a tile are arbitrary.

    With `tiled`, the classes are laid out for float32 tiles at once, which saves a second pass over them.
    """

    def __init__(
        self, cohort: Cohort, correlation: Correlation, tied: np.ndarray | None = None, *, tiled: bool = False
    ) -> None:
        values = ranks_within(cohort, cohort.y) if correlation == "spearman" else cohort.by_gene
        super().__init__(cohort, correlation, values, np.array([cohort.y]), [], cohort.class_sizes)
        self.tied = np.empty(0, np.intp) if tied is None else tied
        self.classes += [self._standardised(c, np.float32 if tiled else None) for c in (0, 1)]
        self._cast: dict[tuple[str, type], np.ndarray] = {
            (f"r{c}", np.float32): self.classes[c].unit for c in (0, 1) if tiled
        }

    def _standardised(self, label: int, dtype: type | None) -> Standardised:
        found = standardise(self._values, np.flatnonzero(self.cohort.y == label), dtype)
        found.unit[self.tied] = 0  # Their correlations of 1 would look like work for the exact score.
        return found

    def _units(self, name: str, dtype: type) -> np.ndarray:
        if name == "r":
            ranks = pooled_ranks(self.cohort)
            return self.cohort.shared(("rank units", dtype), lambda: ranks.astype(dtype, copy=False))
        if (name, dtype) not in self._cast:
            self._cast[name, dtype] = self._standardised(int(name[1]), dtype).unit
        return self._cast[name, dtype]

    def _products(self, wanted: frozenset[str]) -> list[str]:
        """The correlations that come from dot products."""
        pooled = not wanted.isdisjoint(("r", NULL_SPREAD))
        if pooled and self.correlation == "pearson":
            return ["r0", "r1"]
        return [name for name in CORRELATIONS if name in wanted or (pooled and name == "r")]

    def tile(self, wanted: frozenset[str], rows: slice, columns: slice, dtype: type) -> dict[str, np.ndarray]:
        """float32 tiles are valid until this thread asks for the next, and must not be changed."""
        shape, found = (rows.stop - rows.start, columns.stop - columns.start), {}

        def room(name: str) -> np.ndarray:
            return scratch(name, shape) if dtype is np.float32 else np.empty(shape)

        for name in self._products(wanted):
            units = self._units(name, dtype)
            found[name] = np.matmul(units[rows], units[columns].T, out=room(name))
        if "r" not in found and not wanted.isdisjoint(("r", NULL_SPREAD)):
            if ("weights", dtype) not in self._cast:
                weights: np.ndarray = self.weights.astype(dtype)
                weights[:, self.tied] = 0
                self._cast["weights", dtype] = weights
            weights, found["r"] = self._cast["weights", dtype], room("r")
            _combine_tiles(found["r0"], found["r1"], weights, weights, rows.start, columns.start, found["r"])
        if NULL_SPREAD in wanted:
            units, found[NULL_SPREAD] = self.pooled(dtype).unit, room(NULL_SPREAD)
            tile_null_spread(units[rows], units[columns], found["r"], found[NULL_SPREAD])
        return {name: found[name] for name in wanted}


def pair_correlations(
    cohort: Cohort, pairs: np.ndarray, correlation: Correlation = "pearson"
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """(r, r0, r1) of the listed pairs; NaN where a gene is constant."""
    genes, places = np.unique(np.asarray(pairs, np.intp).T.ravel(), return_inverse=True)
    a, b = places.reshape(2, -1)
    moments = ClassCorrelations(Cohort.of(cohort.X[:, genes], cohort.y), correlation)
    found = moments.listed(frozenset({"r", "r0", "r1"}), a, b)
    flat0, flat1 = (side.norm == 0 for side in moments.classes)
    flat = flat0 & flat1 & (moments.raw[0].pivot == moments.raw[1].pivot)
    for name, constant in (("r", flat), ("r0", flat0), ("r1", flat1)):
        found[name][constant[a] | constant[b]] = np.nan
    return found["r"], found["r0"], found["r1"]
