"""Who wins where, the paired differences behind that, and the replicates that more precision needs."""

from collections import Counter
from typing import Any

import pandas as pd

from jdebench.core.names import counted
from jdebench.report.formatting import format_estimate
from jdebench.report.section import Section, Table
from jdebench.study.calibration import FALSE_GENES, FDR, TYPE_I
from jdebench.study.intervals import replicates_needed
from jdebench.study.summary import CONTEST

from .estimates import failure_sentence
from .view import StudyView, by_level_and_mode, contest_name, metric_name

WANTED_ERRORS = (0.05, 0.02, 0.01, 0.005, 0.002)


def contested(view: StudyView) -> pd.DataFrame:
    """The headline metric's standings, less the scenarios in which there is nothing to find."""
    rows = view.standings[view.headline]
    return rows[rows["effect"] != 0]


def _winner_rows(view: StudyView) -> pd.DataFrame:
    rates = view.error_rates
    broken = rates[rates["exceeded"] & rates["rate"].isin([TYPE_I, FDR, FALSE_GENES])]
    broken_rate = {(row.scenario, row.variant): row.rate for row in broken.itertuples()}
    contests: dict[tuple[str, str, str], list[Any]] = {}
    columns = [*CONTEST, "simulator", "variant", "estimate", "mcse", "contender", "failed", "skipped"]
    for _, _, rows in by_level_and_mode(contested(view)):
        for row in rows[columns].itertuples():
            contests.setdefault((row.scenario, row.level, row.mode), []).append(row)
    winners = []
    for (scenario, level, mode), entries in contests.items():
        ahead = sorted((entry for entry in entries if entry.contender), key=lambda entry: -entry.estimate)
        highest = [entry for entry in ahead if entry.estimate == ahead[0].estimate]
        cautions = [
            f"{entry.variant}: {broken_rate[scenario, entry.variant]} above nominal"
            for entry in ahead
            if (scenario, entry.variant) in broken_rate
        ]
        for status in ("failed", "skipped"):
            if names := [entry.variant for entry in entries if getattr(entry, status)]:
                cautions.append(f"{status}: {', '.join(names)}")
        winners.append(
            {
                "scenario": view.labels[scenario],
                "level": level,
                "mode": mode,
                "best": ", ".join(entry.variant for entry in highest) or None,
                view.headline: ahead[0].estimate if ahead else None,
                "mcse": max(entry.mcse for entry in highest) if ahead else None,
                "not shown to be worse": ", ".join(entry.variant for entry in ahead[len(highest) :]),
                "caution": "; ".join(cautions),
            }
        )
    return pd.DataFrame(winners)


def tally(view: StudyView) -> Table:
    """Each method's record over the scenarios of one level and mode."""
    parts = []
    for level, mode, rows in by_level_and_mode(contested(view)):
        rivals = rows.groupby("scenario")["contender"].transform("sum") - 1
        part = (
            rows.assign(alone=rows["contender"] & (rivals == 0))
            .groupby("variant", sort=False)
            .agg(
                **{
                    "scenarios": ("estimate", "count"),
                    "clearly best": ("alone", "sum"),
                    "best or tied": ("contender", "sum"),
                    f"mean {view.headline}": ("estimate", "mean"),
                    f"least {view.headline}": ("estimate", "min"),
                    "failed": ("failed", "sum"),
                    "skipped": ("skipped", "sum"),
                }
            )
            .sort_values(["best or tied", f"mean {view.headline}"], ascending=False, kind="stable")
        )
        parts.append(pd.concat({(level, mode): part}, names=["level", "mode", "method"]).reset_index())
    frame = pd.concat(parts)
    caption = (
        "Scenarios in which each method beats every other (clearly best), or is not shown to be worse than "
        "the best (best or tied). Means are over the scenarios that it finished."
    )
    formats = {f"{kind} {view.headline}": ".3f" for kind in ("mean", "least")}
    return Table("tally", frame, caption, formats=formats)


