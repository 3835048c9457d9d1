"""A table as spreadsheet-safe CSV at full precision, and the layout of its columns as text."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from jdebench.core.files import written_whole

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
    with written_whole(path) as draft:
        safe.to_csv(draft, index=False, encoding="utf-8")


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
