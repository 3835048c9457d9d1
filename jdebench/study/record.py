"""What a study leaves in its folder: tidy tables from which every summary and report is rebuilt."""

import json
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text
from jdebench.evaluation.curves import ROC_GRID as ROC_GRID
from jdebench.simulation.conditions import Conditions

from . import format_1

FORMAT = 2
MANIFEST = "study.json"
TIMINGS = ("seconds", "startup_seconds")
#: The columns of `cells` that say how a method was tested.
TEST_KEYS = ("permutations", "strata", "fdr", "unit")

COLUMNS = {
    # `settings` is a dict, `notes` a list; `truth` says whether pairs or genes were planted.
    # `seed_coordinates` are the settings from which, with `seed`, the replicates' seeds were derived.
    # `null` says in words what set the threshold for power.
    "scenarios": [
        *("scenario", "simulator", "effect", "mode", "truth", "n0", "n1", "genes"),
        *("planted_pairs", "planted_genes", "seed", "grid", "source", "settings", "code", "notes"),
        *("seed_coordinates", "null"),
    ],
    # A variant is a method with its settings. Its text is unique, and fit for a legend.
    "methods": ["variant", "method", "level", "source", "settings", "code"],
    # What was asked for. `permutations` is a count, or "auto" for as many as the answer needs.
    "cells": ["scenario", "variant", "replicates", *TEST_KEYS],
    "results": ["scenario", "variant", "replicate", "level", "mode", "metric", "value"],
    # `tpr` is an array: the true positive rate at each false positive rate of ROC_GRID.
    "roc": ["scenario", "variant", "replicate", "level", "mode", "tpr", "n_planted", "n_null"],
    # `values` is an array, on the grid that `evaluation.curves.GRIDS` gives for the `curve`.
    "curves": ["scenario", "variant", "replicate", "level", "mode", "curve", "values"],
    # `status` is "failed" or "skipped".
    "failures": ["scenario", "variant", "replicate", "status", "cause"],
}
_IN_MANIFEST = ("scenarios", "methods", "cells")
_IN_PARQUET = ("results", "roc", "curves", "failures")
_FACTS = (
    "name",
    "command",
    "created",
    "config",
    "environment",
    "timed_on",
    "notes",
    "descriptions",
    "tuning",
)


def table(name: str, rows: Any = ()) -> pd.DataFrame:
    return pd.DataFrame(rows if len(rows) else None, columns=COLUMNS[name])


