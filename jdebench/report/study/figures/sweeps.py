"""Any metric against each swept key, a method's parameter too."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.evaluation.metrics import ALPHA
from jdebench.report import style
from jdebench.report.layout import Scale
from jdebench.report.section import Plot
from jdebench.report.study.definitions import is_proportion, is_ranked
from jdebench.report.study.names import SAMPLES, among, value_text
from jdebench.report.study.selection import short_key
from jdebench.report.study.view import StudyView, by_level_and_mode
from jdebench.study.labels import Family

from .panels import Curve, Panel, PanelFigure, draw_curves
from .pens import Pen, pens_for, variant_pens

MOST_PANELS = 48
#: The metrics whose nominal value is the level of a test.
_AT_LEVEL = ("power", "type_i_error")


class _Sweep(NamedTuple):
    key: str
    label: str
    #: Summary rows, with the key's `value`, a `line` and a `panel`.
    points: pd.DataFrame
    facets: dict[Any, dict[str, str]]
    pens: dict[str, Pen]


def curves_of(rows: pd.DataFrame, line: str, order: Sequence[str]) -> list[Curve]:
    rows = rows.sort_values("x", kind="stable")
    values, places = rows[["x", "estimate", "low", "high"]].to_numpy(float), rows.groupby(line).indices
    return [Curve(name, *values[places[name]].T) for name in order if name in places]


def share_scale(label: str) -> Scale:
    return Scale.linear(label, 0, 1, (0, 0.25, 0.5, 0.75, 1))


def _is_numeric(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float | np.number) and not isinstance(value, bool) for value in values)


def _scale(label: str, values: np.ndarray, preferred: Sequence[float] = ()) -> Scale:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    is_log = low > 0 and high >= 30 * low and np.median(values) < high / 3
    return (Scale.logarithmic if is_log else Scale.linear)(label, low, high, preferred)


def metric_scale(metric: str, rows: pd.DataFrame, label: str) -> Scale:
    if is_ranked(metric):
        return share_scale(label)
    values = rows[["estimate", "low", "high"]].to_numpy(float)
    estimates = values[np.isfinite(values[:, 0]), 0]
    if _scale(label, estimates).kind == "log":
        return Scale.logarithmic(label, 10 ** np.floor(np.log10(estimates.min())), np.nanmax(values))
    values = np.r_[values[np.isfinite(values)], 0, [2 * ALPHA] * is_proportion(metric)]
    return Scale.linear(label, values.min(), values.max())


def _is_wanted(view: StudyView, keys: Sequence[str], values: pd.Series, fewest: int = 2) -> bool:
    if view.settings.against:
        return bool({*keys} & set(map(short_key, view.settings.against)))
    return keys[0] != "seed" and _is_numeric(list(values.dropna())) and values.nunique() >= fewest


def _axes_of(view: StudyView, family: Family) -> Iterator[tuple[str, pd.Series, list[str]]]:
    """Each key to plot against, its value by scenario, and the keys that move along with it."""
    codes, done = family.keys.map(repr), set()
    for key in codes:
        # Keys that move together, such as n0 and n1, make one axis.
        count = codes[key].nunique()
        tied = [key] + [
            other
            for other in codes.columns.drop(key)
            if codes[other].nunique() == len(codes.value_counts([key, other])) == count
        ]
        name, values = key, family.keys[key]
        if {"n0", "n1"} <= set(tied) and key in ("n0", "n1"):
            total = family.keys["n0"] + family.keys["n1"]
            if total.nunique() == count:
                name, values = SAMPLES, total
        asked = [name, *(("n0", "n1") if name == SAMPLES else ())]
        if key not in done and _is_wanted(view, asked, values, 3 if key in family.usual else 2):
            done.update(tied)
            yield name, values, tied


def _scenario_sweeps(view: StudyView, rows: pd.DataFrame) -> Iterator[_Sweep]:
    names = view.names
    found: dict[str, list[pd.DataFrame]] = {}
    facets: dict[Any, dict[str, str]] = {}
    for family in names.families:
        own = rows[rows["scenario"].isin(family.keys.index)]
        for key, values, tied in _axes_of(view, family) if len(own) else ():
            rest = {scenario: names.facets(scenario, tied) for scenario in own["scenario"].unique()}
            panel = {scenario: f"{family.simulator} {one}" for scenario, one in rest.items()}
            facets |= {panel[scenario]: one for scenario, one in rest.items()}
            points = own.assign(
                value=own["scenario"].map(values).astype(object), panel=own["scenario"].map(panel)
            )
            found.setdefault(key, []).append(points.assign(line=own["variant"]))
    for key, parts in found.items():
        points = pd.concat(parts)
        label = names.axis(key, [names.simulators[name] for name in points["simulator"].unique()])
        if key == SAMPLES:
            sizes = view.record.scenarios[view.record.scenarios["scenario"].isin(points["scenario"])]
            is_balanced = (sizes["n0"] == sizes["n1"]).all()
            points["value"] //= 1 + is_balanced
            label = label if key in names.chosen else "Samples per class" if is_balanced else "Total samples"
        yield _Sweep(key, label, points, facets, variant_pens(view))


def _method_sweeps(view: StudyView, rows: pd.DataFrame) -> Iterator[_Sweep]:
    """The other methods are level lines, for comparison."""
    names, swept, rival_pens = view.names, view.record.swept_methods(), variant_pens(view)
    for method, variants in view.record.methods.groupby("method", sort=False)["variant"]:
        keys = swept.loc[variants].dropna(axis=1, how="all").rename(columns=short_key).astype(object)
        for key in keys:
            if not _is_wanted(view, [key], keys[key]):
                continue
            lines = {
                v: names.line(method, rest) for v, rest in keys.drop(columns=key).to_dict("index").items()
            }
            own = rows[rows["variant"].isin(variants)]
            own = own.assign(value=own["variant"].map(keys[key]), line=own["variant"].map(lines))
            rivals = rows[rows["variant"] == rows["method"]]
            rivals = rivals[rivals["method"] != method].merge(own[["scenario", "value"]].drop_duplicates())
            points = pd.concat([own, rivals.assign(line=rivals["variant"], low=np.nan, high=np.nan)])
            # Every method takes part, so that each keeps the colour that it has in other figures.
            every: dict[str, str] = {}
            for name in names.methods:
                every |= dict.fromkeys(lines.values() if name == method else [name], name)
            pens = pens_for(view, every, {line: line for line in every})
            pens = {line: pens[line] for line in lines.values()} | {
                name: Pen(pen.label, pen.look | {"marker": ""})
                for name, pen in rival_pens.items()
                if name not in lines
            }
            label = names.axis(key, [names.methods[method]])
            label += "" if key in names.chosen else f" of {names.methods[method].label}"
            facets = {scenario: view.facets(scenario) for scenario in points["scenario"].unique()}
            yield _Sweep(f"{key}_of_{method}", label, points.assign(panel=points["scenario"]), facets, pens)


def _panels(sweep: _Sweep) -> Iterator[Panel]:
    is_numeric = _is_numeric(list(sweep.points["value"].dropna()))
    for panel, part in sweep.points.groupby("panel", sort=False):
        if is_numeric:
            part = part.dropna(subset="value").assign(x=lambda rows: rows["value"].astype(float))
            values = np.unique(part["x"])
            scale = _scale(sweep.label, values, values.tolist() if len(values) <= 6 else ())
        else:
            codes, texts = pd.factorize(part["value"].map(value_text))
            part, values = part.assign(x=codes), np.arange(len(texts))
            scale = Scale(sweep.label, -0.5, len(texts) - 0.5, [dict(enumerate(texts))], "categories")
        if len(values) > 1:
            curves = curves_of(part, "line", list(sweep.pens))
            yield Panel(sweep.facets[panel], curves, scale, list(part["scenario"].unique()))


def _draw(pens: dict[str, Pen], metric: str, axes: Any, panel: Panel) -> None:
    if panel.x.kind == "categories":
        for curve, shift in zip(
            panel.curves, np.linspace(-0.4, 0.4, len(panel.curves) + 2)[1:], strict=False
        ):
            look = pens[curve.name].look
            axes.vlines(
                curve.x + shift, curve.low, curve.high, look["color"], linewidth=look["linewidth"] / 2
            )
            axes.plot(
                curve.x + shift,
                curve.y,
                **look | {"linestyle": "none", "marker": look["marker"] or "_", "markeredgewidth": 0.5},
            )
    else:
        draw_curves(axes, panel.curves, pens)
    if metric in _AT_LEVEL:
        axes.axhline(ALPHA, **style.GUIDE)


def sweep_plots(view: StudyView) -> Iterator[Plot]:
    for level, mode, rows in by_level_and_mode(view.leading):
        for metric in view.plotted_metrics(level, mode):
            part = view.bands(rows[rows["metric"] == metric], metric)
            # A method that never finished has no line; one that sometimes did has gaps.
            part = part[part.groupby("variant")["estimate"].transform("count") > 0]
            if not len(part):
                continue
            name = view.metric_name(metric, part)
            explanation = f"{view.definition(metric, part)} Pointwise 95% confidence intervals are shown."
            if metric in _AT_LEVEL:
                explanation += f" The dashed grey line marks the nominal level, {ALPHA:g}."
            for sweep in (*_scenario_sweeps(view, part), *_method_sweeps(view, part)):
                yield from PanelFigure(
                    f"{metric}_by_{sweep.key}_{level}_{mode}",
                    f"{name} against {view.names.in_sentence(sweep.label)}, {among(level, mode)}",
                    explanation.strip(),
                    list(_panels(sweep)),
                    metric_scale(metric, sweep.points, name),
                    sweep.pens,
                    partial(_draw, sweep.pens, metric),
                    MOST_PANELS,
                ).plots(view)
