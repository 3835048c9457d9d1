"""hits.xlsx."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench.core.files import written_whole

#: Writing a workbook is slow; hits.csv has no limit.
WORKBOOK_ROWS = 20_000


def write_workbook(table: pd.DataFrame, path: Path) -> None:
    """Names are cells of text here, so a spreadsheet cannot make SEPT2 a date or 001 a number."""
    from xlsxwriter import Workbook

    options = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    # Built in memory, since the library reports a full disk in its own way, and leaves temporary files.
    with Workbook(content := io.BytesIO(), options | {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet(
            "hits" if len(table) <= WORKBOOK_ROWS else f"best {WORKBOOK_ROWS} hits"
        )
        sheet.freeze_panes(1, 0)
        for column, (name, values) in enumerate(table.head(WORKBOOK_ROWS).items()):
            sheet.write_string(0, column, str(name))
            sheet.set_column(column, column, 28 if name == "pattern" else max(11, len(str(name))))
            for row, value in zip(np.flatnonzero(values.notna()) + 1, values.dropna().tolist(), strict=True):
                if isinstance(value, int | float):
                    sheet.write(row, column, value)
                else:
                    sheet.write_string(row, column, str(value))
    with written_whole(path) as draft:
        draft.write_bytes(content.getvalue())
