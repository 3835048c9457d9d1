"""Figures of an exact width, laid out from the measured size of their text.

Matplotlib's own layout measures every tick several times, which is most of the time of a small study, and
it neither wraps a label nor keeps two apart. All lengths here are inches from the top left corner.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.scale import FuncScale
from matplotlib.ticker import MaxNLocator, NullLocator

from . import style
from .settings import ReportSettings

#: Between the figure's edge and its content, and between an axis and its tick labels.
MARGIN, TICK_ROOM = 0.04, 0.075
_HANDLE_EMS = 2.8
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@cache
def _renderer() -> RendererAgg:
    return RendererAgg(1, 1, style.DOTS_PER_INCH)


@lru_cache(maxsize=8192)
def _text_width(text: str, font: str, size: float, bold: bool) -> float:
    properties = FontProperties(family=[font], size=size, weight="bold" if bold else "normal")
    with style.styled():
        dots = _renderer().get_text_width_height_descent(text, properties, False)[0]
    # Hinting makes the width depend a little on the format and the resolution.
    return 1.03 * dots / style.DOTS_PER_INCH


class Type(NamedTuple):
    """The one font and size of a figure's text."""

    font: str
    size: float

    @classmethod
    def of(cls, settings: ReportSettings) -> "Type":
        return cls(settings.font, settings.font_size)

    @property
    def em(self) -> float:
        return self.size / 72

    @property
    def scale(self) -> float:
        """Lengths that suit text of 7 pt grow by this."""
        return self.size / 7

    def width(self, *texts: str, bold: bool = False) -> float:
        lines = [line for text in texts for line in text.splitlines()]
        return max((_text_width(line, *self, bold) for line in lines), default=0)

    def height(self, *texts: str) -> float:
        return 1.3 * self.em * max((len(text.splitlines()) for text in texts), default=0)

    def wrapped(self, text: str, width: float) -> str:
        lines: list[str] = []
        for word in filter(None, " ".join(text.splitlines()).split(" ")):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
                continue
            while len(word) > 1 and self.width(word) > width:
                fitting = max((n for n in range(2, len(word)) if self.width(word[:n]) <= width), default=1)
                lines.append(word[:fitting])
                word = word[fitting:]
            lines.append(word)
        return "\n".join(lines)


def number_text(value: float) -> str:
    return (f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.6g}").replace("-", "\N{MINUS SIGN}", 1)


def _power_text(value: float) -> str:
    return "1" if value == 1 else "10" + str(round(math.log10(value))).translate(_SUPERSCRIPTS)


def _root(x: Any) -> Any:
    return np.sign(x) * np.sqrt(np.abs(x))


def _square(x: Any) -> Any:
    return x * np.abs(x)


_PLACES: dict[str, Callable[[Any], Any]] = {"log": np.log, "root": _root}


class Scale(NamedTuple):
    """An axis: its label, its limits, and sets of ticks to choose from, the preferred one first."""

    label: str
    low: float
    high: float
    choices: Sequence[Mapping[float, str]]
    #: With "categories", its ticks name the values of a key that is not numeric.
    kind: Literal["linear", "log", "root", "categories"] = "linear"

    @classmethod
    def linear(cls, label: str, low: float, high: float, preferred: Sequence[float] = ()) -> "Scale":
        low, high = (low, high) if low < high else (low - 0.5, high + 0.5)
        slack = 0.035 * (high - low)
        found = [MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high) for bins in (4, 3, 2, 1)]
        choices = [
            {float(x): number_text(round(x, 12) + 0) for x in ticks if low - slack <= x <= high + slack}
            for ticks in [preferred, *found]
        ]
        return cls(label, low - slack, high + slack, [one for one in choices if len(one) > 1] or choices[1:2])

    @classmethod
    def logarithmic(cls, label: str, low: float, high: float, preferred: Sequence[float] = ()) -> "Scale":
        """The range must span a factor of 30 or more."""
        powers = range(math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9) + 1)
        text = _power_text if low < 1e-3 or high > 1e4 else number_text
        choices = [{float(x): number_text(x) for x in preferred}]
        choices += [{10.0**n: text(10.0**n) for n in powers[::step]} for step in range(1, len(powers) + 1)]
        slack = (high / low) ** 0.035
        return cls(label, low / slack, high * slack, [ticks for ticks in choices if ticks], "log")

    def overhang(self, type_: Type) -> float:
        """The most by which a tick label may reach past an end of a horizontal axis."""
        ends = (ticks[end] for ticks in self.choices for end in (min(ticks), max(ticks)))
        return 0 if self.kind == "categories" else type_.width(*ends) / 2

    def ticks(self, length: float, size: Callable[[str], float], gap: float) -> Mapping[float, str]:
        """The first choice whose labels stay `gap` apart on an axis of this length."""
        if self.kind == "categories":
            return self.choices[0]
        place = _PLACES.get(self.kind, np.asarray)
        stretch = length / (place(self.high) - place(self.low))
        for ticks in self.choices:
            if all(
                stretch * (place(b) - place(a)) >= (size(ticks[a]) + size(ticks[b])) / 2 + gap
                for a, b in itertools.pairwise(sorted(ticks))
            ):
                return ticks
        return dict(itertools.islice(self.choices[-1].items(), 1))

    def apply(self, axes: Any, which: Literal["x", "y"], ticks: Mapping[float, str], labelled: bool) -> None:
        axis = getattr(axes, f"{which}axis")
        if self.kind in _PLACES:
            scale = FuncScale(axis, (_root, _square)) if self.kind == "root" else "log"
            getattr(axes, f"set_{which}scale")(scale)
            axis.set_minor_locator(NullLocator())
        axis.set_ticks(list(ticks), list(ticks.values()) if labelled else [""] * len(ticks))
        getattr(axes, f"set_{which}lim")(self.low, self.high)


