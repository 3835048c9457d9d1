"""What a scan's verdict must say about its design."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.design import Design, within_classes
from jdebench.core.names import counted, first_few

from .column_names import names_a_batch
from .covariates import as_regressors, basis_of, looks_categorical, read_numbers
from .units import value_codes

#: A column that is associated with the class is named if it explains this share of the variance.
_SHARE = 0.03
_GENES, _SAMPLES = 500, 2000


def few_permutations(design: Design, level: float, passed: bool) -> list[str]:
    """`level` is the FDR, or the p-value, that a finding must reach, and `passed` says whether one did."""
    if design.is_simple or design.smallest_p_value <= level / 2:
        return []
    remedy = "Use coarser strata" if design.units is None else "That takes more units"
    least = design.smallest_p_value
    if passed and least > level:
        # Permutations are sampled, and a score may be random too.
        outcome = f"which cannot show a p-value below {least:.2g}, so what passed owes that to random draws"
    else:
        what = "nothing" if least > level else "hardly anything"
        outcome = f"so no p-value is below {least:.2g}, and {what} can be significant at {level:.2g}"
    allowed = counted(design.n_permutations, "distinct permutation")
    return [f"The design allows only {allowed}, {outcome}. {remedy}."]


def mostly_fixed(design: Design, strata: str) -> list[str]:
    if 2 * (fixed := int(design.fixed.sum())) <= len(design.y):
        return []
    return [
        f"The design allows few permutations: {fixed:,} of {len(design.y):,} samples never change "
        f"label, so real signal may be missed. Use fewer or coarser strata than {strata}."
    ]


def _explained(basis: np.ndarray, values: np.ndarray) -> np.ndarray:
    return ((basis.T @ values) ** 2).sum(axis=0) / np.maximum((values**2).sum(axis=0), 1e-300)


class _Confounder(NamedTuple):
    name: object
    #: Of the variance within the classes; 1 if it is completely confounded with the class.
    share: float
    sentence: str


def _confounding(column: pd.Series, X: np.ndarray, y: np.ndarray) -> _Confounder | None:
    numbers = read_numbers(column)
    column = column.astype(str).where(column.notna()) if numbers is None else numbers
    known = column.notna().to_numpy()
    column, y = column[known], y[known]
    categorical, n = looks_categorical(column), len(y)
    if 2 * n < len(known) or not np.ptp(y) or column.nunique() < 2:
        return None
    if categorical and column.nunique() > min(n / 3, 200):
        return None
    regressors, labels = as_regressors(column, categorical), (y - y.mean())[:, None]
    basis = basis_of(regressors - regressors.mean(axis=0))
    overlap, parameters = float(_explained(basis, labels)[0]), basis.shape[1]
    # The chi-square's upper 1% point, after Wilson and Hilferty.
    critical = parameters * (1 - 2 / (9 * parameters) + 2.326 * (2 / (9 * parameters)) ** 0.5) ** 3
    if (n - 1) * overlap < critical or overlap < 0.02:
        return None
    if parameters == 1 and overlap > 1 - 1e-9:
        # Most such columns only spell the class another way.
        if names_a_batch(column.name):
            sentence = (
                f"The class is completely confounded with {column.name}: any finding may be its effect."
            )
            return _Confounder(column.name, 1.0, sentence)
        return None

    basis = basis_of(within_classes(regressors, y))
    by_chance = basis.shape[1] / (n - 2)
    share = (_explained(basis, within_classes(X[known], y)).mean() - by_chance) / (1 - by_chance)
    if share < _SHARE:
        return None
    remedy = (
        "It determines the class, so it cannot be adjusted for"
        if overlap > 1 - 1e-9
        else f"Unless it is part of what you compare, give --covariates {column.name}"
    )
    return _Confounder(
        column.name,
        share,
        f"The unused column {column.name} is associated with the class and explains {share:.0%} of the "
        f"variance within the classes, so findings may be its effect. {remedy}.",
    )


def _varies_within_pools(column: pd.Series, design: Design) -> bool:
    """If not, the permutations already allow for it."""
    return design.pools is None or bool(
        (pd.Series(value_codes(column)).groupby(design.pools).nunique() > 1).any()
    )


def unused_confounders(unused: pd.DataFrame, X: np.ndarray, design: Design) -> list[str]:
    """Names the columns that are associated with the class, and explain much of what is left in `X`."""
    if not unused.shape[1]:
        return []
    # A unit counts once: its samples would make any of its traits seem associated with the class.
    rows = design.exchanged[:: 1 + len(design.exchanged) // _SAMPLES]
    X = X[:, :: 1 + X.shape[1] // _GENES][rows]
    columns = (column for _, column in unused.items() if _varies_within_pools(column, design))
    found = filter(None, (_confounding(column.iloc[rows], X, design.y[rows]) for column in columns))
    if not (ranked := sorted(found, key=lambda confounder: -confounder.share)):
        return []
    others = first_few((confounder.name for confounder in ranked[1:]), 20)
    return [ranked[0].sentence + (f" Also associated with it: {others}." if others else "")]
