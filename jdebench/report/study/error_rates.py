"""Achieved against nominal error rates, beside power."""

import numpy as np
import pandas as pd

from jdebench.report.section import Plot, Section, Table
from jdebench.study.calibration import FDR, NULL_POWER, TYPE_I
from jdebench.study.summary import CONTEST

from .view import StudyView


def _figure(view: StudyView, rates: pd.DataFrame) -> Plot:
    from jdebench.report import style

    kinds = sorted(rates["rate"].unique(), key=lambda rate: (rate != TYPE_I, rate != FDR))
    variants = [variant for variant in view.variants if variant in set(rates["variant"])]
    columns = 2 if len(kinds) == 4 else min(len(kinds), 3)
    size = 2.2, 0.75 + min(0.22 * len(variants), 30)
    with style.new_panels(len(kinds), columns, each=size, margin=2, sharey=True) as (figure, panels):
        for panel, kind in zip(panels, kinds, strict=True):
            for variant, part in rates[rates["rate"] == kind].groupby("variant"):
                color, marker, _ = view.styles[variant]
                row = variants.index(variant)
                y = row + np.linspace(-0.38, 0.38, len(part) + 2)[1:-1]
                panel.hlines(y, part["low"], part["high"], color=color, linewidth=0.6, alpha=0.45)
                panel.plot(part["estimate"], y, marker, color=color, markersize=3 if len(part) < 9 else 1.5)
                panel.vlines(part["nominal"].unique(), row - 0.5, row + 0.5, color="black", linewidth=0.7)
            panel.set_xlabel(kind)
            panel.set_xlim(left=0)
            panel.locator_params(axis="x", nbins=4)
        panels[0].set_yticks(range(len(variants)), variants)
        panels[0].set_ylim(len(variants) - 0.5, -0.5)
    caption = "Achieved error rates with pointwise 95% intervals, one per scenario. Black is nominal."
    return Plot("error_rates", figure, caption)


def error_rates_section(view: StudyView) -> Section:
    rates = view.error_rates
    leading = rates.index.isin(view.leading.index)
    # A method's own p-values and selections count at whichever level they come.
    rates = rates[leading | ~rates["metric"].str.match("power|decoy_")]
    if not len(rates):
        text = (
            "None was measured. Add effect 0 to the sweep (simulator.effect=0,...) to check power's level, "
            "and set permutations to get the type I error of p-values and the achieved false discovery "
            "rate."
        )
        return Section("Error rates", text)
    keys = [*CONTEST, "variant"]
    power = view.summary[view.summary["metric"] == "power"].set_index(keys)[["estimate", "mcse"]]
    rows = rates.join(power.set_axis(["power", "power_mcse"], axis=1), on=keys)
    rows = view.named(rows).rename(columns={"estimate": "achieved", "exceeded": "above nominal"})
    rows = rows.sort_values("above nominal", ascending=False, kind="stable")
    columns = ["scenario", "level", "mode", "method", "rate", "nominal", "achieved", "mcse", "low", "high"]
    table = Table(
        "error_rates",
        rows[[*columns, "above nominal", "power", "power_mcse", "replicates", "failed"]],
        "Achieved and nominal error rates beside power, with standard errors and pointwise 95% intervals.",
        errors={"achieved": "mcse", "power": "power_mcse"},
        formats={"low": ".3f", "high": ".3f"},
    )
    text = " ".join(view.exceeded_rates or ["No rate is shown to be above its nominal level."])
    text += " That judgement allows for the number of scenarios in which a method's rate was measured."
    if (rates["rate"] == NULL_POWER).any():
        text += " At effect 0 nothing is planted, so power there is a false positive rate."
    return Section("Error rates", text, [table], [_figure(view, rates)] if view.drawing else [])
