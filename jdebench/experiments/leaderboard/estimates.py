"""The numbers of `experiment=leaderboard`: means over sets of scenarios, compared on the same data.

Scenarios are averaged within a replicate first. Replicates are independent and every method sees the same
ones, so these means have ordinary standard errors and paired differences.
"""

import re
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.estimates import estimates_by_group
from jdebench.evaluation.metrics import ALPHA
from jdebench.study.calibration import judge_rates
from jdebench.study.comparison import paired_differences, standings
from jdebench.study.intervals import mean_interval, share_interval
from jdebench.study.labels import variant_labels
from jdebench.study.record import TEST_KEYS, StudyRecord

CLEAN, BATCH, STRATA = "clean", "batch", "batch, strata"
_CONDITIONS = {
    "heavy_tails": "heavy tails",
    "outliers": "outliers",
    "background": "background",
    "counts": "counts",
    "plant_into": "real matrix",
    "base": "real matrix",
    "batch_shift": BATCH,
    "batch_correlation": BATCH,
}
_SELECTED = ["true_positives", "side_effect_positives", "false_positives"]
_CASE = ["method", "metric", "simulator", "condition"]


class Measure(NamedTuple):
    """One metric of one grid and level, in a column for each value of `across`, averaged over the rest."""

    title: str
    grid: str
    level: Literal["pair", "gene"] | None
    #: A regular expression.
    metric: str
    across: tuple[str, ...] = ()
    #: "valid" leaves out the unadjusted batch, where the classes do differ. "ranked" leaves out strata,
    #: which change only tests.
    conditions: Literal["all", "clean", "valid", "ranked"] = "ranked"
    kind: Literal["power", "error share", "error count", "time"] = "power"


def condition_name(settings: dict[str, Any], strata: bool) -> str:
    names = dict.fromkeys(name for key, name in _CONDITIONS.items() if settings.get(key))
    return " + ".join(STRATA if name == BATCH and strata else name for name in names) or CLEAN


def methods_of(record: StudyRecord) -> pd.DataFrame:
    """Indexed by variant: `method`, the same however it was permuted, with its `level` and `pfer`."""
    rows = record.methods
    own = [
        (name, {key: value for key, value in settings.items() if key not in TEST_KEYS})
        for name, settings in zip(rows["method"], rows["settings"], strict=True)
    ]
    distinct = [one for place, one in enumerate(own) if one not in own[:place]]
    names = variant_labels([name for name, _ in distinct], [settings for _, settings in distinct])
    found = [(names[distinct.index(one)], one[1].get("pfer", np.nan)) for one in own]
    methods = pd.DataFrame(found, index=rows["variant"], columns=["method", "pfer"])
    return methods.assign(level=rows["level"].to_numpy())


def _with_selections(record: StudyRecord) -> pd.DataFrame:
    """The results, and where nothing was planted, how many units were selected and whether any was."""
    results = record.results.astype({"metric": object})
    null = record.scenarios.loc[record.scenarios["effect"] == 0, "scenario"]
    counts = results[results["scenario"].isin(null) & results["metric"].isin(_SELECTED)]
    keys = ["scenario", "variant", "replicate", "level"]
    total = counts.groupby(keys, as_index=False, observed=True)["value"].sum()
    anything = total.assign(metric="any_selected", value=(total["value"] > 0) * 1.0)
    return pd.concat([results, total.assign(metric="selected"), anything])


