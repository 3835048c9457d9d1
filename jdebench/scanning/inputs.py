"""Arrays, DataFrames and AnnData, as one float64 matrix with names; and values given per sample."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..data.expression import Expression
from ..data.limits import require_size
from ..data.names import find_name, keep_apart, some
from ..errors import JdebenchError


class Matrix(NamedTuple):
    #: Samples x genes; the caller's own memory where that is float64 already.
    values: np.ndarray
    genes: pd.Index
    #: None where samples have positions only.
    samples: pd.Index | None
    #: A sample sheet or an AnnData's `obs`, whose columns can be asked for by name.
    annotations: pd.DataFrame | None = None
    #: The values before each sample was scaled, if it was.
    measured: np.ndarray | None = None

    def with_genes(self, keep: np.ndarray) -> "Matrix":
        measured = None if self.measured is None else self.measured[:, keep]
        return self._replace(values=self.values[:, keep], genes=self.genes[keep], measured=measured)

    def with_samples(self, keep: np.ndarray) -> "Matrix":
        names = pd.Index(keep) if self.samples is None else self.samples[keep]
        measured = None if self.measured is None else self.measured[keep]
        return self._replace(values=self.values[keep], samples=names, measured=measured)

    def cell(self, row: int, column: int) -> str:
        sample = row if self.samples is None else self.samples[row]
        return f"gene {self.genes[column]}, sample {sample}"


def _numbers(raw: Matrix) -> np.ndarray:
    if raw.values.dtype.kind in "fiub":
        return np.asarray(raw.values, np.float64)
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
    if isinstance(X, Expression):
        return as_matrix(X.X, notes)._replace(annotations=X.samples, measured=X.measured)
    genes = samples = annotations = None
    if isinstance(X, pd.DataFrame):
        genes, samples, X = X.columns.to_flat_index(), X.index.to_flat_index(), X.to_numpy()
        genes = genes.map(str) if isinstance(next(iter(genes), None), tuple) else genes
    elif hasattr(X, "obs_names"):
        genes, samples, annotations, X = X.var_names, X.obs_names, X.obs, X.X
        X = X.to_memory() if hasattr(X, "to_memory") else X
    if hasattr(X, "toarray"):
        require_size(X.shape, "X")
        X = X.toarray()
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    values = np.asarray(X) if hasattr(X, "shape") else np.array(X, dtype=object)
    if values.ndim != 2 or 0 in values.shape:
        raise JdebenchError(
            f"X must be a samples x genes array, DataFrame or AnnData, but its shape is {values.shape}."
        )
    require_size(values.shape, "X")
    genes = pd.RangeIndex(values.shape[1]) if genes is None else keep_apart(genes, notes)
    raw = Matrix(values, genes, samples, annotations)
    return raw._replace(values=_numbers(raw))


def _counts_from_zero(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _by_name(what: str, given: Any, samples: pd.Index) -> Any:
    if given.index.equals(samples):
        return given
    if given.index.is_unique and samples.isin(given.index).all():
        return given.loc[samples]
    if _counts_from_zero(given.index) or (_counts_from_zero(samples) and given.index.dtype.kind != "i"):
        return given
    unmatched = samples[~samples.isin(given.index)]
    cause = f"lacks {some(unmatched)}" if len(unmatched) else "repeats a name"
    raise JdebenchError(
        f"{what} is matched to the rows of X by name, but its index {cause}. X must be samples x genes; "
        "pass a plain array to match by position."
    )


def _annotated(what: str, names: list[str], matrix: Matrix) -> pd.DataFrame:
    if matrix.annotations is None:
        raise JdebenchError(
            f"{what} needs one value for each sample. Only with AnnData can it name a column."
        )
    columns = matrix.annotations.columns
    return matrix.annotations.iloc[:, [find_name(f"column for {what}", str(name), columns) for name in names]]


def per_sample(what: str, given: Any, matrix: Matrix) -> Any:
    """`given` in the order of the matrix's rows: by name where both have names, else by position."""
    n_samples, n_genes = matrix.values.shape
    if isinstance(given, str):
        given = _annotated(what, [given], matrix).iloc[:, 0]
    if isinstance(given, pd.Series | pd.DataFrame):
        given = given if matrix.samples is None else _by_name(what, given, matrix.samples)
    elif not isinstance(given, np.ndarray | pd.Categorical):
        # Object type keeps a NaN among strings missing.
        given = np.atleast_1d(np.array(given, dtype=object))
    if len(given) != n_samples:
        hint = " X must be samples x genes: transpose it." if len(given) == n_genes else ""
        raise JdebenchError(f"{what} has {len(given)} values, but X has {n_samples} rows.{hint}")
    return given


def sample_labels(y: Any, matrix: Matrix) -> Any:
    labels = per_sample("y", y, matrix)
    if labels.ndim == 2 and labels.shape[1] == 1:
        return np.asarray(labels)[:, 0]
    if labels.ndim != 1:
        raise JdebenchError(f"y must hold one label for each sample, but its shape is {labels.shape}.")
    return labels


def sample_table(what: str, given: Any, matrix: Matrix) -> pd.DataFrame:
    """One or several columns of values per sample."""
    if isinstance(given, dict):
        columns = {name: per_sample(f"{what} {name!r}", values, matrix) for name, values in given.items()}
        return pd.DataFrame(
            {name: pd.Series(values).array for name, values in columns.items()}
        ).infer_objects()
    if (
        matrix.annotations is not None
        and isinstance(given, list | tuple)
        and len(given) != len(matrix.values)
    ):
        # Commas may separate the names too.
        known = set(matrix.annotations.columns)
        names = [
            part for name in given for part in ([name] if name in known else str(name).split(",")) if part
        ]
        return _annotated(what, list(dict.fromkeys(names)), matrix).reset_index(drop=True)
    table = pd.DataFrame(per_sample(what, given, matrix)).infer_objects()
    table.columns = [name if isinstance(name, str) else f"{what}[{name}]" for name in table.columns]
    return table.reset_index(drop=True)
