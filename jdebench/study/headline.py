"""The metric that leads each comparison, and every metric's plain name."""

from typing import Any

import pandas as pd

from jdebench.evaluation.metrics import LABELS, is_built_in

from .record import StudyRecord
from .summary import CONTEST


def metric_label(metric: str) -> str:
    if metric.startswith("decoy_"):
        return f"Decoys called: {metric.removeprefix('decoy_')}"
    return LABELS.get(metric, metric)


def user_metrics(record: StudyRecord) -> list[str]:
    """The names of the metrics that the user added."""
    return [name for name in record.results["metric"].unique() if not is_built_in(name)]


def _can_select(permutations: Any, level: float) -> bool:
    return permutations == "auto" or (permutations + 1) * level >= 1 - 1e-9


def _headline(contest: Any, measured: dict[str, int], cells: pd.DataFrame) -> tuple[str, str]:
    """`measured` counts the variants that have each metric. `cells` are those of the pair methods."""
    _, level, mode = contest
    everyone = max(measured.values())
    if mode == "listed":
        metric = "power" if "power" in measured else "auroc"
        return metric, metric_label(metric)
    if measured.get("selected_recall") == everyone:
        if level == "gene":
            return "selected_recall", "Share of planted genes discovered"
        if all(map(_can_select, cells["permutations"], cells["fdr"])):
            at = f"FDR {cells['fdr'].iloc[0]:g}" if cells["fdr"].nunique() == 1 else "its FDR level"
            return "selected_recall", f"Share discovered at {at}"
    return "recall", metric_label("recall")


def headlines(record: StudyRecord) -> pd.DataFrame:
    """A row for each scenario, level and mode that has results, with its leading `metric` and `label`.

    Where all pairs are scanned, that is the share of the planted ones that were discovered: among the
    selected if every method selects, else among the best k, k being the number planted. Power for one test
    leads only where the pairs are listed.
    """
    counts = record.results.groupby([*CONTEST, "metric"], sort=False, observed=True)["variant"].nunique()
    measured: dict[Any, dict[str, int]] = {}
    for (*contest, metric), count in counts.items():
        measured.setdefault(tuple(contest), {})[metric] = count
    cells = record.cells[
        record.cells["variant"].isin(record.methods["variant"][record.methods["level"] == "pair"])
    ]
    by_scenario = dict(list(cells.groupby("scenario", sort=False)))
    rows = [
        (*contest, *_headline(contest, found, by_scenario.get(contest[0], cells[:0])))
        for contest, found in measured.items()
    ]
    return pd.DataFrame(rows, columns=[*CONTEST, "metric", "label"])
