"""The part of a study that a report shows. Every name in the `report.*` keys is checked against the study."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.evaluation.metrics import LABELS
from jdebench.report.settings import ReportSettings
from jdebench.simulation.decoys import KINDS
from jdebench.study.labels import scenario_labels
from jdebench.study.record import StudyRecord

from .names import SAMPLES


def variants_named(record: StudyRecord, key: str, names: Iterable[str]) -> list[str]:
    """In the order of `names`, each of which is a method or one variant of it."""
    methods, found = record.methods, []
    for name in names:
        # `methods` names a user's method with its file.
        named = methods.loc[(methods[["variant", "method"]] == name).any(axis=1), "variant"]
        named = named if len(named) else methods.loc[methods["source"] == name, "variant"]
        if not len(named):
            raise unknown_name(f"method in {key}:", name, {*methods["method"], *methods["variant"]})
        found += list(named)
    return list(dict.fromkeys(found))


def short_key(key: str) -> str:
    """`simulator.effect` and `params.NAME.alpha` go by their last part."""
    return key.rpartition(".")[2]


def swept_keys(record: StudyRecord) -> set[str]:
    keys = {short_key(key) for key in [*record.swept_scenarios(), *record.swept_methods()]}
    return keys | ({SAMPLES} if {"n0", "n1"} <= keys else set())


def _scenario_values(record: StudyRecord, key: str) -> list[list[Any]]:
    """For each scenario, the values by which `report.scenarios.KEY` may ask for it."""
    rows = record.scenarios
    if key == "name":
        labels = rows["scenario"].map(scenario_labels(record, with_mode=False))
        return [list(names) for names in zip(rows["simulator"], labels, rows["scenario"], strict=True)]
    swept = record.swept_scenarios().rename(columns=short_key)
    columns = {name: rows[name] for name in ("simulator", "mode", "effect", "grid")} | dict(swept.items())
    if key not in columns:
        raise unknown_name("key of report.scenarios", key, {"name", *columns})
    return [[None if pd.isna(value) else value] for value in columns[key]]


def _chosen_scenarios(record: StudyRecord, wanted: dict[str, tuple[Any, ...]]) -> pd.DataFrame:
    keep = pd.Series(True, record.scenarios.index)
    for key, values in wanted.items():
        # The long form `report.scenarios.simulator.effect` arrives as a mapping under `simulator`.
        if len(values) == 1 and isinstance(values[0], dict):
            raise JdebenchError(
                f"report.scenarios.{key} takes values. Write report.scenarios.effect=[0.2,0.4]."
            )
        have = _scenario_values(record, key)
        for value in values:
            if not any(value in known for known in have):
                where = "report.scenarios" + ("" if key == "name" else f".{key}")
                raise unknown_name(f"value of {where}:", value, {str(x) for known in have for x in known[:2]})
        keep &= np.array([any(value in known for value in values) for known in have], bool)
    if not keep.any():
        raise JdebenchError("No scenario has all the values in report.scenarios. Leave one of its keys out.")
    return record.scenarios[keep]


def _check_names(record: StudyRecord, settings: ReportSettings) -> None:
    metrics = {*LABELS, *record.descriptions.get("metric", ()), *record.results["metric"].unique()}
    metrics |= {f"decoy_{kind}" for kind in KINDS}
    keys = swept_keys(record)
    for metric in settings.metric or ():
        if metric not in metrics:
            raise unknown_name("report.metric", metric, metrics)
    for key in settings.against or ():
        if short_key(key) not in keys:
            raise unknown_name("swept key in report.against:", key, keys)
    variants_named(record, "report.highlight", settings.highlight or ())
    for name, colors in settings.colors.items():
        _check_count(f"report.colors.{name}", colors, len(variants_named(record, "report.colors", [name])))
    scenarios, methods = record.scenarios, record.methods
    known = {*methods["method"], *methods["variant"], *scenarios["simulator"], *metrics, *keys}
    for name, labels in settings.labels.items():
        if name not in {*known, *scenarios["scenario"], *scenario_labels(record, with_mode=False).values()}:
            raise unknown_name("name in report.labels:", name, known, "A scenario goes by its id.")
        _check_count(f"report.labels.{name}", labels, int((methods["method"] == name).sum()))


def _check_count(key: str, values: tuple[str, ...], variants: int) -> None:
    if len(values) not in (1, max(1, variants)):
        each = f", or one for each of its {variants} variants" if variants > 1 else ""
        raise JdebenchError(f"{key} has {len(values)} values. Give one{each}.")


def selected(record: StudyRecord, settings: ReportSettings) -> StudyRecord:
    """The record with only the chosen methods, in their chosen order, and scenarios."""
    if settings.names_something:
        _check_names(record, settings)
    if not settings.methods and not settings.scenarios:
        return record
    methods, scenarios = record.methods, _chosen_scenarios(record, settings.scenarios or {})
    if settings.methods:
        order = variants_named(record, "report.methods", settings.methods)
        methods = methods.set_index("variant").loc[order].reset_index()
    parts = {}
    for name in (field.name for field in fields(record)):
        rows = getattr(record, name)
        if isinstance(rows, pd.DataFrame) and {"scenario", "variant"} <= set(rows):
            kept = rows["scenario"].isin(scenarios["scenario"]) & rows["variant"].isin(methods["variant"])
            parts[name] = rows[kept].reset_index(drop=True)
    if not len(cells := parts["cells"]):
        raise JdebenchError("None of report.methods ran in report.scenarios. Widen one of the two.")
    return replace(
        record,
        methods=methods[methods["variant"].isin(cells["variant"])].reset_index(drop=True),
        scenarios=scenarios[scenarios["scenario"].isin(cells["scenario"])].reset_index(drop=True),
        **parts,
    )
