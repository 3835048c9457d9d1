"""Putting values on a log scale, and the rule by which `auto` tells their kind (docs/scan-files.md)."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError

Transform = Literal["auto", "none", "log2", "log10", "log2p1", "logcpm"]

#: Logged expression stays within this; 2 to this power is 33 million.
LOG_RANGE = 25
_DESCRIPTIONS = {
    "none": "left them as they are",
    "log2": "took log2",
    "log10": "took log10",
    "log2p1": "took log2(x + 1)",
    "logcpm": "took log2(counts per million + 1)",
}


class Verdict(NamedTuple):
    kind: str
    #: None where the values do not tell.
    transform: Transform | None


def _skewness(values: np.ndarray) -> float:
    centred = values - values.mean()
    squares = centred * centred
    return float((squares * centred).mean() / squares.mean() ** 1.5)


def judge_scale(matrix: np.ndarray) -> Verdict:
    values = np.sort(matrix, axis=None)
    values = values[: np.searchsorted(values, np.inf)]
    if not values.size or values[0] == values[-1]:
        return Verdict("one value throughout", "none")
    shares = np.array([0, 0.01, 0.05, 0.25, 0.5, 0.75, 0.99, 1])
    low, q01, q05, q25, median, q75, q99, high = values[np.rint(shares * (values.size - 1)).astype(int)]
    long_tailed = q99 - median >= 2 * (median - q01)

    if low >= 0 and (values == np.rint(values)).all():
        if high <= LOG_RANGE:
            return Verdict("small whole numbers, which may be counts, codes or rounded logs", None)
        if (
            low <= 0.02 * high
            and np.abs(np.array([q25, median, q75]) / high - [0.25, 0.5, 0.75]).max() < 0.05
        ):
            return Verdict("ranks", "none")
        if low == 0 or (low <= 5 and long_tailed):
            return Verdict("counts", "logcpm")
        if long_tailed and low == q01:
            return Verdict("intensities cut off at a floor", "log2")
        return Verdict("whole numbers far from 0, which may be counts, ranks or intensities", None)

    if max(-q01, q99) <= LOG_RANGE:
        step = 1 + values.size // 100_000
        even = values[step // 2 :: step]
        if low > 0 and (skew := _skewness(even)) > 1 and abs(_skewness(np.log(even))) < skew / 3:
            if q05 < 0.8 and 0.5 < median < 2:
                return Verdict("unlogged ratios", "log2")
            if skew > 1.5:
                return Verdict("small but skewed numbers, which may or may not be logged", None)
        if q01 < 0 or high <= LOG_RANGE:
            return Verdict("logged or standardised values", "none")
        return Verdict("mostly small numbers with a few large ones", None)
    if not long_tailed:
        return Verdict("numbers too large for logs, yet without the long tail of intensities", None)
    if low < 0:
        return Verdict("raw intensities with negative values", "log2")
    return (
        Verdict("raw intensities", "log2") if low > 0 else Verdict("unlogged abundances with zeros", "log2p1")
    )


def choose_transform(matrix: np.ndarray, floor: float | None) -> tuple[Transform, str]:
    """The transform that `auto` stands for, and the kind of values that it saw."""
    kind, transform = judge_scale(matrix)
    if transform is None:
        raise JdebenchError(
            f"The values, from {np.nanmin(matrix):g} to {np.nanmax(matrix):g}, are {kind}. Say what to do "
            "with --transform none, log2, log10, log2p1 or logcpm."
        )
    if transform == "log2" and (low := np.nanmin(matrix)) <= 0 and (floor or 0) <= 0:
        raise JdebenchError(
            f"The values look like {kind} (down to {low:g}), which have no log. Give the detection limit, as "
            "in --transform log2 --floor 100, or keep them unlogged with --transform none."
        )
    return transform, kind


def apply_transform(
    values: np.ndarray, transform: Transform, place: Callable[[int, int], str], samples: list[str]
) -> np.ndarray:
    if transform == "none":
        return values
    takes_zero = transform in ("log2p1", "logcpm")
    bad = values < 0 if takes_zero else values <= 0
    if bad.any():
        row, column = np.unravel_index(np.argmax(bad), bad.shape)
        zeros = ", or use log2p1 or logcpm, which take zeros" if np.nanmin(values) == 0 else ""
        raise JdebenchError(
            f"{transform} cannot take the {values[row, column]:g} at {place(int(row), int(column))}, one of "
            f"{bad.sum():,} such values. Raise them with --floor{zeros}; if they are logs, use --transform "
            "none."
        )
    if transform == "logcpm":
        depths = np.nansum(values, axis=1, keepdims=True)
        for row in np.flatnonzero(depths == 0)[:1]:
            raise JdebenchError(f"Sample {samples[row]} has no counts. Delete it from the sample sheet.")
        values = values * (1e6 / depths)
    # Adding 1 after scaling keeps zero counts equal, whatever the depth.
    return (np.log10 if transform == "log10" else np.log2)(values + 1 if takes_zero else values)


def describe_transform(transform: Transform, kind: str | None) -> str:
    done = _DESCRIPTIONS[transform]
    if kind is None:
        return f"Scale: {done.replace('them', 'the values')}, as asked."
    return f"Scale: the values look like {kind}; {done}. --transform overrides this."


def standardize_arrays(values: np.ndarray, samples: list[str]) -> np.ndarray:
    """Give each sample mean 0 and standard deviation 1 over its genes."""
    for row in np.flatnonzero(~(np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)))[:1]:
        raise JdebenchError(
            f"Sample {samples[row]} has one value throughout. Delete it from the sample sheet."
        )
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    centred /= np.nanstd(centred, axis=1, ddof=1, keepdims=True)
    return centred
