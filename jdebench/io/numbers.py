"""Cells of text as numbers: missing values, decimal commas and thousands marks."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jdebench.core.errors import JdebenchError

#: In any letter case. A spreadsheet's errors are among them, as they are in a workbook.
MISSING = ("", "na", "n/a", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "nan", "<na>", "null")
_BATCH_CELLS = 200_000


def _pattern(decimal: str) -> str:
    thousands = "," if decimal == "." else "."
    whole = rf"([1-9]\d{{0,2}}([{thousands}' \x{{a0}}\x{{202f}}]\d{{3}})+|\d+)"
    return rf"(?i)^[-+\x{{2212}}]?(({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[-+]?\d+)?|inf|infinity)$"


def is_text(column: pa.Array) -> bool:
    return pa.types.is_large_string(column.type)


def _tidy(cells: pa.Array) -> pa.Array:
    """Without padding, and null where missing."""
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING)), None, cells)


def _reads_with(decimal: str, cells: pa.Array) -> np.ndarray:
    return pc.match_substring_regex(cells, _pattern(decimal)).fill_null(False).to_numpy(zero_copy_only=False)


def cell_kinds(cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Which cells are numbers, and which are words. The rest are missing."""
    cells = _tidy(cells)
    numbers = _reads_with(".", cells) | _reads_with(",", cells)
    return numbers, ~numbers & cells.is_valid().to_numpy(zero_copy_only=False)


def _decimal_mark(columns: Sequence[pa.Array], separator: str, source: object) -> str:
    rows = max(3, _BATCH_CELLS // 4 // len(columns))
    cells = _tidy(pa.concat_arrays([column[:rows] for column in columns[: _BATCH_CELLS // 12]]))
    point, comma = _reads_with(".", cells), _reads_with(",", cells)
    if (point != comma).any():
        return "." if point.sum() >= comma.sum() else ","
    # Every mark has three digits behind it, so it could also group thousands.
    numbers = cells.filter(pa.array(point))
    numbers = numbers.filter(pc.not_equal(numbers, "0"))
    marked = numbers.filter(pc.match_substring_regex(numbers, "," if separator in (",", "") else "[.,]"))
    if not len(marked):
        return "."
    # Without a plain number among them, the marks are those of a fixed three decimals.
    if len(marked) == len(numbers) and ("." in marked[0].as_py() or separator == ";"):
        return "." if "." in marked[0].as_py() else ","
    raise JdebenchError(
        f"In {source}, {marked[0].as_py()!r} could have a decimal mark or a thousands mark. "
        "Name the decimal mark with --decimal . or --decimal ,"
    )


def _parse(cells: pa.Array, decimal: str, place: Callable[[int], str]) -> np.ndarray:
    def plain(cells: pa.Array) -> np.ndarray | None:
        try:
            # A cast is slow to fail, so a few cells go first.
            cells[:50].cast(pa.float64())
            return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            return None

    if decimal == "." and (numbers := plain(cells)) is not None:
        return numbers
    cells = _tidy(cells)
    if decimal == "." or not pc.any(pc.match_substring(cells, ".")).as_py():
        numbers = plain(cells if decimal == "." else pc.replace_substring(cells, ",", "."))
        if numbers is not None:
            return numbers
    unreadable = ~_reads_with(decimal, cells) & cells.is_valid().to_numpy(zero_copy_only=False)
    if unreadable.any():
        bad = int(np.argmax(unreadable))
        raise JdebenchError(
            f"{place(bad)} is {cells[bad].as_py()[:40]!r}, which is not a number"
            f"{' with a decimal comma' if decimal == ',' else ''}. Fix it, or write NA if it is missing."
        )
    cells = pc.replace_substring_regex(cells, rf"[^-+\w\x{{2212}}{decimal}]", "")
    cells = pc.replace_substring(pc.replace_substring(cells, "\u2212", "-"), ",", ".")
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def to_numbers(
    columns: Sequence[pa.Array],
    place: Callable[[int, int], str],
    *,
    source: object,
    separator: str = "",
    decimal: str | None = None,
) -> np.ndarray:
    """Columns x rows, with NaN where missing. `place(column, row)` names a cell that is no number."""
    rows = len(columns[0])
    numbers = np.empty((len(columns), rows))
    texts = [i for i, column in enumerate(columns) if is_text(column)]
    for i in set(range(len(columns))).difference(texts):
        numbers[i] = columns[i].cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    if not texts or not rows:
        return numbers
    decimal = decimal or _decimal_mark([columns[i] for i in texts], separator, source)
    step = max(1, _BATCH_CELLS // rows)
    for start in range(0, len(texts), step):
        batch = texts[start : start + step]

        def batch_place(cell: int, batch: list[int] = batch) -> str:
            return place(batch[cell // rows], cell % rows)

        cells = pa.concat_arrays([columns[i] for i in batch])
        numbers[batch] = _parse(cells, decimal, batch_place).reshape(len(batch), rows)
    return numbers
