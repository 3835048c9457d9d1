"""Comparing methods on the same data: paired differences, the best, and those not significantly worse."""

import numpy as np
import pandas as pd

from .intervals import difference_interval, mean_interval
from .record import StudyRecord
from .summary import CONTEST, unit_counts

#: The metrics that are shares of the planted pairs or genes.
_SHARES = ("power", "auroc", "average_precision", "recall", "selected_recall", "precision", "f1")


def is_share(metric: str) -> bool:
    return metric in _SHARES or metric.startswith("recall_at_")


def _differences(variants: np.ndarray, replicates: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Rows of (variant, other, shared replicates, mean difference, its standard error) for one contest."""
    present, column = np.unique(variants, return_inverse=True)
    row = np.unique(replicates, return_inverse=True)[1]
    wide = np.full((row.max() + 1, len(present)), np.nan)
    wide[row, column] = values
    first, second = np.triu_indices(len(present), 1)
    gaps = wide[:, first] - wide[:, second]
    count = np.isfinite(gaps).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.nansum(gaps, axis=0) / count
        mcse = np.sqrt(np.nansum((gaps - mean) ** 2, axis=0) / (count * (count - 1)))
    return np.column_stack([present[first], present[second], count, mean, mcse])[count > 0]


def paired_differences(record: StudyRecord, metric: str = "power") -> pd.DataFrame:
    """Compare every two variants of a scenario, level and mode, within the replicates that both finished.

    Args:
        record: A study's record.
        metric: The metric to compare.

    Returns:
        A row for each comparison: the `difference` of `variant` minus `other`, its `mcse`, and the interval
        from `low` to `high`. The intervals of one scenario, level and mode hold all at once with 95%
        confidence, by Bonferroni's inequality.

    Examples:
        >>> differences = paired_differences(study.record, "average_precision")
        >>> set(differences["variant"]) | set(differences["other"]) == {"synergy", "fisher_z"}
        True
    """
    rows = record.results[record.results["metric"] == metric]
    names = pd.Index(record.methods["variant"])
    positions, values = names.get_indexer(rows["variant"]), rows["value"].to_numpy(float)
    replicates = rows["replicate"].to_numpy()
    contests = rows.groupby(CONTEST, sort=False, observed=True).ngroup().to_numpy()
    parts = [np.empty((0, 6))]
    for members in pd.Series(contests).groupby(contests).indices.values():
        pairs = _differences(positions[members], replicates[members], values[members])
        parts.append(np.column_stack([np.full(len(pairs), members[0]), pairs]))
    row, first, second, count, difference, mcse = np.concatenate(parts).T
    found = (
        rows[CONTEST]
        .iloc[row.astype(int)]
        .astype(object)
        .reset_index(drop=True)
        .assign(
            metric=metric,
            variant=names[first.astype(int)],
            other=names[second.astype(int)],
            difference=difference,
            mcse=mcse,
            replicates=count.astype(int),
        )
    )
    family = pd.Series(row).groupby(row).transform("size")
    estimates = found["difference"], found["mcse"], found["replicates"]
    if is_share(metric):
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
