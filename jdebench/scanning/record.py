"""A scan's record on disk: hits.csv, genes.csv, scan.json and hits.xlsx."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from jdebench import __version__
from jdebench.core.csv_files import write_csv
from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text, written_whole
from jdebench.core.folders import UNFINISHED, claimed_folder

from .result import Scan

FORMAT_VERSION = 1
#: Writing a workbook is slow; hits.csv has no limit.
WORKBOOK_ROWS = 20_000


@contextmanager
def new_scan_folder(out: str | Path | None) -> Iterator[Path]:
    with claimed_folder(None if out is None else Path(out), Path("outputs"), "scan") as folder:
        # A study resumes in an unfinished folder; a scan would only overwrite it.
        if any(path.name != UNFINISHED for path in folder.iterdir()):
            raise JdebenchError(
                f"{folder} is not empty, and results are never overwritten. Choose a new folder."
            )
        yield folder


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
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


def write_record(scan: Scan, folder: Path, command: str = "") -> None:
    # The scan's own numbers go to disk before anything else can fail or be interrupted.
    write_csv(scan.table, folder / "hits.csv")
    write_csv(scan.genes, folder / "genes.csv")
    write_csv(scan.hits, folder / "hits.csv")
    record = {
        "format_version": FORMAT_VERSION,
        "jdebench": __version__,
        "created": datetime.now().astimezone().isoformat(timespec="seconds"),
        "command": command,
        "method": scan.method.name,
        "level": scan.method.level,
        "settings": scan.method.settings,
        "seed": scan.run.seed,
        "permutations": scan.permutations,
        "classes": scan.data.class_names,
        "class_sizes": scan.data.cohort.class_sizes,
        "genes": len(scan.data.genes),
        "candidates": scan.candidates,
        "passing": scan.passing,
        "notes": scan.notes,
    }
    write_text(folder / "scan.json", json.dumps(record, indent=2, default=str) + "\n")
    _write_workbook(scan.hits, folder / "hits.xlsx")
