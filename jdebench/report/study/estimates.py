"""Tables of estimates with their standard errors, of failures, and of running times."""

from functools import partial

import numpy as np
import pandas as pd

from jdebench.core.names import counted
from jdebench.report.formatting import format_estimate, format_value, spread
from jdebench.report.section import Section, Table
from jdebench.study.headline import user_metrics
from jdebench.study.labels import scenario_labels

from .names import among, contest_name
from .view import StudyView, by_level_and_mode

_SHOWN_METRICS = (
    *("power", "auroc", "average_precision", "rank", "recall", "selected_recall"),
    *("true_positives", "false_positives", "fdr", "type_i_error"),
)
_CSV_COLUMNS = [
    *("scenario", "method", "level", "mode", "metric"),
    *("estimate", "mcse", "replicates", "failed", "skipped"),
]
LEGEND = "Monte Carlo standard errors are in parentheses."
EXCESS = "† marks more false discoveries than the nominal level; such a method cannot be the best."


def estimate_texts(rows: pd.DataFrame, scale: float = 1) -> list[str]:
    """Each summary row as text that never hides a failed or skipped replicate."""
    texts = []
    for estimate, mcse, failed, skipped in rows[["estimate", "mcse", "failed", "skipped"]].to_numpy(float):
        if np.isnan(estimate):
            texts.append("failed" if failed else "skipped")
        else:
            lost = "".join(f" [{n:.0f} {s}]" for n, s in ((failed, "failed"), (skipped, "skipped")) if n)
            texts.append(format_estimate(scale * estimate, scale * mcse, 3) + lost)
    return texts


def _matrix(view: StudyView, rows: pd.DataFrame, name: str, caption: str, texts: list[str]) -> Table:
    """Scenarios against methods, with the longer of the two down the page."""
    rows = view.named(rows)
    down, across = "scenario", "method"
    if rows["method"].nunique() > rows["scenario"].nunique():
        down, across = across, down
    marked = rows.get("contender", False) & (rows["effect"] != 0)
    bold = np.argwhere(spread(rows, marked, [down], across, False).to_numpy(bool))
    return Table(
        name,
        rows[_CSV_COLUMNS],
        caption,
        shown=spread(rows, texts, [down], across).reset_index(allow_duplicates=True),
        bold=frozenset((int(i), int(j) + 1) for i, j in bold),
    )


def brief_texts(rows: pd.DataFrame) -> list[str]:
    """Two decimals and no standard error. An exclamation mark says that some replicates gave no result."""
    return [
        text if np.isnan(estimate) else f"{estimate:.2f}" + ("!" if "[" in text else "")
        for estimate, text in zip(rows["estimate"], estimate_texts(rows), strict=True)
    ]


def metric_matrix(view: StudyView, metric: str, rows: pd.DataFrame, *, brief: bool = False) -> Table:
    """`rows` are the metric's standings at one level and mode."""
    level, mode = rows["level"].iloc[0], rows["mode"].iloc[0]
    caption = [
        f"{view.metric_name(metric, rows)} {among(level, mode)}.",
        view.definition(metric, rows),
        view.design_sentence(list(rows["scenario"])),
        LEGEND,
        "Bold type marks the best method of a scenario and those not significantly worse."
        if view.direction(metric)
        else "",
    ]
    texts = brief_texts(rows) if brief else estimate_texts(rows)
    if (excess := rows["excess"] > 0).any():
        texts = [text + " †" * marked for text, marked in zip(texts, excess, strict=True)]
        caption.append(EXCESS)
    return _matrix(view, rows, f"{metric}_{level}_{mode}", " ".join(filter(None, caption)), texts)


def metric_lists(view: StudyView, metrics: tuple[str, ...] = _SHOWN_METRICS) -> list[Table]:
    """A row per scenario and method, and a column per metric: the headline first, and the user's last."""
    tables = []
    for level, mode, rows in by_level_and_mode(view.leading):
        leads = [contest.metric for contest in view.contests if contest[:2] == (level, mode)]
        wanted = dict.fromkeys(
            [*leads, *(view.settings.metric or ()), *metrics, *user_metrics(view.record), "warnings"]
        )
        shown = rows[rows["metric"].isin(wanted) & ((rows["metric"] != "warnings") | (rows["estimate"] > 0))]
        wide = spread(view.named(shown), estimate_texts(shown), ["scenario", "method"], "metric")
        wide = wide[[metric for metric in wanted if metric in wide]].rename(
            columns=partial(view.metric_name, rows=rows)
        )
        caption = f"Estimates {among(level, mode)}. {LEGEND}"
        name, frame = f"estimates_{level}_{mode}", view.named(rows)[_CSV_COLUMNS]
        tables.append(Table(name, frame, caption, shown=wide.reset_index(allow_duplicates=True)))
    return tables


