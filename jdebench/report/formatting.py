"""Numbers as rounded text, and long tables in wide form."""

import math
from typing import Any

import numpy as np
import pandas as pd

MISSING = "n/a"


def format_value(value: Any) -> str:
    """Write a value as the report does.

    Args:
        value: A number, text, a truth value or a missing value.

    Returns:
        Its text. A number has three significant digits, and every digit before the point.

    Examples:
        >>> format_value(0.12345), format_value(12345.6)
        ('0.123', '12,346')
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is None or (np.ndim(value) == 0 and pd.isna(value)):
        return MISSING
    if isinstance(value, int | float | np.number):
        return f"{value:,.0f}" if 999.5 <= abs(float(value)) < 1e15 else f"{value:.3g}"
    return str(value)


def format_estimate(estimate: float, error: float, most_decimals: int = 6) -> str:
    """Write an estimate with its standard error, as the report does.

    Args:
        estimate: The value.
        error: Its standard error, or NaN.
        most_decimals: The most decimals that a small value gets.

    Returns:
        `estimate (error)`, both to the same decimal place.

    Examples:
        >>> format_estimate(0.9312, 0.0104)
        '0.931 (0.010)'
    """
    if pd.isna(estimate) or not math.isfinite(estimate):
        return format_value(estimate)
    known = not pd.isna(error) and math.isfinite(error)
    size = max(abs(estimate), error if known else 0)
    # Shares all get three decimals; smaller values keep two significant digits, and larger ones three.
    power = math.floor(math.log10(size)) if size > 1e-9 else 0
    decimals = max(0, 2 - power) if size > 1 else min(most_decimals, max(3, 1 - power))
    return f"{estimate:,.{decimals}f}" + (f" ({error:,.{decimals}f})" if known else "")


def spread(
    rows: pd.DataFrame, values: object, index: list[str], column: str, empty: object = ""
) -> pd.DataFrame:
    """Pivot, keeping rows and columns in their order of appearance."""
    wide = rows.assign(value=values).pivot(index=index, columns=column, values="value").astype(object)
    wide = wide.reindex(index=rows.set_index(index).index.unique(), columns=rows[column].unique())
    return wide.mask(wide.isna(), empty).rename_axis(columns=None)
