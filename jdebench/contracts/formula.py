"""A correlation score's formula, bound to one set of labels."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

import numba
import numpy as np

from jdebench.core.errors import JdebenchError, UserCodeError
from jdebench.kernels.correlations import CORRELATIONS, NULL_SPREAD, ClassCorrelations, scratch
from jdebench.kernels.fusion import TileFormula
from jdebench.kernels.tracing import Trace, Traced

from .component import arguments_of
from .formula_error import SAFE_CORRELATION, FormulaError, formula_error, probe_points

if TYPE_CHECKING:
    from .correlation import CorrelationMethod

#: A formula's name for a class moment, with the moment's own name and the gene that it belongs to.
MOMENTS = {
    f"{kind}_{gene}{label}": (f"{kind}{label}", gene)
    for kind in ("mean", "sd")
    for gene in "ab"
    for label in "01"
}
GENES = frozenset({"gene_a", "gene_b"})
#: From this many genes on, compiling the formula soon pays.
FUSED_GENES = 400
#: With more than this share of a float32 tile undecided, a float64 tile beats listing those pairs.
_MANY_UNDECIDED = 0.05
_ELEMENTWISE = (
    "A correlation score receives arrays and must work on each element alone: use np.maximum, np.where "
    "and np.log in place of max, if and math.log, or write it with @jdebench.pair_score."
)

T = TypeVar("T")
#: Lays out a vector with one value per gene as that of gene "a" or "b" of the pairs at hand.
Layout = Callable[[np.ndarray, str], Any]


def _indexed(**genes: Any) -> Layout:
    return lambda values, gene: values[genes[gene]].copy()


def correlation_limit(dtype: type, steep_near_one: bool) -> float:
    """A pair whose correlation in a tile is beyond this, or NaN, is left to its exact score."""
    return SAFE_CORRELATION[dtype] if steep_near_one else 1.01


class Formula:
    def __init__(self, method: "CorrelationMethod", correlations: ClassCorrelations) -> None:
        self.method, self.correlations, self.cohort = method, correlations, correlations.cohort
        self.sizes = dict(zip(("n0", "n1"), self.cohort.class_sizes, strict=True))
        #: The inputs that have a value for each pair, and those that are the same for all.
        self.available = method.inputs & {*CORRELATIONS, *([NULL_SPREAD] if method.is_robust else [])}
        self.constants = dict.fromkeys(method.inputs & {NULL_SPREAD}, 1.0) | self.sizes
        self.wanted = frozenset(filter(method.asks_for, self.available))
        if method.per_gene:
            inputs = {"X": self.cohort.X, "y": self.cohort.y, "cohort": self.cohort}
            with np.errstate(all="ignore"):
                self.per_gene = method.call(inputs | self.sizes | correlations.moments, method.per_gene)

    def _call(
        self, function: Callable[..., Any], inputs: Mapping[str, Any], dtype: Any, layout: Layout
    ) -> Any:
        inputs = {**self.constants, **inputs}
        with np.errstate(all="ignore"):
            # Shorter than a tile's row, so NumPy broadcasts without copying. errstate restores it.
            np.setbufsize(256)
            for name in arguments_of(function):
                if name in MOMENTS:
                    # In float64 even for a float32 tile: a difference of two means may need every digit.
                    moment, gene = MOMENTS[name]
                    inputs[name] = layout(self.correlations.moments[moment], gene)
                elif name in GENES and self.method.per_gene:
                    values = {
                        key: layout(column, name[-1]).astype(dtype) for key, column in self.per_gene.items()
                    }
                    inputs[name] = SimpleNamespace(**values)
            return self.method.call(inputs, function)

    def scores(self, inputs: Mapping[str, np.ndarray], dtype: Any, shape: tuple, **genes: Any) -> np.ndarray:
        """`genes` holds the indices `a` and `b`, in shapes that broadcast against the correlations."""
        scores = np.asarray(self._call(self.method.function, inputs, dtype, _indexed(**genes)))
        if scores.dtype.kind not in "fiub":
            raise JdebenchError(f"{self.method.name} must return real numbers, not {scores.tolist()!r:.60}.")
        if scores.shape == shape and scores.dtype.kind == "f" and scores.flags.carray:
            return scores
        try:
            return np.broadcast_to(scores, shape).astype(np.float64, order="C")
        except ValueError:
            raise JdebenchError(f"{self.method.name} returned the wrong shape. {_ELEMENTWISE}") from None

    def probe(self, points: np.ndarray) -> np.ndarray:
        """The formula at made-up correlations (r, r0, r1 along the first axis), for real genes."""
        inputs = {name: points[k].copy() for k, name in enumerate(CORRELATIONS) if name in self.wanted}
        a = np.arange(points.shape[-1]) * 7919 % self.cohort.n_genes
        return self.scores(inputs, points.dtype, points.shape[1:], a=a, b=(a + 1) % self.cohort.n_genes)

    def require_elementwise(self) -> None:
        points = 0.9 * probe_points()
        try:
            whole, part = self.probe(points), self.probe(points[:, :11])
        except UserCodeError as error:
            if "array" not in str(error.__cause__):
                raise
            raise UserCodeError(f"{error}\n{_ELEMENTWISE}") from error.__cause__
        if not np.allclose(whole[:11], part, rtol=1e-9, atol=1e-13, equal_nan=True):
            raise JdebenchError(f"A pair's {self.method.name} score depends on other pairs. {_ELEMENTWISE}")

    def listed(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.scores(self.correlations.listed(self.wanted, a, b), np.float64, a.shape, a=a, b=b)

    def annotate(self, function: Callable[..., Any], a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        inputs = self.correlations.listed(self.available, a, b) | {"score": self.listed(a, b)}
        return self._call(function, inputs, np.float64, _indexed(a=a, b=b))

    def _for_these_sizes(self, key: Hashable, compute: Callable[[], T]) -> T:
        if self.method.sees_genes:
            return compute()
        return self.cohort.shared((self.method, self.cohort.class_sizes, key), compute)

    def error(self, terms: float, dtype: type) -> FormulaError:
        """How far a score can move if its correlations round as dot products of this many terms do."""
        return self._for_these_sizes((terms, dtype), partial(formula_error, self.probe, terms, dtype))

    def tiles(self, dtype: type, error: FormulaError) -> Callable[[slice, slice], np.ndarray]:
        """The function that scores a tile."""
        traced = self.traced(error) if dtype is np.float32 else None
        return partial(self._tile, traced and TileFormula(traced), dtype, error.steep_near_one)

    def traced(self, error: FormulaError) -> Traced | None:
        """The formula as lines of a kernel, if it can be compiled and that pays."""
        traced = self._for_these_sizes(error.steep_near_one, partial(self._trace, error.steep_near_one))
        is_within = traced and self.cohort.shared(
            (self.method, "fused"), partial(self._is_within, traced, error)
        )
        return traced if is_within else None

    def _is_within(self, traced: Traced, error: FormulaError) -> bool:
        """Whether the kernel keeps to an error measured on NumPy, which may carry more digits."""
        points = probe_points().astype(np.float32).reshape(3, 7, -1)
        tiles = dict(zip(CORRELATIONS, points, strict=True)) | {NULL_SPREAD: np.ones_like(points[0])}
        rough = np.empty_like(points[0])
        rows, columns = slice(0, len(rough)), slice(len(rough), sum(rough.shape))
        TileFormula(traced)(tiles, rows, columns, rough)
        inputs = {name: tiles[name].astype(np.float64) for name in self.wanted}
        exact = self.scores(inputs, np.float64, rough.shape, a=(rows, None), b=(None, columns))
        return bool(np.isclose(rough, exact, error.relative, error.absolute)[rough < np.inf].all())

    def _trace(self, steep_near_one: bool) -> Traced | None:
        needs_float64 = any(map(self.method.asks_for, MOMENTS))
        if self.cohort.n_genes < FUSED_GENES or needs_float64 or not self.wanted or numba.config.DISABLE_JIT:
            return None
        trace, limit = Trace(), correlation_limit(np.float32, steep_near_one)
        tiles = {
            name: trace.tile(name, limit if name in CORRELATIONS else np.inf) for name in sorted(self.wanted)
        }

        def layout(values: np.ndarray, gene: str) -> Any:
            return trace.genes("rows" if gene == "a" else "columns", values)

        try:
            return trace.finished(self._call(self.method.function, tiles, np.float32, layout))
        except Exception:
            # It has worked on arrays, so the symbols are at fault. NumPy will evaluate it.
            return None

    def in_numpy(
        self, tiles: Mapping[str, np.ndarray], dtype: type, steep_near_one: bool, rows: slice, columns: slice
    ) -> tuple[np.ndarray, int]:
        """A tile's scores, and how many of them are +inf because only the exact score can tell."""
        limit, inputs = correlation_limit(dtype, steep_near_one), {k: tiles[k].copy() for k in self.wanted}
        correlations = (inputs[name] for name in CORRELATIONS if name in inputs)
        beyond = [~(np.abs(r) <= limit) for r in correlations if not max(r.max(), -r.min()) <= limit]
        shape = rows.stop - rows.start, columns.stop - columns.start
        scores = self.scores(inputs, dtype, shape, a=(rows, None), b=(None, columns))
        if not beyond:
            return scores, 0
        np.copyto(scores, np.inf, where=(unsure := np.logical_or.reduce(beyond)))
        return scores, int(np.count_nonzero(unsure))

    def _tile(
        self, fused: TileFormula | None, dtype: type, steep_near_one: bool, rows: slice, columns: slice
    ) -> np.ndarray:
        rows, columns = (slice(*genes.indices(self.cohort.n_genes)) for genes in (rows, columns))
        tiles = self.correlations.tile(self.wanted, rows, columns, dtype)
        if fused:
            scores = scratch("scores", (rows.stop - rows.start, columns.stop - columns.start))
            undecided = fused(tiles, rows, columns, scores)
        else:
            scores, undecided = self.in_numpy(tiles, dtype, steep_near_one, rows, columns)
        if dtype is np.float32 and undecided > _MANY_UNDECIDED * scores.size:
            return self._tile(None, np.float64, steep_near_one, rows, columns)
        return scores
