"""The study on fresh seeds, and how the tuned setting compares there with the rest."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.estimates import Estimate
from jdebench.study.comparison import is_share
from jdebench.study.config.sweep import assigned
from jdebench.study.intervals import Interval, difference_interval, mean_interval
from jdebench.study.labels import variant_label
from jdebench.study.pooling import pooled
from jdebench.study.record import StudyRecord
from jdebench.study.summary import unit_counts

from .candidates import (
    Candidate,
    at_defaults,
    on_fresh_seeds,
    points_by_method,
)
from .objective import mean_over_scenarios, values_of
from .trials import Trials, plan_for, variants_at


def estimate_fields(found: Estimate | None) -> dict[str, Any]:
    return dict(
        zip(("estimate", "mcse", "replicates"), found or (float("nan"), float("nan"), 0), strict=True)
    )


def _compared(
    record: StudyRecord, metric: str, roles: dict[str, tuple[str, set[str]]]
) -> list[dict[str, Any]]:
    """`roles` gives each label's role and variants, the tuned setting first.

    Another method appears only if it has this metric in the same scenarios, at the same level.
    """
    rows: list[dict[str, Any]] = []
    tuned = None
    for label, (role, variants) in roles.items():
        values: pd.Series | None = None
        with suppress(JdebenchError):
            values = values_of(record, variants, metric)
        tuned = values if role == "tuned" else tuned
        row = {"variant": label, "role": role} | estimate_fields(
            None if values is None else mean_over_scenarios(values)
        )
        if role == "tuned":
            rows.append(row)
        elif tuned is not None and values is not None and _contests(values) == _contests(tuned):
            gap = mean_over_scenarios((tuned - values).dropna())
            low, high = _interval(record, metric, gap, values)
            rows.append(row | {"difference": gap.value, "low": float(low), "high": float(high)})
    return rows


def _interval(record: StudyRecord, metric: str, gap: Estimate, values: pd.Series) -> Interval:
    if not is_share(metric):
        return mean_interval(*gap)
    contests = pd.DataFrame(list(_contests(values)), columns=["scenario", "level"])
    return difference_interval(*gap, unit_counts(record, contests).sum())


def _contests(values: pd.Series) -> set[Any]:
    return set(values.index.droplevel("replicate"))


def measure_afresh(
    trials: Trials, chosen: list[Candidate], command: str
) -> tuple[StudyRecord, list[list[dict[str, Any]]]]:
    """The whole study on fresh seeds, with each tuned method at its best setting and at its defaults."""
    plan = trials.plan
    own = points_by_method(
        plan,
        [(f"params.{one.method}.{key}", [value]) for one in chosen for key, value in one.settings.items()],
    )
    defaults = [at_defaults(plan, one) for one in chosen]
    tuned = {one.method for one in chosen}
    others = [Candidate(name, {}, found) for name, found in own.items() if name not in tuned]
    everyone = [*chosen, *filter(None, defaults), *others]
    fresh, places = plan_for(
        plan, [one._replace(points=on_fresh_seeds(plan, one.points)) for one in everyone]
    )
    config = plan.config
    for one in chosen:
        config = assigned(config, f"params.{one.method}", one.settings)
    fresh = replace(fresh, config=config | {"seed": fresh.scenarios[0].seed}, notes=plan.notes)
    record = trials.compute(fresh, command, quiet=trials.quiet).record

    whole, tables = pooled(record), []
    for place, best in enumerate(chosen):
        roles = {variant_label(*best[:2]): ("tuned", variants_at(fresh, record, places[place]))}
        for other, where in zip(everyone, places, strict=True):
            variants = variants_at(fresh, record, where)
            if other.settings and where != places[place]:
                roles[variant_label(*other[:2])] = (
                    "default" if other.method == best.method else "other",
                    variants,
                )
            elif not other.settings:
                roles |= {variant: ("other", {variant}) for variant in sorted(variants)}
        tables.append(_compared(whole, str(trials.metric), roles))
    return record, tables