def _mean(values: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A replicate that lacks any of its parts has no mean: the rest could be the easy ones."""
    lacking = values.isna().groupby(keys, sort=False).any()
    return values.groupby(keys, sort=False).mean().mask(lacking)


class Leaderboard:
    def __init__(self, record: StudyRecord) -> None:
        self.record, self.methods = record, methods_of(record)
        cells = record.cells.merge(record.scenarios[["scenario", "grid", "simulator", "mode", "settings"]])
        self._cells = cells.assign(
            method=cells["variant"].map(self.methods["method"]),
            condition=list(map(condition_name, cells["settings"], cells["strata"])),
        ).drop(columns="settings")
        self._results = _with_selections(record).astype({"metric": "category"})

    def _cells_of(self, measure: Measure) -> pd.DataFrame:
        cells = self._cells[self._cells["grid"] == measure.grid]
        condition = cells["condition"]
        wanted = {
            "clean": condition == CLEAN,
            "valid": ~condition.str.endswith(BATCH),
            "ranked": ~cells["strata"],
        }
        return cells[wanted[measure.conditions]] if measure.conditions in wanted else cells

    def _replicates(self, measure: Measure, cells: pd.DataFrame) -> pd.DataFrame:
        """A row for each method, metric, simulator and condition, and a column for each replicate."""
        names = [
            name for name in self._results["metric"].cat.categories if re.fullmatch(measure.metric, name)
        ]
        rows = self._results[self._results["metric"].isin(names)].astype({"metric": object})
        rows = rows[rows["scenario"].isin(cells["scenario"])]
        rows = rows[rows["level"] == measure.level] if measure.level else rows
        if rows.empty:
            return pd.DataFrame()
        keys = ["scenario", "variant", "metric"]
        values = rows.pivot(index=keys, columns="replicate", values="value").astype(float)
        asked = cells.merge(rows[["metric"]].drop_duplicates(), how="cross")
        values = values.reindex(pd.MultiIndex.from_frame(asked[keys]))
        return _mean(values.set_axis(pd.MultiIndex.from_frame(asked[_CASE])), _CASE)

    def estimates(self, measure: Measure) -> pd.DataFrame:
        """A row for each method and column that has an estimate, with a pointwise 95% interval.

        `marked` is true for an error rate that is shown to be above nominal. For power
        it is true for the best of a column, and for those that paired differences do not put below it.
        """
        cells = self._cells_of(measure)
        values = self._replicates(measure, cells)
        if not values.empty:
            values = _mean(values, ["method", *measure.across]).dropna(how="all")
        if values.empty:
            return pd.DataFrame()
        keys = values.index.to_frame(index=False)
        columns = [", ".join(row[1:]).removeprefix("decoy_") for row in keys.to_numpy()]
        values = values.reset_index(drop=True)
        rows = pd.DataFrame({"measure": measure.title, "column": columns, "method": keys["method"]})
        rows = rows.join(estimates_by_group(values.stack().groupby(level=0)))
        interval = share_interval if measure.kind in ("power", "error share") else mean_interval
        rows["low"], rows["high"] = np.maximum(
            interval(rows["estimate"], rows["mcse"], rows["replicates"]), 0
        )
        if measure.kind == "power":
            return self._against_best(rows, values)
        if measure.kind == "time":
            return rows.assign(marked=False)
        is_count, pfer = measure.kind == "error count", self.methods.groupby("method")["pfer"].first()
        rows["nominal"] = rows["method"].map(pfer) if is_count else ALPHA
        scenarios = rows["method"].map(cells["method"].value_counts())
        return judge_rates(rows, scenarios, is_count=is_count).rename(columns={"exceeded": "marked"})

    def _against_best(self, rows: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
        """Each column is handed to the study's own comparison as one scenario."""
        contests = rows.assign(scenario=rows["column"], variant=rows["method"], level="", mode="")
        keys = ["scenario", "variant", "level", "mode"]
        results = contests[keys].join(values).melt(keys, var_name="replicate").dropna().assign(metric="mean")
        methods = rows[["method"]].drop_duplicates().rename(columns={"method": "variant"})
        differences = paired_differences(replace(self.record, results=results, methods=methods), "mean")
        found = standings(contests[[*keys, "estimate"]], differences)
        return rows.assign(
            marked=found["contender"],
            best=found["best"],
            behind=-found["difference"].astype(float),
            behind_mcse=found["difference_mcse"].astype(float),
        )
