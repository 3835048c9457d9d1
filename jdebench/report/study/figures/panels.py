"""Lettered panels of curves, with one line for each method and one legend."""

import itertools
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import PolyCollection

from jdebench.report.layout import MARGIN, TICK_ROOM, Scale, Sheet, Type, most_width, new_sheet
from jdebench.report.section import Plot
from jdebench.report.study.names import capitalised
from jdebench.report.study.view import StudyView

from .grid import Facets, Grid, arrange, title, varying_keys
from .pens import Pen

#: With more methods than this, panels are larger and bands paler.
CROWD = 7
#: Inches, with text of 7 pt: a panel's width where there is room, and its least.
_NATURAL, _LEAST = 2.7, 1.35
#: For the axis labels and the titles of rows.
_BESIDE = 0.65


class Curve(NamedTuple):
    name: str
    x: np.ndarray
    y: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Panel(NamedTuple):
    facets: Facets
    curves: Sequence[Any]
    x: Scale
    scenarios: Sequence[str]


def draw_curves(axes: Any, curves: Sequence[Curve], pens: Mapping[str, Pen]) -> None:
    bands, colors = [], []
    for position, curve in enumerate(curves):
        look = pens[curve.name].look
        # Staggered, so that the markers of curves that coincide all show.
        marked = (0.3 * (position + 0.5) / len(curves), 0.3) if len(curve.x) > 12 else None
        axes.plot(curve.x, curve.y, markevery=marked, **look)
        known = np.flatnonzero(np.isfinite(curve.low + curve.high))
        for run in filter(len, np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)):
            edge = np.r_[curve.low[run], curve.high[run][::-1]]
            bands.append(np.column_stack([np.r_[curve.x[run], curve.x[run][::-1]], edge]))
            colors.append(look["color"])
    alpha = 0.06 if len(curves) > CROWD else 0.15
    axes.add_collection(PolyCollection(bands, facecolors=colors, linewidths=0, alpha=alpha), autolim=False)


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_lowercase, repeat=length))


@dataclass(frozen=True)
class PanelFigure:
    name: str
    #: What is shown, without a full stop; and the sentences that explain it.
    subject: str
    explanation: str
    panels: Sequence[Panel]
    y: Scale
    pens: Mapping[str, Pen]
    #: Draws one panel's curves and reference lines.
    draw: Callable[[Any, Panel], None]
    #: The tables hold the values of any further panels.
    most_panels: int = 24

    def plots(self, view: StudyView) -> list[Plot]:
        """As many figures as the panels need pages."""
        if not self.panels:
            return []
        scale = Type.of(view.settings).scale
        room = most_width(view.settings) / scale - _BESIDE
        most_curves = max(len(panel.curves) for panel in self.panels)
        least = _LEAST * (1.3 if most_curves > CROWD else 1)
        grid = arrange([panel.facets for panel in self.panels], room, least, self.most_panels)
        plots, done = [], 0
        # Panels give up some height, if that keeps them on one page.
        row_height = scale * ((view.page_height - 1) / len(grid.rows) - 0.3)
        while done < len(grid.rows):
            with new_sheet(view.settings, scale * (_BESIDE + _NATURAL * len(grid.rows[0]))) as sheet:
                rest = Grid(grid.rows[done:], grid.row_titles[done:])
                page = _Page(self, sheet, rest, row_height).draw(view.page_height * scale)
            done += len(page)
            shown = [self.panels[cell.panel] for row in page for cell in row if cell]
            plots.append(view.plot(self.name, sheet.figure, self._caption(view, grid, shown)))
        return plots

    def _caption(self, view: StudyView, grid: Grid, shown: list[Panel]) -> str:
        facets = [panel.facets for panel in self.panels]
        shared = title(facets[0], [key for key in facets[0] if key not in varying_keys(facets)])
        parts = [f"{self.subject}{f' ({shared})' if shared else ''}.", self.explanation]
        parts.append(view.design_sentence([scenario for panel in shown for scenario in panel.scenarios]))
        if (drawn := sum(cell is not None for row in grid.rows for cell in row)) < len(self.panels):
            parts.append(f"Drawn are {drawn} of {len(self.panels)} panels, evenly spaced through the sweep.")
        return " ".join(filter(None, parts))


