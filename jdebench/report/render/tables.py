"""A table as spreadsheet-safe CSV at full precision, and as rounded text for pages, LaTeX and the console."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

MISSING = "n/a"

# A spreadsheet runs a cell that starts like this as a formula, unless it is just a number.
_FORMULA = re.compile(r"(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write without the index. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = frame.rename(columns=_inert)
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            texts = {value for value in safe[name] if isinstance(value, str)}
            if any(map(_FORMULA.match, texts)):
                safe[name] = pd.Series([_inert(value) for value in safe[name]], safe.index, dtype=object)
    path.parent.mkdir(parents=True, exist_ok=True)
    safe.to_csv(path, index=False, encoding="utf-8")


def format_value(value: Any) -> str:
    """Three significant digits, and every digit before the point."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is None or (np.ndim(value) == 0 and pd.isna(value)):
        return MISSING
    if isinstance(value, int | float | np.number):
        return f"{value:,.0f}" if 999.5 <= abs(float(value)) < 1e15 else f"{value:.3g}"
    return str(value)


def format_estimate(estimate: float, error: float, most_decimals: int = 6) -> str:
    """`estimate (standard error)`, both to the same decimal place."""
    if pd.isna(estimate) or not math.isfinite(estimate):
        return format_value(estimate)
    known = not pd.isna(error) and math.isfinite(error)
    size = max(abs(estimate), error if known else 0)
    # Shares all get three decimals; smaller values keep two significant digits, and larger ones three.
    power = math.floor(math.log10(size)) if size > 1e-9 else 0
    decimals = max(0, 2 - power) if size > 1 else min(most_decimals, max(3, 1 - power))
    return f"{estimate:,.{decimals}f}" + (f" ({error:,.{decimals}f})" if known else "")


@dataclass(frozen=True)
class Table:
    #: The stem of its files in `tables/`.
    name: str
    frame: pd.DataFrame
    caption: str = ""
    #: A column of estimates -> its column of standard errors; they are shown as one, "0.93 (0.01)".
    errors: Mapping[str, str] = field(default_factory=dict)
    #: A column -> its format specification, such as ".4f".
    formats: Mapping[str, str] = field(default_factory=dict)
    #: The page and LaTeX show this many rows, and say so; the CSV has them all.
    max_rows: int = 200
    #: What to show in place of `frame`, such as a wide form of it.
    shown: pd.DataFrame | None = None
    #: The (row, column) positions of cells to show in bold.
    bold: frozenset[tuple[int, int]] = frozenset()
    #: Whether an analysis's table also goes to the console.
    printed: bool = True

    @property
    def source(self) -> pd.DataFrame:
        return self.frame if self.shown is None else self.shown

    @property
    def length(self) -> int:
        return len(self.source)

    @property
    def full_caption(self) -> str:
        if self.length <= self.max_rows:
            return self.caption
        rows = f"The first {self.max_rows:,} of {self.length:,} rows; {self.name}.csv has them all."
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


def holds_numbers(cells: pd.DataFrame) -> list[bool]:
    """For each column of text, whether it reads as numbers and so aligns right."""
    number = re.compile(r"[-+<>]?\.?\d[\d.,e+%-]*( ?[(\[].*)?[*! ]*\Z")
    return [any(map(number.match, column)) for _, column in cells.items()]


def column_blocks(cells: pd.DataFrame, room: int, widest: int = 1000) -> list[list[int]]:
    """Column positions, in blocks of about `room` characters. Each repeats the names that start a row."""
    widths = [2 + min(widest, max(map(len, [name, *column]))) for name, column in cells.items()]
    n_names = next((j for j, numeric in enumerate(holds_numbers(cells)) if numeric), len(widths))
    names = list(range(min(len(widths), max(1, n_names))))
    while len(names) > 1 and sum(widths[: len(names)]) > room / 2:
        names.pop()
    blocks = [names.copy()]
    for j in range(len(names), len(widths)):
        if len(blocks[-1]) > len(names) and sum(widths[k] for k in blocks[-1]) + widths[j] - 2 > room:
            blocks.append(names.copy())
        blocks[-1].append(j)
    return blocks


def as_text(cells: pd.DataFrame) -> str:
    """Aligned columns for a terminal."""
    rows = [
        [re.sub(r"[\s\x00-\x1f]", " ", cell) for cell in row] for row in [cells.columns, *cells.to_numpy()]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligners = [str.rjust if right else str.ljust for right in holds_numbers(cells)]
    return "\n".join(
        "  ".join(
            align(cell, width) for cell, width, align in zip(row, widths, aligners, strict=True)
        ).rstrip()
        for row in rows
    )
