"""GEO's series matrices and DataSets, which describe their own samples."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError

from .delimited import Text
from .grid import Grid, filled, text_grid
from .layouts import Layout, genes_in_rows

GEO_BEGIN, GEO_END = "!series_matrix_table_begin", "!series_matrix_table_end"
GDS_BEGIN, GDS_END = "!dataset_table_begin", "!dataset_table_end"


def _require_last_line(text: Text, end: str) -> None:
    if end.encode() not in text.data[-10_000:].lower():
        raise JdebenchError(f"{text.path} lacks its last line, {end}. Download it again.")


def _table(text: Text, begin: int, end: str, notes: list[str]) -> Grid:
    grid = text_grid(text, notes, begin + 1)
    return grid.with_rows(np.array([name.lower() != end for name in grid.texts(0)]))


def series_layout(text: Text, begin: int, decimal: str | None) -> Layout:
    rows = text.rows()
    _require_last_line(text, GEO_END)
    if sum(filled(row) > 1 for row in rows[begin:]) < 2:
        raise JdebenchError(
            f"{text.path} holds no values, as is usual for sequencing studies. Scan the series' "
            "supplementary table of counts."
        )
    notes: list[str] = []
    grid = _table(text, begin, GEO_END, notes)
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


def dataset_layout(text: Text, begin: int, asked: Collection[str], decimal: str | None) -> Layout:
    """A GEO DataSet in SOFT format. Each subset gives some samples one value of a variable."""
    _require_last_line(text, GDS_END)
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
    grid = _table(replace(text, separator="\t"), begin, GDS_END, notes)
    columns = [i for i, name in enumerate(grid.header) if name.upper().startswith("GSM")]
    if not columns:
        raise JdebenchError(f"{text.path} starts as a GEO DataSet, but has no column of a sample, GSM...")
    layout = genes_in_rows(grid, 0, columns, decimal=decimal, notes=notes, asked=asked)
    annotations = pd.DataFrame(described, dtype=object).reindex(layout.samples)
    return replace(layout, annotations=annotations.reset_index(drop=True))
