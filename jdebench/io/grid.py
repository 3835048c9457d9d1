"""A table's header and cells, from text, a workbook or Parquet, before anything is taken for a gene."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from jdebench.core.errors import JdebenchError, unknown_name

from .delimited import Text, is_comment, read_columns
from .limits import require_size
from .numbers import cell_kinds, is_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PARQUET = (".parquet", ".parq", ".pq")


@dataclass(frozen=True)
class Grid:
    #: The file, and its worksheet, for messages.
    source: str
    header: list[str]
    #: Text, or numbers where the file stores them as such.
    columns: list[pa.Array]
    separator: str = ""

    @property
    def n_rows(self) -> int:
        return len(self.columns[0])

    def texts(self, column: int) -> list[str]:
        cells = self.columns[column].cast(pa.large_string()).fill_null("")
        return pc.utf8_trim_whitespace(cells).to_pylist()

    def row(self, row: int) -> list[str]:
        return [cell_text(column[row].as_py()) for column in self.columns]

    def with_columns(self, keep: Sequence[int]) -> Self:
        return replace(self, header=[self.header[i] for i in keep], columns=[self.columns[i] for i in keep])

    def with_rows(self, keep: np.ndarray) -> Self:
        if keep.all():
            return self
        mask = pa.array(keep)
        return replace(self, columns=[column.filter(mask) for column in self.columns])

    def without_blanks(self) -> Self:
        """Without the rows and unnamed columns that hold nothing."""
        grid = self.with_columns([i for i, name in enumerate(self.header) if name or any(self.texts(i))])
        blank = np.ones(self.n_rows, bool)
        for column in grid.columns:
            empty = pc.equal(pc.utf8_trim_whitespace(column), "") if is_text(column) else column.is_null()
            blank &= empty.fill_null(True).to_numpy(zero_copy_only=False)
            if not blank.any():
                break
        if blank.all() or len(grid.header) < 2:
            raise no_table(self.source)
        return grid.with_rows(~blank)


def no_table(source: object) -> JdebenchError:
    return JdebenchError(f"{source} holds no table of names and values, with a header above them.")


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return "" if value is None else str(value).strip()


def filled(row: Sequence[str]) -> int:
    return len(row) - list(map(str.strip, row)).count("")


def _mostly_numbers(row: Sequence[str]) -> bool:
    numbers, words = cell_kinds(pa.array(row[1:200], pa.large_string()))
    return bool(numbers.sum() > words.sum())


def find_header(rows: Sequence[Sequence[str]], source: object) -> tuple[int, int]:
    """The first row that is as full as the table, below any titles and comments; and the table's width."""
    body = [row for row in rows if filled(row) > 1 and not is_comment(row[0])]
    if not body:
        raise no_table(source)
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    fullest = max(filled(row) for row in body if len(row) == width)
    full = [i for i, row in enumerate(rows) if 2 * filled(row) > fullest and len(row) >= width - 1]
    for row, following in pairwise(full):
        # A header may itself start with "#".
        if not is_comment(rows[row][0]) or (
            not is_comment(rows[following][0]) and _mostly_numbers(rows[following])
        ):
            return row, width
    raise no_table(source)


def text_grid(text: Text, notes: list[str], header_line: int | None = None) -> Grid:
    rows = text.rows()
    skipped = header_line or 0
    line, width = find_header(rows[skipped:], text.path)
    header = [cell.strip() for cell in rows[skipped + line]]
    while len(header) > width and not header[-1]:
        header.pop()
    if len(header) > width:
        raise JdebenchError(
            f"{text.path} has {len(header)} names in its header, but {width} cells in the rows below. "
            "Put quotation marks around names that hold the separator."
        )
    columns = read_columns(text, skipped + line + 1, width, notes)
    if len(header) < width:
        # Either each row ends in a separator, or R left out the cell above the row names.
        trailing = header[-1] and not pc.any(pc.not_equal(columns[-1], "")).as_py()
        header = [*header, ""] if trailing else ["", *header]
    require_size((len(columns[0]), width), text.path)
    return Grid(str(text.path), header, columns, text.separator).without_blanks()


