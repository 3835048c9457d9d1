"""The small files beside a matrix: sample sheets, CLS labels, and lists of genes or pairs."""

import csv
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from jdebench.core.csv_files import as_written
from jdebench.core.errors import JdebenchError
from jdebench.core.names import first_few

from .annotation import titles_gene_names
from .delimited import is_comment, read_text
from .formats import existing_file
from .grid import WORKBOOKS, filled, is_parquet, parquet_grid, worksheets
from .layouts import GENE_HEADERS


def _key(name: str) -> str:
    return name.casefold().lstrip("# ").replace(" ", "_").replace("-", "_").replace(".", "_")


def _rows(path: Path, is_header: Callable[[list[str]], bool]) -> list[list[str]]:
    """The rows that hold anything; of a workbook, those of the first worksheet with a fitting header."""
    if is_parquet(path):
        grid = parquet_grid(path)
        rows = [grid.header, *map(list, zip(*map(grid.texts, range(len(grid.header))), strict=True))]
    elif path.suffix.lower() in WORKBOOKS:
        sheets = list(worksheets(path).values())
        rows = next((rows for rows in sheets if any(map(is_header, rows[:50]))), sheets[0])
    else:
        text = read_text(path, whole=True)
        # A quotation mark in a comment must not open a cell.
        lines = (line.lstrip("\ufeff") for line in text.head)
        lines = (line.replace('"', "") if line[:1] == "#" and line.count('"') % 2 else line for line in lines)
        lines = (line.strip() for line in lines) if text.separator == " " else lines
        try:
            rows = list(csv.reader(lines, delimiter=text.separator, skipinitialspace=True))
        except csv.Error as error:
            raise JdebenchError(
                f"{path} is not a readable table ({error}). Is a quotation mark unclosed?"
            ) from None
    return [[cell.strip() for cell in row] for row in rows if filled(row)]


def read_sheet(path: str | Path, class_column: str | None = None) -> pd.DataFrame:
    """A sample sheet, all as text."""
    path = existing_file(path)

    def is_header(row: list[str]) -> bool:
        return _key(class_column or "class") in map(_key, row)

    rows = _rows(path, is_header)
    body = [row for row in rows if filled(row) > 1 and not is_comment(row[0])]
    if len(body) < 2:
        raise JdebenchError(
            f"{path} is not a sample sheet, which needs a header and each sample's name and class."
        )
    width = Counter(map(len, body)).most_common(1)[0][0]
    named = [i for i, row in enumerate(rows[:50]) if is_header(row) and len(row) >= width - 1]
    start = named[-1] if named and is_comment(rows[named[0]][0]) else next(iter(named), None)
    if start is None:
        start = next(i for i, row in enumerate(rows) if row in body[:50] and len(row) >= width - 1)
    header, records = rows[start], []
    if len(header) == width - 1:
        trailing = not any(row[-1] for row in rows[start + 1 :] if len(row) == width)
        header = [*header, ""] if trailing else ["", *header]
    for row in rows[start + 1 :]:
        if row == rows[start] or (is_comment(row[0]) and filled(row) < filled(header)):
            continue
        if any(row[len(header) :]):
            raise JdebenchError(
                f"In {path}, the row of {row[0]!r} has {len(row)} cells, but the header has {len(header)}. "
                "Put quotation marks around cells that hold the separator."
            )
        records.append((row + [""] * len(header))[: len(header)])
    sheet = pd.DataFrame(records, columns=header, dtype=object).drop_duplicates()
    used = [bool(name) or sheet.iloc[:, i].any() for i, name in enumerate(header)]
    return sheet.loc[:, used].reset_index(drop=True)


def read_cls(path: Path) -> pd.Categorical:
    """GenePattern's class file: the sizes, the class names, then a label for each column of the GCT."""
    lines = [line.strip("\ufeff").split() for line in read_text(path, whole=True).head if line.strip()]
    if len(lines) < 3 or not lines[0][0].isdecimal() or not lines[1][0].startswith("#"):
        raise JdebenchError(
            f"{path} is not a CLS file of classes: its lines must be like '4 2 1', '# A B' and '0 0 1 1'."
        )
    names, labels = " ".join(lines[1]).lstrip("#").split(), [label for line in lines[2:] for label in line]
    found = list(dict.fromkeys(labels))
    if len(labels) != int(lines[0][0]) or len(found) > len(set(names)) or len(set(names)) < len(names):
        raise JdebenchError(
            f"{path} declares {lines[0][0]} samples of {first_few(names)}, but has {len(labels)} labels "
            f"of {len(found)} kinds. Correct its first two lines."
        )
    if not set(found) <= set(names):
        # GenePattern counts along the names; GSEA takes them in the labels' order of appearance.
        if all(map(str.isdecimal, found)) and found != sorted(found, key=int):
            raise JdebenchError(
                f"{path} starts with label {found[0]}, which programs read as different classes. Write the "
                "class names in place of the numbers on its third line."
            )
        if len(found) < len(names):
            raise JdebenchError(
                f"{path} names {len(names)} classes, but uses {len(found)}. Correct its second line."
            )
        labels = [names[found.index(label)] for label in labels]
    return pd.Categorical(labels, categories=names)


