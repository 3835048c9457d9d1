"""The objective: one metric of one method, averaged over the study's scenarios with equal weights."""

import math

import pandas as pd

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.core.estimates import Estimate, estimates_by_group
from jdebench.evaluation.metrics import LABELS, is_built_in
from jdebench.study.comparison import is_share
from jdebench.study.headline import headlines
from jdebench.study.planning.plan import Plan
from jdebench.study.record import StudyRecord


def natural_direction(plan: Plan, metric: str | None) -> str:
    """Every headline metric is a share to maximise."""
    own = plan.descriptions["metric"]
    if metric in own:
        return "maximize" if own[metric]["larger_is_better"] else "minimize"
    if metric is not None and not is_built_in(metric):
        raise unknown_name("tune.metric", metric, {*LABELS, *own}, "Your own is listed in `metrics`.")
    is_gain = metric in (None, "true_positives") or is_share(str(metric))
    return "maximize" if is_gain else "minimize"


def _at_one_level(record: StudyRecord, rows: pd.DataFrame) -> pd.DataFrame:
    """In each scenario, the rows at the level that was planted, if there are any."""
    scenarios = rows["scenario"].astype(object)
    planted = rows["level"].astype(object) == scenarios.map(record.scenarios.set_index("scenario")["truth"])
    return rows[planted | ~scenarios.isin(scenarios[planted])]


def headline_metric(record: StudyRecord) -> str | None:
    """None if nothing finished."""
    metrics = _at_one_level(record, headlines(record))["metric"].unique() if len(record.results) else []
    if len(metrics) > 1:
        raise JdebenchError(
            f"These scenarios have different headline metrics: {', '.join(metrics)}. "
            "Name one objective for all, as in tune.metric=auroc."
        )
    return next(iter(metrics), None)


def values_of(record: StudyRecord, variants: set[str], metric: str | None) -> pd.Series:
    """By scenario, level and replicate. The record is pooled; `variants` are one setting, tested in any way.

    A setting that lost a replicate has no objective, since the rest could be the easy ones.
    """
    if len(lost := record.failures[record.failures["variant"].isin(variants)]):
        raise JdebenchError(
            f"{lost['status'].iloc[0]} on {len(lost):,} of its replicates: {lost['cause'].iloc[0]}"
        )
    own = record.results[record.results["variant"].isin(variants)].dropna(subset="value")
    rows = _at_one_level(record, own[own["metric"] == metric])
    if absent := set(record.cells["scenario"][record.cells["variant"].isin(variants)]) - set(
        rows["scenario"]
    ):
        there = sorted(set(own["metric"][own["scenario"] == min(absent)]))
        raise JdebenchError(
            f"has no {metric} in {len(absent):,} of its scenarios, where it has {', '.join(there)}. "
            "Selections need permutations, and ranks need mode=all."
        )
    return rows.groupby(["scenario", "level", "replicate"], observed=True)["value"].mean().astype(float)


def mean_over_scenarios(values: pd.Series) -> Estimate:
    """Scenarios are independent, so their variances add. The count is that of the smallest."""
    rows = estimates_by_group(values.groupby("scenario", observed=True))
    error = math.sqrt((rows["mcse"] ** 2).sum(skipna=False)) / len(rows)
    return Estimate(float(rows["estimate"].mean()), error, int(rows["replicates"].min()))