class Sheet:
    """A figure that is filled from the top, and gets its height at the end."""

    def __init__(self, figure: Any, type_: Type) -> None:
        self.figure, self.type, self.width = figure, type_, figure.get_figwidth()
        #: How far down the figure is filled.
        self.filled = MARGIN
        self._pending: list[tuple[Callable[[float, float], Any], float, float]] = []
        self._boxes: list[tuple[Any, float, float, float, float]] = []

    def axes(self, left: float, top: float, width: float, height: float) -> Any:
        axes = self.figure.add_axes((0, 0, 1, 1), autoscale_on=False)
        for axis in (axes.xaxis, axes.yaxis):
            # A label with a place of its own saves measuring the ticks at every draw.
            axis.set_label_coords(0, 0)
        self._boxes.append((axes, left, top, width, height))
        return axes

    def place(self, text: Any, x: float, y: float, **look: Any) -> None:
        """Move an existing text, such as an axis label."""
        text.set(transform=self.figure.transFigure, rotation_mode="default", **look)
        self._pending.append((lambda *point: text.set_position(point), x, y))

    def text(self, text: str, x: float, y: float, **look: Any) -> None:
        self.place(self.figure.text(0, 0, text), x, y, **look)

    def x_label(self, axes: Any, label: str, left: float, right: float) -> None:
        """Add a label below what is filled, centred between `left` and `right` where it fits."""
        label = self.type.wrapped(label, self.width - 2 * MARGIN)
        half = self.type.width(label) / 2 + MARGIN
        centre = max(half, min((left + right) / 2, self.width - half))
        self.place(axes.set_xlabel(label), centre, self.filled + 0.2 * self.type.em, ha="center", va="top")
        self.filled += self.type.height(label) + 0.2 * self.type.em

    def legend(self, pens: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
        """Add a legend below what is filled. `pens` are each entry's label and the look of its line."""
        em, room = self.type.em, self.width - 2 * MARGIN
        handle = (_HANDLE_EMS + 0.5) * em
        labels = [self.type.wrapped(label, room - handle) for label, _ in pens]

        def split(columns: int) -> list[list[str]]:
            return [[labels[i] for i in part] for part in np.array_split(range(len(labels)), columns)]

        def fits(columns: int) -> bool:
            return (
                sum(handle + self.type.width(*part) + 1.2 * em for part in split(columns)) <= room + 1.2 * em
            )

        rows = math.ceil(len(labels) / next(filter(fits, range(len(labels), 0, -1)), 1))
        columns = next(filter(fits, range(math.ceil(len(labels) / rows), len(labels) + 1)), 1)
        spacing = {
            "columnspacing": 1.2,
            "handletextpad": 0.5,
            "labelspacing": 0.3,
            "handlelength": _HANDLE_EMS,
        }
        legend = self.figure.legend(
            [Line2D([], [], **pen) for _, pen in pens],
            ["."] * len(pens),
            **{"loc": "upper center", "ncols": columns, "borderpad": 0, "borderaxespad": 0} | spacing,
        )
        # Set afterwards, since matplotlib may drop a label that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
        self.filled += 0.6 * em
        self._pending.append((lambda *point: legend.set_bbox_to_anchor(point), self.width / 2, self.filled))
        self.filled += 1.03 * legend.get_window_extent().height / self.figure.dpi

    def finish(self) -> None:
        height = self.filled + MARGIN
        self.figure.set_figheight(height)
        for axes, left, top, wide, high in self._boxes:
            axes.set_position(
                (left / self.width, 1 - (top + high) / height, wide / self.width, high / height)
            )
        for move, x, y in self._pending:
            move(x / self.width, 1 - y / height)


def most_width(settings: ReportSettings) -> float:
    return settings.width or style.PAGE_WIDTH * Type.of(settings).scale


@contextmanager
def new_sheet(settings: ReportSettings, natural_width: float) -> Iterator[Sheet]:
    """The figure has the width that the settings state, or else its natural one, up to a page."""
    width = settings.width or min(natural_width, most_width(settings))
    with style.blank_figure(width, settings.font, settings.font_size) as figure:
        yield (sheet := Sheet(figure, Type.of(settings)))
        sheet.finish()