def estimates_section(view: StudyView) -> Section:
    matrices = [
        metric_matrix(view, metric, rows)
        for metric in (view.compared_metrics if len(view.labels) > 1 else ())
        for _, _, rows in by_level_and_mode(view.standings(metric))
    ]
    text = "summary.csv holds every metric at full precision."
    return Section("Estimates", text, [*matrices, *metric_lists(view)])


def timings(view: StudyView) -> pd.DataFrame:
    """The summary rows of `seconds`, with `size`: all that sets the amount of work, so that times compare."""
    rows = view.summary[view.summary["metric"] == "seconds"]
    cells = rows[["scenario", "variant"]].merge(view.record.cells).merge(view.record.scenarios, on="scenario")
    sizes = [
        f"{one.n0 + one.n1:,} samples, {one.genes:,} genes, {contest_name('pair', one.mode)}"
        + (f", {one.permutations} permutations".replace("auto", "with") if one.permutations else "")
        for one in cells.itertuples()
    ]
    return rows.assign(size=sizes)[(cells["genes"] > 0).to_numpy()]


def runtime_table(view: StudyView) -> Table:
    rows = view.named(timings(view))
    caption = "Time per data set (ms), without compilation, simulation or metrics."
    if not rows.duplicated(["size", "method"]).any():
        cells, texts, caption = rows, estimate_texts(rows, 1000), f"{caption} {LEGEND}"
    else:
        grouped = (1000 * rows["estimate"]).groupby([rows["size"], rows["method"]], sort=False)
        cells = grouped.agg(["median", "min", "max"]).reset_index()
        texts = [
            "not run" if np.isnan(mid) else "{} ({} to {})".format(*map(format_value, (mid, low, high)))
            for mid, low, high in cells[["median", "min", "max"]].to_numpy(float)
        ]
        caption += " Median and range over the scenarios of the same size."
    shown = spread(cells, texts, ["size"], "method").reset_index(allow_duplicates=True)
    return Table("runtime", rows[[*_CSV_COLUMNS, "size"]], caption, shown=shown)


def runtime_section(view: StudyView) -> Section:
    text = (
        f"Timed on {view.record.timed_on}. Results stored from another machine or thread count give no "
        "timings; add reuse=false to time everything again."
    )
    return Section(
        "Running time", text if view.record.timed_on else "Nothing finished.", [runtime_table(view)]
    )


def failure_table(view: StudyView) -> Table:
    """Failed and skipped replicates, gathered by cause. The CSV lists each one."""
    failures = view.record.failures.sort_values("status", kind="stable")
    modes = failures["scenario"].map(view.record.scenarios.set_index("scenario")["mode"])
    named = view.named(failures).assign(mode=modes, scenario_id=failures["scenario"])
    named["scenario"] = failures["scenario"].map(scenario_labels(view.whole))

    def few(labels: pd.Series) -> str:
        names = list(labels.unique())
        return "; ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")

    # Counts and columns differ between replicates, and would let one fault crowd out the others.
    kind = named["cause"].str.replace(r"(?<![\w.])(?<!line )\d[\d,.]*", "#", regex=True)
    shown = (
        named.assign(kind=kind)
        .groupby(["status", "kind"], as_index=False, sort=False)
        .agg(
            cause=("cause", "first"),
            methods=("method", lambda names: ", ".join(names.unique())),
            replicates=("replicate", "size"),
            scenarios=("scenario", few),
        )
    )
    shown = shown[["status", "methods", "replicates", "scenarios", "cause"]]
    return Table(
        "failures",
        named,
        "Runs that gave no result, by cause. Of causes that differ only in numbers, the first is shown.",
        shown=shown,
    )


def failure_sentence(view: StudyView) -> str:
    counts = view.record.failures["status"].value_counts()
    parts = [f"{counts[status]:,} {status}" for status in ("failed", "skipped") if status in counts]
    runs = counted(int(view.record.cells["replicates"].sum()), "run")
    return f"Of {runs} of a method on a data set: {', '.join(parts)}." if parts else ""


def failure_section(view: StudyView) -> Section:
    failed = (view.record.failures["status"] == "failed").any()
    text = failure_sentence(view) + " A method skips data that it declares unsuitable."
    if failed:
        text += (
            " Data is never redrawn: estimates rest on the other replicates, and are biased if a failure"
            " depends on the data. jdebench replay reruns one replicate."
        )
    return Section("Failed and skipped", text, [failure_table(view)], warning=bool(failed))
