"""Publishing a study: summary.csv, figures, tables, the page, MLflow and the console text."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from jdebench.core.csv_files import write_csv
from jdebench.core.files import write_text
from jdebench.core.names import counted
from jdebench.core.processes import command_line
from jdebench.report.mlflow.tracking import start_tracking
from jdebench.report.render.page import write_page
from jdebench.report.section import Plot, Section
from jdebench.report.settings import ReportSettings
from jdebench.study.record import StudyRecord
from jdebench.study.summary import summarise

from . import analyses, estimates, provenance, winners
from .console import console_text
from .error_rates import error_rates_section
from .prose import methods_text
from .view import StudyView

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Published:
    summary: pd.DataFrame
    figures: dict[str, "Figure"]
    #: For the console: the main table, any failures, and where the results are.
    text: str
    #: What could not be published. The study's own files are whole regardless.
    problems: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems


def _figure_sections(view: StudyView) -> tuple[list[Plot], list[Section], list[Plot]]:
    """The overview, the sections of curves, and the error rates."""
    if not view.settings.figures:
        return [], [], []
    from .figures import curves, error_rates, overview, sweeps

    drawn = [
        ("Curves over the sweep", "summary.csv", sweeps.sweep_plots),
        ("Achieved FDR and true positive rate", "tables/fdr_tpr.csv", curves.fdr_tpr_plots),
        ("Precision and recall", "tables/precision_recall.csv", curves.precision_recall_plots),
        ("ROC curves", "tables/roc.csv and, for a logarithmic axis, tables/roc_all.csv", curves.roc_plots),
    ]
    sections = [
        Section(title, f"The values are in {file}.", figures=list(plots(view)))
        for title, file, plots in drawn
    ]
    with_figures = [section for section in sections if section.figures]
    return list(overview.overview_plots(view)), with_figures, list(error_rates.error_rate_plots(view))


def _for_a_paper(view: StudyView, sections: list[Section]) -> list[Section]:
    """In LaTeX, methods and scenarios go by their labels."""
    labels = {"method": "Method", "scenario": "Scenario", "size": "Size"}
    labels |= {
        label: view.names.scenario(scenario) for scenario, label in view.labels.items()
    } | view.names.variants
    return [replace(one, tables=[replace(table, labels=labels) for table in one.tables]) for one in sections]


def _study_sections(view: StudyView, folder: Path) -> tuple[list[Section], list[Section]]:
    """The sections that go before the analyses, and those that go after."""
    record, notes = view.record, provenance.notes(view)
    before = [Section("Notes", "\n\n".join(notes))] if notes else []
    if not len(view.summary):
        return before, [provenance.repeat_section(record)]
    if len(record.failures):
        before.insert(0, estimates.failure_section(view))
    write_csv(view.named(view.roc), folder / "tables" / "roc.csv")
    for name, rows in (
        ("roc_all", view.roc_among_all),
        ("precision_recall", view.precision_recall),
        ("fdr_tpr", view.fdr_tpr),
    ):
        if len(rows):
            write_csv(view.named(rows), folder / "tables" / f"{name}.csv")
    methods = methods_text(view)
    write_text(folder / "methods.txt", methods.text() + "\n")
    write_text(folder / "methods.tex", methods.latex())
    write_text(folder / "references.bib", methods.bibtex())
    overview, curves, error_rates = _figure_sections(view)
    comparisons = [winners.differences_section(view), winners.precision_section(view)]
    after = [
        *curves,
        replace(error_rates_section(view), figures=error_rates),
        estimates.estimates_section(view),
        estimates.runtime_section(view),
        *(section for section in comparisons if section.tables),
        provenance.design_section(view, methods.text()),
        provenance.repeat_section(record),
    ]
    opening = replace(winners.winners_section(view), figures=overview)
    return _for_a_paper(view, [opening, *before]), _for_a_paper(view, after)


def _subtitle(record: StudyRecord) -> str:
    sizes = [counted(len(record.scenarios), "scenario"), counted(len(record.methods), "method")]
    if not len(record.cells):
        return record.created
    fewest, most = record.cells["replicates"].min(), record.cells["replicates"].max()
    replicates = (f"{fewest} to " if fewest < most else "") + counted(most, "replicate")
    return ", ".join([*sizes, replicates]) + f". {record.created}"


def _figures(sections: Sequence[Section]) -> dict[str, "Figure"]:
    found: dict[str, Figure] = {}
    for plot in (plot for section in sections for plot in section.figures):
        if not isinstance(plot.figure, Path):
            names = (plot.name, *(f"{plot.name}_{copy}" for copy in range(2, len(found) + 2)))
            found[next(name for name in names if name not in found)] = plot.figure
    return found


def publish(
    record: StudyRecord,
    folder: Path,
    *,
    sections: Sequence[Section] = (),
    outputs: Path = Path("outputs"),
    settings: ReportSettings | None = None,
    **changes: Any,
) -> Published:
    """Write every view of a study into `folder`. `sections` are its analyses; `outputs` holds mlflow.db.

    `changes` replace fields of the settings.
    """
    summary = summarise(record)
    view = StudyView(record, summary, (settings or ReportSettings())._replace(**changes))
    settings, figures = view.settings, view.settings.figures
    write_csv(summary, folder / "summary.csv")
    beside = "summary.csv, figures/ and tables/" if figures else "summary.csv and tables/"
    places = [f"Results: {folder}", f"  Open {folder / 'report.html'}", f"  Beside it are {beside}."]
    if (record.failures["status"] == "failed").any():
        places.append(f"  To rerun the first failure: jdebench replay {command_line(folder)}")
    problems = [
        f'Part of an analysis failed: see "{section.title}".' for section in sections if section.failed
    ]
    with (
        start_tracking(StudyView(record, summary), folder, outputs)
        if settings.mlflow
        else nullcontext() as tracking
    ):
        kept = analyses.keep(sections, folder, settings)
        before, after = _study_sections(view, folder)
        title = f"jdebench: {record.name}"
        ordered = sorted([*before, *kept, *after], key=lambda section: not section.leads)
        write_page(
            folder, title, ordered, subtitle=_subtitle(view.record), figures=figures, settings=settings
        )
        text = console_text(view, kept)
        reason = tracking.finish() if tracking else None
    is_default = outputs.resolve() == Path("outputs").resolve()
    option = "" if is_default else f" --outputs {command_line(outputs)}"
    if tracking and reason:
        problems.append(
            f"MLflow at {tracking.store.address} was not written: {reason}\nNo result is lost. "
            f"Once that is fixed, run: jdebench report {command_line(folder)}{option}"
        )
    elif tracking:
        store = tracking.store
        places.append(f"  MLflow: jdebench ui{option}" if store.artifacts else f"  MLflow: {store.address}")
    drawn = _figures([*before, *sections, *after])
    return Published(summary, drawn, "\n\n".join(filter(None, [text, "\n".join(places)])), problems)
