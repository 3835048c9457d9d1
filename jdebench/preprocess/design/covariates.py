"""Covariates and strata: what is regressed out, and which samples may exchange labels."""

import numpy as np
import pandas as pd

from jdebench.core.design import Design, holds_one_class
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import counted, first_few
from jdebench.preprocess.affected import LEFT_OUT, Affected
from jdebench.preprocess.per_sample import CATEGORY, NUMBER, split_kind

from .column_names import names_a_batch

#: A residual this small, relative to the gene's spread, is rounding error.
EXPLAINED = 1e-9
#: Numbers with more distinct values than this are measurements, at any sample size.
MOST_CODES = 10


def _parsed(column: pd.Series) -> pd.Series:
    if not pd.api.types.is_numeric_dtype(column):
        column = pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
    numbers = column.astype(np.float64)
    return numbers.where(np.isfinite(numbers))


def read_numbers(column: pd.Series) -> pd.Series | None:
    """The column as numbers, with NaN for words; None if it is a categorical, or mostly words."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return None
    numbers = _parsed(column)
    return numbers if 2 * numbers.notna().sum() >= max(1, column.notna().sum()) else None


def looks_categorical(column: pd.Series) -> bool:
    """Numbers with few distinct values are taken as codes: treating batches 1, 2, 3 as a slope is unsafe."""
    if not pd.api.types.is_numeric_dtype(column):
        return True
    if names_a_batch(column.name) and (column.dropna() % 1 == 0).all():
        return column.nunique() <= len(column) / 2
    return column.nunique() <= min(MOST_CODES, len(column) / 2)


def as_regressors(column: pd.Series, categorical: bool) -> np.ndarray:
    if categorical:
        codes, levels = pd.factorize(column, sort=True)
        return (codes[:, None] == np.arange(1, len(levels))).astype(np.float64)
    numbers = column.to_numpy(np.float64)
    return ((numbers - numbers.mean()) / (numbers.std() or 1))[:, None]


def basis_of(regressors: np.ndarray) -> np.ndarray:
    directions, strengths, _ = np.linalg.svd(regressors, full_matrices=False)
    return directions[:, strengths > EXPLAINED * strengths[0]]


def _as_measurements(column: pd.Series, kind: str | None) -> pd.Series | None:
    """The column as numbers, or None if it is a category."""
    numbers = _parsed(column) if kind == NUMBER else read_numbers(column)
    if numbers is None or kind == CATEGORY or (kind is None and looks_categorical(numbers.dropna())):
        return None
    if numbers.isna().any():
        raise JdebenchError(
            f"The covariate {column.name!r} holds numbers, but also "
            f"{first_few(map(repr, column[numbers.isna()].unique()))}. Fix that, leave those samples out, "
            f"or give it as {column.name}:{CATEGORY}."
        )
    return numbers


def _varies_within_most_units(column: pd.Series, design: Design) -> bool:
    if (units := design.units) is None:
        return False
    grouped = holds_one_class(units, design.y) & (np.bincount(units)[units] > 1)
    return bool(grouped.any() and (column[grouped].groupby(units[grouped]).nunique() > 1).mean() > 0.5)


def split_covariates(
    covariates: pd.DataFrame, strata: pd.DataFrame, design: Design, notes: list[str]
) -> tuple[np.ndarray, pd.DataFrame]:
    """The design matrix with its intercept, and the strata joined by the categorical covariates."""
    columns, strata = [np.ones((len(covariates), 1))], strata.copy()
    for label, column in covariates.items():
        name, kind = split_kind(label)
        column = column.rename(name)
        if kind is None and name in strata and column.equals(strata[name]):
            kind = CATEGORY
        numbers = _as_measurements(column, kind)
        columns.append(as_regressors(column if numbers is None else numbers, numbers is None))
        if numbers is not None:
            taken, other = "a number", CATEGORY
        else:
            taken, other = f"a category of {counted(column.nunique(), 'level')}", NUMBER
        guessed = kind is None and read_numbers(column) is not None
        notes.append(
            f"Regressed out {name} as {taken}" + (f"; {name}:{other} overrides this." if guessed else ".")
        )
        if numbers is None and _varies_within_most_units(column, design):
            notes.append(f"{name} varies within the units, so it does not act as strata.")
        elif numbers is None:
            strata.insert(strata.shape[1], name, column, allow_duplicates=True)
    regressors = np.hstack(columns)
    _require_estimable(basis_of(regressors), design.y)
    return regressors, strata


def _require_estimable(basis: np.ndarray, y: np.ndarray) -> None:
    if np.abs(y - basis @ (basis.T @ y)).max() < EXPLAINED:
        raise JdebenchError(
            "The class is completely confounded with the covariates. "
            "Drop the covariate that repeats the class."
        )
    if 2 * basis.shape[1] >= len(y):
        raise JdebenchError(
            f"The covariates take {basis.shape[1]} parameters from {len(y)} samples, which leaves too little "
            "to correlate. Give matched pairs or small batches as strata instead."
        )


def regress_out(matrix: Matrix, regressors: np.ndarray, affected: list[Affected]) -> Matrix:
    """The residuals about each gene's own mean, without the genes that the regressors explain fully."""
    basis, means = basis_of(regressors), matrix.values.mean(axis=0)
    residuals = matrix.values - means
    spread = np.ptp(residuals, axis=0)
    residuals -= basis @ (basis.T @ residuals)
    keep = np.ptp(residuals, axis=0) > EXPLAINED * spread
    # The means come back for methods that compare the levels of two genes.
    residuals += means
    affected += [Affected(gene, LEFT_OUT, "explained by the covariates") for gene in matrix.genes[~keep]]
    matrix = matrix.adjusted(residuals)
    return matrix if keep.all() else matrix.with_genes(keep)
