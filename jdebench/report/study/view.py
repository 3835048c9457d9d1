"""A study as its report sees it: the summary, short names for scenarios, and the comparisons that lead."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from jdebench.study.calibration import error_rates
from jdebench.study.comparison import paired_differences, standings
from jdebench.study.intervals import share_interval
from jdebench.study.labels import scenario_labels
from jdebench.study.record import StudyRecord
from jdebench.study.summary import CONTEST, unit_counts

if TYPE_CHECKING:
    from jdebench.report.style import MethodStyle

_METRIC_NAMES = {
    "power": "Power",
    "auroc": "AUROC",
    "average_precision": "Average precision",
    "rank": "Mean rank",
    "recall": "Recall",
    "selected_recall": "Share selected",
    "true_positives": "True positives",
    "false_positives": "False positives",
    "fdr": "FDR",
    "type_i_error": "Type I error",
}


def metric_name(metric: str) -> str:
    return _METRIC_NAMES.get(metric, metric)


def setting_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value)


def settings_text(settings: dict[str, Any]) -> str:
    """`key=value, ...`, less the keys that are unset."""
    known = {key: value for key, value in settings.items() if value is not None and value == value}
    return ", ".join(f"{key}={setting_text(value)}" for key, value in known.items())


def contest_name(level: str, mode: str) -> str:
    return f"{level} level, mode {mode}"


@dataclass(frozen=True)
class StudyView:
    record: StudyRecord
    summary: pd.DataFrame
    #: Whether to draw figures.
    drawing: bool = True

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each scenario's name, unique within its mode."""
        return scenario_labels(self.record, with_mode=False)

    @cached_property
    def variants(self) -> list[str]:
        return list(self.record.methods["variant"])

    @cached_property
    def styles(self) -> dict[str, "MethodStyle"]:
        from jdebench.report.style import method_styles

        return method_styles(
            self.variants, dict(zip(self.variants, self.record.methods["method"], strict=True))
        )

    @cached_property
    def leading(self) -> pd.DataFrame:
        """The summary rows at the level that was planted, and at gene level wherever a gene method ran."""
        rows, record = self.summary, self.record
        truth = rows["scenario"].map(record.scenarios.set_index("scenario")["truth"])
        gene_method = rows["variant"].map(record.methods.set_index("variant")["level"]) == "gene"
        with_gene_method = rows["scenario"].isin(rows.loc[gene_method, "scenario"])
        return rows[(rows["level"] == truth) | ((rows["level"] == "gene") & with_gene_method)]

    @cached_property
    def headline(self) -> str:
        """The metric that decides who wins: power, unless some scenario has no null to set a threshold."""
        known = self.leading.dropna(subset="estimate")
        contests = {m: len(known[known["metric"] == m].drop_duplicates(CONTEST)) for m in ("power", "auroc")}
        return "power" if contests["power"] >= contests["auroc"] else "auroc"

    @cached_property
    def differences(self) -> dict[str, pd.DataFrame]:
        return {metric: paired_differences(self.record, metric) for metric in ("power", "auroc")}

    @cached_property
    def standings(self) -> dict[str, pd.DataFrame]:
        return {
            metric: standings(self.leading[self.leading["metric"] == metric], differences)
            for metric, differences in self.differences.items()
        }

    @cached_property
    def error_rates(self) -> pd.DataFrame:
        return error_rates(self.record, self.summary)

    @cached_property
    def exceeded_rates(self) -> list[str]:
        """A sentence for each error rate that some method exceeds."""
        exceeded = self.error_rates.query("exceeded").groupby("rate", sort=False)["variant"].unique()
        return [f"{rate}: above nominal for {', '.join(variants)}." for rate, variants in exceeded.items()]

    def bands(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add pointwise 95% intervals, `low` and `high`, to estimates of shares."""
        units = unit_counts(self.record, rows)
        low, high = share_interval(rows["estimate"], rows["mcse"], rows["replicates"], units)
        return rows.assign(low=low, high=high)

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows for a reader: scenarios by their labels, and variants in a column called `method`."""
        rows = rows.assign(scenario=rows["scenario"].map(self.labels))
        return rows.drop(columns="method", errors="ignore").rename(columns={"variant": "method"})


def by_level_and_mode(rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The parts within which methods can be compared: pairs before genes, listed before all."""
    for (level, mode), part in reversed(list(rows.groupby(["level", "mode"]))):
        yield level, mode, part
