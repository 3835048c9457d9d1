"""The ways to read a table as a matrix: samples across its columns, or down its rows."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import JdebenchError
from .grid import Grid
from .names import counted, some
from .numbers import cell_kinds, is_text, to_numbers

FEATURECOUNTS = ("chr", "start", "end", "strand", "length")
#: Rows and columns that sum up the others: a spreadsheet's, HTSeq's and STAR's.
SUMMARIES = frozenset(
    {"total", "totals", "grand total", "sum", "mean", "average"}
    | {"__no_feature", "__ambiguous", "__too_low_aqual", "__not_aligned", "__alignment_not_unique"}
    | {"n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous"}
)
_PROBE_ROWS, _NAME_COLUMNS = 12, 8


@dataclass(frozen=True)
class Layout:
    """One reading of a file. The numbers are parsed only once a reading is chosen."""

    source: str
    samples: list[str]
    genes: list[str]
    #: Takes positions of samples, and returns those samples x genes.
    values: Callable[[np.ndarray], np.ndarray]
    #: What the file says about each sample.
    annotations: pd.DataFrame = field(default_factory=pd.DataFrame)
    genes_in: str = "rows"
    notes: Sequence[str] = ()
    #: Only GCT defines an order of samples that a CLS file can follow.
    takes_cls: bool = False


def _columns_of_words(grid: Grid) -> list[int]:
    texts = [i for i, column in enumerate(grid.columns) if is_text(column)]
    if not texts:
        return []
    rows = min(_PROBE_ROWS, grid.n_rows)
    cells = pa.concat_arrays([grid.columns[i][grid.n_rows - rows :] for i in texts])
    numbers, words = (kind.reshape(len(texts), rows).sum(axis=1) for kind in cell_kinds(cells))
    # The last rows only raise the suspicion: a few stray words must not turn a gene into a remark.
    suspects = [i for i, suspect in zip(texts, (words > 0) | (numbers == 0), strict=True) if suspect]
    kinds = {i: cell_kinds(grid.columns[i][:2000]) for i in suspects}
    return [i for i, (numbers, words) in kinds.items() if words.sum() > numbers.sum()]


def _name_column(grid: Grid, words: list[int]) -> int:
    """The first column, unless it just numbers the rows beside a column of names."""
    if words and words[0] == 1 and grid.header[0].casefold() in ("", "unnamed: 0", "index", "#", "x"):
        first = grid.texts(0)
        if all(cell.isdigit() for cell in first) and (len(set(grid.texts(1))) > len(first) / 2):
            return 1
    return 0


def _is_summary(name: str) -> bool:
    return name.casefold().rstrip(":") in SUMMARIES or name.startswith("# ")


def _gene_names(names: Sequence[str]) -> list[str]:
    return [name or "unnamed" for name in names]


def genes_in_rows(
    grid: Grid,
    id_column: int,
    sample_columns: Sequence[int],
    annotation_rows: int = 0,
    *,
    decimal: str | None = None,
    notes: Sequence[str] = (),
) -> Layout:
    """The first `annotation_rows` rows describe the samples."""
    ids = grid.texts(id_column)
    described = {
        ids[row]: np.array(grid.row(row), object)[list(sample_columns)] for row in range(annotation_rows)
    }
    rows = np.arange(len(ids)) >= annotation_rows
    summaries = [row for row, name in enumerate(ids) if rows[row] and _is_summary(name)]
    rows[summaries] = False
    if summaries:
        notes = [*notes, f"Left out as no gene: {some(ids[row] for row in summaries)}."]
    samples, genes = (
        [grid.header[i] for i in sample_columns],
        _gene_names(np.array(ids, object)[rows].tolist()),
    )

    def values(chosen: np.ndarray) -> np.ndarray:
        def place(column: int, row: int) -> str:
            return f"In {grid.source}, the value of gene {genes[row]}, sample {samples[chosen[column]]}"

        cells = grid.with_columns([sample_columns[i] for i in chosen]).with_rows(rows).columns
        return to_numbers(cells, place, source=grid.source, separator=grid.separator, decimal=decimal)

    return Layout(grid.source, samples, genes, values, pd.DataFrame(described), "rows", notes)


def _leading_annotations(grid: Grid, id_column: int, columns: list[int], asked: Collection[str]) -> int:
    for row, name in enumerate(grid.columns[id_column][: grid.n_rows - 1].cast(pa.large_string())):
        cells = [grid.columns[i][row : row + 1].cast(pa.large_string()) for i in columns[:200]]
        numbers, words = cell_kinds(pa.concat_arrays(cells))
        if (numbers.any() or not words.any()) and str(name).strip().casefold() not in asked:
            return row
    return grid.n_rows - 1


def _across(grid: Grid, words: list[int], asked: Collection[str], decimal: str | None) -> list[Layout]:
    id_column = _name_column(grid, words)
    lowered = [name.casefold() for name in grid.header]
    described = set(words) | {i for i, name in enumerate(lowered) if _is_summary(name)}
    if set(FEATURECOUNTS) <= set(lowered):
        described |= {lowered.index(name) for name in FEATURECOUNTS}
    columns = [i for i in range(id_column + 1, len(lowered)) if i not in described]
    if not columns:
        return []
    notes = []
    if ignored := [grid.header[i] or "(unnamed)" for i in sorted(described - {id_column})]:
        notes.append(f"Took {counted(len(ignored), 'column')} as no sample: {some(ignored)}.")
    leading = _leading_annotations(grid, id_column, columns, asked)
    layouts = [genes_in_rows(grid, id_column, columns, leading, decimal=decimal, notes=notes)]
    # With a header of several rows, any of them may hold the names.
    for row in range(min(leading, _NAME_COLUMNS)):
        renamed = Grid(grid.source, grid.row(row), grid.columns, grid.separator)
        layouts.append(genes_in_rows(renamed, id_column, columns, leading, decimal=decimal, notes=notes))
    return layouts


def _down(grid: Grid, words: list[int], asked: Collection[str], decimal: str | None) -> list[Layout]:
    lowered = [name.casefold() for name in grid.header]
    described = sorted({*words, *(i for i, name in enumerate(lowered) if name in asked or not name)})
    first = grid.texts(0)
    numbered = lowered[0] in ("id", "index", "sample", "sample_id", "unnamed: 0")
    if 0 not in described and (
        numbered or (not words and all(map(str.isdigit, first)) and len(set(first)) == len(first))
    ):
        described.insert(0, 0)
    columns = sorted(set(range(len(lowered))).difference(described))
    columns = [i for i in columns if not _is_summary(lowered[i])]
    if not columns:
        return []
    rows = np.array([not _is_summary(name) for name in first])
    kept = grid.with_columns(described).with_rows(rows) if described else None
    annotations = pd.DataFrame({kept.header[i]: kept.texts(i) for i in range(len(described))} if kept else {})
    genes = _gene_names([grid.header[i] for i in columns])
    notes = [
        f"Took the rows as samples, and as no gene: {some(grid.header[i] or '(unnamed)' for i in described)}."
    ]

    def layout(samples: list[str]) -> Layout:
        def values(chosen: np.ndarray) -> np.ndarray:
            def place(column: int, row: int) -> str:
                return f"In {grid.source}, the value of gene {genes[column]}, sample {samples[chosen[row]]}"

            wanted = np.isin(np.arange(len(rows)), np.flatnonzero(rows)[chosen])
            cells = grid.with_columns(columns).with_rows(wanted).columns
            return to_numbers(cells, place, source=grid.source, separator=grid.separator, decimal=decimal).T

        return Layout(grid.source, samples, genes, values, annotations, "columns", notes)

    names = [kept.texts(i) for i in range(min(len(described), _NAME_COLUMNS))] if kept else []
    names.sort(key=lambda cells: len(set(cells)) < len(cells))
    if not names or 2 * len(set(names[0])) <= len(names[0]):
        names.insert(0, [f"row {row + 1}" for row in range(int(rows.sum()))])
    return [layout(samples) for samples in names]


def table_layouts(
    grid: Grid, asked: Collection[str], decimal: str | None, *, alone: bool = True
) -> list[Layout]:
    """Every reading of a plain table. `asked` holds lower-case names that describe samples, such as "class"."""
    words = _columns_of_words(grid)
    layouts = [*_across(grid, words, asked, decimal), *_down(grid, words, asked, decimal)]
    if alone and not layouts:
        raise JdebenchError(
            f"{grid.source} has no column of numbers; its first row is {some(grid.row(0), 4)}. "
            "The expression matrix comes first, and the sample sheet after --samples."
        )
    return layouts