def plain(value: Any) -> Any:
    """The JSON form of a value that has none of its own."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return str(value) if isinstance(value, Path) else getattr(value, "name", None) or repr(value)


def differing_keys(settings: list[dict[str, Any]]) -> list[str]:
    """The keys whose value is not the same in all these dicts. A missing key counts as None."""
    text = json.JSONEncoder(default=plain, sort_keys=True).encode
    keys = dict.fromkeys(key for values in settings for key in values)
    return [key for key in keys if len({text(values.get(key)) for values in settings}) > 1]


@dataclass(frozen=True, eq=False)
class StudyRecord:
    scenarios: pd.DataFrame = field(default_factory=partial(table, "scenarios"))
    methods: pd.DataFrame = field(default_factory=partial(table, "methods"))
    cells: pd.DataFrame = field(default_factory=partial(table, "cells"))
    results: pd.DataFrame = field(default_factory=partial(table, "results"))
    roc: pd.DataFrame = field(default_factory=partial(table, "roc"))
    curves: pd.DataFrame = field(default_factory=partial(table, "curves"))
    failures: pd.DataFrame = field(default_factory=partial(table, "failures"))
    #: The experiment's name, or "study".
    name: str = "study"
    command: str = ""
    created: str = ""
    config: dict[str, Any] = field(default_factory=dict)
    environment: dict[str, Any] = field(default_factory=dict)
    #: The one machine and thread count behind every `seconds` row.
    timed_on: str = ""
    #: What a reader of the report must know about the run.
    notes: list[str] = field(default_factory=list)
    #: Under "method" and "simulator", by name: the fields of `contracts.description.Description`.
    #: Under "metric", each of the user's metrics: its `label`, and whether `larger_is_better`.
    descriptions: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: For each method that was tuned before these results were drawn, a `tuning.search.Tuned` as a dict.
    tuning: list[dict[str, Any]] = field(default_factory=list)

    def swept_scenarios(self) -> pd.DataFrame:
        """Indexed by scenario: a column, such as `simulator.n0`, for each key that tells scenarios apart."""
        rows = self.scenarios
        keys: dict[str, None] = {}
        for _, group in rows.groupby("simulator", sort=False):
            keys |= dict.fromkeys(differing_keys(list(group["settings"])))
        # A scenario's settings leave out the conditions that are at their defaults.
        unset = {condition.name: condition.default for condition in fields(Conditions)}
        complete = [unset | values for values in rows["settings"]]
        swept = {f"simulator.{key}": [_cell(values.get(key)) for values in complete] for key in keys}
        if rows["seed"].nunique() > 1:
            swept["seed"] = list(rows["seed"])
        return pd.DataFrame(swept, index=pd.Index(rows["scenario"]))

    def swept_methods(self) -> pd.DataFrame:
        """Indexed by variant: a column, such as `params.NAME.alpha`, for each key that tells them apart."""
        swept = pd.DataFrame(index=pd.Index(self.methods["variant"]))
        for name, group in self.methods.groupby("method", sort=False):
            for key in differing_keys(list(group["settings"])):
                values = [_cell(settings.get(key)) for settings in group["settings"]]
                swept[f"params.{name}.{key}"] = pd.Series(values, index=group["variant"])
        return swept

    def save(self, folder: Path) -> None:
        for name in _IN_PARQUET:
            getattr(self, name).to_parquet(folder / f"{name}.parquet", index=False)
        manifest = {"format": FORMAT} | {name: getattr(self, name) for name in _FACTS}
        manifest |= {name: getattr(self, name).to_dict("records") for name in _IN_MANIFEST}
        # Written last: a folder that has a manifest is complete.
        write_text(folder / MANIFEST, json.dumps(manifest, default=plain, indent=1))

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Read the record of a study, which any release may have written.

        Args:
            folder: A folder that `jdebench run` wrote.

        Returns:
            The record. `results` has each replicate's metrics, `roc` and `curves` its curves, and `failures`
            the causes of those that gave none. `scenarios` and `methods` have the settings.

        Examples:
            >>> sorted(StudyRecord.load(study.folder).methods["variant"])
            ['fisher_z', 'synergy']
        """
        folder = Path(folder)
        if not (folder / MANIFEST).is_file():
            raise JdebenchError(
                f"{folder} holds no finished study (it has no {MANIFEST}). Give a folder that "
                "`jdebench run` printed; if that run was interrupted, repeat its command to resume."
            )
        try:
            manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if manifest["format"] not in (1, FORMAT):
                raise ValueError(f"its format is {manifest['format']}, and this version reads 1 to {FORMAT}")
            stored = format_1.TABLES if manifest["format"] == 1 else _IN_PARQUET
            tables = {name: pd.read_parquet(folder / f"{name}.parquet") for name in stored}
            if manifest["format"] == 1:
                format_1.migrate(manifest, tables)
            tables |= {name: table(name, manifest[name]) for name in _IN_MANIFEST}
            manifest.setdefault("tuning", [])
            return cls(**tables, **{name: manifest[name] for name in _FACTS})
        except (ValueError, KeyError, TypeError, OSError) as error:
            raise JdebenchError(
                f"The study in {folder} cannot be read: {error}. Repeat its command; stored work is reused."
            ) from error


def _cell(value: Any) -> Any:
    return json.dumps(value, default=plain) if isinstance(value, list | tuple | dict) else value
