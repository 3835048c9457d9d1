"""`correlation_score`: a pair method written as one formula of the pair's correlations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any, ClassVar, Literal
from weakref import WeakSet

import numpy as np

from jdebench.core.errors import JdebenchError, UserCodeError
from jdebench.kernels.class_moments import ClassCorrelations, Correlation
from jdebench.kernels.cohort import Cohort, MaxTied

from .component import Parameter, arguments_of, decorator
from .formula_error import CORRELATIONS, SAFE_CORRELATION, formula_error, probe_points
from .pair import PairMethod, PairScorer, Request, Tolerance

#: A formula's name for a class moment, with the moment's own name and the gene that it belongs to.
_MOMENTS = {
    f"{kind}_{gene}{label}": (f"{kind}{label}", gene)
    for kind in ("mean", "sd")
    for gene in "ab"
    for label in "01"
}
_GENES = frozenset({"gene_a", "gene_b"})
#: Up to this many genes, listing every pair is quicker than setting up tiles.
_FEW_GENES = 64
#: With more than this share of a tile's correlations near +-1, a float64 tile beats listing them.
_MANY_NEAR_ONE = 0.05
_ELEMENTWISE = (
    "A correlation score receives arrays and must work on each element alone: use np.maximum, np.where "
    "and np.log in place of max, if and math.log, or write it with @jdebench.pair_score."
)
_KNOWN_ELEMENTWISE: WeakSet["CorrelationMethod"] = WeakSet()


class _Formula:
    """A correlation score bound to one labelling."""

    def __init__(self, method: "CorrelationMethod", cohort: Cohort) -> None:
        self.method, self.cohort = method, cohort
        self.correlations = ClassCorrelations(cohort, method.correlation)
        self.sizes = dict(zip(("n0", "n1"), cohort.class_sizes, strict=True))
        self.wanted = frozenset(filter(method.asks_for, CORRELATIONS))
        if method.per_gene:
            inputs = {
                "X": cohort.X,
                "y": cohort.y,
                "cohort": cohort,
                **self.sizes,
                **self.correlations.moments,
            }
            with np.errstate(all="ignore"):
                self.per_gene = method.call(inputs, method.per_gene)

    def _call(self, function: Callable[..., Any], inputs: Mapping[str, Any], dtype: Any, **genes: Any) -> Any:
        """`genes` holds the indices `a` and `b`, in shapes that broadcast against the correlations."""
        inputs = {**inputs, **self.sizes}
        with np.errstate(all="ignore"):
            # Shorter than a tile's row, so NumPy broadcasts without copying. errstate restores it.
            np.setbufsize(256)
            for name in arguments_of(function):
                if name in _MOMENTS:
                    # In float64 even for a float32 tile: a difference of two means may need every digit.
                    moment, gene = _MOMENTS[name]
                    inputs[name] = self.correlations.moments[moment][genes[gene]].copy()
                elif name in _GENES and self.method.per_gene:
                    values = {
                        key: column[genes[name[-1]]].astype(dtype) for key, column in self.per_gene.items()
                    }
                    inputs[name] = SimpleNamespace(**values)
            return self.method.call(inputs, function)

    def _scores(self, inputs: Mapping[str, np.ndarray], dtype: Any, shape: tuple, **genes: Any) -> np.ndarray:
        scores = np.asarray(self._call(self.method.function, inputs, dtype, **genes))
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
        inputs = {name: points[CORRELATIONS.index(name)].copy() for name in self.wanted}
        a = np.arange(points.shape[-1]) * 7919 % self.cohort.n_genes
        return self._scores(inputs, points.dtype, points.shape[1:], a=a, b=(a + 1) % self.cohort.n_genes)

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
        return self._scores(self.correlations.listed(self.wanted, a, b), np.float64, a.shape, a=a, b=b)

    def annotate(self, function: Callable[..., Any], a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        inputs = self.correlations.listed(frozenset(CORRELATIONS), a, b) | {"score": self.listed(a, b)}
        return self._call(function, inputs, np.float64, a=a, b=b)

    def tile(self, dtype: type, steep_near_one: bool, rows: slice, columns: slice) -> np.ndarray:
        inputs = self.correlations.tile(self.wanted, rows, columns, dtype)
        safe = SAFE_CORRELATION[dtype]
        risky = [r for r in inputs.values() if steep_near_one and max(r.max(), -r.min()) > safe]
        near_one = np.logical_or.reduce([np.abs(r) > safe for r in risky]) if risky else np.False_
        if dtype is np.float32 and np.count_nonzero(near_one) > _MANY_NEAR_ONE * near_one.size:
            return self.tile(np.float64, steep_near_one, rows, columns)
        genes = range(self.cohort.n_genes)
        shape = len(genes[rows]), len(genes[columns])
        scores = self._scores(inputs, dtype, shape, a=(rows, None), b=(None, columns))
        if risky:
            np.copyto(scores, np.inf, where=near_one)
        return scores


@dataclass(frozen=True, eq=False, kw_only=True)
class CorrelationMethod(PairMethod):
    #: Returns a dict of arrays with one value per gene, which the formula gets as `gene_a.KEY`, `gene_b.KEY`.
    #: It asks by name for mean0, mean1, sd0, sd1, difference (mean1 - mean0), n0, n1, X, y or cohort.
    per_gene: Callable[..., Mapping[str, np.ndarray]] | None = None
    #: Further columns for reported pairs, as a dict. It asks by name like the formula, and for `score`.
    annotate: Callable[..., Mapping[str, np.ndarray]] | None = None

    INPUTS: ClassVar[frozenset[str]] = frozenset({*CORRELATIONS, "n0", "n1", *_MOMENTS})
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {
        "correlation": Parameter(Correlation, "pearson"),
        "max_tied": Parameter(MaxTied, 0.5),
        "precision": Parameter(Literal["float32", "float64"], "float32"),
    }

    @cached_property
    def inputs(self) -> frozenset[str]:
        return self.INPUTS | _GENES if self.per_gene else self.INPUTS

    @property
    def correlation(self) -> Correlation:
        return self.settings["correlation"]

    def prepare(self, cohort: Cohort, request: Request) -> PairScorer:
        formula = _Formula(self, cohort)
        if self not in _KNOWN_ELEMENTWISE:
            formula.require_elementwise()
            _KNOWN_ELEMENTWISE.add(self)
        tile, tolerance = None, Tolerance()
        if request.pairs is None and cohort.n_genes > _FEW_GENES:
            dtype = np.dtype(self.settings["precision"]).type
            measure = partial(formula_error, formula.probe, max(cohort.class_sizes), dtype)
            sees_genes = any(map(self.asks_for, _GENES.union(_MOMENTS)))
            error = measure() if sees_genes else cohort.shared((self, cohort.class_sizes), measure)
            tile = partial(formula.tile, dtype, error.steep_near_one)
            tolerance = Tolerance(error.absolute, error.relative)
        return PairScorer(
            formula.listed,
            tile,
            tolerance,
            tied_genes=cohort.tied_genes(self.settings["max_tied"]),
            annotate=self.annotate and partial(formula.annotate, self.annotate),
        )


def correlation_score(function: Callable[..., Any] | None = None, /, **declared: Any) -> Any:
    """Declare a pair method as an elementwise NumPy formula.

    It asks by name for any of `r` (all samples), `r0`, `r1` (within a class), `n0`, `n1`, and each gene's
    class means and standard deviations: `mean_a0`, `mean_a1`, `mean_b0`, `mean_b1`, `sd_a0`, ... `sd_b1`.
    `declared` holds defaults for `correlation`, `max_tied` and `precision`, and fields of the method.
    """
    return decorator(CorrelationMethod, function, declared)
