"""Arrays, DataFrames and AnnData, as a labelled matrix."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix, as_dense
from jdebench.core.names import make_unique

from .h5ad import other_names
from .limits import require_size


def _numbers(raw: Matrix) -> np.ndarray:
    if raw.values.dtype.kind in "fiub":
        return raw.values
    if raw.values.dtype.kind not in "OUS":
        raise JdebenchError(f"X holds {raw.values.dtype} values; it must hold real numbers.")
    cells = raw.values.astype(object).ravel()
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce").to_numpy(np.float64, na_value=np.nan)
    text = np.flatnonzero(np.isnan(numbers) & pd.notna(cells))
    if text.size:
        place = raw.cell(*divmod(int(text[0]), raw.values.shape[1]))
        raise JdebenchError(
            f"X holds {cells[text[0]]!r:.60} at {place}. It must hold only numbers, with NaN for missing "
            "ones."
        )
    return numbers.reshape(raw.values.shape)


def as_matrix(X: Any, notes: list[str]) -> Matrix:
    """The values keep their type, and stay sparse, until `in_float64`."""
    if isinstance(X, str | Path):
        raise JdebenchError("X must hold the values. To scan a file, pass load_expression(path, sheet).")
    genes = samples = annotations = aliases = None
    if isinstance(X, pd.DataFrame):
        genes, samples, X = X.columns.to_flat_index(), X.index.to_flat_index(), X.to_numpy()
        genes = genes.map(str) if isinstance(next(iter(genes), None), tuple) else genes
    elif hasattr(X, "obs_names"):
        aliases = pd.DataFrame(other_names(X.var))
        genes, samples, annotations, X = X.var_names, X.obs_names, X.obs, X.X
        X = X.to_memory() if hasattr(X, "to_memory") else X
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    if hasattr(X, "toarray"):
        values = X if X.format in ("csr", "csc") else X.tocsr()
    else:
        values = np.asarray(X) if hasattr(X, "shape") else np.array(X, dtype=object)
    if values.ndim != 2 or 0 in values.shape:
        raise JdebenchError(
            f"X must be a samples x genes array, DataFrame or AnnData, but its shape is {values.shape}."
        )
    genes = pd.RangeIndex(values.shape[1]) if genes is None else make_unique(genes, notes)
    rows = pd.RangeIndex(values.shape[0]) if samples is None else samples
    raw = Matrix(values, genes, rows, samples is not None, annotations)
    aliases = None if aliases is None or aliases.empty else aliases
    return replace(raw, values=_numbers(raw), aliases=aliases)


def in_float64(matrix: Matrix) -> Matrix:
    require_size(matrix.values.shape, "X")
    return replace(matrix, values=as_dense(matrix.values))
