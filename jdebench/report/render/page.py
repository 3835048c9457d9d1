"""Writing sections as `figures/`, `tables/` and one page that needs no other file and no network."""

import base64
import re
import shutil
import struct
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

import jinja2

from jdebench.core.csv_files import write_csv
from jdebench.core.files import write_text
from jdebench.report.section import Plot, Section, Table
from jdebench.report.settings import ReportSettings

from . import latex
from .tables import holds_numbers

ALL_TABLES = "all_tables"
_SCREEN_PIXELS_PER_INCH = 140
_DEFAULTS = ReportSettings()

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


def _saved_formats(plot: Plot) -> list[str]:
    return [suffix for suffix in ("pdf", "svg", "png") if Path(f"{plot.figure}.{suffix}").is_file()]


def save_plots(
    sections: Sequence[Section], folder: Path, settings: ReportSettings = _DEFAULTS
) -> list[Section]:
    """Write each figure as PNG and in the settings' formats, and return sections that refer to the files."""
    taken: set[str] = set()

    def saved(plot: Plot) -> Plot:
        plot = _with_file_name(plot, taken)
        stem = folder / plot.name
        folder.mkdir(parents=True, exist_ok=True)
        if not isinstance(plot.figure, Path):
            from jdebench.report.style import save_figure

            save_figure(plot.figure, stem, settings.format, settings.dpi)
        elif plot.figure.resolve() != stem.resolve():
            for suffix in _saved_formats(plot):
                shutil.copyfile(f"{plot.figure}.{suffix}", f"{stem}.{suffix}")
        return replace(plot, figure=stem)

    return [replace(section, figures=[saved(plot) for plot in section.figures]) for section in sections]


def _save_tables(sections: Sequence[Section], folder: Path, width: float | None) -> list[Section]:
    taken = {ALL_TABLES}
    sections = [replace(s, tables=[_with_file_name(table, taken) for table in s.tables]) for s in sections]
    tables = [table for section in sections for table in section.tables]
    for table in tables:
        write_csv(table.frame, folder / f"{table.name}.csv")
        write_text(folder / f"{table.name}.tex", latex.table_source(table, width))
    if tables:
        write_text(folder / f"{ALL_TABLES}.tex", latex.document([table.name for table in tables]))
    return sections


def _image(plot: Plot, wanted: Sequence[str]) -> dict[str, object]:
    png = Path(f"{plot.figure}.png").read_bytes()
    (dots,) = struct.unpack_from(">I", png, 16)
    (dots_per_metre,) = struct.unpack_from(">I", png, png.index(b"pHYs") + 4)
    return {
        "data": base64.b64encode(png).decode(),
        "width": round(_SCREEN_PIXELS_PER_INCH * dots / dots_per_metre / 0.0254),
        "formats": [suffix for suffix in _saved_formats(plot) if suffix in (*wanted, "png")],
    }


def write_page(
    folder: Path,
    title: str,
    sections: Sequence[Section],
    *,
    subtitle: str = "",
    figures: bool = True,
    settings: ReportSettings = _DEFAULTS,
) -> Path:
    """Write `report.html`, `tables/` and, unless told not to, `figures/` and their `captions/`."""
    folder.mkdir(parents=True, exist_ok=True)
    if not figures:
        sections = [replace(section, figures=()) for section in sections]
    sections = save_plots(sections, folder / "figures", settings)
    sections = _save_tables(sections, folder / "tables", settings.width)
    for plot in (plot for section in sections for plot in section.figures):
        suffix = "pdf" if "pdf" in settings.format else "png"
        (folder / "captions").mkdir(exist_ok=True)
        write_text(folder / "captions" / f"{plot.name}.tex", latex.figure_source(plot, suffix))
    source = (files(__package__) / "page.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    html = template.render(
        title=title,
        subtitle=subtitle,
        sections=sections,
        image=partial(_image, wanted=settings.format),
        holds_numbers=holds_numbers,
    )
    path = folder / "report.html"
    write_text(path, html)
    return path
