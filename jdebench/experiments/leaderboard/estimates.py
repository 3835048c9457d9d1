"""The numbers of `experiment=leaderboard`: means over the data sets of several scenarios.

Data sets are independent and every method sees the same ones, so differences between methods are paired.
A standard error includes the spread between the pooled scenarios, which makes it conservative.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.estimates import estimates_by_group
from jdebench.evaluation.metrics import ALPHA
from jdebench.study.calibration import judge_rates
from jdebench.study.comparison import paired_differences, standings
from jdebench.study.intervals import share_interval
from jdebench.study.labels import variant_labels
from jdebench.study.record import TEST_KEYS, StudyRecord

NORMAL, DECOYS, BATCH, STRATA = "normal genes", "decoys", "ignored batch", "batch with strata"
_CONDITIONS = {
    "heavy_tails": "heavy tails",
    "outliers": "outliers",
    "background": "background",
    "counts": "counts",
    "decoys": DECOYS,
    "batch_shift": BATCH,
    "batch_correlation": BATCH,
}
_SELECTED = ["true_positives", "side_effect_positives", "false_positives"]
#: Past this achieved FDR, a share discovered is no success: a list of all pairs would hold every planted one.
MOST_FDR = 0.25
_RESULT = ["scenario", "variant", "replicate"]

Kind = Literal["share", "error share", "error count", "gain"]


class Measure(NamedTuple):
    """One metric of one grid and level. It pools the scenarios that share a value of `column`."""

    title: str
    grid: str
    level: Literal["pair", "gene"]
    metric: str
    #: A query on the `simulator`, the `condition`, and whether the genes are `real`.
    where: str = ""
    #: A template, filled in with the simulator and the condition.
    column: str = ""
    kind: Kind = "share"


def short_names(paths: Collection[str]) -> dict[str, str]:
    """A name for each path: its file's, or else its folder's, or else the whole path."""
    files = [PurePath(PurePath(path).name.removesuffix(".gz")).stem for path in paths]
    for names in (files, [PurePath(path).parent.name for path in paths]):
        if len(set(names)) == len(paths):
            return dict(zip(paths, names, strict=True))
    return {path: path for path in paths}


def condition_name(settings: dict[str, Any], strata: bool, matrix_names: Mapping[str, str]) -> str:
    names = [name for key, name in _CONDITIONS.items() if settings.get(key)]
    if path := settings.get("plant_into"):
        names.append(matrix_names[path])
    return " + ".join(STRATA if name == BATCH and strata else name for name in dict.fromkeys(names)) or NORMAL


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
    """The results, and for null data, how many pairs or genes were selected and whether any was."""
    results = record.results.astype({"metric": object})
    null = record.scenarios.loc[record.scenarios["effect"] == 0, "scenario"]
    counts = results[results["scenario"].isin(null) & results["metric"].isin(_SELECTED)]
    total = counts.groupby([*_RESULT, "level"], as_index=False, observed=True)["value"].sum()
    anything = total.assign(metric="any_selected", value=(total["value"] > 0) * 1.0)
    return pd.concat([results, total.assign(metric="selected"), anything])


def _cases(record: StudyRecord, methods: pd.DataFrame) -> pd.DataFrame:
    """The record's cells, each with its method and with what a measure may ask of its scenario."""
    scenarios = record.scenarios[["scenario", "grid", "simulator", "settings"]]
    cells = scenarios.merge(record.cells)
    matrix_names = short_names({settings.get("plant_into") for settings in scenarios["settings"]} - {None})
    return cells.assign(
        method=cells["variant"].map(methods["method"]),
        simulator=[
            settings["change"] if name == "network" else name
            for name, settings in zip(cells["simulator"], cells["settings"], strict=True)
        ],
        condition=[
            condition_name(settings, strata, matrix_names)
            for settings, strata in zip(cells["settings"], cells["strata"], strict=True)
        ],
        real=[bool(settings.get("plant_into")) for settings in cells["settings"]],
    )


