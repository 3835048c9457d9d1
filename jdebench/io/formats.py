"""Telling a file's format, and the formats that describe their own samples: GCT and GEO."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError

from .delimited import Text, read_text
from .grid import WORKBOOKS, filled, is_parquet, parquet_grid, text_grid, workbook_grids
from .h5ad import h5ad_layout
from .layouts import Layout, genes_in_rows, table_layouts

GEO_BEGIN, GEO_END = "!series_matrix_table_begin", "!series_matrix_table_end"
GDS_BEGIN, GDS_END = "!dataset_table_begin", "!dataset_table_end"
_FROM_R = 'write.csv(as.matrix({}), "matrix.csv")'
_FROM_SCANPY = 'In Python, convert it with: scanpy.{}.write_h5ad("matrix.h5ad")'
#: Formats that are not read: their endings, their name, and how to convert them.
_OTHER_FORMATS = (
    (
        (".mtx",),
        "a Matrix Market file",
        _FROM_SCANPY.format("read_10x_mtx({folder})") + ", if it has 10x's features and barcodes beside it.",
    ),
    ((".h5", ".hdf5"), "an HDF5 file, as Cell Ranger writes", _FROM_SCANPY.format("read_10x_h5({file})")),
    ((".loom",), "a loom file", _FROM_SCANPY.format("read_loom({file})")),
    ((".rds",), "an RDS file, R's own format", "In R, convert it with: " + _FROM_R.format("readRDS({file})")),
    (
        (".rdata", ".rda"),
        "an RData file, R's own format",
        "In R, convert it with: " + _FROM_R.format("get(load({file}))"),
    ),
    (
        (".feather", ".arrow"),
        "an Arrow file",
        'In Python, convert it with: pandas.read_feather({file}).to_parquet("matrix.parquet")',
    ),
    (
        (".cel", ".idat"),
        "the raw data of one array",
        "Normalise the arrays first, and save their matrix as CSV.",
    ),
    ((".zip", ".tar", ".tgz", ".7z"), "an archive", "Unpack it, and name the table in it."),
)


def _refuse_other_format(path: Path) -> None:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    for endings, name, remedy in _OTHER_FORMATS:
        if ending in endings:
            file, folder = (repr(one.as_posix()) for one in (path, path.parent))
            remedy = remedy.format(file=file, folder=folder)
            raise JdebenchError(f"{path} is {name}, and jdebench does not read that. {remedy}")


def existing_file(path: str | Path) -> Path:
    path = Path(path).expanduser()
    if path.is_dir() and is_parquet(path):
        return path
    for file in path.glob("*matrix.mtx*") if path.is_dir() else ():
        _refuse_other_format(file)
    if not path.is_file():
        raise JdebenchError(
            f"{path} is a folder; name the file in it." if path.is_dir() else f"There is no file {path}."
        )
    _refuse_other_format(path)
    return path


def _gct(text: Text, version_line: int, asked: Collection[str], decimal: str | None) -> Layout:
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


def _gds(text: Text, begin: int, asked: Collection[str], decimal: str | None) -> Layout:
    """A GEO DataSet in SOFT format. Each subset gives some samples one value of a variable."""
    if GDS_END.encode() not in text.data[-10_000:].lower():
        raise JdebenchError(f"{text.path} lacks its last line, {GDS_END}. Download it again.")
    subsets: list[dict[str, str]] = [{}]
    for line in text.head[:begin]:
        key, _, value = map(str.strip, line.partition("="))
        if key.startswith("^"):
            subsets.append({})
        subsets[-1][key.lower().removeprefix("!subset_")] = value
    described: dict[str, dict[str, str]] = {}
    for subset in subsets:
        if {"type", "description", "sample_id"} <= subset.keys():
            members = map(str.strip, subset["sample_id"].split(","))
            described.setdefault(subset["type"], {}).update(dict.fromkeys(members, subset["description"]))
    notes: list[str] = []
    grid = text_grid(replace(text, separator="\t"), notes, begin + 1)
    grid = grid.with_rows(np.array([name.lower() != GDS_END for name in grid.texts(0)]))
    columns = [i for i, name in enumerate(grid.header) if name.upper().startswith("GSM")]
    if not columns:
        raise JdebenchError(f"{text.path} starts as a GEO DataSet, but has no column of a sample, GSM...")
    layout = genes_in_rows(grid, 0, columns, decimal=decimal, notes=notes, asked=asked)
    annotations = pd.DataFrame(described, dtype=object).reindex(layout.samples)
    return replace(layout, annotations=annotations.reset_index(drop=True))


def read_layouts(
    path: Path, asked: Collection[str], *, decimal: str | None, worksheet: str | None, layer: str | None
) -> list[Layout]:
    """The readings of a file, the most usual first."""
    ending = path.suffix.lower()
    if layer is not None and ending != ".h5ad":
        raise JdebenchError(f"--layer is for h5ad files, and {path} is not one.")
    if worksheet is not None and ending not in WORKBOOKS:
        raise JdebenchError(f"--worksheet is for workbooks, and {path} is not one.")
    if ending == ".h5ad":
        return [h5ad_layout(path, layer)]
    if is_parquet(path):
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
            return [_gct(text, line, asked, decimal)]
        if start.startswith(GEO_BEGIN):
            return [_geo(text, line, decimal)]
        if start.startswith(GDS_BEGIN):
            return [_gds(text, line, asked, decimal)]
        if start.startswith(("^series", "^platform", "^sample")):
            raise JdebenchError(
                f"{path} is a GEO family file, with a table for each sample. Use the series matrix."
            )
    notes: list[str] = []
    grid = text_grid(text, notes)
    return [replace(layout, notes=[*notes, *layout.notes]) for layout in table_layouts(grid, asked, decimal)]
