"""Means over replicates with their Monte Carlo standard errors: the content of `summary.csv`."""

import numpy as np
import pandas as pd

from jdebench.core.estimates import estimates_by_group

from .pooling import pooled
from .record import StudyRecord

COLUMNS = [
    *("simulator", "effect", "mode", "method", "level", "metric"),
    *("estimate", "mcse", "replicates", "failed"),
]
CELL = ["scenario", "variant"]
#: Methods are compared only within one of these.
CONTEST = ["scenario", "level", "mode"]

#: A method with no finished replicate still gets these rows, empty but for its counts.
_ALWAYS = ["auroc", "power", "recall", "selected_recall", "seconds"]


def _unfinished_counts(record: StudyRecord) -> pd.DataFrame:
    failures = record.failures
    marks = {status: failures["status"] == status for status in ("failed", "skipped")}
    return failures[CELL].assign(**marks).groupby(CELL, as_index=False, sort=False).sum()


def _empty_rows(record: StudyRecord, finished: pd.DataFrame) -> pd.DataFrame:
    cells = record.cells[CELL].merge(finished[CELL].drop_duplicates(), how="left", indicator="found")
    cells = cells.loc[cells["found"] == "left_only", CELL]
    cells = cells.merge(record.scenarios[["scenario", "mode", "truth"]])
    cells = cells.merge(record.methods[["variant", "level"]])
    # Where genes were planted or a gene method ran, a pair method is judged at both levels.
    both = (cells.pop("truth") == "gene") | (record.methods["level"] == "gene").any()
    cells = pd.concat([cells, cells[both & (cells["level"] == "pair")].assign(level="gene", own=False)])
    rows = cells.merge(pd.DataFrame({"metric": _ALWAYS}), how="cross")
    rows = rows[rows["own"].isna() | (rows["metric"] != "seconds")].drop(columns="own")
    # Where all pairs are scanned, one of these two leads, if the other methods have it.
    measured = pd.MultiIndex.from_frame(finished[[*CONTEST, "metric"]])
    shared = pd.MultiIndex.from_frame(rows[[*CONTEST, "metric"]]).isin(measured)
    rows = rows[shared | ~rows["metric"].isin(("recall", "selected_recall"))]
    return rows.assign(estimate=np.nan, mcse=np.nan, replicates=0)


def summarise(record: StudyRecord) -> pd.DataFrame:
    """Average each metric over the replicates. Several seeds of a scenario are pooled.

    Args:
        record: A study's record.

    Returns:
        The table of summary.csv, with a row for each scenario, variant, level and metric. `replicates` counts
        those behind the estimate; `failed` and `skipped` count the others.

    Examples:
        >>> summarise(study.record).query("metric == 'power'")["replicates"].tolist()
        [2, 2, 2, 2]
    """
    record = pooled(record)
    keys = [*CELL, "level", "mode", "metric"]
    # Sorted, so that rounding does not depend on the order in which work finished.
    results = record.results.astype({"value": float}).sort_values("replicate", kind="stable")
    values = results.groupby(keys, as_index=False, sort=False, observed=True)["value"]
    rows = estimates_by_group(values).astype(dict.fromkeys(keys, object))
    if len(empty := _empty_rows(record, rows)):
        rows = pd.concat([rows, empty]) if len(rows) else empty
    rows = rows.merge(_unfinished_counts(record), how="left", on=CELL)
    for status in ("failed", "skipped"):
        rows[status] = rows[status].astype(float).fillna(0).astype(int)

    scenarios = record.scenarios.set_index("scenario")[["simulator", "effect", "grid"]]
    swept_scenarios, swept_methods = record.swept_scenarios(), record.swept_methods()
    scenarios = scenarios.assign(scenario_order=range(len(scenarios))).join(swept_scenarios)
    methods = record.methods.set_index("variant")[["method"]]
    methods = methods.assign(variant_order=range(len(methods))).join(swept_methods)
    rows = rows.join(scenarios, on="scenario").join(methods, on="variant")
    rows = rows.sort_values(
        ["scenario_order", "variant_order", "level", "metric"], ascending=[True, True, False, True]
    )
    swept = [*swept_scenarios, *swept_methods, *(["grid"] if scenarios["grid"].astype(bool).any() else [])]
    return rows[[*COLUMNS, *swept, "skipped", *CELL]].reset_index(drop=True)


def unit_counts(record: StudyRecord, rows: pd.DataFrame, kind: str = "n_planted") -> np.ndarray:
    """For rows with a scenario and a level: how many planted (or "n_null") pairs or genes a replicate has."""
    counts = record.roc.groupby(["scenario", "level"], observed=True)[kind].min()
    found = counts.reindex(pd.MultiIndex.from_frame(rows[["scenario", "level"]]))
    return found.astype(float).fillna(1).clip(lower=1).to_numpy()
