"""Keeping the sections of a study's analyses, so that its report can be rebuilt without their inputs."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text
from jdebench.report.render.page import save_plots
from jdebench.report.section import Plot, Section, Table
from jdebench.report.settings import ReportSettings
from jdebench.study.record import plain

FORMAT = 1
FOLDER, INDEX = "analyses", "sections.json"
_DEFAULTS = ReportSettings()


def _frame_to_json(frame: pd.DataFrame | None) -> dict[str, Any] | None:
    if frame is None:
        return None
    return frame.astype(object).mask(frame.isna(), None).to_dict("split", index=False)


def _table_to_json(table: Table) -> dict[str, Any]:
    frames = {"frame": _frame_to_json(table.frame), "shown": _frame_to_json(table.shown)}
    return (
        vars(table)
        | frames
        | {"errors": dict(table.errors), "formats": dict(table.formats), "bold": sorted(table.bold)}
        | {"labels": dict(table.labels)}
    )


def _table_from_json(kept: dict[str, Any]) -> Table:
    frames = {
        key: kept[key] and pd.DataFrame(**kept[key], dtype=object).infer_objects()
        for key in ("frame", "shown")
    }
    return replace(Table(**kept), **frames, bold=frozenset(map(tuple, kept["bold"])))


def _section_from_json(kept: dict[str, Any], folder: Path) -> Section:
    figures = [Plot(**plot, figure=folder / Path(plot["name"]).name) for plot in kept["figures"]]
    return replace(Section(**kept), tables=list(map(_table_from_json, kept["tables"])), figures=figures)


def keep(sections: Sequence[Section], folder: Path, settings: ReportSettings = _DEFAULTS) -> list[Section]:
    """Store sections in a study's folder, and return them with their figures as saved files."""
    if not sections:
        return []
    if not settings.figures:
        # Figures that are files already, as in a rebuild, must outlive a report without figures.
        sections = [
            replace(s, figures=[p for p in s.figures if isinstance(p.figure, Path)]) for s in sections
        ]
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    # An analysis is not run again, so a later report can offer only the formats that are kept now.
    sections = save_plots(sections, folder / FOLDER, settings._replace(format=("pdf", *settings.format)))
    kept = [
        vars(section)
        | {
            "tables": [_table_to_json(table) for table in section.tables],
            "figures": [{"name": plot.name, "caption": plot.caption} for plot in section.figures],
        }
        for section in sections
    ]
    write_text(folder / FOLDER / INDEX, json.dumps({"format": FORMAT, "sections": kept}, default=plain))
    return sections


def load(folder: Path) -> list[Section]:
    """The sections kept in a study's folder."""
    index = folder / FOLDER / INDEX
    if not index.is_file():
        return []
    try:
        kept = json.loads(index.read_text(encoding="utf-8"))
        if kept["format"] != FORMAT:
            raise ValueError(f"its format is {kept['format']}, and this version reads {FORMAT}")
        return [_section_from_json(section, index.parent) for section in kept["sections"]]
    except (ValueError, KeyError, TypeError) as error:
        raise JdebenchError(f"{index} cannot be read: {error}. Run the study's command again.") from error
