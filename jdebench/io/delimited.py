"""Text files of any separator: where the table starts, and its cells as columns of text."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from jdebench.core.errors import JdebenchError

from .limits import MAX_TEXT_BYTES

#: In order of preference: a comma may also be a decimal mark, and a space part of a name.
SEPARATORS = "\t;,| "
COMMENT_MARKS = ("#", "!", "//")
_HEAD_LINES, _HEAD_CHARACTERS, _LEAST_HEAD_LINES = 200, 500_000, 6


@dataclass(frozen=True)
class Text:
    path: Path
    data: bytes
    #: The first lines, with their line ends.
    head: list[str]
    separator: str

    def rows(self, lines: Iterable[str] | None = None) -> list[list[str]]:
        """The cells of each line of the head, or of `lines`."""
        return [_cells(line, self.separator) for line in (self.head if lines is None else lines)]


def is_comment(text: str) -> bool:
    return text.lstrip('\ufeff" ').startswith(COMMENT_MARKS)


def _cells(line: str, separator: str) -> list[str]:
    line = line.lstrip("\ufeff").strip("\r\n")
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "))
    except csv.Error:
        return [line]


def _separator(head: list[str]) -> str:
    """The one that cuts the most lines into equally many cells."""
    lines = [line for line in head if line.strip()]
    lines = [line for line in lines if not is_comment(line)] or lines

    def regular_lines(separator: str) -> int:
        widths = Counter(len(_cells(line, separator)) for line in lines if separator in line)
        widths.pop(1, None)
        if not widths or 2 * widths.total() < len(lines):
            return 0
        width, count = widths.most_common(1)[0]
        # R leaves out the header's first cell.
        return count + 1 if widths[width - 1] else count

    marks = {separator: regular_lines(separator) for separator in SEPARATORS[:-1]}
    best = max(marks, key=marks.__getitem__)
    return best if marks[best] or not regular_lines(" ") else " "


def _unpacked(path: Path) -> bytes:
    pieces: list[bytes] = []
    size = 0
    try:
        with pa.input_stream(
            path, compression="gzip" if path.suffix.lower() == ".gz" else "detect"
        ) as stream:
            while max(size, path.stat().st_size) <= MAX_TEXT_BYTES and (piece := stream.read(1 << 24)):
                pieces.append(piece)
                size += len(piece)
    except OSError as error:
        raise JdebenchError(
            f"{path} cannot be read ({error}). Is it complete, and named for what it is?"
        ) from None
    if max(size, path.stat().st_size) > MAX_TEXT_BYTES:
        raise JdebenchError(
            f"{path} holds over {MAX_TEXT_BYTES / 1e9:g} GB of text, the limit. Save it as Parquet or h5ad."
        )
    return b"".join(pieces)


def not_utf8(path: Path) -> JdebenchError:
    return JdebenchError(
        f"{path} is not UTF-8 text. Save it as 'CSV UTF-8', or give it the ending of its format: "
        ".gz, .xlsx, .parquet or .h5ad."
    )


def read_text(path: Path, *, whole: bool = False) -> Text:
    """Read a file, and split off its first lines, or with `whole` all of them."""
    data, head, lines, characters = _unpacked(path), [], 0, 0
    try:
        for line in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline=""):
            head.append(line)
            if "\0" in line:
                raise not_utf8(path)
            if line.strip() and not is_comment(line):
                lines, characters = lines + 1, characters + len(line)
            enough = lines >= _HEAD_LINES or (characters > _HEAD_CHARACTERS and lines >= _LEAST_HEAD_LINES)
            if enough and not whole:
                break
    except UnicodeDecodeError:
        raise not_utf8(path) from None
    if not any(line.strip("\ufeff \t\r\n") for line in head):
        raise JdebenchError(f"{path} is empty.")
    return Text(path, data, head, _separator(head[: 5 * _HEAD_LINES] if whole else head))


def read_columns(text: Text, first_line: int, width: int, notes: list[str]) -> list[pa.Array]:
    """The cells from line `first_line` (from 0) on. Comments and blank lines are passed over."""
    ragged, remarks = [], []

    def irregular(row: Any) -> str:
        cells = [cell for cell in _cells(row.text, text.separator) if cell.strip()]
        if not cells or is_comment(row.text):
            return "skip"
        if row.actual_columns == 1 and " " in cells[0].strip():
            remarks.append(cells[0])
            return "skip"
        ragged.append((row.text, row.actual_columns))
        return "error"

    start = sum(len(line.encode()) for line in text.head[:first_line])
    names = [str(column) for column in range(width)]
    longest_line = max(map(len, text.head))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text.data)[start:]),
            # Each block costs one array a column, so a wide table needs large ones.
            pyarrow.csv.ReadOptions(
                column_names=names,
                use_threads=False,
                block_size=min(max(1 << 27, 256 * longest_line), 1 << 30),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=text.separator, newlines_in_values=True, invalid_row_handler=irregular
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        if ragged:
            line, count = ragged[0]
            offset = text.data.find(b"\n" + line.encode(), max(start - 1, 0)) + 1
            place = text.data.count(b"\n", 0, offset) + 1
            raise JdebenchError(
                f"{text.path}, line {place} ({line[:40]!r}...) has {count} cells, but the table has {width} "
                "columns. Correct or delete that line; was the file cut short?"
            ) from None
        if "UTF8" in str(error):
            raise not_utf8(text.path) from None
        raise JdebenchError(f"{text.path} holds no readable table below its header ({error}).") from None
    notes += [f"Skipped the line {remark[:60]!r}, which holds no values." for remark in remarks[:5]]
    columns = [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]
    if b'"' in text.data and text.data.count(b"\n", start) > table.num_rows + 1:
        _refuse_swallowed_lines(text, columns)
    return columns


def _refuse_swallowed_lines(text: Text, columns: list[pa.Array]) -> None:
    cells = pa.chunked_array(columns)
    for cell in cells.filter(pc.match_substring(cells, "\n")).to_pylist():
        if cell.count(text.separator) >= len(columns) - 1:
            raise JdebenchError(
                f"{text.path} has an unclosed quotation mark before {cell[:40]!r}, which hides whole lines. "
                "Close or delete it."
            )
