"""A study as its report sees it: its numbers, their names, and the comparisons that lead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from jdebench.report.section import Plot
from jdebench.study.headline import user_metrics
from jdebench.study.labels import scenario_labels
from jdebench.study.summary import CONTEST

from .definitions import definition, design_sentence, is_ranked
from .names import Names, listed
from .numbers import StudyNumbers
from .selection import variants_named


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
class StudyView(StudyNumbers):
    #: Inches, with text of 7 pt, beyond which a figure continues in another.
    page_height: float = 8.5

    @cached_property
    def names(self) -> Names:
        return Names(self.whole, self.settings.labels)

    @cached_property
    def labels(self) -> dict[str, str]:
        """The name of each scenario that is shown, unique within its mode."""
        labels = scenario_labels(self.whole, with_mode=False)
        return {scenario: labels[scenario] for scenario in self.record.scenarios["scenario"]}

    @cached_property
    def highlighted(self) -> list[str]:
        """The variants that stand out: by default the user's own."""
        if self.settings.highlight is not None:
            return variants_named(self.whole, "report.highlight", self.settings.highlight)
        methods = self.whole.methods
        return list(
            methods["variant"][[not self.names.methods[name].is_built_in for name in methods["method"]]]
        )

    def caution(self, metric: str, rows: pd.DataFrame) -> str:
        """For the caption of discoveries: the methods that owe theirs to too many false ones."""
        excess = rows[[*CONTEST, "variant"]].merge(self.excess).groupby("variant", sort=False)["excess"]
        if metric != "selected_recall" or not excess.ngroups:
            return ""
        methods = listed(
            f"{self.names.variants[name]} (up to {most:.2f})" for name, most in excess.max().items()
        )
        rate = "achieved FDR" if rows["level"].iloc[0] == "pair" else "mean number of false genes"
        return f"The {rate} was significantly above the nominal level for {methods}."

    @cached_property
    def contests(self) -> list[Contest]:
        """The first proportion in `report.metric` that ranks methods leads wherever it was measured."""
        # Where no method finished, the summary has empty rows of power.
        leads = self.headlines[CONTEST].assign(
            metric=self.headlines["metric"].astype(object).where(lambda found: found.notna(), "power")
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
            leads = self.headlines.merge(rows[CONTEST].drop_duplicates())
            if set(leads["metric"]) == {metric} and leads["label"].nunique() == 1:
                return leads["label"].iloc[0]
        return self.names.metric(metric)

    def definition(self, metric: str, rows: pd.DataFrame) -> str:
        cells = self.record.cells
        text = definition(metric, rows["level"].iloc[0], cells[cells["scenario"].isin(rows["scenario"])])
        return f"{text} {self.caution(metric, rows)}".strip()

    def design_sentence(self, scenarios: Sequence[str]) -> str:
        return design_sentence(self.record, scenarios)

    def facets(self, scenario: str) -> dict[str, str]:
        own = self.names.own_scenario(scenario)
        return {"simulator": own} if own else self.names.facets(scenario)

    @cached_property
    def exceeded_rates(self) -> list[str]:
        """A sentence for each error rate that some method exceeds."""
        exceeded = self.error_rates.query("exceeded").groupby("rate", sort=False)["variant"].unique()
        return [f"{rate}: above nominal for {', '.join(variants)}." for rate, variants in exceeded.items()]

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
