"""A panel for each scenario: ROC curves, precision against recall, and true positive rate against FDR."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.report import style
from jdebench.report.layout import Scale, number_text
from jdebench.report.section import Plot
from jdebench.report.study.names import among, contest_name, listed
from jdebench.report.study.view import StudyView, by_level_and_mode
from jdebench.study.summary import CONTEST

from .panels import Panel, PanelFigure, draw_curves
from .pens import Pen, variant_pens
from .sweeps import curves_of, share_scale

#: The false positive axis is logarithmic, unless asked otherwise, if it can reach this rate.
_LOG_FROM = 1e-3


def _contests(view: StudyView, rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The rows at the levels that the report shows, in the order of the scenarios."""
    yield from by_level_and_mode(view.leading[CONTEST].drop_duplicates().merge(rows) if len(rows) else rows)


def _with_signal(view: StudyView, rows: pd.DataFrame) -> pd.DataFrame:
    scenarios = view.record.scenarios
    return rows[rows["scenario"].isin(scenarios.loc[scenarios["effect"] != 0, "scenario"])]


def _panels(
    view: StudyView, rows: pd.DataFrame, x: Scale, curves: Callable[..., Sequence[Any]]
) -> list[Panel]:
    return [
        Panel(view.facets(scenario), curves(part), x, [scenario])
        for scenario, part in rows.groupby("scenario", sort=False)
    ]


def _draw_roc(pens: dict[str, Pen], axes: Any, panel: Panel) -> None:
    draw_curves(axes, panel.curves, pens)
    chance = np.geomspace(panel.x.low, 1, 50) if panel.x.kind == "log" else [0, 1]
    axes.plot(chance, chance, **style.GUIDE)


def roc_plots(view: StudyView) -> Iterator[Plot]:
    pens, axis = variant_pens(view), view.settings.roc_axis
    among_all = {(level, mode): rows for level, mode, rows in _contests(view, view.roc_among_all)}
    for level, mode, rows in _contests(view, view.roc.rename(columns={"fpr": "x", "tpr": "estimate"})):
        others, deep = "the null", among_all.get((level, mode), rows[:0])
        if axis != "linear" and (deep["x"] <= _LOG_FROM).any():
            others, rows = "all other", deep
        if axis == "log" or rows is deep:
            rows = rows[rows["x"] > 0]
            x = Scale.logarithmic("False positive rate", min(rows["x"].min(), 0.01), 1)
        else:
            x = Scale.linear("False positive rate", 0, 1, (0, 0.5, 1))
        yield from PanelFigure(
            f"roc_{level}_{mode}",
            f"ROC curves {among(level, mode)}",
            f"The true positive rate is averaged over data sets at each false positive rate among {others} "
            f"{level}s{', on a logarithmic axis' if x.kind == 'log' else ''}. Bands are pointwise 95% "
            "confidence intervals. The dashed grey line is chance.",
            _panels(view, view.bands(rows), x, partial(curves_of, line="variant", order=view.variants)),
            share_scale("True positive rate"),
            pens,
            partial(_draw_roc, pens),
        ).plots(view)


def precision_recall_plots(view: StudyView) -> Iterator[Plot]:
    pens, x = variant_pens(view), Scale.linear("Recall", 0, 1, (0, 0.5, 1))
    for level, mode, rows in _contests(view, _with_signal(view, view.precision_recall)):
        curves = partial(curves_of, line="variant", order=view.variants)
        yield from PanelFigure(
            f"precision_recall_{level}_{mode}",
            f"Precision against recall {among(level, mode)}",
            f"Precision is the share of planted {level}s among those that rank highest, averaged over data "
            "sets "
            "at each recall.",
            _panels(view, rows.assign(low=np.nan, high=np.nan), x, curves),
            share_scale("Precision"),
            pens,
            lambda axes, panel: draw_curves(axes, panel.curves, pens),
        ).plots(view)


class _Operating(NamedTuple):
    """One method's selections at each nominal FDR."""

    name: str
    nominal: np.ndarray
    fdr: np.ndarray
    tpr: np.ndarray


def _operating_points(order: Sequence[str], rows: pd.DataFrame) -> list[_Operating]:
    rows = rows.sort_values("nominal")
    values, places = rows[["nominal", "fdr", "tpr"]].to_numpy(float), rows.groupby("variant").indices
    return [_Operating(name, *values[places[name]].T) for name in order if name in places]


def _draw_fdr_tpr(pens: dict[str, Pen], axes: Any, panel: Panel) -> None:
    for level in np.unique(np.concatenate([curve.nominal for curve in panel.curves])):
        axes.axvline(level, **style.GUIDE)
    for curve in panel.curves:
        look, held = pens[curve.name].look | {"markeredgewidth": 0.7}, curve.fdr <= curve.nominal
        axes.plot(curve.fdr, curve.tpr, **look | {"markerfacecolor": "white"})
        axes.plot(curve.fdr[held], curve.tpr[held], **look | {"linestyle": "none"})


def _fdr_scale(levels: list[float], highest: float) -> Scale:
    """On a square-root axis, the nominal levels stay apart even beside a method whose FDR is near 1."""
    high = min(1, 1.15 * max(levels[-1], highest))
    choices = [(0, *levels, 0.5, 1), (0, 0.05, 0.1, 0.2, 0.5, 1), (0, 0.05, 0.2, 0.5, 1), (0, 0.05, 0.5, 1)]
    choices += [(0, 0.2, 1), (0, 1)]
    ticks = [{x: number_text(x) for x in choice if x <= high} for choice in choices]
    return Scale("Achieved FDR (square-root scale)", -0.002 * high, 1.08 * high, ticks, "root")


def fdr_tpr_plots(view: StudyView) -> Iterator[Plot]:
    pens = variant_pens(view)
    for level, mode, rows in _contests(view, _with_signal(view, view.fdr_tpr)):
        levels = sorted(rows["nominal"].unique())
        rule = "" if level == "pair" else " by Benjamini and Hochberg's procedure"
        x = _fdr_scale(levels, rows["fdr"].max())
        yield from PanelFigure(
            f"fdr_tpr_{level}_{mode}",
            "True positive rate against achieved false discovery rate (FDR) among "
            f"{contest_name(level, mode)}",
            f"The points of each method are its selections{rule} at a nominal FDR of "
            f"{listed(f'{one:g}' for one in levels)}, which the dashed grey lines mark. A point is filled "
            "where "
            "the achieved FDR is at most the nominal one, and open where it is higher.",
            _panels(view, rows, x, partial(_operating_points, view.variants)),
            share_scale("True positive rate"),
            pens,
            partial(_draw_fdr_tpr, pens),
        ).plots(view)
