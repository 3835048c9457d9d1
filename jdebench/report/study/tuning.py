"""The section that leads a tuned study: the figure on fresh seeds, beside the one that was selected."""

import numpy as np
import pandas as pd

from jdebench.core.names import counted
from jdebench.report.formatting import format_estimate
from jdebench.report.section import Plot, Section, Table
from jdebench.study.headline import metric_label
from jdebench.study.record import StudyRecord
from jdebench.study.tuning.search import Tuned


def _label(record: StudyRecord, metric: str) -> str:
    return record.descriptions.get("metric", {}).get(metric, {}).get("label") or metric_label(metric)


def _text(record: StudyRecord, tuned: Tuned) -> str:
    best, fresh, scenarios = tuned.trials[tuned.best], tuned.fresh[0], record.scenarios
    averaged = f", averaged over {len(scenarios)} scenarios" if len(scenarios) > 1 else ""
    found = format_estimate(fresh["estimate"], fresh["mcse"]) if fresh["replicates"] else "no value"
    tried = counted(len(tuned.trials), f"{tuned.sweeper} trial" if tuned.sweeper else "setting")
    lines = [
        f"{fresh['variant']} has {tuned.metric} {found} on fresh data (seed {tuned.fresh_seeds}{averaged}). "
        "Report this figure.",
        f"It was chosen from {tried} on seed {tuned.seeds}, where it had "
        f"{format_estimate(best['estimate'], best['mcse'])}. That figure was selected, so it is biased.",
    ]
    settings = {repr(one["settings"]) for one in tuned.trials if one["estimate"] == best["estimate"]}
    if len(settings) > 1:
        lines[1] += f" {len(settings)} settings tied, and the first was taken."
    if failed := [one["cause"] for one in tuned.trials if one["cause"]]:
        lines.append(f"{counted(len(failed), 'trial')} could not be chosen. The first: {failed[0]}")
    if any(one.get(key) for one in scenarios["settings"] for key in ("plant_into", "base", "data")):
        lines.append("Both sets of seeds draw on the same real matrix, so the figure holds for that matrix.")
    return "\n\n".join(lines)


def _comparison(tuned: Tuned, name: str, label: str) -> Table:
    rows = pd.DataFrame(tuned.fresh).reindex(
        columns=["variant", "role", "estimate", "mcse", "replicates", "difference", "low", "high"]
    )
    best = tuned.trials[tuned.best]
    rows.loc[0, ["tuning_estimate", "tuning_mcse"]] = best["estimate"], best["mcse"]
    gaps = [
        "" if np.isnan(gap) else f"{gap:+.3g}" + ("" if np.isnan(low) else f" ({low:+.2g} to {high:+.2g})")
        for gap, low, high in rows[["difference", "low", "high"]].to_numpy(float)
    ]
    shown = {
        "method": rows["variant"]
        + rows["role"].map({"tuned": ", tuned", "default": ", default", "other": ""}),
        "fresh seeds": list(map(format_estimate, rows["estimate"], rows["mcse"])),
        "tuning seeds": [format_estimate(best["estimate"], best["mcse"]), *[""] * (len(rows) - 1)],
        "tuned minus this": gaps,
    }
    caption = (
        f"{label}, with standard errors. "
        "Differences are paired, on the fresh seeds, each with its own 95% interval."
    )
    return Table(name, rows.rename(columns={"variant": "method"}), caption, shown=pd.DataFrame(shown))


def _trials_plot(tuned: Tuned, trials: pd.DataFrame, keys: list[str], name: str, label: str) -> Plot:
    from jdebench.report.style import log_scale, method_style, new_panels

    color, fresh = method_style(tuned.method).color, tuned.fresh[0]
    with new_panels(len(keys), 3, sharey=True) as (figure, panels):
        for axes, key in zip(panels, keys, strict=True):
            is_number = trials[key].dtype.kind in "if"
            x = trials[key] if is_number else trials[key].map(str)
            axes.errorbar(
                x, trials["estimate"], trials["mcse"], fmt="o", ms=3, color="0.6", lw=0.6, label="Trials"
            )
            axes.errorbar(
                [x[tuned.best]],
                [fresh["estimate"]],
                [fresh["mcse"]],
                fmt="D",
                ms=5,
                color=color,
                zorder=3,
                label="Best, on fresh seeds",
            )
            if is_number and 0 < 30 * x.min() <= x.max() and x.median() < x.max() / 5:
                log_scale(axes, "x")
            axes.set_xlabel(key.split(".", 2)[2])
        panels[0].set_ylabel(label)
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    caption = (
        f"The trials of {tuned.method} on the tuning seeds, and the best again on fresh seeds. "
        "Bars are one standard error."
    )
    return Plot(name, figure, caption)


def tuning_sections(record: StudyRecord, *, figures: bool) -> list[Section]:
    """The record is pooled."""
    sections = []
    for tuned in (Tuned(**one) for one in record.tuning):
        suffix, label = f"_{tuned.method}" if len(record.tuning) > 1 else "", _label(record, tuned.metric)
        settings = pd.DataFrame([one["settings"] for one in tuned.trials]).add_prefix(
            f"params.{tuned.method}."
        )
        trials = settings.join(pd.DataFrame(tuned.trials).drop(columns="settings"))
        trials.insert(0, "trial", range(1, len(trials) + 1))
        tables = [
            _comparison(tuned, f"tuning{suffix}", label),
            Table(
                f"trials{suffix}",
                trials,
                f"{label} of each trial, on the tuning seeds.",
                {"estimate": "mcse"},
                max_rows=50,
                printed=False,
            ),
        ]
        plots = (
            [_trials_plot(tuned, trials, list(settings), f"trials{suffix}", label)]
            if figures and len(settings.columns)
            else []
        )
        sections.append(Section(f"Tuning {tuned.method}", _text(record, tuned), tables, plots, leads=True))
    return sections