class Leaderboard:
    def __init__(self, record: StudyRecord) -> None:
        self.record, self.methods = record, methods_of(record)
        self.cases = _cases(record, self.methods)
        self._results = _with_selections(record).astype({"metric": "category"})

    def _values(self, measure: Measure) -> pd.DataFrame:
        """A row for each column, method and data set.

        A replicate counts only if the method has it in every scenario of the column: the rest could be the
        easy ones.
        """
        cases = self.cases[self.cases["grid"] == measure.grid]
        cases = cases.query(measure.where) if measure.where else cases
        columns = [measure.column.format(**case) for case in cases.to_dict("records")]
        cases = cases.assign(column=columns, case=cases["scenario"] + cases["condition"])
        cases["cases"] = cases.groupby("column")["case"].transform("nunique")
        results = self._results
        results = results[(results["metric"] == measure.metric) & (results["level"] == measure.level)]
        rows = cases.merge(results[[*_RESULT, "value"]].dropna())
        return rows[
            rows.groupby(["column", "method", "replicate"])["case"].transform("size") == rows["cases"]
        ]

    def estimates(self, measure: Measure) -> pd.DataFrame:
        """A row for each column and method that has an estimate, with a pointwise 95% interval.

        `marked` is true for an error rate that is shown to be above nominal. For any other share it is true
        for the best of a column, and for those that paired differences do not put below it. A share of
        discovered pairs comes with its `fdr`, and takes no part in that contest if it is `inflated`.
        """
        values = self._values(measure)
        if values.empty:
            return pd.DataFrame()
        rows = estimates_by_group(values.groupby(["column", "method"], sort=False)["value"]).reset_index()
        rows.insert(0, "measure", measure.title)
        if measure.kind == "share":
            rows["low"], rows["high"] = share_interval(rows["estimate"], rows["mcse"], rows["replicates"])
            rows["inflated"] = False
            if (measure.metric, measure.level) == ("selected_recall", "pair"):
                fdr = (
                    self._values(measure._replace(metric="fdr")).groupby(["column", "method"])["value"].mean()
                )
                rows = rows.join(fdr.rename("fdr"), on=["column", "method"])
                rows["inflated"] = (rows["fdr"] > MOST_FDR) & (rows["estimate"] > 0)
            return self._against_best(rows, values)
        is_count, pfer = measure.kind == "error count", self.methods.groupby("method")["pfer"].first()
        rows["nominal"] = rows["method"].map(pfer) if is_count else ALPHA
        columns = rows["method"].map(rows["method"].value_counts())
        return judge_rates(rows, columns, is_count=is_count).rename(columns={"exceeded": "marked"})

    def _against_best(self, rows: pd.DataFrame, values: pd.DataFrame) -> pd.DataFrame:
        """Each column is handed to the study's own comparison as one scenario."""

        def as_contests(frame: pd.DataFrame) -> pd.DataFrame:
            return frame.assign(scenario=frame["column"], variant=frame["method"], level="", mode="")

        data_set = values.groupby(["case", "replicate"]).ngroup()
        results = as_contests(values).assign(replicate=data_set, metric="mean")
        methods = rows[["method"]].drop_duplicates().rename(columns={"method": "variant"})
        differences = paired_differences(replace(self.record, results=results, methods=methods), "mean")
        contests = as_contests(rows).assign(estimate=rows["estimate"].mask(rows["inflated"]))
        found = standings(contests[["scenario", "variant", "level", "mode", "estimate"]], differences)
        return rows.assign(
            marked=found["contender"],
            best=found["best"],
            behind=-found["difference"].astype(float),
            behind_mcse=found["difference_mcse"].astype(float),
        )

    def pooled_f1(self, measure: Measure) -> pd.DataFrame:
        """F1 of the counts summed over all data sets of a grid. It has no standard error."""
        true, false = (
            self._values(measure._replace(metric=metric)) for metric in ("true_positives", "false_positives")
        )
        if true.empty:
            return pd.DataFrame()
        planted = true["scenario"].map(self.record.scenarios.set_index("scenario")["planted_pairs"])
        sums = true.assign(planted=planted).groupby("method")[["value", "planted"]].sum()
        f1 = 2 * sums["value"] / (sums["value"] + false.groupby("method")["value"].sum() + sums["planted"])
        rows = f1.rename("estimate").reset_index()
        return rows.assign(measure=measure.title, column=measure.column, mcse=np.nan, marked=False)
