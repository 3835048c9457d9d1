"""Charts with a named row for each method or scenario."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from jdebench.report.layout import MARGIN, TICK_ROOM, Scale, Sheet

#: The names of the rows wrap at this share of the figure's width.
NAME_SHARE = 0.42


class Rows(NamedTuple):
    """Rows whose y coordinate is inches from the top of their axes."""

    names: list[str]
    edges: np.ndarray
    #: Where the axes start.
    left: float

    @classmethod
    def of(cls, sheet: Sheet, names: Sequence[str], least: Any = 0) -> "Rows":
        """A row is as high as its name, or `least` if that is more."""
        type_ = sheet.type
        wrapped = [type_.wrapped(name, NAME_SHARE * sheet.width) for name in names]
        heights = np.maximum([type_.height(name) + 0.45 * type_.em for name in wrapped], least)
        return cls(wrapped, np.r_[0, np.cumsum(heights)], MARGIN + type_.width(*wrapped) + TICK_ROOM)

    @property
    def centres(self) -> np.ndarray:
        return (self.edges[1:] + self.edges[:-1]) / 2

    def axes(self, sheet: Sheet, left: float, right: float) -> Any:
        """Axes below what is filled. The leftmost show the names."""
        axes = sheet.axes(left, sheet.filled, right - left, self.edges[-1])
        axes.set_yticks(*((self.centres, self.names) if left == self.left else ([],)))
        axes.set_ylim(self.edges[-1], 0)
        axes.tick_params(axis="y", length=0, pad=4)
        return axes


def heading(sheet: Sheet, text: str, letter: str = "") -> None:
    type_ = sheet.type
    indent = 1.3 * type_.em if letter else 0
    text = type_.wrapped(text, sheet.width - 2 * MARGIN - indent)
    if letter:
        sheet.text(letter, MARGIN, sheet.filled, va="top", weight="bold")
    sheet.text(text, MARGIN + indent, sheet.filled, va="top")
    sheet.filled += type_.height(text) + 0.3 * type_.em


def value_axes(sheet: Sheet, rows: Rows, scales: Sequence[Scale]) -> list[Any]:
    """Axes side by side, one for each scale, with their ticks and labels."""
    type_ = sheet.type
    gap = 2 * max(scale.overhang(type_) for scale in scales) + type_.em / 2
    width = (sheet.width - MARGIN - rows.left + gap / 2) / len(scales) - gap
    found, labels = [], [type_.wrapped(scale.label, width + gap / 2) for scale in scales]
    below = sheet.filled + rows.edges[-1] + TICK_ROOM + type_.height("0") + 0.2 * type_.em
    for place, (scale, label) in enumerate(zip(scales, labels, strict=True)):
        left = rows.left + place * (width + gap)
        found.append(axes := rows.axes(sheet, left, left + width))
        scale.apply(axes, "x", scale.ticks(width, type_.width, 0.6 * type_.em), True)
        sheet.place(axes.set_xlabel(label), left + width / 2, below, ha="center", va="top")
    sheet.filled = below + type_.height(*labels)
    return found
