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

from .definitions import is_ranked
from .estimates import failure_sentence
from .names import contest_name, uncapitalised
from .numbers import ACHIEVED_FDR
from .view import Contest, StudyView

WANTED_ERRORS = (0.05, 0.02, 0.01, 0.005, 0.002)


def contested(view: StudyView) -> list[Contest]:
    """The contests, less the scenarios in which there is nothing to find."""
    found = (one._replace(rows=one.rows[one.rows["effect"] != 0]) for one in view.contests)
    return [one for one in found if len(one.rows)]


def _winner_rows(view: StudyView) -> pd.DataFrame:
    rates = view.error_rates
    broken = rates[rates["exceeded"] & rates["rate"].isin([TYPE_I, FDR, ACHIEVED_FDR, FALSE_GENES])]
    broken_rate = {(row.scenario, row.variant): row.rate for row in broken.itertuples()}
    contests: dict[tuple[str, str, str], list[Any]] = {}
    columns = [*CONTEST, "simulator", "variant", "estimate", "mcse", "contender", "failed", "skipped"]
    for contest in contested(view):
        for row in contest.rows[[*columns, "metric", "excess"]].itertuples():
            contests.setdefault((row.scenario, row.level, row.mode), []).append(row)
    winners = []
    for (scenario, level, mode), entries in contests.items():
        ahead = sorted((entry for entry in entries if entry.contender), key=lambda entry: -entry.estimate)
        highest = [entry for entry in ahead if entry.estimate == ahead[0].estimate]
        cautions = [
            f"{entry.variant}: {broken_rate[scenario, entry.variant]} above nominal"
            for entry in entries
            if (scenario, entry.variant) in broken_rate and (entry.contender or entry.excess > 0)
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
                "metric": entries[0].metric,
                "estimate": ahead[0].estimate if ahead else None,
                "mcse": max(entry.mcse for entry in highest) if ahead else None,
                "not shown to be worse": ", ".join(entry.variant for entry in ahead[len(highest) :]),
                "caution": "; ".join(cautions),
            }
        )
    return pd.DataFrame(winners)


def tally(view: StudyView) -> Table:
    """Each method's record over the scenarios of one level and mode."""
    parts = []
    for level, mode, metric, _, rows in contested(view):
        rivals = rows.groupby("scenario")["contender"].transform("sum") - 1
        part = (
            rows.assign(alone=rows["contender"] & (rivals == 0))
            .groupby("variant", sort=False)
            .agg(
                **{
                    "scenarios": ("estimate", "count"),
                    "clearly best": ("alone", "sum"),
                    "best or tied": ("contender", "sum"),
                    "mean": ("estimate", "mean"),
                    "least": ("estimate", "min"),
                    "failed": ("failed", "sum"),
                    "skipped": ("skipped", "sum"),
                }
            )
            .sort_values(["best or tied", "mean"], ascending=False, kind="stable")
        )
        parts.append(
            pd.concat(
                {(level, mode, metric): part}, names=["level", "mode", "metric", "method"]
            ).reset_index()
        )
    frame = pd.concat(parts)
    caption = (
        "Scenarios in which each method beats every other (clearly best), or is not shown to be worse than "
        "the best (best or tied). Means are over the scenarios that it finished."
    )
    return Table("tally", frame, caption, formats={"mean": ".3f", "least": ".3f"})


def _verdict(contest: Contest) -> str:
    """One sentence on a contest."""
    opening, rows = (
        f"{contest_name(contest.level, contest.mode).capitalize()}, by {uncapitalised(contest.label)}",
        contest.rows,
    )
    finished = rows.dropna(subset="estimate")
    if finished["variant"].nunique() < 2:
        return f"{opening}: fewer than two methods finished, so there is nothing to compare."
    if finished["replicates"].max() < 2:
        return f"{opening}: one replicate gives no standard error, so no method can be shown to be better."
    ahead = finished[finished["contender"]]
    if not len(ahead):
        return (
            f"{opening}: every method makes more false discoveries than its nominal level, so none is best."
        )
    total = finished["scenario"].nunique()
    if total == 1:
        best = ahead[ahead["variant"] == ahead["best"]].iloc[0]
        others = [name for name in ahead["variant"] if name != best["variant"]]
        end = f"not significantly worse: {', '.join(others)}" if others else "it beats every other method"
        end += " that holds its error rate" if not others and (rows["excess"] > 0).any() else ""
        estimate = format_estimate(best["estimate"], best["mcse"])
        has = "shares" if (ahead["estimate"] == best["estimate"]).sum() > 1 else "has"
        return f"{opening}: {best['variant']} {has} the highest, {estimate}; {end}."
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
    found = list(map(_verdict, contested(view)))
    return found or ["Every scenario has effect 0, so no method can be best: see the error rates."]


def winners_section(view: StudyView) -> Section:
    exceeded = view.error_rates.loc[view.error_rates["exceeded"], "variant"].unique()
    cautions = [failure_sentence(view)]
    if len(exceeded):
        cautions.append(
            f"An error rate is above its nominal level for {', '.join(exceeded)}: see Error rates."
        )
    tables = []
    if len(winners := _winner_rows(view)):
        caption = (
            "The highest estimate in each scenario, with its standard error. Another method is worse "
            "if its paired difference from the best has a simultaneous 95% interval below zero."
        )
        shown = winners if winners["caution"].any() else winners.drop(columns="caution")
        tables = [Table("winners", winners, caption, errors={"estimate": "mcse"}, shown=shown)]
        if len(view.labels) > 1:
            # A long list of winners goes after the tally.
            tables.insert(0 if len(winners) > 30 else 1, tally(view))
    return Section("Who wins where", "\n\n".join([*verdicts(view), " ".join(cautions)]), tables)


def differences_section(view: StudyView) -> Section:
    tables = []
    for metric in filter(is_ranked, view.compared_metrics):
        rows = view.standings(metric).dropna(subset="difference").rename(columns={"difference_mcse": "error"})
        if not len(rows):
            continue
        shown = view.named(rows)[
            ["scenario", "level", "mode", "method", "best", "difference", "error", "low", "high"]
        ]
        caption = (
            f"{view.metric_name(metric)}: each method minus the best, with its standard error and "
            "simultaneous "
            "95% interval. The CSV compares every two methods."
        )
        tables.append(
            Table(
                f"paired_{metric}",
                view.named(view.differences(metric)),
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
    for metric in filter(is_ranked, view.compared_metrics):
        leading, differences = view.standings(metric), view.differences(metric)
        sources[view.metric_name(metric)] = leading
        sources[f"{view.metric_name(metric)}, paired difference"] = differences.merge(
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
