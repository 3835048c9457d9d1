"""Figures 1 and 7 of Dettling et al. 2005: two artificial pairs, and ROC curves by effect."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.lines import Line2D

from jdebench.evaluation.curves import ROC_GRID
from jdebench.report import style
from jdebench.report.scan import figures as scan_figures
from jdebench.report.section import Plot, Section
from jdebench.simulation.simulate import simulate
from jdebench.study.labels import scenario_families
from jdebench.study.record import StudyRecord

_LINES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 3)))


def artificial_examples(record: StudyRecord, *, examples: dict[str, dict[str, Any]]) -> list[Section]:
    """One planted pair for each title in `examples`, whose values name a simulator and its parameters."""
    with style.new_figure(1, len(examples), size=(2.9 * len(examples), 2.9)) as (figure, grid):
        for axes, (title, parameters) in zip(grid.flat, examples.items(), strict=True):
            parameters = dict(parameters)
            data = simulate(parameters.pop("simulator"), record.config["seed"], **parameters)
            a, b = data.X[:, data.true_pairs[0]].T
            scan_figures.draw_pair(axes, a, b, data.y)
            axes.set(title=title, xlabel="Gene 1", ylabel="Gene 2")
    caption = (
        "Two simulated pairs. Together the genes tell the class; alone, along the edges, they hardly do. "
        "Lines are each class's first principal component."
    )
    return [Section("Figure 1", figures=[Plot("dettling_figure_1", figure, caption)])]


def _mean_curves(record: StudyRecord) -> pd.DataFrame:
    """A row for each scenario and method: its panel, its effect and its mean curve over the replicates."""
    panels = {
        scenario: family.label(values | {"effect": None})
        for family in scenario_families(record)
        for scenario, values in family.keys.to_dict("index").items()
    }
    scenarios = record.scenarios.set_index("scenario")
    rows = []
    for (scenario, variant), curves in record.roc.groupby(["scenario", "variant"], sort=False):
        facts = scenarios.loc[scenario]
        level = facts["truth"] if curves["level"].nunique() > 1 else curves["level"].iloc[0]
        line = variant if level == facts["truth"] else f"{variant} ({level} level)"
        tpr = np.mean(list(curves.loc[curves["level"] == level, "tpr"]), axis=0)
        rows.append((panels[scenario], facts["effect"], line, tpr))
    return pd.DataFrame(rows, columns=["panel", "effect", "line", "tpr"])


def _draw_curves(axes: Any, curves: pd.DataFrame) -> None:
    effects, lines = sorted(curves["effect"].fillna(0).unique()), list(curves["line"].unique())
    colors = dict(zip(effects, colormaps["inferno"](np.linspace(0.85, 0, len(effects))), strict=True))
    dashes: dict[str, Any] = {line: _LINES[place % len(_LINES)] for place, line in enumerate(lines)}
    for effect, line, tpr in zip(curves["effect"].fillna(0), curves["line"], curves["tpr"], strict=True):
        axes.plot([0, *ROC_GRID], [0, *tpr], color=colors[effect], linestyle=dashes[line])
    handles = [Line2D([], [], color="grey", linestyle=dash) for dash in dashes.values()]
    handles += [Line2D([], [], color=color) for color in colors.values()]
    axes.legend(
        handles, [f" {name}" for name in (*lines, *(f"effect {e:g}" for e in effects))], loc="lower right"
    )
    axes.set(xlabel="False positive fraction", ylabel="True positive fraction", aspect="equal")


def roc_by_effect(record: StudyRecord) -> list[Section]:
    panels = list(_mean_curves(record).groupby("panel", sort=False))
    if not panels:
        return []
    with style.new_panels(len(panels), 2, each=(style.COLUMN_WIDTH, 3.4)) as (figure, grid):
        for axes, (title, curves) in zip(grid, panels, strict=True):
            _draw_curves(axes, curves)
            axes.set_title(str(title))
    caption = "ROC curves of planted against null pairs, averaged over the replicates. Darker is stronger."
    return [Section("Figure 7", figures=[Plot("dettling_figure_7", figure, caption)])]