def _verdict(view: StudyView, level: str, mode: str, rows: pd.DataFrame) -> str:
    """One sentence on a level and mode."""
    opening, metric = contest_name(level, mode).capitalize(), view.headline
    finished = rows.dropna(subset="estimate")
    if finished["variant"].nunique() < 2:
        return f"{opening}: fewer than two methods finished, so there is nothing to compare."
    if finished["replicates"].max() < 2:
        return f"{opening}: one replicate gives no standard error, so no method can be shown to be better."
    ahead = finished[finished["contender"]]
    total = finished["scenario"].nunique()
    if total == 1:
        best = ahead[ahead["variant"] == ahead["best"]].iloc[0]
        others = [name for name in ahead["variant"] if name != best["variant"]]
        end = f"{', '.join(others)} cannot be told from it" if others else "it beats every other method"
        estimate = format_estimate(best["estimate"], best["mcse"])
        has = "shares" if (ahead["estimate"] == best["estimate"]).sum() > 1 else "has"
        return f"{opening}: {best['variant']} {has} the highest {metric}, {estimate}; {end}."
    alone = ahead[~ahead["scenario"].duplicated(keep=False)]
    simulators = alone.groupby("variant")["simulator"].unique()
    wins = [
        f"{name} is clearly best in {count} ({', '.join(simulators[name])})"
        for name, count in Counter(alone["variant"]).most_common()
    ]
    if tied_in := total - len(alone):
        wins.append(f"no single method is clearly best in {tied_in if wins else 'any'}")
    counts = Counter(ahead["variant"])
    most = max(counts.values())
    steadiest = ", ".join(name for name, count in counts.items() if count == most)
    return (
        f"{opening}, {counted(total, 'scenario')}: {'; '.join(wins)}. "
        f"Most often best or tied: {steadiest} ({most} of {total})."
    )


def verdicts(view: StudyView) -> list[str]:
    found = [_verdict(view, *part) for part in by_level_and_mode(contested(view))]
    return found or ["Every scenario has effect 0, so there is nothing to win: see the error rates."]


def winners_section(view: StudyView) -> Section:
    exceeded = view.error_rates.loc[view.error_rates["exceeded"], "variant"].unique()
    cautions = [failure_sentence(view)]
    if len(exceeded):
        cautions.append(
            f"An error rate is above its nominal level for {', '.join(exceeded)}: see Error rates."
        )
    tables, figures = [], []
    if len(winners := _winner_rows(view)):
        caption = (
            f"The highest {view.headline} in each scenario, with its standard error. Another method is worse "
            "if its paired difference from the best has a simultaneous 95% interval below zero."
        )
        shown = winners if winners["caution"].any() else winners.drop(columns="caution")
        tables = [Table("winners", winners, caption, errors={view.headline: "mcse"}, shown=shown)]
        if len(view.labels) > 1:
            # A long list of winners goes after the tally.
            tables.insert(0 if len(winners) > 30 else 1, tally(view))
    if view.drawing:
        from .overview_figures import overview_figures

        figures = overview_figures(view)
    return Section("Who wins where", "\n\n".join([*verdicts(view), " ".join(cautions)]), tables, figures)


def differences_section(view: StudyView) -> Section:
    tables = []
    for metric, differences in view.differences.items():
        rows = view.standings[metric].dropna(subset="difference").rename(columns={"difference_mcse": "error"})
        if not len(rows):
            continue
        shown = view.named(rows)[
            ["scenario", "level", "mode", "method", "best", "difference", "error", "low", "high"]
        ]
        caption = (
            f"{metric_name(metric)}: each method minus the best, with its standard error and simultaneous "
            "95% interval. The CSV compares every two methods."
        )
        tables.append(
            Table(
                f"paired_{metric}",
                view.named(differences),
                caption,
                errors={"difference": "error"},
                formats={"low": ".3f", "high": ".3f"},
                shown=shown,
            )
        )
    text = (
        "All methods see the same data sets, so differences are taken within replicates. The intervals of "
        "one scenario, level and metric hold together (Bonferroni, over every two methods); they are not "
        "adjusted across scenarios."
    )
    return Section("Paired differences", text, tables)


def precision_section(view: StudyView) -> Section:
    sources = {}
    for metric, differences in view.differences.items():
        leading = view.standings[metric]
        sources[metric_name(metric)] = leading
        sources[f"{metric_name(metric)}, paired difference"] = differences.merge(
            leading[CONTEST].drop_duplicates()
        )
    rows = []
    for quantity, source in sources.items():
        if len(source := source.dropna(subset="mcse")):
            needed = {
                f"for {wanted:g}": int(replicates_needed(source["mcse"], source["replicates"], wanted).max())
                for wanted in WANTED_ERRORS
            }
            rows.append({"quantity": quantity, "largest error now": source["mcse"].max(), **needed})
    caption = "Replicates that bring every standard error of a quantity down to a wanted size."
    text = (
        "The counts come from the noisiest scenario and method, and are rough if this study had few "
        "replicates. A 95% interval reaches about two standard errors each way. Raising replicates "
        "computes only the new ones."
    )
    return Section(
        "Replicates needed", text, [Table("replicates_needed", pd.DataFrame(rows), caption)] if rows else []
    )
