"""Telling a file's format, and passing it to that format's reader."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from jdebench.core.errors import JdebenchError

from .delimited import read_text
from .gct import gct_layout
from .geo import GDS_BEGIN, GEO_BEGIN, dataset_layout, series_layout
from .grid import WORKBOOKS, is_parquet, parquet_grid, text_grid, workbook_grids
from .h5ad import h5ad_layout
from .layouts import Layout, table_layouts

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
            return [gct_layout(text, line, asked, decimal)]
        if start.startswith(GEO_BEGIN):
            return [series_layout(text, line, decimal)]
        if start.startswith(GDS_BEGIN):
            return [dataset_layout(text, line, asked, decimal)]
        if start.startswith(("^series", "^platform", "^sample")):
            raise JdebenchError(
                f"{path} is a GEO family file, with a table for each sample. Use the series matrix."
            )
    notes: list[str] = []
    grid = text_grid(text, notes)
    return [replace(layout, notes=[*notes, *layout.notes]) for layout in table_layouts(grid, asked, decimal)]
