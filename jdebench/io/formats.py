"""Telling a file's format, and the formats that describe their own samples: GCT and GEO."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError

from .delimited import Text, read_text
from .grid import PARQUET, WORKBOOKS, filled, parquet_grid, text_grid, workbook_grids
from .h5ad import h5ad_layout
from .layouts import Layout, genes_in_rows, table_layouts

GEO_BEGIN, GEO_END = "!series_matrix_table_begin", "!series_matrix_table_end"


def existing_file(path: str | Path) -> Path:
    path = Path(path).expanduser()
    if not path.is_file():
        raise JdebenchError(
            f"{path} is a folder; name the file in it." if path.is_dir() else f"There is no file {path}."
        )
    return path


def _gct(text: Text, version_line: int, decimal: str | None) -> Layout:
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
            f"{found[1]}. Was it cut short? If you edited it, mend its second line."
        )
    columns = range(1 + described_columns, len(grid.header))
    layout = genes_in_rows(grid, 0, columns, described_rows, decimal=decimal, notes=notes)
    return replace(layout, annotations=layout.annotations.replace("-666", ""), takes_cls=True)


def _geo(text: Text, begin: int, decimal: str | None) -> Layout:
    rows = text.rows()
    if GEO_END.encode() not in text.data[-10_000:].lower():
        raise JdebenchError(f"{text.path} lacks its last line, {GEO_END}. Download it again.")
    if sum(filled(row) > 1 for row in rows[begin:]) < 2:
        raise JdebenchError(
            f"{text.path} holds no values, as is usual for sequencing studies. Scan the series' "
            "supplementary table of counts."
        )
    notes: list[str] = []
    grid = text_grid(text, notes, begin + 1)
    grid = grid.with_rows(np.array([name.lower() != GEO_END for name in grid.texts(0)]))
    n_samples = len(grid.header) - 1
    described: dict[str, list[str]] = {}
    for key, *cells in rows[:begin]:
        field = key.lower().removeprefix("!sample_")
        if field not in ("title", "geo_accession") and not field.startswith(
            ("characteristics", "source_name")
        ):
            continue
        # A line can hold different characteristics for different samples, so each cell names its own.
        for sample, cell in enumerate(cells[:n_samples]):
            name, colon, value = cell.partition(":")
            if not (colon and field.startswith("characteristics")):
                name, value = field, cell
            name = name.strip() + (" (ch2)" if field == "characteristics_ch2" and colon else "")
            if value.strip():
                column = described.setdefault(name, [""] * n_samples)
                column[sample] = "; ".join(filter(None, [column[sample], value.strip()]))
    annotations = pd.DataFrame(described)
    accessions = described.pop("geo_accession", None)
    if accessions and sorted(accessions) == sorted(grid.header[1:]):
        annotations = annotations.set_index("geo_accession").loc[grid.header[1:]].reset_index(drop=True)
    layout = genes_in_rows(grid, 0, range(1, n_samples + 1), decimal=decimal, notes=notes)
    return replace(layout, annotations=annotations)


def read_layouts(
    path: Path, asked: Collection[str], *, decimal: str | None, worksheet: str | None, layer: str | None
) -> list[Layout]:
    """The readings of a file, the most usual first."""
    ending = path.suffix.lower()
    if layer is not None and ending != ".h5ad":
        raise JdebenchError(f"--layer is for h5ad files, and {path} is none.")
    if worksheet is not None and ending not in WORKBOOKS:
        raise JdebenchError(f"--worksheet is for workbooks, and {path} is none.")
    if ending == ".h5ad":
        return [h5ad_layout(path, layer)]
    if ending in PARQUET:
        return table_layouts(parquet_grid(path), asked, decimal)
    if ending in WORKBOOKS:
        grids = workbook_grids(path, worksheet)
        return [
            layout for grid in grids for layout in table_layouts(grid, asked, decimal, alone=len(grids) == 1)
        ]
    text = read_text(path)
    for line, content in enumerate(text.head):
        start = content[:40].lower().lstrip('\ufeff" ')
        if start.rstrip('"\t,; \r\n') in ("#1.2", "#1.3"):
            return [_gct(text, line, decimal)]
        if start.startswith(GEO_BEGIN):
            return [_geo(text, line, decimal)]
    notes: list[str] = []
    grid = text_grid(text, notes)
    return [replace(layout, notes=[*notes, *layout.notes]) for layout in table_layouts(grid, asked, decimal)]
