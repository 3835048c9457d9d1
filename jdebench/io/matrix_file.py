"""From the readings of a file and its sample sheet to a labelled matrix."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import LARGE_CELLS, Matrix
from jdebench.core.names import counted, find_name, first_few, folded, make_unique

from .annotation import is_name
from .formats import existing_file
from .layouts import UNNAMED, Layout
from .limits import require_moderate
from .matching import match_samples
from .numbers import MISSING
from .sheets import read_cls, read_sheet

CLASS = "class"
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-(Mar|Sep|Oct|Nov|Dec)(-\d\d)?")


class MatrixFile(NamedTuple):
    """A file whose samples are known. Values are parsed only for those that are wanted."""

    layout: Layout
    #: The layout's sample for each row of `sheet`.
    positions: np.ndarray
    #: Indexed by sample name.
    sheet: pd.DataFrame

    def is_large(self, rows: np.ndarray) -> bool:
        """Whether it pays to read only some genes of these rows of `sheet`, and the format allows it."""
        return self.layout.blocks is not None and len(rows) * len(self.layout.genes) > LARGE_CELLS

    def blocks(self, rows: np.ndarray) -> Iterator[Any]:
        assert self.layout.blocks is not None
        return self.layout.blocks(self.positions[rows])

    def read(self, rows: np.ndarray, notes: list[str]) -> Matrix:
        """The samples in these rows of `sheet`."""
        genes, sheet = make_unique(pd.Index(self.layout.genes), notes), self.sheet.iloc[rows]
        if not len(genes):
            raise JdebenchError(f"{self.layout.source} holds no genes.")
        if dates := [gene for gene in genes if gene[0].isdigit() and _DATE.fullmatch(gene)]:
            notes.append(
                f"Some gene names are dates, as when a spreadsheet has read SEPT2: {first_few(dates)}."
            )
        # One memory order for every format, so that sums round alike.
        values = np.asfortranarray(self.layout.values(self.positions[rows]))
        aliases = pd.DataFrame(self.layout.aliases) if self.layout.aliases else None
        matrix = Matrix(values, genes, sheet.index, annotations=sheet, aliases=aliases)
        require_moderate(matrix)
        return matrix


def _named_by(layout: Layout, title: str, notes: list[str]) -> Layout:
    columns = {layout.gene_title or "(unnamed)": layout.genes, **layout.aliases}
    if not layout.aliases and folded(title) != folded(layout.gene_title):
        raise JdebenchError(
            f"{layout.source} has no column {title!r} of gene names. Leave out --gene-column."
        )
    title = list(columns)[find_name("gene column", title, columns)]
    names = columns.pop(title)
    genes = [name if is_name(name) else own for name, own in zip(names, layout.genes, strict=True)]
    if lacking := sum(not is_name(name) for name in names):
        notes.append(f"Kept the id of {counted(lacking, 'gene')} with no name in {title!r}.")
    return replace(layout, genes=genes, gene_title=title, aliases=columns)


def _with_blanks_named(layout: Layout, notes: list[str]) -> Layout:
    """A gene without a symbol goes by its id, as in cBioPortal's tables."""
    genes = list(layout.genes)
    for title, names in layout.aliases.items():
        blanks = [i for i, gene in enumerate(genes) if gene == UNNAMED and is_name(names[i])]
        for i in blanks:
            genes[i] = names[i]
        if blanks:
            notes.append(f"Took the names of {counted(len(blanks), 'unnamed gene')} from {title!r}.")
    return replace(layout, genes=genes)


def _without_genes(layout: Layout, names: Sequence[str], notes: list[str]) -> Layout:
    known = [*layout.genes, *layout.set_aside, *layout.annotations.columns]
    spellings, unwanted = set(map(folded, known)), set(map(folded, names))
    for name in names:
        if folded(name) not in spellings:
            nearest = difflib.get_close_matches(name, known, n=1)
            guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
            raise JdebenchError(
                f"--exclude names {name!r}, which is not a gene or trait of {layout.source}.{guess}"
            )
    notes.append(f"Left out, as asked: {first_few(names)}.")
    return layout.with_genes(np.flatnonzero([folded(gene) not in unwanted for gene in layout.genes]))


def choose_genes(
    file: MatrixFile, gene_column: str | None, exclude: Sequence[str], notes: list[str]
) -> MatrixFile:
    """Name the genes by the column that is asked for, and leave out those in `exclude`."""
    layout = file.layout
    if gene_column is not None:
        layout = _named_by(layout, gene_column, notes)
    elif layout.aliases:
        layout = _with_blanks_named(layout, notes)
        titles = first_few(map(repr, layout.aliases), 3)
        notes.append(
            f"Lists of genes may also use the names in {titles}; --gene-column names the hits by one."
        )
    return file._replace(layout=_without_genes(layout, exclude, notes) if exclude else layout)


