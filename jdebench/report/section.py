"""A part of a report. All its text is plain text; each output format escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from .render.tables import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Plot", "Section", "Table"]


@dataclass(frozen=True)
class Plot:
    #: The stem of its files in `figures/`.
    name: str
    #: A figure from `style.new_figure`, or the stem of a PNG and a PDF that are saved already.
    figure: "Figure | Path"
    caption: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    #: Blank lines separate paragraphs. A paragraph indented by four spaces is shown as code.
    text: str = ""
    tables: Sequence[Table] = ()
    figures: Sequence[Plot] = ()
    #: Opens the report, and takes the place of the study's own tables on the console.
    leads: bool = False
    #: Set apart as something that the reader must not miss.
    warning: bool = False
    #: Something that was asked for could not be done, so the command's exit status is not 0.
    failed: bool = False
