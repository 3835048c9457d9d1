"""The leaderboard as rows of annotated heat maps: methods down, simulators or conditions across."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jdebench.report import style

from .estimates import Measure

Panels = Mapping[Measure, pd.DataFrame]

_ROW_INCHES, _LABEL_INCHES = 0.125, 1.1
#: In cells: the space between panels, and the least that a panel's title needs.
_GAP, _LEAST_WIDTH = 0.6, 3
#: An error rate this many times the nominal one gets the deepest colour.
_WORST_EXCESS = 10


def _colours(measure: Measure, cells: pd.DataFrame) -> np.ndarray:
    if measure.kind == "power":
        return colormaps["Blues"](0.85 * cells["estimate"].to_numpy())
    excess = np.log((cells["estimate"] / cells["nominal"]).clip(1, _WORST_EXCESS)) / np.log(_WORST_EXCESS)
    return colormaps["Oranges"](0.85 * excess.fillna(0).to_numpy())


def _number(measure: Measure, value: float) -> str:
    if measure.kind != "error count":
        return f"{100 * value:.0f}"
    return f"{value:.1f}" if value < 9.95 else f"{value:.0f}"


def _draw_panel(axes: Axes, measure: Measure, cells: pd.DataFrame, methods: list[str], left: float) -> None:
    columns = list(cells["column"].unique())
    y, x = cells["method"].map(methods.index).to_numpy(), cells["column"].map(columns.index).to_numpy()
    image, colours = np.zeros((len(methods), len(columns), 4)), _colours(measure, cells)
    image[y, x] = colours
    edges = left + np.arange(len(columns) + 1), np.arange(len(methods) + 1)
    axes.pcolormesh(*edges, image, edgecolors="white", linewidth=0.4)
    for row, column, colour, value, marked in zip(
        y, x, colours, cells["estimate"], cells["marked"], strict=True
    ):
        axes.text(
            left + column + 0.5,
            row + 0.55,
            _number(measure, value),
            ha="center",
            va="center",
            size=6,
            color="white" if colour[1] < 0.56 else "black",
            weight="bold" if marked else "normal",
            in_layout=False,
        )
    error = cells["mcse"].max()
    shown = np.ceil(error * (10 if measure.kind == "error count" else 100))
    shown /= 10 if measure.kind == "error count" else 1
    title = f"{measure.title}\n" + (f"SE ≤ {shown:g}" if np.isfinite(error) else "")
    axes.text(left, -0.2, title, va="bottom", size=6.5)


def _draw_row(axes: Axes, title: str, panels: Panels, methods: list[str]) -> None:
    left, ticks = 0.0, dict[float, str]()
    for measure, cells in panels.items():
        _draw_panel(axes, measure, cells, methods, left)
        columns = cells["column"].unique()
        ticks |= {left + place + 0.5: name for place, name in enumerate(columns)}
        left += max(len(columns), _LEAST_WIDTH) + _GAP
    axes.set(xlim=(0, left - _GAP), ylim=(len(methods), 0))
    axes.set_xticks(
        list(ticks), list(ticks.values()), rotation=40, ha="right", rotation_mode="anchor", size=6.5
    )
    axes.set_yticks(np.arange(len(methods)) + 0.5, methods, size=6.5)
    axes.tick_params(length=0, pad=2)
    axes.spines[:].set_visible(False)
    axes.set_title(title, loc="left", pad=22, weight="bold")


def leaderboard_figure(rows: Mapping[str, Panels], methods: list[str]) -> Figure:
    """`rows` holds the panels under each heading; `methods` gives their order."""
    present = [set().union(*(cells["method"] for cells in row.values())) for row in rows.values()]
    shown = [[method for method in methods if method in names] for names in present]
    heights = list(map(len, shown))
    size = style.PAGE_WIDTH, _ROW_INCHES * sum(heights) + _LABEL_INCHES * len(rows)
    with style.new_figure(len(rows), size=size, height_ratios=heights) as (figure, axes):
        for one, (title, panels), names in zip(axes[:, 0], rows.items(), shown, strict=True):
            _draw_row(one, title, panels, names)
    return figure
