"""Which reading of a matrix holds the samples, and what is known about each of them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.names import find_name, first_few

from .formats import existing_file
from .layouts import Layout
from .matching import match_samples
from .numbers import MISSING
from .sheets import read_cls, read_sheet

CLASS = "class"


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


def describe_samples(
    layouts: Sequence[Layout],
    sheet_path: str | Path | None,
    class_column: str | None,
    sample_column: str | None,
    notes: list[str],
) -> tuple[Layout, np.ndarray, pd.DataFrame]:
    """The layout, the positions of the samples to read, and a table about them that is indexed by name."""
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
        layout, chosen, sheet = match_samples(layouts, listed, column, sheet_path, notes)
    if repeated := [name or "(unnamed)" for name, count in Counter(sheet.index).items() if count > 1]:
        raise JdebenchError(
            f"{layout.source} has sample {first_few(repeated)} more than once. Give each its own name."
        )
    if layout.annotations.shape[1]:
        taken = set(map(str.casefold, sheet.columns))
        own = layout.annotations.loc[:, [name.casefold() not in taken for name in layout.annotations.columns]]
        sheet = pd.concat([sheet, own.iloc[chosen].set_axis(sheet.index)], axis=1)
    missing = sheet.map(lambda cell: isinstance(cell, str) and cell.casefold() in MISSING[:-1])
    return layout, chosen, sheet.mask(missing.to_numpy(bool)) if missing.size else sheet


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
    return sheet.iloc[:, find_name("class column", class_column or CLASS, sheet.columns)]
