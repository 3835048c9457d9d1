"""Achieved against nominal error rates: a panel for each rate, and a named row for each scenario."""

import string
from collections.abc import Iterator

import numpy as np
import pandas as pd

from jdebench.report import style
from jdebench.report.layout import Scale, Sheet, Type, new_sheet
from jdebench.report.section import Plot
from jdebench.report.study.names import contest_name
from jdebench.report.study.view import StudyView
from jdebench.study.calibration import FALSE_GENES
from jdebench.study.summary import CONTEST

from .pens import Pen, variant_pens
from .rows import Rows, heading, value_axes

#: In multiples of the text size: the room for one interval, and for all rows of a figure together.
_STEP, _ALL_ROWS = 0.55, 60


def _worst(rates: pd.DataFrame, most: int) -> pd.DataFrame:
    """The scenarios in which a method lies furthest above its nominal level."""
    excess = (rates["low"].fillna(rates["estimate"]) - rates["nominal"]).groupby(rates["row"]).max()
    return rates[rates["row"].isin(excess.nlargest(most).index)]


def _panel(sheet: Sheet, rate: str, rates: pd.DataFrame, pens: dict[str, Pen]) -> None:
    names = rates.drop_duplicates("row")
    sizes = rates.groupby("row", sort=False).size().to_numpy()
    step = _STEP * sheet.type.em
    rows = Rows.of(sheet, list(names["name"]), (sizes + 1) * step)
    high = np.nanmax(rates[["high", "estimate"]].to_numpy(float))
    (axes,) = value_axes(sheet, rows, [Scale.linear(rate, 0, max(high, 1.5 * rates["nominal"].max()))])
    by_row = rates.groupby("row", sort=False)
    row = by_row.ngroup().to_numpy()
    y = rows.centres[row] + step * (by_row.cumcount().to_numpy() - (sizes[row] - 1) / 2)
    looks = [pens[variant].look for variant in rates["variant"]]
    colors, widths = [look["color"] for look in looks], [0.7 * look["linewidth"] for look in looks]
    axes.hlines(rows.edges[1:-1], *axes.get_xlim(), "#dddddd", linewidth=0.5)
    axes.hlines(y, rates["low"], rates["high"], colors, linewidths=widths)
    for variant, places in rates.groupby("variant").indices.items():
        axes.plot(rates["estimate"].iloc[places], y[places], **pens[variant].look | {"linestyle": "none"})
    if rates["nominal"].nunique() == 1:
        axes.axvline(rates["nominal"].iloc[0], **style.GUIDE)
    else:
        axes.vlines(rates["nominal"], y - step / 2, y + step / 2, style.GUIDE["color"], linewidth=0.8)


def error_rate_plots(view: StudyView) -> Iterator[Plot]:
    rates, pens = view.shown_rates, variant_pens(view)
    if not len(rates):
        return
    names = rates["scenario"].map(view.names.scenario)
    if len(rates.drop_duplicates(["level", "mode"])) > 1:
        names += [f" ({contest_name(*one)})" for one in zip(rates["level"], rates["mode"], strict=True)]
    rates = rates.assign(name=names, row=rates.groupby(CONTEST, sort=False).ngroup())
    kinds = rates.groupby("rate", sort=False)
    most = max(
        1, int(_ALL_ROWS / kinds.ngroups / max(2.5, _STEP * (rates.value_counts(["rate", "row"]).max() + 1)))
    )
    caption = (
        "Achieved error rates by scenario and method. Bars are pointwise 95% confidence intervals, and the "
        "grey "
        "line marks the nominal level. " + view.design_sentence(list(rates["scenario"]))
    )
    if kinds["row"].nunique().max() > most:
        caption += (
            f" Each rate is drawn for at most {most} scenarios: those furthest above the nominal level."
        )
    with new_sheet(view.settings, 5 * Type.of(view.settings).scale) as sheet:
        for place, (rate, part) in enumerate(kinds):
            if kinds.ngroups > 1:
                heading(sheet, rate, string.ascii_lowercase[place % 26])
            axis = "Mean number" if rate == FALSE_GENES else "Achieved rate"
            _panel(sheet, axis if kinds.ngroups > 1 else rate, _worst(part, most), pens)
            sheet.filled += 0.4 * sheet.type.em
        drawn = [pen for name, pen in pens.items() if name in set(rates["variant"])]
        sheet.legend([Pen(label, look | {"linestyle": "-"}) for label, look in drawn])
    yield view.plot("error_rates", sheet.figure, caption)
