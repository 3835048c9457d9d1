"""Achieved error rates beside the nominal ones."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from jdebench.evaluation.metrics import ALPHA

from .intervals import mean_interval, share_interval
from .record import StudyRecord
from .summary import CELL, unit_counts

TYPE_I, FDR, FALSE_GENES, NULL_POWER = (
    "Type I error",
    "FDR against the permutation null",
    "False positive genes",
    "Power at effect 0",
)


def _against_margins(record: StudyRecord, rows: pd.DataFrame) -> pd.Series:
    """The rows that rest on `null=margins` pairs and therefore have no nominal value.

    Those units differ between the classes. At effect 0 they do not, but lack the pairs' correlation.
    """
    scenarios = record.scenarios
    margins = scenarios["scenario"][[one.get("null") == "margins" for one in scenarios["settings"]]]
    # In mode all those pairs stand apart, and serve only the pairs' p-values.
    counted = (rows["mode"] == "listed") | ((rows["level"] == "pair") & (rows["metric"] == "type_i_error"))
    return rows["scenario"].isin(margins) & counted.where(rows["effect"] != 0, rows["metric"] == "power")


def judge_rates(
    rows: pd.DataFrame, scenarios: ArrayLike, *, is_count: ArrayLike, units: ArrayLike = np.inf
) -> pd.DataFrame:
    """Add `low`, `high` and `exceeded` to rows with an `estimate`, `mcse`, `replicates` and `nominal`.

    `low` and `high` are pointwise. `exceeded` allows for the number of `scenarios` in which the method's
    rate was measured, so that a sound method is rarely flagged anywhere in a long sweep.
    """
    estimates = rows["estimate"], rows["mcse"], rows["replicates"]

    def interval(family: ArrayLike) -> np.ndarray:
        counts = np.maximum(mean_interval(*estimates, family), 0)
        return np.where(is_count, counts, share_interval(*estimates, units, family))

    low, high = interval(1)
    return rows.assign(low=low, high=high, exceeded=interval(scenarios)[0] > rows["nominal"])


def error_rates(record: StudyRecord, summary: pd.DataFrame) -> pd.DataFrame:
    """The summary rows that have a nominal value, with `rate`, `nominal`, `low`, `high` and `exceeded`."""
    rows = summary.dropna(subset="estimate")
    metric, level = rows["metric"].astype(str), rows["level"]
    pfer = {
        v: s.get("pfer") for v, s in zip(record.methods["variant"], record.methods["settings"], strict=True)
    }
    rate = pd.Series(None, rows.index, object)
    rate[metric == "type_i_error"] = TYPE_I
    # Permutations promise nothing about a planted gene with a wrong partner: its classes do differ.
    rate[(metric == "null_fdr") & (level == "pair")] = FDR
    # Nor does `pfer` bound the false genes where some of them changed as a side effect.
    touched = rows["scenario"].isin(rows["scenario"][(metric == "partial_positives") & (level == "gene")])
    rate[(metric == "false_positives") & (level == "gene") & ~touched] = FALSE_GENES
    rate[(metric == "power") & (rows["effect"] == 0)] = NULL_POWER
    rate[_against_margins(record, rows)] = None
    decoys = metric.str.startswith("decoy_")
    rate[decoys] = "Decoys called: " + metric[decoys].str.removeprefix("decoy_")
    nominal = rows["variant"].map(pfer).astype(float).where(rate == FALSE_GENES, ALPHA)
    levels = rows.join(record.cells.set_index(CELL)["fdr"].rename("fdr_level"), on=CELL)["fdr_level"]
    nominal = nominal.mask(rate == FDR, levels.astype(float))
    rows = rows.assign(rate=rate, nominal=nominal).dropna(subset=["rate", "nominal"])

    units = np.select(
        [rows["rate"] == NULL_POWER, rows["rate"] == TYPE_I],
        [unit_counts(record, rows), unit_counts(record, rows, "n_null")],
        np.inf,
    )
    scenarios = rows.groupby(["variant", "rate"])["estimate"].transform("size")
    return judge_rates(rows, scenarios, is_count=rows["rate"] == FALSE_GENES, units=units)
