"""The leaderboard as rows of annotated heat maps: methods down, simulators, conditions or cohorts across."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jdebench.report import style

from .estimates import Measure

Panels = Mapping[Measure, pd.DataFrame]

_POINTS = 7
_ROW_INCHES, _LABEL_INCHES = 0.125, 1.2
#: In cells: the space between panels, and the width of a title's letter.
_GAP, _LETTER = 0.5, 0.24
#: A page holds this many cells across; a figure with more is wider.
_PAGE_CELLS = 22
#: These get the deepest colour: an error rate, in multiples of the nominal one, and a gain in AUC.
_WORST_EXCESS, _BEST_GAIN = 10, 0.3


def _colours(measure: Measure, cells: pd.DataFrame) -> np.ndarray:
    if measure.kind in ("share", "gain"):
        depth = cells["estimate"] / (_BEST_GAIN if measure.kind == "gain" else 1)
        colours = colormaps["Blues"](0.85 * depth.clip(0, 1).to_numpy())
        if "inflated" in cells:
            colours[cells["inflated"].to_numpy(bool)] = colormaps["Oranges"](0.3)
        return colours
    excess = np.log((cells["estimate"] / cells["nominal"]).clip(1, _WORST_EXCESS)) / np.log(_WORST_EXCESS)
    return colormaps["Oranges"](0.85 * excess.fillna(0).to_numpy())


def _number(measure: Measure, value: float) -> str:
    if measure.kind != "error count":
        return str(round(100 * value))
    return f"{value:.1f}" if value < 9.95 else f"{value:.0f}"


def _title(measure: Measure, cells: pd.DataFrame) -> str:
    error = cells["mcse"].max()
    shown = np.ceil(10 * error) / 10 if measure.kind == "error count" else np.ceil(100 * error)
    return f"{measure.title}\n" + (f"SE ≤ {shown:g}" if np.isfinite(error) else "")


def _width(measure: Measure, cells: pd.DataFrame) -> float:
    return max(cells["column"].nunique(), _LETTER * len(measure.title)) + _GAP


def _draw_panel(axes: Axes, measure: Measure, cells: pd.DataFrame, methods: list[str], left: float) -> None:
    columns = list(cells["column"].unique())
    y, x = cells["method"].map(methods.index).to_numpy(), cells["column"].map(columns.index).to_numpy()
    image = np.zeros((len(methods), len(columns), 4))
    image[y, x] = _colours(measure, cells)
    edges = left + np.arange(len(columns) + 1), np.arange(len(methods) + 1)
    axes.pcolormesh(*edges, image, edgecolors="white", linewidth=0.4)
    found = dict(zip(zip(y, x, strict=True), cells.itertuples(), strict=True))
    for row, column in np.ndindex(image.shape[:2]):
        text, colour, weight = "\N{EN DASH}", "grey", "normal"
        if cell := found.get((row, column)):
            text, colour = (
                _number(measure, cell.estimate),
                "white" if image[row, column, 1] < 0.56 else "black",
            )
            weight = "bold" if cell.marked and measure.kind.startswith("error") else "normal"
        place = left + column + 0.5, row + 0.55
        axes.text(
            *place, text, ha="center", va="center", size=_POINTS, color=colour, weight=weight, in_layout=False
        )
    axes.text(left, -0.2, _title(measure, cells), va="bottom", size=_POINTS)


def _draw_row(axes: Axes, title: str, panels: Panels, methods: list[str], width: float) -> None:
    left, ticks = 0.0, dict[float, str]()
    for measure, cells in panels.items():
        _draw_panel(axes, measure, cells, methods, left)
        ticks |= {left + place + 0.5: name for place, name in enumerate(cells["column"].unique())}
        left += _width(measure, cells)
    axes.set(xlim=(0, width), ylim=(len(methods), 0))
    axes.set_xticks(list(ticks), list(ticks.values()), rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(methods)) + 0.5, methods)
    axes.tick_params(length=0, pad=2, labelsize=_POINTS)
    axes.spines[:].set_visible(False)
    axes.set_title(title, loc="left", pad=23, weight="bold")


def leaderboard_figure(rows: Mapping[str, Panels], methods: list[str]) -> Figure:
    """`rows` holds the panels under each heading; `methods` gives their order."""
    present = [set().union(*(cells["method"] for cells in row.values())) for row in rows.values()]
    shown = [[method for method in methods if method in names] for names in present]
    heights = list(map(len, shown))
    width = max(_PAGE_CELLS, *(sum(map(_width, row, row.values())) - _GAP for row in rows.values()))
    size = style.PAGE_WIDTH * width / _PAGE_CELLS, _ROW_INCHES * sum(heights) + _LABEL_INCHES * len(rows)
    with style.new_figure(len(rows), size=size, height_ratios=heights) as (figure, axes):
        for one, (title, panels), names in zip(axes[:, 0], rows.items(), shown, strict=True):
            _draw_row(one, title, panels, names, width)
    return figure
