"""A study on one screen: each method's power at one effect of each simulator, and its running time."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from jdebench.core.names import counted
from jdebench.report.formatting import spread
from jdebench.report.section import Section, Table
from jdebench.study.comparison import paired_differences, standings
from jdebench.study.record import StudyRecord
from jdebench.study.summary import summarise

_NOT_RUN = "-"
_TIMES = {"listed": "ms, list", "all": "ms, matrix"}


def _middle_scenarios(record: StudyRecord) -> pd.DataFrame:
    """For each simulator, the scenario in the middle of its sweep."""
    by_simulator = record.scenarios.groupby("simulator", sort=False)
    return record.scenarios[by_simulator.cumcount() == by_simulator["scenario"].transform("size") // 2]


def _texts(rows: pd.DataFrame, layout: str, scale: float = 1) -> list[str]:
    return ["no result" if np.isnan(value) else format(scale * value, layout) for value in rows["estimate"]]


def _table(power: pd.DataFrame, times: pd.DataFrame, sources: Mapping[str, str]) -> Table:
    medians = times.groupby(["variant", "mode"], sort=False, as_index=False)["estimate"].median()
    parts = [
        spread(power, _texts(power, ".2f"), ["variant"], "simulator"),
        spread(medians, _texts(medians, ",.1f", 1000), ["variant"], "mode").rename(columns=_TIMES),
    ]
    shown = pd.concat(parts, axis=1).fillna("").replace("", _NOT_RUN)
    shown = shown.loc[[name for name in dict.fromkeys([*sources, *shown.index]) if name in shown.index]]
    shown.insert(0, "from", [sources.get(name, "") for name in shown.index])
    shown = shown.rename_axis("method").reset_index()
    best = power[power["contender"] & (power["effect"] != 0)]
    bold = zip(
        pd.Index(shown["method"]).get_indexer(best["variant"]).tolist(),
        shown.columns.get_indexer(best["simulator"]).tolist(),
        strict=True,
    )
    columns = ["variant", "simulator", "effect", "level", "mode", "metric", "estimate", "mcse", "replicates"]
    return Table(
        "power_and_time",
        pd.concat([power, times])[columns],
        "A star or bold type marks the best, and any not significantly worse. A dash means not run.",
        shown=shown,
        bold=frozenset(bold),
    )


def _legend(scenarios: pd.DataFrame, patterns: Mapping[str, str]) -> str:
    """A line for each column of numbers."""
    lines = {
        one.simulator: f"{patterns.get(one.simulator, 'a simulator')} (effect {one.effect:g})"
        for one in scenarios.itertuples()
    }
    for mode, part in scenarios.groupby("mode", sort=False):
        work = "a list of planted and null pairs" if mode == "listed" else "a whole matrix"
        lines[_TIMES[mode]] = f"milliseconds to score {work}, in {', '.join(part['simulator'])}"
    width = max(map(len, lines))
    return "\n".join(f"    {name:<{width}}  {meaning}" for name, meaning in lines.items())


def power_and_time(
    record: StudyRecord, *, sources: dict[str, str], patterns: dict[str, str], next_steps: str = ""
) -> list[Section]:
    """`sources` says where each method comes from, in the order of the rows; `patterns`, what is planted."""
    scenarios, summary = _middle_scenarios(record), summarise(record)
    summary = summary[summary["scenario"].isin(scenarios["scenario"])]
    truth = summary["scenario"].map(scenarios.set_index("scenario")["truth"])
    power = summary[(summary["metric"] == "power") & (summary["level"] == truth)]
    if not power["estimate"].notna().any():
        return []
    power = standings(power, paired_differences(record, "power"))
    of_genes = ", ".join(scenarios.loc[scenarios["truth"] == "gene", "simulator"])
    error = power["mcse"].max()
    text = (
        "Power is the share of planted pairs"
        + (f" (in {of_genes}, genes)" if of_genes else "")
        + " that score above 95% of the null ones, so 0.05 is chance. "
        + f"Each value is a mean over {counted(int(power['replicates'].max()), 'simulated data set')}"
        + (f", with a standard error of at most {np.ceil(100 * error) / 100:.2f}." if error >= 0 else ".")
    )
    table = _table(power, summary[summary["metric"] == "seconds"], sources)
    sections = [Section("Power and time", f"{text}\n\n{_legend(scenarios, patterns)}", [table], leads=True)]
    return [*sections, Section("Where to look next", next_steps)] if next_steps else sections
