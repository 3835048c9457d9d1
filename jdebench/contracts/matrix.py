"""`matrix_score`: a pair method that returns the whole genes x genes matrix, as most published tools do."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from jdebench.core.errors import JdebenchError, Unsuitable
from jdebench.kernels.cohort import Cohort, MaxTied

from .component import Parameter, decorator
from .pair import PairMethod, PairScorer, Request

#: One float64 matrix of this size takes 7.2 GB.
MAX_GENES = 30_000
#: As a share of the largest score: the two triangles may differ by this much, as in float32.
_ROUNDING = 1e-5
_BLOCK = 256


def _in_gene_order(name: str, frame: Any, genes: int) -> np.ndarray:
    """A DataFrame's values. Labels that are column positions of X say which gene is which."""
    positions = list(range(genes))
    if set(frame.index) == set(frame.columns) == set(positions):
        frame = frame.loc[positions, positions]
    elif not frame.index.equals(frame.columns):
        raise JdebenchError(
            f"{name} returned a DataFrame whose rows and columns have different labels. Label both "
            f"0 to {genes - 1}, as pd.DataFrame(X) does, or return an array in the order of X's columns."
        )
    is_numeric = all(dtype.kind in "fiub" for dtype in frame.dtypes)
    return frame.to_numpy(np.float64, na_value=np.nan) if is_numeric else frame.to_numpy()


def _as_square(name: str, returned: Any, genes: int) -> np.ndarray:
    """A copy, since the function may fill the same array again for the next permutation."""
    if hasattr(returned, "toarray"):
        returned = returned.toarray()
    shape = getattr(returned, "shape", None)
    if shape != (genes, genes):
        found = type(returned).__name__ + ("" if shape is None else f" of shape {shape}")
        raise JdebenchError(
            f"{name} returned {found}. A matrix score returns an array or DataFrame of {genes} x {genes}: "
            "a row and a column for each column of X, which is samples x genes."
        )
    values = _in_gene_order(name, returned, genes) if hasattr(returned, "columns") else returned
    values = np.asanyarray(values)
    if values.dtype.kind not in "fiub":
        raise JdebenchError(f"{name} returned a matrix of {values.dtype} values; it must hold real numbers.")
    square = np.array(values, np.float32 if values.dtype == np.float32 else np.float64, order="C")
    if np.ma.is_masked(values):
        square[np.ma.getmaskarray(values)] = np.nan
    return square


def _mirrored_blocks(
    matrix: np.ndarray, usable: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, int, int]]:
    """Blocks above the diagonal: the values, their mirror images, which are pairs, and the block's corner."""
    genes = np.arange(len(matrix))
    for top in range(0, len(matrix), _BLOCK):
        for left in range(top, len(matrix), _BLOCK):
            rows, columns = slice(top, top + _BLOCK), slice(left, left + _BLOCK)
            is_pair = (genes[rows, None] < genes[columns]) & usable[rows, None] & usable[columns]
            yield matrix[rows, columns], matrix[columns, rows].T, is_pair, top, left


def _upper_triangle(name: str, matrix: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """The matrix or its transpose, whichever has the scores above the diagonal."""
    sizes, widest, worst = np.zeros(2), 0.0, (0, 0)
    filled = np.zeros(2, bool)
    for upper, lower, is_pair, top, left in _mirrored_blocks(matrix, usable):
        for side, values in enumerate((np.abs(upper), np.abs(lower))):
            filled[side] |= (is_pair & (values > 0)).any()
            sizes[side] = values.max(initial=sizes[side], where=is_pair & (values < np.inf))
        differs = is_pair & (upper != lower) & ~(np.isnan(upper) & np.isnan(lower))
        if differs.any():
            with np.errstate(all="ignore"):
                apart = np.where(differs, np.abs(upper - lower), 0)
            apart[np.isnan(apart)] = np.inf
            if apart.max() > widest:
                row, column = divmod(int(apart.argmax()), apart.shape[1])
                widest, worst = apart.max(), (top + row, left + column)
    if filled.all() and widest > _ROUNDING * sizes.max():
        a, b = worst
        raise JdebenchError(
            f"{name} returned a matrix that is not symmetric: [{a}, {b}] is {matrix[a, b]:.6g}, but "
            f"[{b}, {a}] is {matrix[b, a]:.6g}. A pair has one score, so combine the two directions, "
            "as with np.fmax(M, M.T) or (M + M.T) / 2."
        )
    return matrix.T if filled[1] and not filled[0] else matrix


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixMethod(PairMethod):
    INPUTS: ClassVar[frozenset[str]] = frozenset({"X", "y", "cohort", "rng", "threads", "tied"})
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {"max_tied": Parameter(MaxTied, 0.5), **PairMethod.OPTIONS}

    def prepare(self, cohort: Cohort, request: Request, batch: threading.local | None = None) -> PairScorer:
        genes = cohort.n_genes
        if genes > MAX_GENES:
            raise Unsuitable(
                f"{self.name} returns a genes x genes matrix, which for {genes:,} genes takes "
                f"{8e-9 * genes**2:.1f} GB; the limit is {MAX_GENES:,} genes. Keep fewer genes, or write "
                "it as a block_score, which holds one tile at a time."
            )
        tied_genes = cohort.tied_genes(self.settings["max_tied"])
        tied = np.isin(np.arange(genes), tied_genes)
        inputs = {"X": cohort.X, "y": cohort.y, "cohort": cohort, "tied": tied, **request._asdict()}
        with np.errstate(all="ignore"):
            square = _as_square(self.name, self.call(inputs), genes)
        matrix = _upper_triangle(self.name, square, ~tied)
        return PairScorer(
            lambda a, b: matrix[a, b],
            lambda rows, columns: matrix[rows, columns].copy(),
            tied_genes=tied_genes,
        )


def matrix_score(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a pair method that returns every pair's score at once.

    Args:
        function: It is called for the observed labels and for each permutation, and asks by name for any of
            `X` (samples x genes), `y`, `cohort`, `rng`, `threads` and `tied`. It returns a genes x genes
            array, sparse matrix or DataFrame that is symmetric, or has one triangle of only zeros and NaN.
            The diagonal is ignored, and NaN is never ranked.
        **traits: Such as `min_class_size` and `invariances`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.matrix_score
        ... def change(X, y):
        ...     return abs(np.corrcoef(X[y == 0].T) - np.corrcoef(X[y == 1].T))
        >>> jdebench.scan(X, y, change, permutations=0).columns[0].tolist() == planted
        True
    """
    return decorator(MatrixMethod, function, traits)
