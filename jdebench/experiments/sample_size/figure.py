"""The power curves, at the width of one column."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtr, ndtri

from jdebench.report import style
from jdebench.report.layout import MARGIN, TICK_ROOM, Scale, Type, new_sheet
from jdebench.report.settings import ReportSettings

from .search import Answer

#: The axis ends a little past the largest answer, so that a hopeless method does not squeeze the others.
_PAST_THE_ANSWER = 2.2


def _draw(axes: Any, answer: Answer, target: float, look: dict[str, Any]) -> None:
    sizes = np.array(sorted(answer.curve))
    values, errors, _ = np.array([answer.curve[n].power for n in sizes]).T
    # Between the points, as the answer is interpolated.
    between = np.linspace(sizes[0], sizes[-1], 400)
    probits = np.interp(np.sqrt(between), np.sqrt(sizes), ndtri(np.clip(values, 0.002, 0.998)))
    axes.plot(between, ndtr(probits), **look | {"marker": ""})
    axes.errorbar(sizes, values, errors, elinewidth=0.6, markeredgewidth=0, **look | {"linestyle": ""})
    if not math.isnan(answer.n):
        axes.plot([answer.n] * 2, [-1, target], color=look["color"], linewidth=0.6, linestyle=":")


def power_figure(
    answers: Mapping[str, Answer], labels: Mapping[str, str], target: float, settings: ReportSettings
) -> Figure:
    type_, styles = Type.of(settings), style.method_styles(answers)
    sizes = [n for answer in answers.values() for n in answer.curve]
    largest = max((answer.n for answer in answers.values() if not math.isnan(answer.n)), default=math.inf)
    x = Scale.linear("Samples per class", 0, min(max(sizes), _PAST_THE_ANSWER * largest))
    y = Scale.linear("Power", 0, 1, np.linspace(0, 1, 6).tolist())
    with new_sheet(settings, style.COLUMN_WIDTH * type_.scale) as sheet:
        height = min(0.58 * sheet.width, 3 * type_.scale)
        y_ticks = y.ticks(height, type_.height, 0.7 * type_.em)
        left = MARGIN + type_.height(y.label) + type_.width(*y_ticks.values()) + TICK_ROOM + 0.2 * type_.em
        right = sheet.width - MARGIN - x.overhang(type_)
        axes = sheet.axes(left, sheet.filled, right - left, height)
        axes.axhline(target, **style.GUIDE)
        pens = []
        for name, answer in answers.items():
            _draw(axes, answer, target, styles[name].line)
            needed = "not reached" if math.isnan(answer.n) else f"n = {answer.n:,.0f}"
            pens.append((f"{labels[name]} ({needed})", styles[name].line))
        x.apply(axes, "x", x.ticks(right - left, type_.width, 0.6 * type_.em), True)
        y.apply(axes, "y", y_ticks, True)
        sheet.place(axes.set_ylabel(y.label), MARGIN, sheet.filled + height / 2, ha="left", va="center")
        sheet.filled += height + TICK_ROOM + type_.height("0")
        sheet.x_label(axes, x.label, left, right)
        sheet.legend(pens)
    return sheet.figure
