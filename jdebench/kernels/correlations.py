"""A pair's correlations under one set of labels, for listed pairs or for a tile.

Pearson's correlations are tied together by weights that each gene has on its own:

    r = w0_a w0_b r0 + w1_a w1_b r1 + d_a d_b

So the scores need two matrix products, for r0 and r1. And r does not depend on the labels, so a batch of
permutations needs it once, and then one product each, over the smaller class.
"""

import threading
from collections.abc import Collection
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numba.extending import register_jitable

from .class_moments import Standardised, listed_dots, pooled_ranks, ranks_within, standardise
from .cohort import Cohort
from .jit import REORDER_SUMS, kernel
from .robust import listed_null_spread, tile_null_spread

Correlation = Literal["pearson", "spearman"]
CORRELATIONS = ("r", "r0", "r1")
NULL_SPREAD = "null_spread"

#: Solving for the larger class's correlation divides by its weights, which magnifies rounding.
_LEAST_WEIGHT = 0.5
#: Genes below that weight are left to exact scores, as long as they are fewer than this share.
_FEW_UNSAFE = 0.005

_per_thread = threading.local()


def scratch_tile(name: str, shape: tuple[int, int]) -> np.ndarray:
    """A float32 array that this thread reuses, since a new one may have to be faulted in page by page."""
    size, held = shape[0] * shape[1], vars(_per_thread)
    if name not in held or held[name].size < size:
        held[name] = np.empty(size, np.float32)
    return held[name][:size].reshape(shape)


def _room(name: str, rows: slice, columns: slice, dtype: type) -> np.ndarray:
    shape = rows.stop - rows.start, columns.stop - columns.start
    return scratch_tile(name, shape) if dtype is np.float32 else np.empty(shape)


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
    by_gene: np.ndarray, members: np.ndarray, side: Standardised, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    """Correlations among the samples where `members` is true, straight from the values."""
    found = np.empty(len(a))
    for pair in range(len(a)):
        i, j, total = a[pair], b[pair], 0.0
        pivot_a, offset_a, scale_a = side.pivot[i], side.offset[i], 1 / side.norm[i] if side.norm[i] else 0.0
        pivot_b, offset_b, scale_b = side.pivot[j], side.offset[j], 1 / side.norm[j] if side.norm[j] else 0.0
        for sample in range(len(members)):
            u = _unit_value(by_gene[i, sample], pivot_a, offset_a, scale_a)
            v = _unit_value(by_gene[j, sample], pivot_b, offset_b, scale_b)
            total += u * v if members[sample] else 0.0
        found[pair] = total
    return found


@kernel
def _unit_value(value: float, pivot: float, offset: float, scale: float) -> float:
    """A kernel of its own, so that these steps are not reordered."""
    return (value - pivot - offset) * scale


