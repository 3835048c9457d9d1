"""ROC curves, and power against each swept parameter."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from jdebench.evaluation.metrics import ALPHA
from jdebench.report import style
from jdebench.report.section import Plot, Section
from jdebench.study.labels import Family, scenario_families
from jdebench.study.summary import CONTEST

from .panels import Curve, Panel, panel_figures
from .view import StudyView, by_level_and_mode, contest_name, metric_name, settings_text

#: The most panels of one kind, for one level and mode. The tables hold every value.
MOST_POWER_PANELS, MOST_ROC_PANELS = 48, 24
SAMPLES = "samples"
_AXIS_NAMES = {
    "effect": "Effect",
    SAMPLES: "Samples in both classes",
    "n0": "Samples in class 0",
    "n1": "Samples in class 1",
}

T = TypeVar("T")


def _thinned(items: list[T], most: int) -> tuple[list[T], str]:
    if len(items) <= most:
        return items, ""
    kept = [items[position] for position in np.linspace(0, len(items) - 1, most).round().astype(int)]
    return kept, f" Drawn are {most} of {len(items)} panels, evenly spaced through the sweep."


def _numbers(values: pd.Series) -> pd.Series:
    is_number = [isinstance(v, int | float | np.number) and not isinstance(v, bool) for v in values]
    return values.where(is_number).astype(float)


def _axes_of(family: Family, samples: pd.Series) -> Iterator[tuple[str, pd.Series, list[str]]]:
    """Each numeric key that is swept, its value by scenario, and the keys that stay fixed along a curve."""
    codes = family.keys.map(repr)
    done = {"seed"}
    for key in codes:
        x = _numbers(family.keys[key])
        if key in done or x.nunique() < (3 if key in family.usual else 2):
            continue
        # Keys that move together, such as n0 and n1, make one axis.
        tied = [
            other
            for other in codes
            if codes[key].nunique()
            == codes[other].nunique()
            == len(set(zip(codes[key], codes[other], strict=True)))
        ]
        done.update(tied)
        fixed = [other for other in codes if other not in tied]
        if {"n0", "n1"} <= set(tied) and samples[x.index].nunique() == x.nunique():
            yield SAMPLES, samples[x.index], fixed
        else:
            yield key, x.dropna(), fixed


def _curves(rows: pd.DataFrame, line: str) -> list[Curve]:
    return [
        Curve(name, *points[["x", "estimate", "low", "high"]].to_numpy(float).T)
        for name, points in rows.sort_values("x", kind="stable").groupby(line, sort=False)
    ]


def _scenario_sweeps(view: StudyView, rows: pd.DataFrame) -> dict[str, list[Panel]]:
    scenarios = view.record.scenarios.set_index("scenario")
    panels: dict[str, list[Panel]] = {}
    for family in scenario_families(view.record):
        for key, x, fixed in _axes_of(family, scenarios["n0"] + scenarios["n1"]):
            titles = {s: family.label({k: family.keys.at[s, k] for k in fixed}) for s in x.index}
            points = rows.assign(x=rows["scenario"].map(x), title=rows["scenario"].map(titles)).dropna(
                subset="x"
            )
            for title, part in points.groupby("title", sort=False):
                if part["x"].nunique() > 1:
                    panels.setdefault(key, []).append(Panel(title, _curves(part, "variant")))
    return panels


def _method_sweeps(view: StudyView, rows: pd.DataFrame) -> Iterator[tuple[str, list[Panel], dict[str, str]]]:
    """For each swept parameter of a method: its panels, and the method behind each line."""
    swept = view.record.swept_methods()
    for method, variants in view.record.methods.groupby("method", sort=False)["variant"]:
        keys = swept.loc[variants].dropna(axis=1, how="all")
        keys = keys.rename(columns=lambda key: key.rpartition(".")[2])
        for key in keys:
            others = {
                v: settings_text(values) for v, values in keys.drop(columns=key).to_dict("index").items()
            }
            lines = {v: f"{method} ({text})" if text else method for v, text in others.items()}
            points = rows.assign(x=rows["variant"].map(_numbers(keys[key])), line=rows["variant"].map(lines))
            panels = [
                Panel(view.labels[scenario], _curves(part, "line"))
                for scenario, part in points.dropna(subset="x").groupby("scenario", sort=False)
                if part.groupby("line").size().max() > 1
            ]
            yield f"{key} of {method}", panels, dict.fromkeys(lines.values(), method)


def _finish_power(axes: Any, panel: Panel) -> None:
    axes.set(ylim=(-0.03, 1.03), yticks=[0, 0.25, 0.5, 0.75, 1])
    x = np.concatenate([curve.x for curve in panel.curves])
    if x.min() > 0 and x.max() >= 30 * x.min() and np.median(x) < x.max() / 3:
        style.log_scale(axes, "x")
    else:
        axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])


def _finish_with_level(axes: Any, panel: Panel) -> None:
    _finish_power(axes, panel)
    axes.axhline(ALPHA, **style.GUIDE)


def power_section(view: StudyView) -> Section:
    plots: list[Plot] = []
    for metric in (view.headline, "selected_recall"):
        rows = view.leading[view.leading["metric"] == metric]
        name, finish = metric_name(metric), _finish_with_level if metric == "power" else _finish_power
        for level, mode, part in by_level_and_mode(view.bands(rows)):
            # A method that never finished has no line; one that sometimes did has gaps.
            part = part[part.groupby("variant")["estimate"].transform("count") > 0]
            sweeps = [(key, panels, view.styles) for key, panels in _scenario_sweeps(view, part).items()]
            sweeps += [(key, p, style.method_styles(of, of)) for key, p, of in _method_sweeps(view, part)]
            for key, panels, styles in sweeps:
                panels, thinning = _thinned(panels, MOST_POWER_PANELS)
                caption = (
                    f"{name} against {key}, {contest_name(level, mode)}, with pointwise 95% bands.{thinning}"
                )
                labels = (_AXIS_NAMES.get(key, key), name)
                plots += panel_figures(
                    f"{metric}_by_{key}_{level}_{mode}", caption, panels, styles, labels, finish
                )
    return Section("Power curves", figures=plots)


def _finish_roc(axes: Any, _: Panel) -> None:
    axes.plot([0, 1], [0, 1], **style.GUIDE)
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])


def roc_section(view: StudyView, roc: pd.DataFrame) -> Section:
    """`roc` is the study's `mean_roc`."""
    plots: list[Plot] = []
    for level, mode, contests in by_level_and_mode(view.leading[CONTEST].drop_duplicates()):
        rows = roc[(roc["level"] == level) & (roc["mode"] == mode)]
        with_curves = set(rows["scenario"].unique())
        scenarios, thinning = _thinned([s for s in contests["scenario"] if s in with_curves], MOST_ROC_PANELS)
        rows = rows[rows["scenario"].isin(scenarios)].rename(columns={"fpr": "x", "tpr": "estimate"})
        by_scenario = view.bands(rows).groupby("scenario")
        panels = [Panel(view.labels[s], _curves(by_scenario.get_group(s), "variant")) for s in scenarios]
        caption = f"Mean ROC curves, {contest_name(level, mode)}, with pointwise 95% bands.{thinning}"
        labels = ("False positive rate", "True positive rate")
        plots += panel_figures(f"roc_{level}_{mode}", caption, panels, view.styles, labels, _finish_roc)
    return Section(
        "ROC curves", "tables/roc.csv holds the mean curve of every scenario and method.", figures=plots
    )
