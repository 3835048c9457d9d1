"""What a finished study prints."""

from collections.abc import Sequence

import pandas as pd

from jdebench.report.formatting import format_value
from jdebench.report.render.terminal import MOST_ROWS, fits_across, section_text, table_text, wrapped
from jdebench.report.section import Section
from jdebench.study.headline import user_metrics

from .estimates import (
    EXCESS,
    LEGEND,
    failure_sentence,
    failure_table,
    metric_lists,
    metric_matrix,
    timings,
)
from .names import contest_name
from .provenance import notes
from .view import StudyView
from .winners import contested, tally, verdicts

MOST_CAUSES, MOST_SIZES = 6, 4
_FEW_METRICS = ("power", "auroc", "rank", "true_positives", "false_positives")
_SELECTIONS = ("true_positives", "false_positives", "fdr", "type_i_error")


def _estimates(view: StudyView) -> list[str]:
    contests = view.contests
    if len(view.labels) == 1:
        return [table_text(table) for table in metric_lists(view, _FEW_METRICS)]
    if max(one.rows["scenario"].nunique() for one in contests) > MOST_ROWS and contested(view):
        return [table_text(tally(view))]
    tables, legend = [metric_matrix(view, one.metric, one.rows) for one in contests], LEGEND
    if not all(map(fits_across, tables)):
        tables = [metric_matrix(view, one.metric, one.rows, brief=True) for one in contests]
        largest = pd.concat(one.rows["mcse"] for one in contests).max()
        legend = f"Monte Carlo standard errors are at most {largest:.2f}." if largest >= 0 else ""
        if len(view.record.failures):
            legend += " ! marks missing replicates."
    if any((one.rows["excess"] > 0).any() for one in contests):
        legend += f" {EXCESS}"
    texts = [
        table_text(table, f"{one.label}, {contest_name(one.level, one.mode)}")
        for table, one in zip(tables, contests, strict=True)
    ]
    texts.append(
        wrapped(f"{legend} * marks the best of a scenario, and those not shown to be worse.".strip())
    )
    if (
        view.record.cells["permutations"].astype(bool).any()
        or view.settings.metric
        or user_metrics(view.record)
    ):
        texts += [table_text(table) for table in metric_lists(view, _SELECTIONS) if len(table.source)]
    return texts


def _times(view: StudyView) -> str:
    sizes = list(timings(view).dropna(subset="estimate").groupby("size", sort=False))
    lines = []
    for size, part in sizes[:MOST_SIZES]:
        times = part.groupby("variant")["estimate"].median().sort_values()
        listing = ", ".join(
            f"{name}\N{NO-BREAK SPACE}{format_value(1000 * seconds)}" for name, seconds in times.items()
        )
        lines.append(wrapped(f"Time per data set (ms), {size}: {listing}.", "  "))
    if len(sizes) > MOST_SIZES:
        lines.append(f"... and {len(sizes) - MOST_SIZES:,} more sizes, in tables/runtime.csv")
    return "\n".join(lines).replace("\N{NO-BREAK SPACE}", " ")


def _failures(view: StudyView) -> str:
    if not len(view.record.failures):
        return ""
    rows = failure_table(view).source
    lines = [failure_sentence(view)]
    for row in rows.head(MOST_CAUSES).itertuples():
        lines.append(wrapped(f"  {row.methods} {row.status} x{row.replicates} on {row.scenarios}:", "    "))
        lines += [wrapped(f"    {line}", "      ") for line in row.cause.splitlines()]
    if len(rows) > MOST_CAUSES:
        lines.append(f"  ... and {len(rows) - MOST_CAUSES:,} more causes, in tables/failures.csv")
    return "\n".join(lines)


def console_text(view: StudyView, analyses: Sequence[Section]) -> str:
    parts = []
    if len(view.summary) and not any(section.leads for section in analyses):
        parts += [*_estimates(view), _times(view), "\n".join(wrapped(line, "  ") for line in verdicts(view))]
        parts.append("\n".join(map(wrapped, view.exceeded_rates)))
    parts += map(section_text, sorted(analyses, key=lambda section: not section.leads))
    parts += ["\n".join(wrapped(f"Note: {note}", "  ") for note in notes(view)), _failures(view)]
    return "\n\n".join(filter(None, parts))
