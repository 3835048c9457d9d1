"""Samples that are not independent: finding the column that groups them, and units of unequal size."""

import numpy as np
import pandas as pd

from jdebench.core.design import Design, holds_one_class
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted, first_few
from jdebench.core.seeds import generator

from .column_names import names_a_property, names_a_unit

#: `unit` takes this to say that the samples are independent.
INDEPENDENT = "none"
#: A scan asks once this share of the samples repeat another.
REPEATED_SHARE = 0.05
#: A column whose name tells nothing needs this many repeated values. Subtypes and grades have fewer.
_LEAST_UNNAMED_UNITS = 8
_SIZE_PERMUTATIONS = 399


def says_independent(unit: object) -> bool:
    return isinstance(unit, str) and unit.casefold() == INDEPENDENT


def value_codes(column: pd.Series) -> np.ndarray:
    """A code for each distinct value, and -1 where there is none."""
    if column.dtype == object:
        column = column.astype(str).where(column.notna())
    return pd.factorize(column.where(~column.isin([""])))[0]


def _repeats_within_a_class(column: pd.Series, y: np.ndarray) -> int:
    """How many samples repeat the unit of another, if the column looks like units; else 0."""
    named = names_a_unit(column.name)
    if not named and names_a_property(column.name):
        return 0
    codes = value_codes(column)
    known = codes >= 0
    if 2 * known.sum() < len(y):
        return 0
    codes, y = codes[known], y[known]
    sizes = np.bincount(codes)
    repeated = sizes[codes] > 1
    nested = repeated & holds_one_class(codes, y)
    per_class = [len(np.unique(codes[nested & (y == label)])) for label in (0, 1)]
    repeats = int(nested.sum()) - sum(per_class)
    # A value for each class only names the classes again.
    if len(sizes) < 3 or 2 * nested.sum() <= repeated.sum():
        return 0
    if named:
        return repeats
    if sum(per_class) < _LEAST_UNNAMED_UNITS or min(per_class) < 2 or nested.sum() < 0.9 * repeated.sum():
        return 0
    # Ties in a measurement fall within a class by chance, or because the class was cut from it.
    share = y.mean()
    chance = np.prod(share ** sizes[sizes > 1] + (1 - share) ** sizes[sizes > 1])
    return repeats if chance < 1e-3 and not _is_measurement(column[known]) else 0


def _is_measurement(column: pd.Series) -> bool:
    """Numbers, unless they count from 0 or 1 as ids do."""
    numbers = pd.to_numeric(column.astype(str), errors="coerce")
    return bool(numbers.notna().all()) and not (numbers.min() in (0, 1) and (numbers % 1 == 0).all())


def require_no_unit_column(sheet: pd.DataFrame, y: np.ndarray, notes: list[str]) -> None:
    found = [(column, _repeats_within_a_class(column, y)) for _, column in sheet.items()]
    found = [(column, repeats) for column, repeats in found if repeats]
    if not found:
        return
    column, repeats = max(found, key=lambda item: (names_a_unit(item[0].name), item[1]))
    if repeats < REPEATED_SHARE * len(y):
        notes.append(
            f"Took the samples as independent, though {counted(repeats, 'sample')} share their {column.name} "
            "with an earlier one of the same class. --unit keeps those together."
        )
        return
    examples = first_few((f"{value} ({count})" for value, count in column.value_counts().items()), 3)
    raise JdebenchError(
        f"The samples do not look independent: {column.name!r} has {column.nunique():,} values among "
        f"{len(y):,} samples, repeated within a class: {examples}. Cells of one donor, or replicates, give "
        f"false hits unless they change label together. Give --unit {column.name} (in Python, "
        f"unit={column.name!r}), or --unit {INDEPENDENT} if the samples are independent."
    )


def balanced_sizes(design: Design, name: str, notes: list[str]) -> np.ndarray:
    """Which samples to keep, so that a unit's size does not tell its class.

    If one class has the larger units, every permutation has more even class sizes than the data, and so a
    narrower null. Each unit is then cut to the size of the unit of the same rank in the other class.
    """
    units, y, kept = design.units, design.y, np.ones(len(design.y), bool)
    if units is None:
        return kept
    rng = generator("unit sizes")
    observed = np.prod(design.class_sizes)
    null = np.array([np.prod(design.permuted(rng).class_sizes) for _ in range(_SIZE_PERMUTATIONS)])
    if observed > 0.97 * null.mean() or (null <= observed).mean() > 0.05:
        return kept
    sizes, whole = np.bincount(units), holds_one_class(units, y)
    first = design.exchanged[whole[design.exchanged]]
    by_class = [units[first[y[first] == label]] for label in (0, 1)]
    allowed = sizes.copy()
    for own, other in (by_class, by_class[::-1]):
        ranks = (np.arange(len(own)) + 0.5) / len(own)
        ascending = own[np.argsort(sizes[own], kind="stable")]
        allowed[ascending] = np.sort(sizes[other])[(ranks * len(other)).astype(int)]
    shuffled = rng.permutation(design.name_order)
    kept[shuffled] = pd.Series(shuffled).groupby(units[shuffled]).cumcount() < allowed[units[shuffled]]
    means = " against ".join(f"{sizes[members].mean():.3g}" for members in by_class)
    notes.append(
        f"The size of a unit of {name} depends on its class ({means} samples on average), which would give "
        f"false hits. Left out {counted(int((~kept).sum()), 'sample')}, at random within the larger units, "
        "to match the sizes."
    )
    return kept


def describe_units(design: Design, name: str) -> list[str]:
    units = design.units
    if units is None:
        return [f"No two samples share their {name}, so each is a unit."]
    whole = holds_one_class(units, design.y)
    n0, n1 = (len(np.unique(units[whole & (design.y == label)])) for label in (0, 1))
    notes = []
    if n0 + n1:
        notes.append(f"Samples that share their {name} change label together: {n0:,} + {n1:,} units.")
    if mixed := len(np.unique(units[~whole])):
        notes.append(
            f"Both classes lie in {counted(mixed, 'unit')} of {name}. Each is a stratum: its samples "
            "exchange labels one by one."
        )
    return notes
