"""An expression file and its sample sheet, as a labelled matrix."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import counted, first_few, make_unique

from .formats import existing_file, read_layouts
from .layouts import Layout
from .limits import require_moderate
from .samples import CLASS, describe_samples

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-(Mar|Sep|Oct|Nov|Dec)(-\d\d)?")


class MatrixFile(NamedTuple):
    """A file whose samples are known. Values are parsed only for those that are wanted."""

    layout: Layout
    #: The layout's sample for each row of `sheet`.
    positions: np.ndarray
    sheet: pd.DataFrame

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
        matrix = Matrix(values, genes, sheet.index, annotations=sheet)
        require_moderate(matrix)
        return matrix


def open_matrix(
    path: str | Path,
    sheet_path: str | Path | None,
    notes: list[str],
    *,
    class_column: str | None,
    sample_column: str | None,
    annotations: Sequence[str],
    genes_in: str | None,
    decimal: str | None,
    worksheet: str | None,
    layer: str | None,
) -> MatrixFile:
    genes_in = checked("genes_in", genes_in, Literal["rows", "columns"] | None)
    decimal = checked("decimal", decimal, Literal[".", ","] | None)
    asked = {name.casefold() for name in (class_column or CLASS, *annotations) if name}
    layouts = read_layouts(existing_file(path), asked, decimal=decimal, worksheet=worksheet, layer=layer)
    layouts = [layout for layout in layouts if genes_in in (None, layout.genes_in)]
    if not layouts:
        raise JdebenchError(f"{path} has no matrix with genes in {genes_in or 'rows or columns'}.")
    matching: list[str] = []
    layout, positions, sheet = describe_samples(layouts, sheet_path, class_column, sample_column, matching)
    size = f"Read {counted(len(layout.genes), 'gene')} x {counted(len(positions), 'sample')}."
    notes += [size, *layout.notes, *matching]
    return MatrixFile(layout, positions, sheet)