def _fills(header: list[str], row: list[str]) -> bool:
    return len(row) >= len(header) > 1 and filled(row) > 1 and not row[0].startswith("# ")


def _listed(path: Path, find: Callable[[list[str]], list[int]]) -> list[list[str]]:
    """The names in the columns that `find` picks from a header, or all names if there is no header."""
    rows = _rows(path, lambda row: bool(find(row)))
    start = next((i for i, row in enumerate(rows[:20]) if find(row)), None)
    header, rows = ([], rows) if start is None else (rows[start], rows[start + 1 :])
    # A full row of a table is no comment, whatever its first name starts with.
    rows = [row for row in rows if not is_comment(row[0]) or _fills(header, row)]
    if header:
        # R leaves out the header's cell above the row names.
        shift = all(len(row) == len(header) + 1 and row[-1] for row in rows)
        columns = [column + shift for column in find(header)]
        rows = [[row[column] for column in columns if column < len(row)] for row in rows]
    rows = [[as_written(cell) for cell in row if cell] for row in rows if filled(row)]
    if not rows:
        raise JdebenchError(f"{path} lists no genes.")
    return rows


def _pair_columns(row: list[str]) -> list[int]:
    keys = [_key(name).replace("_", "") for name in row]
    if {"genea", "geneb"} <= set(keys):
        return [keys.index("genea"), keys.index("geneb")]
    # Alone on a line, gene1 and gene2 may well be genes.
    if len(row) > 2 and {"gene1", "gene2"} <= set(keys):
        return [keys.index("gene1"), keys.index("gene2")]
    return []


def _gene_columns(row: list[str]) -> list[int]:
    keys = list(map(_key, row))
    if row == ["", "x"]:
        return [1]  # A vector, as R writes it.
    if {"gene_a", "gene_b"} <= set(keys):
        return _pair_columns(row)
    usual = [keys.index(name) for name in GENE_HEADERS if name in keys]
    return (usual or [i for i, title in enumerate(row) if titles_gene_names(title)])[:1]


def read_genes(path: str | Path) -> list[str]:
    """Every name in a plain list, a table's `gene` column, or the genes of an earlier hits.csv."""
    return list(dict.fromkeys(name for row in _listed(existing_file(path), _gene_columns) for name in row))


def read_pairs(path: str | Path) -> list[tuple[str, str]]:
    """Two names a line, or the `gene_a` and `gene_b` of a table such as hits.csv."""
    rows = _listed(existing_file(path), _pair_columns)
    titles = next((i for i, row in enumerate(rows) if len(row) == 2), 0)
    for row in rows[titles:]:
        if len(row) != 2:
            raise JdebenchError(
                f"In {path}, the row {first_few(row, 4)!r} is not two genes. Give two names a line, or name "
                "their columns gene_a and gene_b."
            )
    return [(a, b) for a, b in rows[titles:]]


def read_hits(path: str | Path) -> pd.DataFrame | None:
    """Every column of a list that is a table, such as an earlier hits.csv, as text. Otherwise None."""

    def is_header(row: list[str]) -> bool:
        return len(row) > 1 and ({"gene_a", "gene_b"} <= set(row) or "gene" in row)

    rows = _rows(existing_file(path), is_header)
    start = next((i for i, row in enumerate(rows[:20]) if is_header(row)), None)
    if start is None:
        return None
    header, body = rows[start], rows[start + 1 :]
    shift = all(len(row) == len(header) + 1 for row in body)  # R's row names
    table = pd.DataFrame([list(map(as_written, row[shift:])) for row in body], dtype=object)
    table = table.reindex(columns=range(len(header))).fillna("").set_axis(header, axis=1)
    return table.loc[:, ~table.columns.duplicated()]
