"""A study's curves as series of one metric, which MLflow's own line charts draw against the step."""

import hashlib
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from jdebench.report.study.view import StudyView, by_level_and_mode
from jdebench.study.labels import scenario_families, variant_label
from jdebench.study.record import TIMINGS

#: MLflow refuses longer names.
LONGEST_NAME = 250
Points = list[tuple[int, float]]


def metric_name(level: str, metric: str) -> str:
    return metric if metric in TIMINGS else f"{level}_{metric}"


def nested_key(section: str, chart: str) -> str:
    """MLflow refuses most punctuation. It cuts a chart's title short, so the section says what it shows."""
    words = (
        re.sub(r"[^\w.\- ]", "_", re.sub(r"[(),]", "", part).replace("=", " ")) for part in (section, chart)
    )
    key = "/".join(words)
    if len(key) > LONGEST_NAME:
        key = f"{key[: LONGEST_NAME - 10]}_{hashlib.sha256(key.encode()).hexdigest()[:8]}"
    return key


def _is_number(value: Any) -> bool:
    return pd.api.types.is_number(value) and not pd.api.types.is_bool(value) and math.isfinite(value)


def _steps(key: str, values: Sequence[Any]) -> tuple[str, list[int]] | None:
    """A step is a whole number, so fractions are multiplied, and the name says by what."""
    if not all(map(_is_number, values)) or len(set(values)) < 2:
        return None
    for factor in [1] if all(map(pd.api.types.is_integer, values)) else [10**3, 10**6, 10**9]:
        steps = [round(value * factor) for value in values]
        is_close = all(
            math.isclose(step, value * factor, rel_tol=0.01)
            for step, value in zip(steps, values, strict=True)
        )
        if is_close and len(set(steps)) == len(set(values)) and max(map(abs, steps)) < 2**53:
            return key if factor == 1 else f"{key} x{factor}", steps
    return None


def _axes(keys: pd.DataFrame) -> Iterator[tuple[str, pd.Series, dict[Any, dict[str, Any]]]]:
    """For each numeric column: its name, each row's step, and each row's values of the other keys."""
    texts, done = keys.map(repr), set()
    for key in keys:
        known = keys[key].dropna()
        if key in done or key == "seed" or not (found := _steps(key, list(known))):
            continue
        # Keys that move together, such as n0 and n1, make one axis.
        tied = [
            other
            for other in keys
            if texts[other].nunique()
            == texts[key].nunique()
            == len(set(zip(texts[key], texts[other], strict=True)))
        ]
        done.update(tied)
        rest = [other for other in keys if other not in tied]
        others = {row: {name: keys.at[row, name] for name in rest} for row in known.index}
        yield found[0], pd.Series(found[1], known.index), others


def _curves(view: StudyView) -> Iterator[tuple[str, int, float]]:
    record = view.record
    by_scenario: dict[str, list[tuple[str, int, str]]] = {}
    for family in scenario_families(record):
        for axis, steps, others in _axes(family.keys):
            for scenario, step in steps.items():
                by_scenario.setdefault(scenario, []).append((axis, step, family.label(others[scenario])))
    by_variant: dict[str, list[tuple[str, int, str]]] = {}
    tuned = {one["method"] for one in record.tuning}
    for method, group in record.methods[~record.methods["method"].isin(tuned)].groupby("method"):
        keys = pd.DataFrame(list(group["settings"]), index=group["variant"], dtype=object)
        for axis, steps, others in _axes(keys.loc[:, keys.map(repr).nunique() > 1]):
            for variant, step in steps.items():
                by_variant.setdefault(variant, []).append(
                    (axis, step, variant_label(method, others[variant]))
                )
    several_modes = record.scenarios["mode"].nunique() > 1
    for level, mode, rows in by_level_and_mode(view.leading):
        shown = rows[rows["metric"].isin(view.plotted_metrics(level, mode))].dropna(subset="estimate")
        for row in shown.itertuples():
            name, ending = metric_name(level, row.metric), f" {mode}" if several_modes else ""
            for axis, step, panel in by_scenario.get(row.scenario, ()):
                yield (
                    nested_key(f"{row.variant} - {panel}{ending} - {name}", f"by {axis}"),
                    step,
                    row.estimate,
                )
            for axis, step, line in by_variant.get(row.variant, ()):
                yield (
                    nested_key(f"{line} - {view.labels[row.scenario]}{ending} - {name}", f"by {axis}"),
                    step,
                    row.estimate,
                )


def study_series(view: StudyView) -> dict[str, Points]:
    """Each curve against a swept key, and each search against the trial's number."""
    found: dict[str, Points] = {}
    for key, step, value in _curves(view) if len(view.summary) else ():
        found.setdefault(key, []).append((int(step), float(value)))
    for one in view.record.tuning:
        trials = enumerate((trial["estimate"] for trial in one["trials"]), 1)
        found[nested_key(f"{one['method']} - {one['metric']}", "by trial")] = list(trials)
    points = {
        key: sorted(point for point in every if math.isfinite(point[1])) for key, every in found.items()
    }
    return {key: every for key, every in points.items() if len(every) > 1}


def study_metrics(view: StudyView) -> dict[str, float]:
    """What two studies are compared by: each method's headline metric, averaged over its scenarios."""
    found: dict[str, float] = {}
    for contest in view.contests if len(view.summary) else ():
        means = contest.rows.groupby("variant", sort=False)["estimate"].agg(
            lambda one: one.mean(skipna=False)
        )
        name = f"mean {metric_name(contest.level, contest.metric)}"
        found |= {
            nested_key(f"{variant} - {name}", "over scenarios"): mean for variant, mean in means.items()
        }
    for one in view.record.tuning:
        for seeds, row in (("fresh", one["fresh"][0]), ("tuning", one["trials"][one["best"]])):
            found[nested_key(f"{one['method']} - {seeds} seeds", one["metric"])] = row["estimate"]
    return {key: float(value) for key, value in found.items() if math.isfinite(value)}
