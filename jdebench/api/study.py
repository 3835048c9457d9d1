"""Running a study: compute its record, run its analyses, then publish."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from jdebench.core.csv_files import write_csv
from jdebench.core.errors import JdebenchError, describe_failure
from jdebench.core.folders import claimed_folder
from jdebench.report.render.terminal import section_text
from jdebench.report.section import Section
from jdebench.report.settings import ReportSettings, report_settings
from jdebench.report.study import provenance
from jdebench.report.study.selection import selected
from jdebench.report.study.tuning import tuning_sections
from jdebench.report.study.view import StudyView
from jdebench.study.config.load import load_config
from jdebench.study.execution.gather import planned_record
from jdebench.study.execution.run import compute_study
from jdebench.study.planning.analyses import Analysis
from jdebench.study.planning.plan import Plan, make_plan
from jdebench.study.pooling import pooled
from jdebench.study.record import StudyRecord, plain
from jdebench.study.summary import summarise
from jdebench.study.tuning.search import describe_tuning, tune_study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class StudyResult:
    """What `run_study` returns.

    Attributes:
        summary: summary.csv: a row for each scenario, method and metric.
        record: Every replicate's results, and all else that the folder records.
        figures: The report's Matplotlib figures, by name.
        sections: What the experiment's analyses returned.
        folder: Where the files are.
        computed: How many evaluations (one method on one replicate) this run computed.
        reused: How many it took from the store.
        rechecked: How many of those it also computed again, with the same result.
        text: The table that the command line prints.
        problems: Analyses that failed, and reports that could not be written.
        failures: A row, with its cause, for each replicate that a method failed on or skipped.
        ok: Whether everything that was asked for was done.
    """

    summary: pd.DataFrame
    record: StudyRecord
    figures: dict[str, "Figure"]
    sections: list[Section]
    folder: Path
    computed: int
    reused: int
    rechecked: int
    text: str
    problems: list[str]

    @property
    def failures(self) -> pd.DataFrame:
        """A row, with its cause, for each replicate that a method failed on or skipped."""
        return self.record.failures

    @property
    def ok(self) -> bool:
        """Whether everything asked for was done. A method may skip scenarios, but not all of the study."""
        failed = (self.failures["status"] == "failed").any()
        all_skipped = len(self.failures) and not len(self.record.results)
        return not (failed or all_skipped or self.problems)

    def __repr__(self) -> str:
        return self.text


def _run_analyses(analyses: list[Analysis], record: StudyRecord) -> list[Section]:
    """An analysis that fails leaves a section that says why. The others still run."""
    sections: list[Section] = []
    for name, function, keys in analyses:
        try:
            found = function(record, **keys)
            if not isinstance(found, list | tuple) or not all(isinstance(part, Section) for part in found):
                raise JdebenchError("it must return a list of jdebench.report.section.Section.")
            sections += found
        except Exception as error:
            sections.append(Section(f"Analysis {name}", describe_failure(error), warning=True, failed=True))
    return sections


def _failure_lines(record: StudyRecord) -> list[str]:
    failed = record.failures[record.failures["status"] == "failed"]
    return [
        f"{variant} failed on {len(causes):,} of its replicates, first with: {causes.iloc[0]}"
        for variant, causes in failed.groupby("variant", sort=False)["cause"]
    ]


def checked_report(plan: Plan) -> ReportSettings | None:
    """The report's keys, with the names in them checked against the study that is planned."""
    if plan.report is None:
        return None
    settings = report_settings(plan.report)
    if settings.names_something:
        selected(pooled(planned_record(plan)), settings)
    return settings


def _publish(
    plan: Plan, settings: ReportSettings | None, record: StudyRecord, sections: list[Section], folder: Path
) -> dict[str, Any]:
    if settings:
        from jdebench.report.study.bundle import publish

        return vars(publish(record, folder, sections=sections, outputs=plan.run.outputs, settings=settings))
    write_csv(summary := summarise(record), folder / "summary.csv")
    notes = [f"Note: {note}" for note in provenance.notes(StudyView(record, summary))]
    return {
        "summary": summary,
        "figures": {},
        "text": "\n".join(
            [
                *map(section_text, sections[: len(record.tuning)]),
                *notes,
                *_failure_lines(record),
                f"Results: {folder}",
            ]
        ),
        "problems": [f"{section.title} failed: {section.text}" for section in sections if section.failed],
    }


def run_plan(plan: Plan, command: str, *, quiet: bool = False) -> StudyResult:
    settings = checked_report(plan)
    if (intent := plan.tune and describe_tuning(plan)) and not quiet:
        print(intent, file=sys.stderr, flush=True)
    with claimed_folder(plan.run.out, plan.run.outputs, plan.name) as folder:
        study = (tune_study if plan.tune else compute_study)(plan, folder, command, quiet=quiet)
        record = study.record
        try:
            record.save(folder)
            sections = tuning_sections(whole := pooled(record), figures=bool(settings and settings.figures))
            sections += _run_analyses(plan.analyses, whole)
            published = _publish(plan, settings, record, sections, folder)
        except OSError as error:
            raise JdebenchError(
                f"Cannot write the results to {folder}: {error}. The finished work is stored; "
                "fix that and repeat the command."
            ) from error
    return StudyResult(sections=sections, folder=folder, **study._asdict(), **published)


def _python_text(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_python_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_python_text, value)) + "]"
    if hasattr(value, "configure"):
        chosen = ", ".join(f"{key}={_python_text(item)}" for key, item in value.chosen.items())
        return f"{value.name}.configure({chosen})" if chosen else value.name
    return repr(plain(value) if isinstance(value, Path) or hasattr(value, "tolist") else value)


def run_study(
    experiment: str | Path | None = None, overrides: Sequence[str] = (), *, quiet: bool = False, **keys: Any
) -> StudyResult:
    """Run a study as `jdebench run` does, and return its tables and figures.

    Args:
        experiment: A built-in experiment's name, or a YAML file.
        overrides: `KEY=VALUE` texts, as on the command line.
        quiet: Print no progress and no notes.
        **keys: The keys of an experiment file. A method, simulator or metric may be a decorated function. It
            then runs as it is in your session, while one named `my.py:name` runs as it is on disk.

    Returns:
        The results. A method that fails raises nothing: see `failures` and `ok`.

    Examples:
        >>> small = jdebench.run_study(
        ...     simulator="onoff", methods=["fisher_z"], replicates=3, workers=0, report=False, quiet=True
        ... )
        >>> small.ok, len(small.summary.query("metric == 'power'"))
        (True, 1)
    """
    overrides = [overrides] if isinstance(overrides, str) else list(overrides)
    plan = make_plan(load_config(experiment, overrides, keys))
    given = {"experiment": experiment, "overrides": overrides or None} | keys
    shown = {key: value for key, value in given.items() if value is not None and key != "out"}
    arguments = ", ".join(f"{key}={_python_text(value)}" for key, value in shown.items())
    result = run_plan(plan, f"jdebench.run_study({arguments})", quiet=quiet)
    notes = [] if quiet else [note for note in result.record.notes if note not in plan.notes]
    for line in [*notes, *_failure_lines(result.record), *result.problems]:
        print(line, file=sys.stderr)
    return result
