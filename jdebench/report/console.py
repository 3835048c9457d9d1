"""What a finished study prints."""

import shutil
import textwrap
from collections.abc import Sequence

from .estimates import LEGEND, failure_sentence, failure_table, metric_lists, metric_matrices
from .provenance import notes
from .section import Section, Table
from .tables import as_text, format_value
from .view import StudyView, by_level_and_mode, contest_name, metric_name
from .winners import contested, tally, verdicts

MOST_ROWS = 30
_FEW_METRICS = ("power", "auroc", "rank", "true_positives", "false_positives")
_SELECTIONS = ("true_positives", "false_positives", "fdr", "type_i_error")


def _width() -> int:
    return max(60, shutil.get_terminal_size((120, 24)).columns)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, min(_width(), 120), subsequent_indent=indent, break_on_hyphens=False)


def table_text(table: Table, title: str | None = None) -> str:
    """The table under its title. Columns that the terminal has no room for continue below."""
    cells = table.cells()
    for j in {j for _, j in table.bold}:
        cells.iloc[:, j] = [
            cell + ("*" if (i, j) in table.bold else " ") for i, cell in enumerate(cells.iloc[:, j])
        ]
    hidden = table.length - min(len(cells), MOST_ROWS)
    cells = cells.head(MOST_ROWS)
    widths = [2 + max(map(len, [name, *column])) for name, column in cells.items()]
    blocks = [[0]]
    for j in range(1, len(widths)):
        if len(blocks[-1]) > 1 and sum(widths[k] for k in blocks[-1]) + widths[j] - 2 > _width():
            blocks.append([0])
        blocks[-1].append(j)
    body = "\n\n".join(as_text(cells.iloc[:, block]) for block in blocks) if widths else ""
    more = f"\n... and {hidden:,} more rows in tables/{table.name}.csv" if hidden else ""
    return f"{_wrapped(title or table.caption or table.name)}\n{body}{more}"


def _estimates(view: StudyView) -> list[str]:
    parts = list(by_level_and_mode(view.standings[view.headline]))
    if len(view.labels) == 1:
        return [table_text(table) for table in metric_lists(view, _FEW_METRICS)]
    if max(rows["scenario"].nunique() for _, _, rows in parts) > MOST_ROWS and len(contested(view)):
        return [table_text(tally(view))]
    texts = [
        table_text(table, f"{metric_name(view.headline)}, {contest_name(level, mode)}")
        for table, (level, mode, _) in zip(metric_matrices(view, view.headline), parts, strict=True)
    ]
    texts.append(_wrapped(f"{LEGEND} * marks the best of a scenario, and those not shown to be worse."))
    selections = [table for table in metric_lists(view, _SELECTIONS) if 0 < table.length <= MOST_ROWS]
    return texts + [table_text(table) for table in selections]


def _times(view: StudyView) -> str:
    rows = view.summary[view.summary["metric"] == "seconds"].dropna(subset="estimate")
    lines = []
    for mode, part in rows.groupby("mode", sort=False):
        times = part.groupby("variant")["estimate"].median().sort_values()
        listing = ", ".join(
            f"{name}\N{NO-BREAK SPACE}{format_value(1000 * seconds)}" for name, seconds in times.items()
        )
        lines.append(
            _wrapped(f"Milliseconds a data set, mode {mode} (median of scenarios): {listing}.", "  ")
        )
    return "\n".join(lines).replace("\N{NO-BREAK SPACE}", " ")


def _failures(view: StudyView) -> str:
    if not len(view.record.failures):
        return ""
    rows = failure_table(view).source
    lines = [
        _wrapped(f"  {row.method} {row.status} x{row.replicates} on {row.scenarios}: {row.cause}", "    ")
        for row in rows.head(MOST_ROWS // 3).itertuples()
    ]
    if len(rows) > len(lines):
        lines.append("  ... and more, in tables/failures.csv")
    return "\n".join([failure_sentence(view), *lines])


def console_text(view: StudyView, analyses: Sequence[Section]) -> str:
    parts = []
    if len(view.summary):
        parts += [*_estimates(view), _times(view), "\n".join(_wrapped(line, "  ") for line in verdicts(view))]
        exceeded = (
            view.error_rates[view.error_rates["exceeded"]].groupby("rate", sort=False)["variant"].unique()
        )
        parts.append(
            "\n".join(_wrapped(f"{rate}: above nominal for {', '.join(v)}.") for rate, v in exceeded.items())
        )
    for section in analyses:
        paragraphs = [
            p if p.startswith("    ") else _wrapped(p) for p in section.text.split("\n\n") if p.strip()
        ]
        parts += ["\n".join([f"== {section.title} ==", *paragraphs]), *map(table_text, section.tables)]
    parts += ["\n".join(_wrapped(f"Note: {note}", "  ") for note in notes(view)), _failures(view)]
    return "\n\n".join(filter(None, parts))
