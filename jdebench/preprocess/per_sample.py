"""Values given for each sample, such as labels and covariates, in the order of the matrix's rows."""

from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import find_name, first_few

NUMBER, CATEGORY = "number", "category"


def split_kind(name: Any) -> tuple[Any, str | None]:
    """A column's name, and the kind that the user gave it, as in `age:number` or `batch:category`."""
    column, _, kind = str(name).rpartition(":")
    return (column, kind) if column and kind in (NUMBER, CATEGORY) else (name, None)


def _counts_from_zero(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def _by_name(what: str, given: Any, samples: pd.Index) -> Any:
    if given.index.equals(samples):
        return given
    if given.index.is_unique and samples.isin(given.index).all():
        if len(given) == len(samples) and (_counts_from_zero(samples) or _counts_from_zero(given.index)):
            # pandas would match these numbers; scikit-learn, and whoever reset one index, would not.
            raise JdebenchError(
                f"{what} and the rows of X are numbered in different orders. Pass its .loc[X.index] to match "
                "by these numbers, or its .to_numpy() to match by position."
            )
        return given.loc[samples]
    if _counts_from_zero(given.index) or (_counts_from_zero(samples) and given.index.dtype.kind != "i"):
        return given
    unmatched = samples[~samples.isin(given.index)]
    cause = f"lacks {first_few(unmatched)}" if len(unmatched) else "repeats a name"
    raise JdebenchError(
        f"{what} is matched to the rows of X by name, but its index {cause}. X must be samples x genes; "
        "pass a plain array to match by position."
    )


def _annotated(what: str, names: list[str], matrix: Matrix) -> pd.DataFrame:
    if matrix.annotations is None:
        raise JdebenchError(
            f"{what} needs one value for each sample. It can name a column only of AnnData or a loaded file."
        )
    columns, asked = matrix.annotations.columns, [split_kind(str(name)) for name in names]
    table = matrix.annotations.iloc[:, [find_name(f"column for {what}", name, columns) for name, _ in asked]]
    labels = [f"{name}:{kind}" if kind else name for name, (_, kind) in zip(table, asked, strict=True)]
    return table.set_axis(labels, axis=1)


def per_sample(what: str, given: Any, matrix: Matrix) -> Any:
    """`given` in the order of the matrix's rows: by name where both have names, else by position."""
    n_samples, n_genes = matrix.values.shape
    if isinstance(given, str):
        given = _annotated(what, [given], matrix).iloc[:, 0]
    elif isinstance(given, dict):
        given = pd.Series(given, dtype=object)
    elif np.ma.isMaskedArray(given):
        given = np.where(np.ma.getmaskarray(given), np.array(None), given.data)
    if isinstance(given, pd.Series | pd.DataFrame):
        given = _by_name(what, given, matrix.samples) if matrix.has_sample_names else given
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
    rows = pd.RangeIndex(len(matrix.samples))
    if isinstance(given, dict):
        columns = {name: per_sample(f"{what} {name!r}", values, matrix) for name, values in given.items()}
        arrays = {name: pd.Series(values).array for name, values in columns.items()}
        return pd.DataFrame(arrays, rows).infer_objects()
    if matrix.annotations is not None and isinstance(given, list | tuple) and len(given) != len(rows):
        # Commas may separate the names too.
        known = set(matrix.annotations.columns)
        names = [
            part for name in given for part in ([name] if name in known else str(name).split(",")) if part
        ]
        return _annotated(what, list(dict.fromkeys(names)), matrix).reset_index(drop=True)
    table = pd.DataFrame(per_sample(what, given, matrix)).infer_objects()
    table.columns = [name if isinstance(name, str) else f"{what}[{name}]" for name in table.columns]
    return table.reset_index(drop=True)
