"""Sections and tables as text that fits the terminal."""

import shutil
import textwrap

from jdebench.report.section import Section, Table

from .tables import as_text, column_blocks

MOST_ROWS = 30


def _width() -> int:
    return max(60, shutil.get_terminal_size((120, 24)).columns)


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(text, min(_width(), 120), subsequent_indent=indent, break_on_hyphens=False)


def table_text(table: Table, title: str | None = None) -> str:
    """The table under its title. Columns that the terminal has no room for continue below."""
    cells = table.cells()
    if table.bold:
        cells.iloc[:, 1:] += " "
    for i, j in table.bold:
        if i < len(cells) and j > 0:
            cells.iat[i, j] = cells.iat[i, j][:-1] + "*"
    hidden = len(table.source) - min(len(cells), MOST_ROWS)
    cells = cells.head(MOST_ROWS)
    body = "\n\n".join(as_text(cells.iloc[:, block]) for block in column_blocks(cells, _width()))
    more = f"\n... and {hidden:,} more rows in tables/{table.name}.csv" if hidden else ""
    return f"{wrapped(title or table.caption or table.name)}\n{body}{more}"


def fits_across(table: Table) -> bool:
    # A star takes one character in each column.
    return len(column_blocks(table.cells(), _width() - table.source.shape[1])) == 1


def section_text(section: Section) -> str:
    paragraphs = [p if p.startswith("    ") else wrapped(p) for p in section.text.split("\n\n") if p.strip()]
    tables = [table_text(table) for table in section.tables if table.printed]
    return "\n\n".join(["\n".join([f"== {section.title} ==", *paragraphs]), *tables])