def _with_text(layouts: Sequence[Layout], text: str) -> list[Layout]:
    """The readings, each with only the samples whose names hold this text."""
    narrowed = []
    for layout in layouts:
        keep = np.flatnonzero([folded(text) in folded(name) for name in layout.samples])
        if len(keep):
            note = f"Took the {len(keep):,} of {len(layout.samples):,} samples whose names hold {text!r}."
            narrowed.append(replace(layout.with_samples(keep), notes=[*layout.notes, note]))
    if not narrowed:
        raise JdebenchError(
            f"--sample-filter is {text!r}, but no sample's name holds that: {first_few(layouts[0].samples)}."
        )
    return narrowed


def _without_sheet(layouts: Sequence[Layout], class_column: str | None) -> Layout:
    wanted = (class_column or CLASS).casefold()
    fitting = [one for one in layouts if wanted in map(str.casefold, one.annotations.columns)] or layouts
    if len(sources := list(dict.fromkeys(layout.source for layout in fitting))) > 1:
        raise JdebenchError(f"Both {sources[0]} and {sources[1]} hold a table. Choose with --worksheet.")
    return fitting[0]


def _cls_sheet(layout: Layout, path: Path) -> pd.DataFrame:
    if not layout.takes_cls:
        raise JdebenchError(
            f"{path} labels samples by position, which is safe only beside a GCT file. Give a sheet with the "
            "columns sample and class."
        )
    labels = read_cls(path)
    if len(labels) != len(layout.samples):
        raise JdebenchError(
            f"{path} has {len(labels)} labels, but {layout.source} has {len(layout.samples)} samples."
        )
    return pd.DataFrame({CLASS: labels}, index=layout.samples)


def identify_samples(
    layouts: Sequence[Layout],
    sheet_path: str | Path | None,
    class_column: str | None,
    sample_column: str | None,
    notes: list[str],
    *,
    sample_filter: str | None = None,
    drop_unmatched: bool = False,
) -> MatrixFile:
    """Choose the reading that holds the samples, and gather what is known about each."""
    matching: list[str] = []
    if sample_filter:
        layouts = _with_text(layouts, sample_filter)
    if sheet_path is None or Path(sheet_path).suffix.lower() == ".cls":
        layout = _without_sheet(layouts, class_column)
        chosen = np.arange(len(layout.samples))
        sheet = (
            _cls_sheet(layout, existing_file(sheet_path))
            if sheet_path
            else pd.DataFrame(index=layout.samples)
        )
    else:
        listed = read_sheet(sheet_path, class_column)
        column = None if sample_column is None else find_name("sheet column", sample_column, listed.columns)
        layout, chosen, sheet = match_samples(
            layouts, listed, column, sheet_path, matching, drop_unmatched=drop_unmatched
        )
    if repeated := [name or "(unnamed)" for name, count in Counter(sheet.index).items() if count > 1]:
        raise JdebenchError(
            f"{layout.source} has sample {first_few(repeated)} more than once. Give each its own name; "
            "a long table, with a row for each gene and sample, must be pivoted first."
        )
    if layout.annotations.shape[1]:
        taken = set(map(str.casefold, sheet.columns))
        own = layout.annotations.loc[:, [name.casefold() not in taken for name in layout.annotations.columns]]
        sheet = pd.concat([sheet, own.iloc[chosen].set_axis(sheet.index)], axis=1)
    missing = sheet.map(lambda cell: isinstance(cell, str) and cell.casefold() in MISSING[:-1])
    size = f"Read {counted(len(layout.genes), 'gene')} x {counted(len(chosen), 'sample')}."
    notes += [size, *layout.notes, *matching]
    return MatrixFile(layout, chosen, sheet.mask(missing.to_numpy(bool)) if missing.size else sheet)


def class_labels(sheet: pd.DataFrame, class_column: str | None, required: bool) -> pd.Series | None:
    """The column that is asked for; or else the one named class, or the only one beside the names."""
    if class_column is None and CLASS not in map(str.casefold, sheet.columns):
        others = [column for _, column in sheet.items() if column.nunique() < len(sheet)]
        if len(others) == 1 and sheet.shape[1] <= 2:
            return others[0]
        if not required:
            return None
        if not others:
            raise JdebenchError(
                "Nothing gives the samples' classes. Add --samples SHEET, a table with the columns sample "
                "and class."
            )
        others.sort(key=lambda column: (column.nunique() < 2, column.nunique()))
        choices = (f"{column.name!r} ({first_few(column.dropna().unique(), 3)})" for column in others[:12])
        raise JdebenchError(
            f"No column is named {CLASS!r}. Choose one with --class-column: {'; '.join(choices)}."
        )
    if sheet.columns.empty:
        raise JdebenchError(
            f"The file does not describe its samples, so it has no {class_column!r}. Add --samples SHEET, a "
            "table with their names and that column."
        )
    return sheet.iloc[:, find_name("class column", class_column or CLASS, sheet.columns)]
