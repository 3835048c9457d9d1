"""Confidence intervals for means over replicates. Arrays go in; fewer than two replicates give NaN."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

#: The chance that an interval, or any in a simultaneous family, misses.
MISS = 0.05

Interval = tuple[np.ndarray, np.ndarray]


def _t_quantile(replicates: ArrayLike, family: ArrayLike) -> np.ndarray:
    freedom = np.asarray(replicates, float) - 1
    return stdtrit(np.where(freedom >= 1, freedom, np.nan), 1 - MISS / 2 / np.asarray(family))


def mean_interval(mean: ArrayLike, mcse: ArrayLike, replicates: ArrayLike, family: ArrayLike = 1) -> Interval:
    """Student's interval; with `family`, Bonferroni's for that many at once."""
    half_width = _t_quantile(replicates, family) * np.asarray(mcse, float)
    return np.asarray(mean, float) - half_width, np.asarray(mean, float) + half_width


def share_interval(
    mean: ArrayLike, mcse: ArrayLike, replicates: ArrayLike, units: ArrayLike = np.inf, family: ArrayLike = 1
) -> Interval:
    """For a mean of shares, each of `units` units: Agresti and Coull's interval at the effective size.

    That size is p (1 - p) / mcse^2, and at most the number of units seen. Student's interval would
    shrink to nothing at 0 and 1, where a power curve spends much of its length.
    """
    p, variance = np.clip(np.asarray(mean, float), 0, 1), np.asarray(mcse, float) ** 2
    count, units = np.asarray(replicates, float), np.asarray(units, float)
    with np.errstate(divide="ignore", invalid="ignore"):
        seen = count * units
        without_spread = np.where(np.isfinite(units), seen, count)
        size = np.where(variance > 1e-24, np.minimum(p * (1 - p) / variance, seen), without_spread)
        pull = _t_quantile(count, family) ** 2 / size
        centre = (p + pull / 2) / (1 + pull)
        half_width = np.sqrt(pull * centre * (1 - centre) / (1 + pull))
    return np.clip(centre - half_width, 0, p), np.clip(centre + half_width, p, 1)


def difference_interval(
    mean: ArrayLike, mcse: ArrayLike, replicates: ArrayLike, units: ArrayLike, family: ArrayLike = 1
) -> Interval:
    """For a mean paired difference of shares: Student's interval, with a floor under the variance.

    The sum of squares gains one unit's disagreement each way. Otherwise two methods that happened to
    agree in every replicate would be declared exactly equal.
    """
    count = np.asarray(replicates, float)
    floor = 2 / np.asarray(units, float) ** 2 / np.maximum(count * (count - 1), 1)
    low, high = mean_interval(mean, np.sqrt(np.asarray(mcse, float) ** 2 + floor), count, family)
    return np.maximum(low, -1), np.minimum(high, 1)


def replicates_needed(mcse: ArrayLike, replicates: ArrayLike, wanted: float) -> np.ndarray:
    """Say how many replicates bring a standard error down to `wanted`.

    Args:
        mcse: The standard errors so far.
        replicates: The numbers of replicates behind them.
        wanted: The standard error to reach.

    Returns:
        The number of replicates needed in all, for each standard error.

    Examples:
        >>> int(replicates_needed(0.02, replicates=20, wanted=0.01))
        80
    """
    needed = np.asarray(replicates, float) * (np.asarray(mcse, float) / wanted) ** 2
    return np.maximum(np.ceil(needed.round(9)), 2)
