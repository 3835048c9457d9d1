"""The numbers of the part of a study that a report shows: estimates, curves, error rates and standings."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from jdebench.report.settings import ReportSettings
from jdebench.study.calibration import FALSE_GENES, FDR, error_rates, judge_rates
from jdebench.study.comparison import paired_differences, standings
from jdebench.study.curves import mean_curves, mean_fdr_tpr, mean_roc
from jdebench.study.headline import headlines, user_metrics
from jdebench.study.intervals import mean_interval, share_interval
from jdebench.study.pooling import pooled
from jdebench.study.record import StudyRecord
from jdebench.study.summary import CONTEST, unit_counts

from .definitions import is_proportion, is_ranked
from .selection import selected

ACHIEVED_FDR = "False discovery rate"


@dataclass(frozen=True)
class StudyNumbers:
    whole: StudyRecord
    whole_summary: pd.DataFrame
    settings: ReportSettings = field(default_factory=ReportSettings)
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
    def variants(self) -> list[str]:
        return list(self.record.methods["variant"])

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

    def _comparison(self, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        if metric not in self._compared:
            differences = paired_differences(self.record, metric)
            rows = self.leading[self.leading["metric"] == metric]
            # A method that selects nearly everything discovers every planted pair, and must not win by it.
            excess = rows[[*CONTEST, "variant"]].merge(self.excess, how="left")["excess"].to_numpy(float)
            excess = np.where(metric == "selected_recall", excess, np.nan)
            ranked = standings(rows.assign(estimate=rows["estimate"].mask(excess > 0)), differences)
            estimates = rows["estimate"].to_numpy()
            self._compared[metric] = differences, ranked.assign(estimate=estimates, excess=excess)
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
    def headlines(self) -> pd.DataFrame:
        return self.leading[CONTEST].drop_duplicates().merge(headlines(self.record), how="left")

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
    def excess(self) -> pd.DataFrame:
        """The FDR of pairs, or the number of false genes, where it is shown to be above the nominal one."""
        rates = self.error_rates
        rows = rates[rates["rate"].isin([ACHIEVED_FDR, FALSE_GENES]) & rates["exceeded"]]
        return rows[[*CONTEST, "variant"]].assign(excess=rows["estimate"])

    @cached_property
    def shown_rates(self) -> pd.DataFrame:
        """A method's own p-values and selections count at whichever level they come."""
        rates = self.error_rates
        return rates[rates.index.isin(self.leading.index) | ~rates["metric"].str.match("power|decoy_")]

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
