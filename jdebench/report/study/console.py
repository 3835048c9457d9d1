"""What a finished study prints."""

from collections.abc import Sequence

from jdebench.report.formatting import format_value
from jdebench.report.render.terminal import MOST_ROWS, fits_across, section_text, table_text, wrapped
from jdebench.report.section import Section

from .estimates import LEGEND, failure_sentence, failure_table, metric_lists, metric_matrices
from .provenance import notes
from .view import StudyView, by_level_and_mode, contest_name, metric_name
from .winners import contested, tally, verdicts

MOST_CAUSES = 6
_FEW_METRICS = ("power", "auroc", "rank", "true_positives", "false_positives")
_SELECTIONS = ("true_positives", "false_positives", "fdr", "type_i_error")


def _estimates(view: StudyView) -> list[str]:
    parts = list(by_level_and_mode(view.standings[view.headline]))
    if len(view.labels) == 1:
        return [table_text(table) for table in metric_lists(view, _FEW_METRICS)]
    if max(rows["scenario"].nunique() for _, _, rows in parts) > MOST_ROWS and len(contested(view)):
        return [table_text(tally(view))]
    tables, legend = metric_matrices(view, view.headline), LEGEND
    if not all(map(fits_across, tables)):
        tables = metric_matrices(view, view.headline, brief=True)
        largest = view.standings[view.headline]["mcse"].max()
        legend = f"Monte Carlo standard errors are at most {largest:.2f}." if largest >= 0 else ""
        if len(view.record.failures):
            legend += " ! marks missing replicates."
    texts = [
        table_text(table, f"{metric_name(view.headline)}, {contest_name(level, mode)}")
        for table, (level, mode, _) in zip(tables, parts, strict=True)
    ]
    texts.append(
        wrapped(f"{legend} * marks the best of a scenario, and those not shown to be worse.".strip())
    )
    if view.record.cells["permutations"].astype(bool).any():
        texts += [table_text(table) for table in metric_lists(view, _SELECTIONS) if len(table.source)]
    return texts


def _times(view: StudyView) -> str:
    rows = view.summary[view.summary["metric"] == "seconds"].dropna(subset="estimate")
    lines = []
    for mode, part in rows.groupby("mode", sort=False):
        times = part.groupby("variant")["estimate"].median().sort_values()
        listing = ", ".join(
            f"{name}\N{NO-BREAK SPACE}{format_value(1000 * seconds)}" for name, seconds in times.items()
        )
        lines.append(wrapped(f"Time per data set (ms), mode {mode}, median of scenarios: {listing}.", "  "))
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
