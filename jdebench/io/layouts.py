"""The ways to read a table as a matrix: samples across its columns, or down its rows."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted, first_few

from .annotation import describes_genes, describes_samples, names_genes, titles_gene_names
from .grid import Grid
from .numbers import cell_kinds, is_text, to_numbers

FEATURECOUNTS = ("chr", "start", "end", "strand", "length")
#: Rows and columns that sum up the others: a spreadsheet's, HTSeq's and STAR's.
SUMMARIES = frozenset(
    {"total", "totals", "grand total", "sum", "mean", "average"}
    | {"__no_feature", "__ambiguous", "__too_low_aqual", "__not_aligned", "__alignment_not_unique"}
    | {"n_unmapped", "n_multimapping", "n_nofeature", "n_ambiguous"}
)
GENE_HEADERS = ("gene", "genes", "gene_id", "geneid", "gene_name", "gene_symbol", "symbol", "id", "name")
UNNAMED = "unnamed"
_ROW_NUMBERS = ("", "unnamed: 0", "index", "#", "x")
_SAMPLE_TITLES = ("sample", "patient", "subject", "donor")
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
    #: Columns that were passed over for holding mostly text, each with one such cell.
    wordy: Mapping[str, str] = field(default_factory=dict)
    #: Other names of the genes, by the title of their column.
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Where a file can be read piecemeal: takes positions of samples, and yields dense or sparse blocks.
    blocks: Callable[[np.ndarray], Iterator[Any]] | None = None
    #: The title of the column that `genes` come from.
    gene_title: str = ""
    #: Titles of the columns that are not samples.
    set_aside: Sequence[str] = ()
    #: False where `samples` only counts the rows.
    has_sample_names: bool = True

    def with_samples(self, keep: np.ndarray) -> Self:
        values, blocks = self.values, self.blocks
        return replace(
            self,
            samples=[self.samples[i] for i in keep],
            values=lambda chosen: values(keep[chosen]),
            blocks=None if blocks is None else lambda chosen: blocks(keep[chosen]),
            annotations=self.annotations.iloc[keep] if self.annotations.shape[1] else self.annotations,
        )

    def with_genes(self, keep: np.ndarray) -> Self:
        values, blocks = self.values, self.blocks
        return replace(
            self,
            genes=[self.genes[i] for i in keep],
            values=lambda chosen: values(chosen)[:, keep],
            blocks=None if blocks is None else lambda chosen: (block[:, keep] for block in blocks(chosen)),
            aliases={title: [names[i] for i in keep] for title, names in self.aliases.items()},
        )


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


def _first_word(grid: Grid, column: int, id_column: int) -> str:
    row = int(np.argmax(cell_kinds(grid.columns[column][:2000])[1]))
    gene, cell = grid.columns[id_column][row], str(grid.columns[column][row])
    return f"gene {gene}, sample {grid.header[column]} is {cell[:40]!r}"


def _could_be_ids(cells: list[str]) -> bool:
    return all(map(str.isdigit, filter(None, cells))) and 10 * len(set(cells)) >= 9 * len(cells)


def _starts_with_annotation(grid: Grid, words: list[int]) -> bool:
    """Whether the first column holds something like chromosomes, positions or types."""
    title = grid.header[0]
    if title.casefold() in _ROW_NUMBERS or title.casefold().endswith("id"):
        return False
    return (0 in words or describes_genes(title)) and not names_genes(title, grid.texts(0))


def _id_columns(grid: Grid, words: list[int]) -> list[int | None]:
    """The columns that may name the genes, likeliest first. None stands for no such column."""
    if _starts_with_annotation(grid, words):
        titled = [i for i, title in enumerate(grid.header) if i and titles_gene_names(title)]
        if found := titled or [i for i in words if names_genes(grid.header[i], grid.texts(i))]:
            return [found[0]]
    if 0 in words and (grid.header[0].casefold() not in FEATURECOUNTS or len(words) == 1):
        return [0]
    names = max(
        words,
        key=lambda i: (len(set(grid.texts(i))), grid.header[i].casefold() in GENE_HEADERS),
        default=None,
    )
    title, first = grid.header[0].casefold(), grid.texts(0)
    if title in _ROW_NUMBERS and names is not None and first[0] in ("0", "1") and _could_be_ids(first):
        return [names]
    if title in _ROW_NUMBERS or title in GENE_HEADERS:
        return [0]
    return [0, names] if _could_be_ids(first) else [names, 0]


def _is_summary(name: str) -> bool:
    return name.casefold().rstrip(":") in SUMMARIES or name.startswith("# ")


def _gene_names(names: Sequence[str]) -> list[str]:
    return [name or UNNAMED for name in names]


def genes_in_rows(
    grid: Grid,
    id_column: int,
    sample_columns: Sequence[int],
    annotation_rows: int = 0,
    *,
    decimal: str | None = None,
    notes: Sequence[str] = (),
    asked: Collection[str] = (),
) -> Layout:
    """The first `annotation_rows` rows describe the samples, and the other columns the genes."""
    ids = grid.texts(id_column)
    described = {
        ids[row]: np.array(grid.row(row), object)[list(sample_columns)] for row in range(annotation_rows)
    }
    rows = np.arange(len(ids)) >= annotation_rows
    summaries = [row for row, name in enumerate(ids) if rows[row] and _is_summary(name)]
    rows[summaries] = False
    if summaries:
        notes = [*notes, f"Left out, since they are not genes: {first_few(ids[row] for row in summaries)}."]
    samples, genes = (
        [grid.header[i] for i in sample_columns],
        _gene_names(np.array(ids, object)[rows].tolist()),
    )

    def values(chosen: np.ndarray) -> np.ndarray:
        def place(column: int, row: int) -> str:
            return f"In {grid.source}, the value of gene {genes[row]}, sample {samples[chosen[column]]}"

        cells = grid.with_columns([sample_columns[i] for i in chosen]).with_rows(rows).columns
        return to_numbers(cells, place, source=grid.source, separator=grid.separator, decimal=decimal)

    others = sorted(set(range(len(grid.header))).difference(sample_columns, [id_column]))
    cells = {grid.header[i]: np.array(grid.texts(i), object)[rows].tolist() for i in others}
    return Layout(
        grid.source,
        samples,
        genes,
        values,
        pd.DataFrame(described),
        "rows",
        notes,
        aliases={
            title or "(unnamed)": names
            for title, names in cells.items()
            if title.casefold() in asked or names_genes(title, names)
        },
        gene_title=grid.header[id_column],
        set_aside=list(cells),
    )


def _leading_annotations(grid: Grid, id_column: int, columns: list[int], asked: Collection[str]) -> int:
    for row, name in enumerate(grid.columns[id_column][: grid.n_rows - 1].cast(pa.large_string())):
        cells = [grid.columns[i][row : row + 1].cast(pa.large_string()) for i in columns[:200]]
        numbers, words = cell_kinds(pa.concat_arrays(cells))
        title = str(name).strip().casefold()
        if (numbers.any() or not words.any()) and title not in asked and not describes_samples(title):
            return row
    return grid.n_rows - 1


def _across(
    grid: Grid, words: list[int], id_column: int | None, asked: Collection[str], decimal: str | None
) -> list[Layout]:
    if id_column is None:
        numbers = pa.array(np.arange(1, grid.n_rows + 1))
        numbered = replace(grid, header=[*grid.header, ""], columns=[*grid.columns, numbers])
        layouts = _across(numbered, words, len(grid.header), asked, decimal)
        return [
            replace(one, notes=["No column names the genes, so they are numbered from 1."]) for one in layouts
        ]
    titles = [name.casefold() for name in grid.header]
    described = set(words) | {i for i, name in enumerate(titles) if _is_summary(name)}
    if set(FEATURECOUNTS) <= set(titles):
        described |= {titles.index(name) for name in FEATURECOUNTS}
    if titles[0] in _ROW_NUMBERS:
        described.add(0)
    titled = {i for i, title in enumerate(titles) if title in asked or describes_genes(title)}
    # A sheet may still show that a column with such a title, say "End", is a sample.
    readings = [described | titled, described] if titled - described - {id_column} else [described]
    return [one for aside in readings for one in _beside(grid, words, id_column, aside, asked, decimal)]


def _beside(
    grid: Grid,
    words: list[int],
    id_column: int,
    described: set[int],
    asked: Collection[str],
    decimal: str | None,
) -> list[Layout]:
    """The readings in which the samples are the columns other than `described`."""
    columns = [i for i in range(len(grid.header)) if i not in described and i != id_column]
    if not columns:
        return []
    notes = []
    if ignored := [grid.header[i] or "(unnamed)" for i in sorted(described - {id_column})]:
        notes.append(
            f"Took {counted(len(ignored), 'column')} as annotation, not as samples: {first_few(ignored)}."
        )
    leading = _leading_annotations(grid, id_column, columns, asked)
    if leading:
        notes.append(
            "Took as sample annotation, not as genes: "
            f"{first_few(_gene_names(grid.texts(id_column)[:leading]))}."
        )
    layout = genes_in_rows(grid, id_column, columns, leading, decimal=decimal, notes=notes, asked=asked)
    wordy = {grid.header[i]: _first_word(grid, i, id_column) for i in words if i != id_column}
    layouts = [replace(layout, wordy=wordy)]
    # With a header of several rows, any of them may hold the names.
    for row in range(min(leading, _NAME_COLUMNS)):
        names = grid.row(row)
        renamed = genes_in_rows(replace(grid, header=names), id_column, columns, leading, decimal=decimal)
        layouts.append(replace(layout, samples=renamed.samples, values=renamed.values))
    return layouts


def _descriptions(grid: Grid, words: list[int], asked: Collection[str]) -> list[list[int]]:
    """The sets of columns that may describe samples in rows, likeliest first."""
    titles = [name.casefold() for name in grid.header]
    titled = (i for i, name in enumerate(titles) if name in asked or not name or describes_samples(name))
    described = sorted({*words, *titled})
    if 0 in described or not _could_be_ids(grid.texts(0)):
        return [described]
    # Whole numbers in the first column are names, unless it looks like the counts beside it.
    beside = next((i for i in range(1, len(titles)) if i not in described), 0)
    named = titles[0].startswith(_SAMPLE_TITLES) or titles[0] in ("id", *_ROW_NUMBERS)
    if named or not all(map(str.isdigit, grid.texts(beside))):
        return [[0, *described]]
    return [described, [0, *described]]


def _down(grid: Grid, words: list[int], described: list[int], decimal: str | None) -> list[Layout]:
    titles, first = [name.casefold() for name in grid.header], grid.texts(0)
    columns = sorted(set(range(len(titles))).difference(described))
    columns = [i for i in columns if not _is_summary(titles[i])]
    if not columns:
        return []
    rows = np.array([not _is_summary(name) for name in first])
    kept = grid.with_columns(described).with_rows(rows) if described else None
    annotations = pd.DataFrame({kept.header[i]: kept.texts(i) for i in range(len(described))} if kept else {})
    genes = _gene_names([grid.header[i] for i in columns])
    no_genes = first_few(grid.header[i] or "(unnamed)" for i in described)
    notes = [f"Took the rows as samples. These columns are not genes: {no_genes}."]

    def layout(samples: list[str]) -> Layout:
        def values(chosen: np.ndarray) -> np.ndarray:
            def place(column: int, row: int) -> str:
                return f"In {grid.source}, the value of gene {genes[column]}, sample {samples[chosen[row]]}"

            wanted = np.isin(np.arange(len(rows)), np.flatnonzero(rows)[chosen])
            cells = grid.with_columns(columns).with_rows(wanted).columns
            return to_numbers(cells, place, source=grid.source, separator=grid.separator, decimal=decimal).T

        return Layout(grid.source, samples, genes, values, annotations, "columns", notes)

    names = [kept.texts(i) for i in range(min(len(described), _NAME_COLUMNS))] if kept else []
    # Ages that happen to differ are no names.
    names = [
        cells
        for i, cells in zip(described, names, strict=False)
        if i == 0 or i in words or not describes_samples(titles[i]) or titles[i].startswith(_SAMPLE_TITLES)
    ]
    names.sort(key=lambda cells: len(set(cells)) < len(cells))
    if not names or 2 * len(set(names[0])) <= len(names[0]):
        numbered = layout([f"row {row + 1}" for row in range(int(rows.sum()))])
        return [replace(numbered, has_sample_names=False), *map(layout, names)]
    return [layout(samples) for samples in names]


def table_layouts(
    grid: Grid, asked: Collection[str], decimal: str | None, *, alone: bool = True
) -> list[Layout]:
    """Every reading of a plain table. `asked` holds lower-case names that are no genes, such as "class"."""
    words = _columns_of_words(grid)
    layouts = [one for ids in _id_columns(grid, words) for one in _across(grid, words, ids, asked, decimal)]
    layouts += [
        one
        for described in _descriptions(grid, words, asked)
        for one in _down(grid, words, described, decimal)
    ]
    if alone and not layouts:
        raise JdebenchError(
            f"{grid.source} has no column of numbers; its first row is {first_few(grid.row(0), 4)}. "
            "The expression matrix comes first, and the sample sheet after --samples."
        )
    return layouts
