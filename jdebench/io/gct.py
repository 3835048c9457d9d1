"""GCT 1.2 and 1.3, the format of GenePattern and CMap."""

from collections.abc import Collection
from dataclasses import replace

from jdebench.core.errors import JdebenchError

from .delimited import Text
from .grid import filled, text_grid
from .layouts import Layout, genes_in_rows


def gct_layout(text: Text, version_line: int, asked: Collection[str], decimal: str | None) -> Layout:
    rows = text.rows()
    size_line = next((i for i in range(version_line + 1, len(rows)) if filled(rows[i])), version_line)
    sizes = " ".join(rows[size_line]).split()
    if len(sizes) not in (2, 4) or not all(map(str.isdecimal, sizes)):
        raise JdebenchError(
            f"{text.path} starts as GCT, but its second line does not give the matrix's size."
        )
    # Version 1.2 has one column of descriptions, and no rows of them.
    n_genes, n_samples, described_columns, described_rows = [*map(int, sizes), 1, 0][:4]
    notes: list[str] = []
    grid = text_grid(text, notes, size_line + 1)
    found = (grid.n_rows - described_rows, len(grid.header) - 1 - described_columns)
    if found != (n_genes, n_samples):
        raise JdebenchError(
            f"{text.path} declares {n_genes} genes and {n_samples} samples, but holds {found[0]} and "
            f"{found[1]}. Was it cut short? If you edited it, correct its second line."
        )
    columns = range(1 + described_columns, len(grid.header))
    layout = genes_in_rows(grid, 0, columns, described_rows, decimal=decimal, notes=notes, asked=asked)
    return replace(layout, annotations=layout.annotations.replace("-666", ""), takes_cls=True)
