"""Comparing methods on the same data: paired differences, and who is best or cannot be told from the best."""

import numpy as np
import pandas as pd

from .intervals import difference_interval, mean_interval
from .record import StudyRecord
from .summary import CONTEST, unit_counts

#: The metrics that are shares of the planted units.
_SHARES = ("power", "auroc", "average_precision", "recall", "selected_recall")


def paired_differences(record: StudyRecord, metric: str = "power") -> pd.DataFrame:
    """`variant` minus `other`, for every two variants of a scenario, level and mode.

    Each difference is taken within the replicates that both finished. The intervals (`low`, `high`) of
    one scenario, level and mode hold all at once with 95% confidence, by Bonferroni's inequality.
    """
    rows = record.results[record.results["metric"] == metric]
    names = pd.Index(record.methods["variant"])
    rows = rows[[*CONTEST, "replicate"]].assign(
        position=names.get_indexer(rows["variant"]), value=rows["value"].astype(float)
    )
    rows["contest"] = rows.groupby(CONTEST, sort=False, observed=True).ngroup()
    contests = rows.drop_duplicates("contest").set_index("contest")[CONTEST].astype(object)
    rows = rows.drop(columns=CONTEST).sort_values("replicate", kind="stable")
    pairs = rows.merge(rows, on=["contest", "replicate"], suffixes=("", "_other"))
    pairs = pairs[pairs["position"] < pairs["position_other"]]
    pairs = pairs.assign(difference=pairs["value"] - pairs["value_other"])
    found = pairs.groupby(["contest", "position", "position_other"], as_index=False)["difference"].agg(
        difference="mean", mcse="std", replicates="count"
    )
    found["mcse"] /= np.sqrt(found["replicates"])
    found = found.join(contests, on="contest").assign(
        metric=metric, variant=names[found["position"]], other=names[found["position_other"]]
    )
    family = found.groupby("contest")["difference"].transform("size")
    estimates = found["difference"], found["mcse"], found["replicates"]
    if metric in _SHARES or metric.startswith("recall_at_"):
        found["low"], found["high"] = difference_interval(*estimates, unit_counts(record, found), family)
    else:
        found["low"], found["high"] = mean_interval(*estimates, family)
    return found[[*CONTEST, "metric", "variant", "other", "difference", "mcse", "low", "high", "replicates"]]


def both_ways(differences: pd.DataFrame) -> pd.DataFrame:
    """Add each difference's mirror image, `other` minus `variant`."""
    mirrored = differences.assign(
        variant=differences["other"],
        other=differences["variant"],
        difference=-differences["difference"],
        low=-differences["high"],
        high=-differences["low"],
    )
    return pd.concat([differences, mirrored], ignore_index=True)


def standings(estimates: pd.DataFrame, differences: pd.DataFrame) -> pd.DataFrame:
    """Add to one metric's summary rows how each variant stands to the best of its scenario, level and mode.

    `best` names the variant with the highest estimate, and `difference`, `low` and `high` compare with it.
    `contender` is true unless the interval shows the variant to be worse than that one.
    """
    finished = estimates.dropna(subset="estimate").sort_values("estimate", ascending=False, kind="stable")
    best = finished.drop_duplicates(CONTEST)[[*CONTEST, "variant"]].rename(columns={"variant": "best"})
    against = both_ways(differences).rename(columns={"other": "best", "mcse": "difference_mcse"})
    rows = estimates.merge(best, how="left", on=CONTEST).merge(
        against[[*CONTEST, "variant", "best", "difference", "difference_mcse", "low", "high"]],
        how="left",
        on=[*CONTEST, "variant", "best"],
    )
    return rows.assign(contender=rows["estimate"].notna() & ~(rows["high"] < 0))