def worksheets(path: Path, wanted: str | None = None) -> dict[str, list[list[str]]]:
    """The rows of each worksheet that holds any."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            if wanted is not None and wanted not in workbook.sheet_names:
                raise unknown_name("worksheet", wanted, workbook.sheet_names)
            for name in workbook.sheet_names if wanted is None else [wanted]:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                require_size((sheet.height, sheet.width), path)
                if sheet.height:
                    sheets[name] = [list(map(cell_text, row)) for row in sheet.to_python()]
    except CalamineError as error:
        raise JdebenchError(f"{path} is not a readable workbook ({error}). Save it again as xlsx.") from None
    if not sheets:
        raise JdebenchError(f"{path} is empty.")
    return sheets


def workbook_grids(path: Path, worksheet: str | None) -> list[Grid]:
    grids = []
    for name, rows in worksheets(path, worksheet).items():
        source = f"{path}, worksheet {name!r}"
        try:
            line, _ = find_header(rows[:200], source)
            columns = [pa.array(cells, pa.large_string()) for cells in zip(*rows[line + 1 :], strict=True)]
            grids.append(Grid(source, rows[line], columns).without_blanks())
        except JdebenchError:
            continue  # A worksheet of remarks.
    if not grids:
        raise no_table(path)
    return grids


def _parquet_parts(folder: Path) -> list[Path]:
    """The files of a table that Spark, DuckDB or arrow wrote as a folder."""
    parts = [*folder.glob("*"), *folder.glob("*=*/**/*")]
    return sorted(part for part in parts if part.suffix.lower() in _PARQUET and part.name[0] not in "._")


def is_parquet(path: Path) -> bool:
    return bool(_parquet_parts(path)) if path.is_dir() else path.suffix.lower() in _PARQUET


def _parquet_table(path: Path) -> pa.Table:
    import pyarrow.parquet

    if not path.is_dir():
        file = pyarrow.parquet.ParquetFile(path)
        require_size((file.metadata.num_rows, file.metadata.num_columns), path)
        return file.read(use_threads=False)
    from pyarrow.dataset import dataset as open_dataset

    parts = list(map(str, _parquet_parts(path)))
    dataset = open_dataset(parts, partitioning="hive", partition_base_dir=str(path))
    if len({tuple(part.physical_schema.names) for part in dataset.get_fragments()}) > 1:
        raise JdebenchError(f"The Parquet files in {path} have different columns. Name one of them.")
    require_size((dataset.count_rows(), len(dataset.schema)), path)
    return dataset.to_table(use_threads=False)


def _is_number(column: pa.Array) -> bool:
    return pa.types.is_floating(column.type) or pa.types.is_integer(column.type)


def _numbers_or_text(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = _numbers_or_text(column.dictionary).take(column.indices)
    if pa.types.is_nested(column.type):
        return pa.array([cell_text(cell) for cell in column.to_pylist()], pa.large_string())
    if pa.types.is_decimal(column.type):
        # By way of the digits, for the same nearest float as from a text file.
        return column.cast(pa.large_string()).cast(pa.float64())
    return column if _is_number(column) else column.cast(pa.large_string())


def parquet_grid(path: Path) -> Grid:
    try:
        table = _parquet_table(path)
        cells = [_numbers_or_text(column.combine_chunks()) for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise JdebenchError(f"{path} is not a readable Parquet table ({error}).") from None
    names, index = table.column_names, (table.schema.pandas_metadata or {}).get("index_columns", [])
    # pandas stores its index last, or, if it counts up, as a description alone.
    for level in index:
        if isinstance(level, dict) and (level["name"] or all(map(_is_number, cells))):
            counted = range(level["start"], level["stop"], level["step"])
            if len(counted) != table.num_rows:
                continue  # It describes only one part, or the table before another program filtered it.
            names, index = [level["name"] or "", *names], []
            cells = [pa.array(counted), *cells]
    header = ["" if name.startswith("__index_level_") else name.strip() for name in names]
    order = sorted(range(len(names)), key=lambda column: names[column] not in index)
    return Grid(str(path), header, cells).with_columns(order).without_blanks()
