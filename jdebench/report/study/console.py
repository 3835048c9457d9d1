"""What a finished study prints."""

import shutil
import textwrap
from collections.abc import Sequence

from jdebench.report.render.tables import as_text, column_blocks, format_value
from jdebench.report.section import Section, Table

from .estimates import LEGEND, failure_sentence, failure_table, metric_lists, metric_matrices
from .provenance import notes
from .view import StudyView, by_level_and_mode, contest_name, metric_name
from .winners import contested, tally, verdicts

MOST_ROWS, MOST_CAUSES = 30, 6
_FEW_METRICS = ("power", "auroc", "rank", "true_positives", "false_positives")
_SELECTIONS = ("true_positives", "false_positives", "fdr", "type_i_error")


def _width() -> int:
    return max(60, shutil.get_terminal_size((120, 24)).columns)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, min(_width(), 120), subsequent_indent=indent, break_on_hyphens=False)


def table_text(table: Table, title: str | None = None) -> str:
    """The table under its title. Columns that the terminal has no room for continue below."""
    cells = table.cells()
    for j in range(1, cells.shape[1]) if table.bold else ():
        cells.iloc[:, j] = [
            cell + ("*" if (i, j) in table.bold else " ") for i, cell in enumerate(cells.iloc[:, j])
        ]
    hidden = table.length - min(len(cells), MOST_ROWS)
    cells = cells.head(MOST_ROWS)
    body = "\n\n".join(as_text(cells.iloc[:, block]) for block in column_blocks(cells, _width()))
    more = f"\n... and {hidden:,} more rows in tables/{table.name}.csv" if hidden else ""
    return f"{_wrapped(title or table.caption or table.name)}\n{body}{more}"


def _estimates(view: StudyView) -> list[str]:
    parts = list(by_level_and_mode(view.standings[view.headline]))
    if len(view.labels) == 1:
        return [table_text(table) for table in metric_lists(view, _FEW_METRICS)]
    if max(rows["scenario"].nunique() for _, _, rows in parts) > MOST_ROWS and len(contested(view)):
        return [table_text(tally(view))]
    tables, legend = metric_matrices(view, view.headline), LEGEND
    # A star takes one character in each column.
    if any(len(column_blocks(t.cells(), _width() - t.source.shape[1])) > 1 for t in tables):
        tables, rows = metric_matrices(view, view.headline, brief=True), view.standings[view.headline]
        legend = (
            f"Monte Carlo standard errors are at most {rows['mcse'].max():.2f}."
            * rows["mcse"].notna().any().item()
        )
        legend += " ! marks missing replicates." * bool(len(view.record.failures))
    texts = [
        table_text(table, f"{metric_name(view.headline)}, {contest_name(level, mode)}")
        for table, (level, mode, _) in zip(tables, parts, strict=True)
    ]
    texts.append(
        _wrapped(f"{legend} * marks the best of a scenario, and those not shown to be worse.".strip())
    )
    if view.record.cells["permutations"].astype(bool).any():
        texts += [table_text(table) for table in metric_lists(view, _SELECTIONS) if table.length]
    return texts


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
    lines = [failure_sentence(view)]
    for row in rows.head(MOST_CAUSES).itertuples():
        lines.append(_wrapped(f"  {row.methods} {row.status} x{row.replicates} on {row.scenarios}:", "    "))
        lines += [_wrapped(f"    {line}", "      ") for line in row.cause.splitlines()]
    if len(rows) > MOST_CAUSES:
        lines.append(f"  ... and {len(rows) - MOST_CAUSES:,} more causes, in tables/failures.csv")
    return "\n".join(lines)


def console_text(view: StudyView, analyses: Sequence[Section]) -> str:
    parts = []
    if len(view.summary) and not any(section.leads for section in analyses):
        parts += [*_estimates(view), _times(view), "\n".join(_wrapped(line, "  ") for line in verdicts(view))]
        exceeded = (
            view.error_rates[view.error_rates["exceeded"]].groupby("rate", sort=False)["variant"].unique()
        )
        parts.append(
            "\n".join(_wrapped(f"{rate}: above nominal for {', '.join(v)}.") for rate, v in exceeded.items())
        )
    for section in sorted(analyses, key=lambda section: not section.leads):
        paragraphs = [
            p if p.startswith("    ") else _wrapped(p) for p in section.text.split("\n\n") if p.strip()
        ]
        parts += [
            "\n".join([f"== {section.title} ==", *paragraphs]),
            *(table_text(table) for table in section.tables if table.printed),
        ]
    parts += ["\n".join(_wrapped(f"Note: {note}", "  ") for note in notes(view)), _failures(view)]
    return "\n\n".join(filter(None, parts))