class _Page:
    """The geometry of one figure's panels."""

    def __init__(self, source: PanelFigure, sheet: Sheet, grid: Grid, most_height: float) -> None:
        self.source, self.sheet, self.grid, self.type = source, sheet, grid, sheet.type
        type_, columns = sheet.type, len(grid.rows[0])
        self.scales = [source.panels[cell.panel].x for row in grid.rows for cell in row if cell]
        # Room for half of a tick label at either end of a panel.
        self.gap = max(1.1 * type_.em, 2 * max(x.overhang(type_) for x in self.scales))
        rough_width = (sheet.width - _BESIDE * type_.scale) / columns
        self.height = float(
            np.clip(
                min(0.75 * rough_width, most_height),
                (1.3 if len(source.panels) <= columns else 0.85) * type_.scale,
                2 * type_.scale,
            )
        )
        self.y_ticks = source.y.ticks(self.height, type_.height, 0.7 * type_.em)
        self.y_label = type_.wrapped(source.y.label, min(len(grid.rows), 2) * self.height + 2 * type_.em)
        self.row_titles = [
            type_.wrapped(capitalised(text), self.height + type_.em) for text in grid.row_titles
        ]
        self.left = (
            MARGIN
            + type_.height(self.y_label)
            + type_.width(*self.y_ticks.values())
            + TICK_ROOM
            + 0.2 * type_.em
        )
        strip = type_.height(*self.row_titles) + 0.4 * type_.em if self.row_titles else 0
        self.right = sheet.width - MARGIN - max(strip, self.gap / 2)
        self.width = (self.right - self.left - (columns - 1) * self.gap) / columns

    def _row(self, number: int, letters: Iterator[str], is_last: bool) -> None:
        sheet, type_, row = self.sheet, self.type, self.grid.rows[number]
        indent = type_.width("mm" if len(self.scales) > 26 else "m", bold=True) + 0.3 * type_.em
        indent *= len(self.source.panels) > 1
        above = self.grid.rows[number - 1] if number and self.row_titles else [None] * len(row)
        titles = [
            type_.wrapped(capitalised(cell.title), self.width - indent + self.gap / 3)
            if cell and not over
            else ""
            for cell, over in zip(row, above, strict=True)
        ]
        top = sheet.filled + type_.height("a", *titles) + 0.3 * type_.em
        below = [None] * len(row) if is_last else self.grid.rows[number + 1]
        below_axes = 0.9 * type_.em
        for column, cell in enumerate(row):
            if cell is None:
                continue
            panel, left = self.source.panels[cell.panel], self.left + column * (self.width + self.gap)
            axes = sheet.axes(left, top, self.width, self.height)
            under = below[column]
            labelled = under is None or self.source.panels[under.panel].x != panel.x
            ticks = panel.x.ticks(self.width, type_.width, 0.6 * type_.em)
            if panel.x.kind == "categories":
                ticks = {
                    x: type_.wrapped(text, self.width / len(ticks) - 0.3 * type_.em)
                    for x, text in ticks.items()
                }
            panel.x.apply(axes, "x", ticks, labelled)
            below_axes = max(below_axes, labelled * (TICK_ROOM + type_.height(*ticks.values())))
            self.source.y.apply(axes, "y", self.y_ticks, not any(row[:column]))
            self.source.draw(axes, panel)
            if indent:
                sheet.text(next(letters), left, sheet.filled, va="top", weight="bold")
            sheet.place(axes.set_title(titles[column]), left + indent, sheet.filled, ha="left", va="top")
        if self.row_titles:
            look = {"rotation": 270, "ha": "left", "va": "center", "multialignment": "center"}
            sheet.text(self.row_titles[number], self.right + 0.4 * type_.em, top + self.height / 2, **look)
        sheet.filled = top + self.height + below_axes

    def draw(self, most_height: float) -> list[Any]:
        """Draw the rows that fit, and return them."""
        sheet, type_, pens = self.sheet, self.type, self.source.pens
        titles = 2 if self.row_titles else 4
        legend = 2 + len(pens) * 1.3 * type_.scale / sheet.width
        line = type_.height("a")
        fitting = max(1, int(min((most_height - legend * line) / (self.height + titles * line), 1000)))
        # Pages of equal length, so that the last is not a single row.
        count = -(-len(self.grid.rows) // -(-len(self.grid.rows) // fitting))
        letters = _letters()
        for number in range(count):
            self._row(number, letters, is_last=number == count - 1)
        first, rows = sheet.figure.axes[0], self.grid.rows[:count]
        middle = max(sheet.filled / 2, type_.width(self.y_label) / 2 + MARGIN)
        sheet.place(
            first.set_ylabel(self.y_label), MARGIN, middle, ha="left", va="center", multialignment="center"
        )
        sheet.x_label(first, self.scales[0].label, self.left, self.right)
        drawn = {
            curve.name
            for row in rows
            for cell in row
            if cell
            for curve in self.source.panels[cell.panel].curves
        }
        sheet.legend([pen for name, pen in pens.items() if name in drawn])
        return rows
