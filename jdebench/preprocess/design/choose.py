"""The design that the user's units, strata and covariates describe."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.design import Design, combined_codes
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import counted, first_few
from jdebench.kernels.threads import single_threaded_blas
from jdebench.preprocess.classes import Classes
from jdebench.preprocess.per_sample import sample_table, split_kind

from .copies import require_no_copies
from .covariates import split_covariates
from .units import balanced_sizes, describe_units, require_no_unit_column, says_independent
from .warnings import mostly_fixed


class ChosenDesign(NamedTuple):
    #: Positions of the samples that take part.
    kept: np.ndarray
    design: Design
    #: The name of each sample's unit; None unless some samples share one.
    unit_names: np.ndarray | None
    #: The covariates, with an intercept; None if there are none.
    regressors: np.ndarray | None
    #: The names of the columns that were used.
    columns: list[Any]
    warnings: list[str]


def _complete_table(what: str, values: Any, matrix: Matrix, kept: np.ndarray) -> pd.DataFrame:
    if values is None:
        return pd.DataFrame(np.empty((len(kept), 0)), kept)
    table = sample_table(what, values, matrix).iloc[kept]
    for name, column in table.items():
        missing = (column.isna() | column.isin([np.inf, -np.inf])).to_numpy()
        if missing.any():
            raise JdebenchError(
                f"{name!r} has no value for sample {first_few(matrix.samples[kept][missing])}. Fill it in, "
                "or leave them out."
            )
    return table


def _row_codes(table: pd.DataFrame) -> np.ndarray | None:
    """One code for each combination of the columns; None if there is no column."""
    if not table.shape[1]:
        return None
    return combined_codes(*(pd.factorize(column, sort=True)[0] for _, column in table.items()))


def _joined_names(table: pd.DataFrame) -> str:
    return " and ".join(dict.fromkeys(map(str, table.columns)))


def _unit_names(units: pd.DataFrame) -> np.ndarray:
    if units.shape[1] == 1:
        return units.iloc[:, 0].to_numpy(object)
    return np.array([", ".join(map(str, row)) for row in units.itertuples(index=False)], object)


def _describe_strata(design: Design, names: str) -> list[str]:
    assert design.strata is not None
    if design.n_permutations == 1 and design.units is not None:
        raise JdebenchError(
            f"The class is completely confounded with {names}: no two units of different classes lie in the "
            "same strata. Use coarser strata; give a column that varies within units as a covariate instead."
        )
    if design.n_permutations == 1:
        raise JdebenchError(
            f"The class is completely confounded with {names}: no stratum holds both classes. If these are "
            "donors or replicates, give them as --unit instead. Otherwise use coarser strata."
        )
    notes = [f"Permutations stay within the {design.strata.max() + 1} strata of {names}."]
    if fixed := int(design.fixed.sum()):
        notes.append(f"In strata of one class, {counted(fixed, 'sample')} never change label.")
    return notes


def choose_design(
    matrix: Matrix,
    sheet: pd.DataFrame,
    classes: Classes,
    *,
    unit: Any,
    strata: Any,
    covariates: Any,
    notes: list[str],
) -> ChosenDesign:
    """Without `unit`, samples that do not look independent are refused. `sheet` lacks the class column."""
    kept, y = classes.kept, classes.y
    if unit is None:
        require_no_unit_column(sheet.iloc[kept], y, notes)
        # Its matrices are small, and BLAS threads would go on spinning long after them.
        with single_threaded_blas():
            require_no_copies(matrix, kept, y, notes)
    samples = matrix.samples[kept]
    names = samples.to_numpy() if samples.dtype.kind == "i" else np.array(list(map(str, samples)))
    unit = (
        [unit]
        if isinstance(unit, str) and matrix.annotations is not None and not says_independent(unit)
        else unit
    )
    units = _complete_table("unit", None if says_independent(unit) else unit, matrix, kept)
    design = Design.of(y, sample_names=names, units=_row_codes(units))
    if units.shape[1]:
        notes.extend(describe_units(design, _joined_names(units)))
        balanced = balanced_sizes(design, _joined_names(units), notes)
        kept, design, units = kept[balanced], design.subset(balanced), units.iloc[balanced]

    strata = _complete_table("strata", strata, matrix, kept)
    covariates = _complete_table("covariates", covariates, matrix, kept)
    columns = [split_kind(name)[0] for table in (units, strata, covariates) for name in table.columns]
    regressors, warnings = None, []
    if covariates.shape[1]:
        regressors, strata = split_covariates(covariates, strata, design, notes)
    if (codes := _row_codes(strata)) is not None:
        design = design.within(codes)
        notes.extend(_describe_strata(design, _joined_names(strata)))
        warnings = mostly_fixed(design, _joined_names(strata))
    unit_names = None if design.units is None else _unit_names(units)
    return ChosenDesign(kept, design, unit_names, regressors, columns, warnings)
