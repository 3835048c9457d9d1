"""Small multiples of curves with bands, one line per method."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from jdebench.report import style
from jdebench.report.section import Plot

PANELS_PER_FIGURE = 12
#: With more methods than this, panels are larger, lines thinner and bands paler.
CROWD = 7


class Curve(NamedTuple):
    name: str
    x: np.ndarray
    y: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Panel(NamedTuple):
    title: str
    curves: Sequence[Curve]


def draw_curves(axes: Any, curves: Sequence[Curve], styles: Mapping[str, style.MethodStyle]) -> None:
    crowded = len(curves) > CROWD
    band = {"alpha": 0.05 if crowded else 0.18, "linewidth": 0}
    weight = {"linewidth": 0.8, "markersize": 2.6} if crowded else {}
    for position, curve in enumerate(curves):
        look = styles[curve.name]
        step = max(1, len(curve.x) // 5) if len(curve.x) > 12 else 1
        axes.fill_between(curve.x, curve.low, curve.high, color=look.color, **band)
        axes.plot(curve.x, curve.y, markevery=(position * step // len(curves), step), **look.line, **weight)


def panel_figures(
    name: str,
    caption: str,
    panels: Sequence[Panel],
    styles: Mapping[str, style.MethodStyle],
    labels: tuple[str, str],
    finish: Callable[[Any, Panel], None],
) -> list[Plot]:
    """As many figures as the panels need. `finish` adds each panel's limits and reference lines."""
    plots = []
    for start in range(0, len(panels), PANELS_PER_FIGURE):
        page = panels[start : start + PANELS_PER_FIGURE]
        columns = len(page) if len(page) <= 4 else 3 if len(page) in (5, 6, 9) else 4
        if max(len(panel.curves) for panel in page) > CROWD:
            columns = 2 if len(page) == 4 else min(columns, 3)
        rows = -(-len(page) // columns)
        titles = [textwrap.fill(panel.title, 100 // max(columns, 2)) for panel in page]
        with style.new_panels(len(page), columns, sharey=True) as (figure, axes):
            extra_lines = max(title.count("\n") for title in titles)
            figure.set_figheight(figure.get_figheight() + 0.13 * rows * extra_lines)
            for position, cell in enumerate(axes):
                draw_curves(cell, page[position].curves, styles)
                cell.set_title(titles[position], fontsize=7.5)
                finish(cell, page[position])
                if position + columns >= len(page):
                    cell.set_xlabel(labels[0])
                if position % columns == 0:
                    cell.set_ylabel(labels[1])
            drawn = {curve.name for panel in page for curve in panel.curves}
            style.method_legend(figure, {key: look for key, look in styles.items() if key in drawn})
        plots.append(Plot(name, figure, caption))
    return plots
