"""Writing sections as `figures/`, `tables/` and one page that needs no other file and no network."""

import base64
import re
import shutil
import struct
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import jinja2

from jdebench.core.csv_files import write_csv
from jdebench.core.files import write_text
from jdebench.report.section import Plot, Section, Table

from . import latex
from .tables import holds_numbers

ALL_TABLES = "all_tables"
#: Screen pixels for each dot of a PNG.
_SCALE = 0.7

Item = TypeVar("Item", Plot, Table)


def _with_file_name(item: Item, taken: set[str]) -> Item:
    """Make the name safe as a file name and in LaTeX, and unlike those before it."""
    stem = name = re.sub(r"[^A-Za-z0-9_-]+", "_", item.name).strip("_-")[:100] or "unnamed"
    copies = 1
    while name.lower() in taken:
        copies += 1
        name = f"{stem}_{copies}"
    taken.add(name.lower())
    return replace(item, name=name)


def save_plots(sections: Sequence[Section], folder: Path) -> list[Section]:
    """Write each figure as PNG and PDF, and return sections that refer to those files."""
    taken: set[str] = set()

    def saved(plot: Plot) -> Plot:
        plot = _with_file_name(plot, taken)
        stem = folder / plot.name
        folder.mkdir(parents=True, exist_ok=True)
        if not isinstance(plot.figure, Path):
            from jdebench.report.style import save_figure

            save_figure(plot.figure, stem)
        elif plot.figure.resolve() != stem.resolve():
            for suffix in ("png", "pdf"):
                shutil.copyfile(f"{plot.figure}.{suffix}", f"{stem}.{suffix}")
        return replace(plot, figure=stem)

    return [replace(section, figures=[saved(plot) for plot in section.figures]) for section in sections]


def _save_tables(sections: Sequence[Section], folder: Path) -> list[Section]:
    taken = {ALL_TABLES}
    sections = [replace(s, tables=[_with_file_name(table, taken) for table in s.tables]) for s in sections]
    tables = [table for section in sections for table in section.tables]
    for table in tables:
        write_csv(table.frame, folder / f"{table.name}.csv")
        write_text(folder / f"{table.name}.tex", latex.table_source(table))
    if tables:
        write_text(folder / f"{ALL_TABLES}.tex", latex.document([table.name for table in tables]))
    return sections


def _image(plot: Plot) -> dict[str, object]:
    png = Path(f"{plot.figure}.png").read_bytes()
    (width,) = struct.unpack(">I", png[16:20])
    return {"data": base64.b64encode(png).decode(), "width": round(_SCALE * width)}


def write_page(
    folder: Path, title: str, sections: Sequence[Section], *, subtitle: str = "", figures: bool = True
) -> Path:
    """Write `report.html`, `tables/` (CSV and LaTeX) and, unless told not to, `figures/` (PNG and PDF)."""
    folder.mkdir(parents=True, exist_ok=True)
    if not figures:
        sections = [replace(section, figures=()) for section in sections]
    sections = _save_tables(save_plots(sections, folder / "figures"), folder / "tables")
    source = (files(__package__) / "page.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    html = template.render(
        title=title, subtitle=subtitle, sections=sections, image=_image, holds_numbers=holds_numbers
    )
    path = folder / "report.html"
    write_text(path, html)
    return path
