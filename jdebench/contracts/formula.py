"""A correlation score's formula, bound to one set of labels."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

import numba
import numpy as np

from jdebench.core.errors import JdebenchError, Unsuitable, UserCodeError
from jdebench.kernels.correlations import (
    CORRELATIONS,
    NULL_SPREAD,
    ClassCorrelations,
    ListedCorrelations,
    scratch,
)
from jdebench.kernels.fusion import TileFormula
from jdebench.kernels.tracing import Trace, Traced

from .component import arguments_of
from .formula_error import (
    ANY_CORRELATION,
    SAFE_CORRELATION,
    FormulaError,
    fitting_limit,
    formula_error,
    probe_points,
)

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
#: From this many on, it pays to look at how large the correlations are.
_SAMPLED_GENES = 200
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


class Formula:
    def __init__(self, method: "CorrelationMethod", correlations: ListedCorrelations) -> None:
        self.method, self.correlations, self.cohort = method, correlations, correlations.cohort
        self.sizes = dict(zip(("n0", "n1"), self.cohort.class_sizes, strict=True))
        #: The inputs that have a value for each pair, and those that are the same for all.
        self.available = method.inputs & {*CORRELATIONS, *([NULL_SPREAD] if method.is_robust else [])}
        self.constants = dict.fromkeys(method.inputs & {NULL_SPREAD}, 1.0) | self.sizes
        self.wanted = frozenset(filter(method.asks_for, self.available))
        #: The length of a vector with one value for each gene.
        self.length = self.cohort.n_genes
        self.per_gene: Mapping[str, np.ndarray] = {}
        if method.per_gene:
            inputs = {"X": self.cohort.X, "y": self.cohort.y, "cohort": self.cohort}
            with np.errstate(all="ignore"):
                self.per_gene = method.call(inputs | self.sizes | correlations.moments, method.per_gene)

    @cached_property
    def moments(self) -> Mapping[str, np.ndarray]:
        return self.correlations.moments

    @staticmethod
    def joined(formulas: Sequence["Formula"]) -> "Formula":
        """For several permutations with the same class sizes. Gene g under the k-th is `k * genes + g`."""
        whole, genes = copy(formulas[0]), formulas[0].length

        def end_to_end(parts: list[Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
            return {key: np.concatenate([part[key][:genes] for part in parts]) for key in parts[0]}

        whole.length = genes * len(formulas)
        if any(map(whole.method.asks_for, GENES)):
            if any(formula.per_gene.keys() != whole.per_gene.keys() for formula in formulas):
                raise Unsuitable(f"The keys of {whole.method.name}'s per_gene depend on the labels.")
            whole.per_gene = end_to_end([formula.per_gene for formula in formulas])
        whole.moments = end_to_end([formula.moments for formula in formulas])
        return whole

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
                    inputs[name] = layout(self.moments[moment], gene)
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
        if scores.shape == shape and scores.dtype in (np.float32, np.float64) and scores.flags.carray:
            return scores
        try:
            return np.broadcast_to(scores, shape).astype(np.float64, order="C")
        except ValueError:
            raise JdebenchError(f"{self.method.name} returned the wrong shape. {_ELEMENTWISE}") from None

    def probe(self, points: np.ndarray) -> np.ndarray:
        """The formula at made-up correlations (r, r0, r1 along the first axis), for real genes."""
        inputs = {name: points[k].copy() for k, name in enumerate(CORRELATIONS) if name in self.wanted}
        a = np.arange(points.shape[-1]) * 7919 % self.length
        return self.scores(inputs, points.dtype, points.shape[1:], a=a, b=(a + 1) % self.length)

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

    def error(self, terms: float, dtype: type, correlations: ListedCorrelations) -> FormulaError:
        """How far a score can move if these correlations round as dot products of this many terms do."""

        def up_to(limit: float) -> FormulaError:
            measure = partial(formula_error, self.probe, terms, dtype, limit)
            return self._for_these_sizes((terms, dtype, limit), measure)

        usual = up_to(SAFE_CORRELATION[dtype])
        if dtype is not np.float32 or usual.limit == ANY_CORRELATION or self.cohort.n_genes < _SAMPLED_GENES:
            return usual
        limit = fitting_limit(correlations.sampled_largest, min(self.cohort.class_sizes))
        # The probes meet only some genes, so a formula that sees them keeps the margin of the usual limit.
        return usual if self.method.sees_genes and limit <= usual.limit else up_to(limit)

    def tiles(
        self, correlations: ClassCorrelations, dtype: type, error: FormulaError
    ) -> Callable[[slice, slice], np.ndarray]:
        """The function that scores a tile."""
        traced = self.traced(error) if dtype is np.float32 else None
        return partial(self._tile, traced and TileFormula(traced), correlations, dtype, error.limit)

    def traced(self, error: FormulaError) -> Traced | None:
        """The formula as lines of a kernel, if it can be compiled and that pays."""
        traced = self._for_these_sizes(error.limit, partial(self._trace, error.limit))
        key = self.method, "fused", error.limit
        return traced if traced and self.cohort.shared(key, partial(self._is_within, traced, error)) else None

    def _is_within(self, traced: Traced, error: FormulaError) -> bool:
        """Whether the kernel keeps to an error measured on NumPy, which may carry more digits."""
        limit = min(error.limit, SAFE_CORRELATION[np.float32])
        points = probe_points(limit).astype(np.float32).reshape(3, 7, -1)
        tiles = dict(zip(CORRELATIONS, points, strict=True)) | {NULL_SPREAD: np.ones_like(points[0])}
        rough = np.empty_like(points[0])
        rows, columns = slice(0, len(rough)), slice(len(rough), sum(rough.shape))
        TileFormula(traced)(tiles, rows, columns, rough)
        inputs = {name: tiles[name].astype(np.float64) for name in self.wanted}
        exact = self.scores(inputs, np.float64, rough.shape, a=(rows, None), b=(None, columns))
        return bool(np.isclose(rough, exact, error.relative, error.absolute)[rough < np.inf].all())

    def _trace(self, limit: float) -> Traced | None:
        needs_float64 = any(map(self.method.asks_for, MOMENTS))
        if self.cohort.n_genes < FUSED_GENES or needs_float64 or not self.wanted or numba.config.DISABLE_JIT:
            return None
        trace = Trace()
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
        self, tiles: Mapping[str, np.ndarray], dtype: type, limit: float, rows: slice, columns: slice
    ) -> tuple[np.ndarray, int]:
        """A tile's scores, and how many of them are +inf because only the exact score can tell."""
        inputs = {name: tiles[name].copy() for name in self.wanted}
        correlations = (inputs[name] for name in CORRELATIONS if name in inputs)
        beyond = [~(np.abs(r) <= limit) for r in correlations if not max(r.max(), -r.min()) <= limit]
        shape = rows.stop - rows.start, columns.stop - columns.start
        scores = self.scores(inputs, dtype, shape, a=(rows, None), b=(None, columns))
        if not beyond:
            return scores, 0
        np.copyto(scores, np.inf, where=(unsure := np.logical_or.reduce(beyond)))
        return scores, int(np.count_nonzero(unsure))

    def _tile(
        self,
        fused: TileFormula | None,
        correlations: ClassCorrelations,
        dtype: type,
        limit: float,
        rows: slice,
        columns: slice,
    ) -> np.ndarray:
        rows, columns = (slice(*genes.indices(self.cohort.n_genes)) for genes in (rows, columns))
        tiles = correlations.tile(self.wanted, rows, columns, dtype)
        if fused:
            scores = scratch("scores", (rows.stop - rows.start, columns.stop - columns.start))
            undecided = fused(tiles, rows, columns, scores)
        else:
            scores, undecided = self.in_numpy(tiles, dtype, limit, rows, columns)
        if dtype is np.float32 and undecided > _MANY_UNDECIDED * scores.size:
            wider = max(limit, SAFE_CORRELATION[np.float64])
            return self._tile(None, correlations, np.float64, wider, rows, columns)
        return scores
