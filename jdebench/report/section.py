"""A part of a report. All its text is plain text; each output format escapes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from .formatting import MISSING, format_estimate, format_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    """A table in a report.

    Attributes:
        name: The stem of its files in `tables/`.
        frame: Its content.
        caption: Plain text.
        errors: For a column of estimates, its column of standard errors. They are shown as one: "0.93
            (0.01)".
        formats: For a column, its format specification, such as ".4f".
        max_rows: The page and LaTeX show this many rows, and say so; the CSV has them all.
        shown: What to show in place of `frame`, such as a wide form of it.
        bold: The (row, column) positions of cells to show in bold.
        printed: Whether an analysis's table also goes to the console.
        labels: What LaTeX prints for a cell or a heading, such as a method's label for its name.
    """

    name: str
    frame: pd.DataFrame
    caption: str = ""
    errors: Mapping[str, str] = field(default_factory=dict)
    formats: Mapping[str, str] = field(default_factory=dict)
    max_rows: int = 200
    shown: pd.DataFrame | None = None
    bold: frozenset[tuple[int, int]] = frozenset()
    printed: bool = True
    labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def source(self) -> pd.DataFrame:
        return self.frame if self.shown is None else self.shown

    @property
    def full_caption(self) -> str:
        if len(self.source) <= self.max_rows:
            return self.caption
        rows = f"The first {self.max_rows:,} of {len(self.source):,} rows; {self.name}.csv has them all."
        return f"{self.caption} {rows}".strip()

    def cells(self) -> pd.DataFrame:
        """The text of every cell that is shown."""
        rows = self.source.head(self.max_rows)
        names, columns = [], []
        for name, values in rows.items():
            if name in self.errors:
                texts = list(map(format_estimate, values, rows[self.errors[name]]))
            elif name in self.formats:
                texts = [MISSING if pd.isna(value) else format(value, self.formats[name]) for value in values]
            elif name in self.errors.values():
                continue
            else:
                texts = list(map(format_value, values))
            names.append(str(name))
            columns.append(texts)
        return pd.DataFrame(list(zip(*columns, strict=True)), columns=names, dtype=object)


@dataclass(frozen=True)
class Plot:
    """A figure in a report.

    Attributes:
        name: The stem of its files in `figures/`.
        figure: A figure from `style.new_figure`, or the stem of files that are saved already.
        caption: Plain text.
    """

    name: str
    figure: "Figure | Path"
    caption: str = ""


@dataclass(frozen=True)
class Section:
    """A section of a report. An analysis returns a list of these.

    Attributes:
        title: Its heading.
        text: Plain text. Blank lines separate paragraphs, and one indented by four spaces is shown as code.
        tables: Its tables.
        figures: Its figures.
        leads: Whether it opens the report, and takes the place of the study's own tables on the console.
        warning: Whether it is set apart as something that the reader must not miss.
        failed: Whether something that was asked for could not be done. The exit status is then 1.
    """

    title: str
    text: str = ""
    tables: Sequence[Table] = ()
    figures: Sequence[Plot] = ()
    leads: bool = False
    warning: bool = False
    failed: bool = False
