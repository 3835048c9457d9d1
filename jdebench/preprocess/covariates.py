"""Covariates and strata: what is regressed out, and which samples may exchange labels."""

import math

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import counted, first_few

from .affected import LEFT_OUT, Affected

#: A residual this small, relative to the gene's spread, is rounding error.
EXPLAINED = 1e-9


def require_complete(table: pd.DataFrame, samples: pd.Index) -> None:
    for name, column in table.items():
        missing = (column.isna() | column.isin([np.inf, -np.inf])).to_numpy()
        if missing.any():
            raise JdebenchError(
                f"{name!r} has no value for sample {first_few(samples[missing])}. Fill it in, or leave "
                "them out."
            )


def is_categorical(column: pd.Series) -> bool:
    """Numbers with few distinct values are taken as codes: treating batches 1, 2, 3 as a slope is unsafe."""
    if not pd.api.types.is_numeric_dtype(column):
        return True
    return column.nunique() <= max(min(10, len(column) / 2), len(column) / 5)


def _as_numbers(column: pd.Series) -> pd.Series:
    """A sheet's column of text as numbers, if it holds measurements."""
    if not pd.api.types.is_string_dtype(column.dtype):
        return column
    numbers = pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
    words = ~np.isfinite(numbers)
    if 2 * words.sum() > len(column) or is_categorical(numbers[~words]):
        return column
    if words.any():
        raise JdebenchError(
            f"The covariate {column.name!r} holds numbers, but also "
            f"{first_few(map(repr, column[words].unique()))}. Mend that, or leave those samples out."
        )
    return numbers


def split_covariates(
    covariates: pd.DataFrame, strata: pd.DataFrame, notes: list[str]
) -> tuple[np.ndarray, pd.DataFrame]:
    """The design matrix with its intercept, and the strata joined by the categorical covariates."""
    columns, strata = [np.ones((len(covariates), 1))], strata.copy()
    for name, given in covariates.items():
        stratified = name in strata and given.equals(strata[name])
        column = given if stratified else _as_numbers(given)
        if stratified or is_categorical(column):
            codes, levels = pd.factorize(column, sort=True)
            columns.append(codes[:, None] == np.arange(1, len(levels)))
            strata.insert(strata.shape[1], name, codes, allow_duplicates=True)
            notes.append(f"Regressed out {name} as a category of {counted(len(levels), 'level')}.")
        else:
            numbers = column.to_numpy(np.float64)
            columns.append(((numbers - numbers.mean()) / numbers.std())[:, None])
            notes.append(f"Regressed out {name} as a number.")
    return np.hstack(columns), strata


def regress_out(matrix: Matrix, regressors: np.ndarray, y: np.ndarray, affected: list[Affected]) -> Matrix:
    """The residuals about each gene's own mean, without the genes that the regressors explain fully."""
    directions, strengths, _ = np.linalg.svd(regressors, full_matrices=False)
    basis = directions[:, strengths > EXPLAINED * strengths[0]]
    if np.abs(y - basis @ (basis.T @ y)).max() < EXPLAINED:
        raise JdebenchError(
            "The covariates tell every sample's class, so no effect of the class can be told from theirs. "
            "Drop the covariate that repeats the class."
        )
    if 2 * basis.shape[1] >= len(y):
        raise JdebenchError(
            f"The covariates take {basis.shape[1]} parameters from {len(y)} samples, which leaves too little "
            "to correlate. Give matched pairs or small batches as strata instead."
        )
    means = matrix.values.mean(axis=0)
    residuals = matrix.values - means
    spread = np.ptp(residuals, axis=0)
    residuals -= basis @ (basis.T @ residuals)
    keep = np.ptp(residuals, axis=0) > EXPLAINED * spread
    # The means come back for methods that compare the levels of two genes.
    residuals += means
    affected += [Affected(gene, LEFT_OUT, "explained by the covariates") for gene in matrix.genes[~keep]]
    matrix = matrix.adjusted(residuals)
    return matrix if keep.all() else matrix.with_genes(keep)


def strata_codes(strata: pd.DataFrame, y: np.ndarray, notes: list[str]) -> np.ndarray:
    """One code for each combination of the columns."""
    by_column = np.column_stack([pd.factorize(column, sort=True)[0] for _, column in strata.items()])
    codes = np.unique(by_column, axis=0, return_inverse=True)[1].ravel()
    sizes, ones = np.bincount(codes), np.bincount(codes, y).astype(int)
    labellings = math.prod(map(math.comb, sizes.tolist(), ones.tolist()))
    names = " and ".join(dict.fromkeys(map(str, strata.columns)))
    if labellings == 1:
        raise JdebenchError(
            f"The class is completely confounded with {names}: no stratum holds both classes. Use coarser "
            "strata."
        )
    notes.append(f"Permutations stay within the {len(sizes)} strata of {names}.")
    if fixed := int(sizes[(ones == 0) | (ones == sizes)].sum()):
        notes.append(f"In strata of one class, {counted(fixed, 'sample')} never change label.")
    if labellings < 200:
        notes.append(
            f"The strata allow only {labellings} labellings, which limits how small a p-value can be."
        )
    return codes
