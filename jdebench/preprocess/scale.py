"""Putting values on a log scale, and the rule by which `auto` tells their kind (docs/scan-files.md)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import counted
from jdebench.io.limits import LOG_RANGE

from . import Transform
from .levels import level_correlation

#: Mass spectrometers report larger intensities, whose logs reach this.
_LARGE_LOG_RANGE = 45
#: Depth can be estimated from this many genes.
_GENES_FOR_DEPTH = 50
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
    #: Whether a zero stands for a value that was not measured.
    zeros_are_missing: bool = False


def _skewness(values: np.ndarray) -> float:
    centred = values - values.mean()
    squares = centred * centred
    return float((squares * centred).mean() / squares.mean() ** 1.5)


def _zeros_stand_apart(matrix: np.ndarray, positive: np.ndarray) -> bool:
    """Whether a gap lies between 0 and the other values, which counts and abundances would fill."""
    logged = positive[0] >= 8 and positive[-1] <= _LARGE_LOG_RANGE and (positive % 1 > 0).any()
    if not logged and positive[0] < 100:
        return False
    # A shallow cell's counts per million have that gap too, but its single reads all share one value.
    rows = [row[row > 0] for row in matrix[:: 1 + len(matrix) // 20]]
    return logged or sum(len(np.unique(row)) for row in rows) > sum(map(len, rows)) / 2


def _are_estimated_counts(matrix: np.ndarray, values: np.ndarray) -> bool:
    """As salmon and RSEM give: a read that fits one gene counts whole, and depths still differ."""
    # Large values may be whole only because they were rounded to a few digits.
    small = values[np.searchsorted(values, values[0], "right") : np.searchsorted(values, 100)]
    if len(small) >= 20 and (small % 1 == 0).mean() >= 0.2:
        return True
    shallow, deep = np.quantile(np.nansum(matrix, axis=1), [0.1, 0.9])
    return bool(
        values[0] == 0 and deep > 1.3 * shallow and level_correlation(np.log1p(matrix), _GENES_FOR_DEPTH)
    )


def judge_scale(matrix: np.ndarray) -> Verdict:
    values = np.sort(matrix, axis=None)
    values = values[: np.searchsorted(values, np.inf)]
    if not values.size or values[0] == values[-1]:
        return Verdict("one value throughout", "none")
    positive = values[np.searchsorted(values, 0, "right") :]
    if values[0] == 0 and positive[0] < positive[-1] and _zeros_stand_apart(matrix, positive):
        return _judge_sorted(matrix, positive)._replace(zeros_are_missing=True)
    return _judge_sorted(matrix, values)


def _judge_sorted(matrix: np.ndarray, values: np.ndarray) -> Verdict:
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
        if long_tailed and low >= 1000:
            return Verdict("raw intensities", "log2")
        return Verdict("whole numbers far from 0, which may be counts, ranks or intensities", None)

    if low > 0 and LOG_RANGE < high <= _LARGE_LOG_RANGE and median >= max(8, q99 / 2.5):
        return Verdict("logged values", "none")
    if 0 <= low <= 5 and high > _LARGE_LOG_RANGE and _are_estimated_counts(matrix, values):
        return Verdict("estimated counts", "logcpm")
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


def unequal_depths(matrix: np.ndarray) -> list[str]:
    """A warning for an array, which no scan transforms, if it holds raw counts that follow their depths."""
    part = matrix[:: 1 + len(matrix) // 200, :: 1 + matrix.shape[1] // 1000]
    are_counts = part.min() >= 0 and part.max() > LOG_RANGE and (part == np.rint(part)).all()
    if not are_counts or level_correlation(np.log1p(part), _GENES_FOR_DEPTH) is None:
        return []
    return [
        "X looks like raw counts from samples of unequal depth, which correlates all genes and can give "
        "false hits. An array is not transformed: pass log counts per million, or use load_expression."
    ]


def choose_transform(matrix: np.ndarray, floor: float | None) -> tuple[Transform, str, bool]:
    """The transform that `auto` stands for, the kind of values that it saw, and whether zeros are missing."""
    kind, transform, zeros_are_missing = judge_scale(matrix)
    if transform is None:
        raise JdebenchError(
            f"The values, from {np.nanmin(matrix):g} to {np.nanmax(matrix):g}, are {kind}. Say what to do "
            "with --transform none, log2, log10, log2p1 or logcpm."
        )
    if (
        transform == "log2"
        and not zeros_are_missing
        and (low := np.nanmin(matrix)) <= 0
        and (floor or 0) <= 0
    ):
        raise JdebenchError(
            f"The values look like {kind} (down to {low:g}), which have no log. Give the detection limit, as "
            "in --transform log2 --floor 100, or keep them unlogged with --transform none."
        )
    return transform, kind, zeros_are_missing and (floor or 0) <= 0


def zeros_as_missing(matrix: Matrix, notes: list[str]) -> Matrix:
    zeros = matrix.values == 0
    notes.append(
        f"Took {counted(int(zeros.sum()), 'zero')} as not measured, since all other values lie far above 0. "
        "--floor keeps them as low values."
    )
    return replace(matrix, values=np.where(zeros, np.nan, matrix.values))


def raise_to_floor(matrix: Matrix, floor: float, notes: list[str]) -> Matrix:
    notes.append(f"Raised {counted(int((matrix.values < floor).sum()), 'value')} to the floor of {floor:g}.")
    return replace(matrix, values=np.maximum(matrix.values, floor))


def apply_transform(matrix: Matrix, transform: Transform, kind: str | None, notes: list[str]) -> np.ndarray:
    """`kind` is what `auto` took the values for; None if the user chose the transform."""
    values, done = matrix.values, _DESCRIPTIONS[transform]
    if kind is None:
        notes.append(f"Scale: {done.replace('them', 'the values')}, as asked.")
    else:
        notes.append(f"Scale: the values look like {kind}; {done}. --transform overrides this.")
    if transform == "none":
        return values
    takes_zero = transform in ("log2p1", "logcpm")
    bad = values < 0 if takes_zero else values <= 0
    if bad.any():
        row, column = divmod(int(np.argmax(bad)), bad.shape[1])
        zeros = ", or use log2p1 or logcpm, which take zeros" if np.nanmin(values) == 0 else ""
        raise JdebenchError(
            f"{transform} cannot take the {values[row, column]:g} at {matrix.cell(row, column)}, one of "
            f"{bad.sum():,} such values. Raise them with --floor{zeros}; if they are logs, use --transform "
            "none."
        )
    if transform == "logcpm":
        depths = np.nansum(values, axis=1, keepdims=True)
        if len(empty := matrix.samples[depths[:, 0] == 0]):
            raise JdebenchError(f"Sample {empty[0]} has no counts. Delete it from the sample sheet.")
        values = values * (1e6 / depths)
    # Adding 1 after scaling keeps zero counts equal, whatever the depth.
    return (np.log10 if transform == "log10" else np.log2)(values + 1 if takes_zero else values)
