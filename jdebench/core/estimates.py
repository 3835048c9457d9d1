"""A mean over independent replicates, with its Monte Carlo standard error and their count."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

if TYPE_CHECKING:
    import pandas as pd


class Estimate(NamedTuple):
    """A mean over replicates, with its Monte Carlo standard error.

    Attributes:
        value: The mean.
        error: Its standard error: 0 for an exact value, and NaN for a single replicate.
        replicates: How many independent replicates the error rests on.
    """

    value: float
    error: float = 0.0
    replicates: float = math.inf

    @classmethod
    def mean_of(cls, values: Iterable[float]) -> Self:
        """Average the values of independent replicates.

        Args:
            values: One for each replicate. For a paired difference, pass the differences.

        Returns:
            Their mean and its standard error.

        Examples:
            >>> Estimate.mean_of([1, 3])
            Estimate(value=2.0, error=1.0, replicates=2)
        """
        array = np.fromiter(values, float)
        n = len(array)
        error = array.std(ddof=1) / math.sqrt(n) if n > 1 else math.nan
        return cls(float(array.mean()) if n else math.nan, float(error), n)


def estimates_by_group(grouped: Any) -> "pd.DataFrame":
    """The same for each group of a pandas column, less its NaNs: `estimate`, `mcse` and `replicates`."""
    rows = grouped.agg(estimate="mean", mcse="std", replicates="count")
    rows["mcse"] /= np.sqrt(rows["replicates"])
    return rows
