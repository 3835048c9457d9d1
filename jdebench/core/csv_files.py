"""Writing a table as CSV at full precision, safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from .files import written_whole

# A spreadsheet runs a cell that starts like this as a formula, unless it is just a number.
_FORMULA = re.compile(r"(?![+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def _inert(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def as_written(cell: str) -> str:
    """Undo the apostrophe that keeps a name from running as a formula."""
    return cell[1:] if cell[:1] == "'" and cell[1:2] in tuple("=+-@") else cell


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
        safe.to_csv(draft, index=False, encoding="utf-8", lineterminator="\n")