class ClassCorrelations:
    """`tied` genes are never ranked, so their values in a tile are arbitrary.

    The classes in `tiled` are laid out for float32 tiles at once, which saves a second pass over them.
    """

    def __init__(
        self,
        cohort: Cohort,
        correlation: Correlation,
        tied: np.ndarray | None = None,
        tiled: Collection[int] = (),
    ) -> None:
        self.cohort, self.correlation = cohort, correlation
        self.tied = np.empty(0, np.intp) if tied is None else tied
        self._values = ranks_within(cohort, cohort.y) if correlation == "spearman" else cohort.by_gene
        self._members = [np.flatnonzero(cohort.y == label) for label in (0, 1)]
        self.classes = [self._standardised(c, np.float32 if c in tiled else None) for c in (0, 1)]
        self._cast: dict[tuple[str, type], np.ndarray] = {
            (f"r{c}", np.float32): self.classes[c].unit for c in tiled
        }

    def _standardised(self, label: int, dtype: type | None) -> Standardised:
        found = standardise(self._values, self._members[label], dtype)
        found.unit[self.tied] = 0  # Their correlations of 1 would look like work for the exact score.
        return found

    @cached_property
    def raw(self) -> list[Standardised]:
        """Each class on the data's own scale, whatever the correlation."""
        if self.correlation == "pearson":
            return self.classes
        return [standardise(self.cohort.by_gene, members, None) for members in self._members]

    @cached_property
    def moments(self) -> dict[str, np.ndarray]:
        """Each gene's mean0, mean1, sd0, sd1 (with n - 1) and difference, which is mean1 - mean0."""
        first, second = self.raw
        found = {"difference": (second.pivot - first.pivot) + (second.offset - first.offset)}
        for label, (side, size) in enumerate(zip(self.raw, self.cohort.class_sizes, strict=True)):
            found[f"mean{label}"] = side.pivot + side.offset
            found[f"sd{label}"] = side.norm / np.sqrt(max(size - 1, 1))
        return found

    @cached_property
    def _weights(self) -> np.ndarray:
        """w0, w1 and d of every gene."""
        (n0, n1), (first, second) = self.cohort.class_sizes, self.raw
        parts = np.array([first.norm, second.norm, self.moments["difference"] * np.sqrt(n0 * n1 / (n0 + n1))])
        total = np.hypot.reduce(parts, axis=0)
        return parts / np.where(total > 0, total, 1.0)

    def _pooled(self, dtype: type | None) -> Standardised:
        by_gene = self.cohort.by_gene
        return self.cohort.shared(
            ("pooled", dtype), lambda: standardise(by_gene, np.arange(by_gene.shape[1]), dtype)
        )

    def _units(self, name: str, genes: slice, dtype: type) -> np.ndarray:
        if name == "r" and self.correlation == "pearson":
            return self._pooled(dtype).unit[genes]
        if name == "r":
            ranks = pooled_ranks(self.cohort)
            return self.cohort.shared(("rank units", dtype), lambda: ranks.astype(dtype, copy=False))[genes]
        if (name, dtype) not in self._cast:
            self._cast[name, dtype] = self._standardised(int(name[1]), dtype).unit
        return self._cast[name, dtype][genes]

    def _products(self, wanted: frozenset[str]) -> list[str]:
        """The correlations that come from dot products."""
        pooled = not wanted.isdisjoint(("r", NULL_SPREAD))
        if pooled and self.correlation == "pearson":
            return ["r0", "r1"]
        return [name for name in CORRELATIONS if name in wanted or (pooled and name == "r")]

    def _listed_product(self, name: str, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if name == "r":
            return listed_dots(pooled_ranks(self.cohort), a, b)
        side = self.classes[int(name[1])]
        return _listed_within(self._values, self.cohort.y == int(name[1]), side, a, b)

    def listed(self, wanted: frozenset[str], a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        found = {name: self._listed_product(name, a, b) for name in self._products(wanted)}
        if "r" not in found and not wanted.isdisjoint(("r", NULL_SPREAD)):
            found["r"] = _combined(found["r0"], found["r1"], self._weights[:, a], self._weights[:, b])
        found = {name: np.minimum(np.maximum(r, -1.0), 1.0) for name, r in found.items()}
        if NULL_SPREAD in wanted:
            found[NULL_SPREAD] = listed_null_spread(
                self.cohort.by_gene, self._pooled(np.float32), a, b, found["r"]
            )
        return {name: found[name] for name in wanted}

    def _product(self, name: str, rows: slice, columns: slice, dtype: type, out: np.ndarray) -> np.ndarray:
        return np.matmul(self._units(name, rows, dtype), self._units(name, columns, dtype).T, out=out)

    def _null_spread(self, r: np.ndarray, rows: slice, columns: slice, out: np.ndarray) -> np.ndarray:
        units = self._pooled(r.dtype.type).unit
        tile_null_spread(units[rows], units[columns], r, out)
        return out

    def tile(self, wanted: frozenset[str], rows: slice, columns: slice, dtype: type) -> dict[str, np.ndarray]:
        """float32 tiles are valid until this thread asks for the next, and must not be changed."""
        room = partial(_room, rows=rows, columns=columns, dtype=dtype)
        found = {
            name: self._product(name, rows, columns, dtype, room(name)) for name in self._products(wanted)
        }
        if "r" not in found and not wanted.isdisjoint(("r", NULL_SPREAD)):
            if ("weights", dtype) not in self._cast:
                self._cast["weights", dtype] = self._weights.astype(dtype)
                self._cast["weights", dtype][:, self.tied] = 0
            weights, found["r"] = self._cast["weights", dtype], room("r")
            _combine_tiles(found["r0"], found["r1"], weights, weights, rows.start, columns.start, found["r"])
        if NULL_SPREAD in wanted:
            found[NULL_SPREAD] = self._null_spread(found["r"], rows, columns, room(NULL_SPREAD))
        return {name: found[name] for name in wanted}


class BatchedCorrelations(ClassCorrelations):
    """Pearson's correlations under one of several permutations that walk the tiles together.

    It holds only the smaller class, in float32. `batch` keeps each thread's label-free tiles for the others.
    """

    def __init__(self, cohort: Cohort, tied: np.ndarray, batch: threading.local) -> None:
        self.batch, self.small = batch, int(np.argmin(cohort.class_sizes))
        super().__init__(cohort, "pearson", tied, tiled=[self.small])
        large, small, between = self._weights[[1 - self.small, self.small, 2]]
        unsafe = large < _LEAST_WEIGHT
        unsafe[tied] = False
        self._solvable = unsafe.mean() < _FEW_UNSAFE
        columns = np.array([np.ones_like(large), small, between]) / np.maximum(large, _LEAST_WEIGHT)
        columns[:, unsafe], columns[:, tied] = np.nan, 0
        self._solving = (columns * [[1], [-1], [-1]]).astype(np.float32), columns.astype(np.float32)

    def _units(self, name: str, genes: slice, dtype: type) -> np.ndarray:
        if name == "r" or (name, dtype) in self._cast:
            return super()._units(name, genes, dtype)
        return standardise(self._values[genes], self._members[int(name[1])], dtype).unit

    def _label_free(self, spread: bool, rows: slice, columns: slice, dtype: type) -> dict[str, np.ndarray]:
        """r, and the null spread if asked for. No gene is zeroed, since the labels decide which are tied."""
        held = vars(self.batch).setdefault("tiles", {})
        place, found = held.get(dtype, (None, {}))
        if place != (rows, columns):
            r = self._product("r", rows, columns, dtype, _room("batch r", rows, columns, dtype))
            found = {"r": r}
            if spread:
                out = _room("batch spread", rows, columns, dtype)
                found[NULL_SPREAD] = self._null_spread(r, rows, columns, out)
            held[dtype] = (rows, columns), found
        return found

    def tile(self, wanted: frozenset[str], rows: slice, columns: slice, dtype: type) -> dict[str, np.ndarray]:
        if dtype is np.float32 and self._solvable:
            small, large = f"r{self.small}", f"r{1 - self.small}"
            found = self._label_free(NULL_SPREAD in wanted, rows, columns, dtype) | {
                small: self._product(small, rows, columns, dtype, _room(small, rows, columns, dtype)),
                large: _room(large, rows, columns, dtype),
            }
            _combine_tiles(found["r"], found[small], *self._solving, rows.start, columns.start, found[large])
        else:
            found = super().tile(wanted - {NULL_SPREAD}, rows, columns, dtype)
            if NULL_SPREAD in wanted:
                found[NULL_SPREAD] = self._label_free(True, rows, columns, dtype)[NULL_SPREAD]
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
