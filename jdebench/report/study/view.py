"""A study as its report sees it: the part that is shown, its names, and the comparisons that lead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.report.section import Plot
from jdebench.report.settings import ReportSettings
from jdebench.study.calibration import FDR, error_rates, judge_rates
from jdebench.study.comparison import paired_differences, standings
from jdebench.study.curves import mean_curves, mean_fdr_tpr, mean_roc
from jdebench.study.headline import headlines, user_metrics
from jdebench.study.intervals import mean_interval, share_interval
from jdebench.study.labels import scenario_labels
from jdebench.study.pooling import pooled
from jdebench.study.record import StudyRecord
from jdebench.study.summary import CONTEST, unit_counts

from .definitions import definition, design_sentence, is_proportion, is_ranked
from .names import Names, listed
from .selection import selected, variants_named

ACHIEVED_FDR = "False discovery rate"


def setting_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value)


def settings_text(settings: dict[str, Any]) -> str:
    """`key=value, ...`, less the keys that are unset."""
    known = {key: value for key, value in settings.items() if value is not None and value == value}
    return ", ".join(f"{key}={setting_text(value)}" for key, value in known.items())


class Contest(NamedTuple):
    """The scenarios of one level and mode that the same metric leads."""

    level: str
    mode: str
    metric: str
    label: str
    #: That metric's standings.
    rows: pd.DataFrame


@dataclass(frozen=True)
class StudyView:
    whole: StudyRecord
    whole_summary: pd.DataFrame
    settings: ReportSettings = field(default_factory=ReportSettings)
    #: Inches, with text of 7 pt, beyond which a figure continues in another.
    page_height: float = 8.5
    #: The one level and the one mode to show, where either is given.
    part: tuple[str | None, str | None] = (None, None)
    _compared: dict[str, tuple[pd.DataFrame, pd.DataFrame]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "whole", pooled(self.whole))

    @cached_property
    def record(self) -> StudyRecord:
        """The methods and scenarios that the settings choose."""
        return selected(self.whole, self.settings)

    @cached_property
    def summary(self) -> pd.DataFrame:
        if self.record is self.whole:
            return self.whole_summary
        cells = self.record.scenarios[["scenario"]].merge(self.record.methods[["variant"]], how="cross")
        return cells.merge(self.whole_summary)

    @cached_property
    def names(self) -> Names:
        return Names(self.whole, self.settings.labels)

    @cached_property
    def labels(self) -> dict[str, str]:
        """The name of each scenario that is shown, unique within its mode."""
        labels = scenario_labels(self.whole, with_mode=False)
        return {scenario: labels[scenario] for scenario in self.record.scenarios["scenario"]}

    @cached_property
    def variants(self) -> list[str]:
        return list(self.record.methods["variant"])

    @cached_property
    def highlighted(self) -> list[str]:
        """The variants that stand out: by default the user's own."""
        if self.settings.highlight is not None:
            return variants_named(self.whole, "report.highlight", self.settings.highlight)
        methods = self.whole.methods
        return list(
            methods["variant"][[not self.names.methods[name].is_built_in for name in methods["method"]]]
        )

    @cached_property
    def leading(self) -> pd.DataFrame:
        """The summary rows at the level that was planted, and at gene level wherever a gene method ran."""
        rows, record = self.summary, self.record
        truth = rows["scenario"].map(record.scenarios.set_index("scenario")["truth"])
        gene_method = rows["variant"].map(record.methods.set_index("variant")["level"]) == "gene"
        with_gene_method = rows["scenario"].isin(rows.loc[gene_method, "scenario"])
        level, mode = self.part
        usual = (rows["level"] == truth) | ((rows["level"] == "gene") & with_gene_method)
        return rows[(rows["level"] == level if level else usual) & (rows["mode"] == mode if mode else True)]

    def fdr_caution(self, metric: str, rows: pd.DataFrame) -> str:
        """For the caption of discoveries: the methods that owe theirs to too many false ones."""
        excess = (
            rows[[*CONTEST, "variant"]].merge(self.excess_fdr).groupby("variant", sort=False)["excess_fdr"]
        )
        if metric != "selected_recall" or not excess.ngroups:
            return ""
        methods = listed(
            f"{self.names.variants[name]} (up to {fdr:.2f})" for name, fdr in excess.max().items()
        )
        return f"The achieved FDR was significantly above the nominal level for {methods}."

    def _comparison(self, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        if metric not in self._compared:
            differences = paired_differences(self.record, metric)
            rows = self.leading[self.leading["metric"] == metric]
            # A method that selects nearly everything discovers every planted pair, and must not win by it.
            fdr = rows[[*CONTEST, "variant"]].merge(self.excess_fdr, how="left")["excess_fdr"].to_numpy(float)
            fdr = np.where(metric == "selected_recall", fdr, np.nan)
            ranked = standings(rows.assign(estimate=rows["estimate"].mask(fdr > 0)), differences)
            estimates = rows["estimate"].to_numpy()
            self._compared[metric] = differences, ranked.assign(estimate=estimates, excess_fdr=fdr)
        return self._compared[metric]

    def differences(self, metric: str) -> pd.DataFrame:
        return self._comparison(metric)[0]

    def direction(self, metric: str) -> int:
        """1 if more is better, -1 if less is, and 0 for a metric that ranks no methods, as an error rate."""
        if declared := self.record.descriptions.get("metric", {}).get(metric):
            return 1 if declared["larger_is_better"] else -1
        return -1 if metric == "rank" else int(is_ranked(metric))

    def standings(self, metric: str) -> pd.DataFrame:
        """Its summary rows, compared with the highest estimate. `contender` allows for its direction."""
        differences, rows = self._comparison(metric)
        if self.direction(metric) < 0:
            own = self.leading[self.leading["metric"] == metric]
            negated = differences.assign(low=-differences["high"], high=-differences["low"])
            return rows.assign(
                contender=standings(own.assign(estimate=-own["estimate"]), negated)["contender"]
            )
        return rows if self.direction(metric) else rows.assign(contender=False)

    @cached_property
    def _headlines(self) -> pd.DataFrame:
        return self.leading[CONTEST].drop_duplicates().merge(headlines(self.record), how="left")

    @cached_property
    def contests(self) -> list[Contest]:
        """The first proportion in `report.metric` that ranks methods leads wherever it was measured."""
        # Where no method finished, the summary has empty rows of power.
        leads = self._headlines[CONTEST].assign(
            metric=self._headlines["metric"].astype(object).where(lambda found: found.notna(), "power")
        )
        for metric in filter(is_ranked, reversed(self.settings.metric or ())):
            measured = self.leading[self.leading["metric"] == metric].dropna(subset="estimate")
            known = pd.MultiIndex.from_frame(leads[CONTEST]).isin(pd.MultiIndex.from_frame(measured[CONTEST]))
            leads.loc[known, "metric"] = metric
        found = []
        for level, mode, part in by_level_and_mode(leads):
            for metric, own in part.groupby("metric", sort=False):
                rows = own[CONTEST].merge(self.standings(metric))
                found.append(Contest(level, mode, metric, self.metric_name(metric, rows), rows))
        return found

    @cached_property
    def compared_metrics(self) -> list[str]:
        """Those that get a table of scenarios against methods."""
        leads = [contest.metric for contest in self.contests]
        wanted = dict.fromkeys(
            [*leads, *(self.settings.metric or ()), "power", "auroc", *user_metrics(self.record)]
        )
        return [metric for metric in wanted if (self.leading["metric"] == metric).any()]

    def plotted_metrics(self, level: str, mode: str) -> list[str]:
        """Those that are drawn against the swept keys."""
        leads = [contest.metric for contest in self.contests if contest[:2] == (level, mode)]
        usual = [*leads, "power", "selected_recall", *user_metrics(self.record)]
        return list(dict.fromkeys(self.settings.metric or usual))

    def metric_name(self, metric: str, rows: pd.DataFrame | None = None) -> str:
        """`rows` are those that the name stands for. A headline's name says at which FDR they selected."""
        if rows is not None and metric not in self.settings.labels:
            leads = self._headlines.merge(rows[CONTEST].drop_duplicates())
            if set(leads["metric"]) == {metric} and leads["label"].nunique() == 1:
                return leads["label"].iloc[0]
        return self.names.metric(metric)

    def definition(self, metric: str, rows: pd.DataFrame) -> str:
        cells = self.record.cells
        text = definition(metric, rows["level"].iloc[0], cells[cells["scenario"].isin(rows["scenario"])])
        return f"{text} {self.fdr_caution(metric, rows)}".strip()

    def design_sentence(self, scenarios: Sequence[str]) -> str:
        return design_sentence(self.record, scenarios)

    def facets(self, scenario: str) -> dict[str, str]:
        own = self.names.own_scenario(scenario)
        return {"simulator": own} if own else self.names.facets(scenario)

    @cached_property
    def roc(self) -> pd.DataFrame:
        return mean_roc(self.record)

    @cached_property
    def roc_among_all(self) -> pd.DataFrame:
        return mean_curves(self.record, "roc_all")

    @cached_property
    def precision_recall(self) -> pd.DataFrame:
        return mean_curves(self.record, "precision_recall")

    @cached_property
    def fdr_tpr(self) -> pd.DataFrame:
        return mean_fdr_tpr(self.record)

    @cached_property
    def error_rates(self) -> pd.DataFrame:
        """The rates that tests promise and, where there is signal, the share of wrong selections."""
        rates = error_rates(self.record, self.summary)
        keys = [*CONTEST, "variant"]
        wrong = self.summary[(self.summary["metric"] == "fdr") & (self.summary["effect"] != 0)]
        wrong = wrong.join(rates[rates["rate"] == FDR].set_index(keys)["nominal"], on=keys, how="inner")
        if not len(wrong):
            return rates
        wrong = judge_rates(wrong, wrong.groupby("variant")["estimate"].transform("size"), is_count=False)
        return pd.concat([wrong.assign(rate=ACHIEVED_FDR), rates])

    @cached_property
    def excess_fdr(self) -> pd.DataFrame:
        """The achieved FDR, where it is shown to be above the nominal one."""
        rates = self.error_rates
        rows = rates[(rates["rate"] == ACHIEVED_FDR) & rates["exceeded"]]
        return rows[[*CONTEST, "variant"]].assign(excess_fdr=rows["estimate"])

    @cached_property
    def shown_rates(self) -> pd.DataFrame:
        """A method's own p-values and selections count at whichever level they come."""
        rates = self.error_rates
        return rates[rates.index.isin(self.leading.index) | ~rates["metric"].str.match("power|decoy_")]

    @cached_property
    def exceeded_rates(self) -> list[str]:
        """A sentence for each error rate that some method exceeds."""
        exceeded = self.error_rates.query("exceeded").groupby("rate", sort=False)["variant"].unique()
        return [f"{rate}: above nominal for {', '.join(variants)}." for rate, variants in exceeded.items()]

    def bands(self, rows: pd.DataFrame, metric: str = "power") -> pd.DataFrame:
        """Add pointwise 95% intervals, `low` and `high`, to estimates of a metric."""
        estimates = rows["estimate"], rows["mcse"], rows["replicates"]
        if is_proportion(metric):
            counts_planted = is_ranked(metric) and metric not in ("precision", "f1")
            low, high = share_interval(
                *estimates, unit_counts(self.record, rows) if counts_planted else np.inf
            )
        else:
            low, high = mean_interval(*estimates)
            # Our own other metrics are counts, ranks and times.
            low = low if metric in user_metrics(self.record) else np.maximum(low, 0)
        return rows.assign(low=low, high=high)

    def named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows for a reader: scenarios by their labels, and variants in a column called `method`."""
        rows = rows.assign(scenario=rows["scenario"].map(self.labels))
        return rows.drop(columns="method", errors="ignore").rename(columns={"variant": "method"})

    def plot(self, name: str, figure: Any, caption: str) -> Plot:
        figure.caption = caption
        return Plot(name, figure, caption)


def by_level_and_mode(rows: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The parts within which methods can be compared: pairs before genes, listed before all."""
    for (level, mode), part in reversed(list(rows.groupby(["level", "mode"]))):
        yield level, mode, part
