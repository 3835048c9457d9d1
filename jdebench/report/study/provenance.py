"""What was run and where: the methods paragraph, the settings, versions, hardware and the command."""

import textwrap
from collections.abc import Iterable
from typing import Any

import pandas as pd

from jdebench.core.names import counted
from jdebench.report.section import Section, Table
from jdebench.study.record import StudyRecord

from .view import StudyView, settings_text


def _notes_on_settings(view: StudyView) -> Iterable[str]:
    left_out = [
        counted(count, noun)
        for noun, table in (("method", "methods"), ("scenario", "scenarios"))
        if (count := len(getattr(view.whole, table)) - len(getattr(view.record, table)))
    ]
    if left_out:
        yield (
            f"This report leaves out {' and '.join(left_out)}, and compares only the rest. summary.csv has "
            "all."
        )
    for metric in view.settings.metric or ():
        if len(view.summary) and not (view.leading["metric"] == metric).any():
            yield (
                f"report.metric={metric} was not measured here. Selections need permutations, and ranks "
                "mode=all."
            )


def notes(view: StudyView) -> list[str]:
    """What the run and the simulators say that a reader must know."""
    scenarios = view.record.scenarios
    said = zip(scenarios["simulator"], scenarios["notes"], strict=True)
    return list(
        dict.fromkeys(
            [
                *view.record.notes,
                *_notes_on_settings(view),
                *(note if name in note else f"{name}: {note}" for name, found in said for note in found),
            ]
        )
    )


def design_section(view: StudyView, text: str) -> Section:
    record = view.record
    scenarios = record.scenarios[["scenario", "simulator", "effect", "mode", "n0", "n1", "genes", "seed"]]
    shown = view.named(scenarios).assign(seed=scenarios["seed"].astype(str), id=scenarios["scenario"])
    frame = shown.assign(settings=record.scenarios["settings"].map(settings_text))
    table = Table("scenarios", frame, "The scenarios. The CSV has all their settings.", shown=shown)
    files = "methods.txt holds this text, and methods.tex and references.bib hold it for LaTeX."
    return Section("Methods", f"{text}\n\n{files}", [table])


def _flat(facts: dict[str, Any], prefix: str = "") -> Iterable[tuple[str, str]]:
    for key, value in facts.items():
        if isinstance(value, dict):
            yield from _flat(value, "" if key == "versions" else f"{prefix}{key} ")
        else:
            yield f"{prefix}{key}", str(value)


def repeat_section(record: StudyRecord) -> Section:
    command = textwrap.indent(record.command, "    ")
    frame = pd.DataFrame(list(_flat(record.environment)), columns=["item", "value"])
    text = f"{command}\n\nstudy.json in this folder holds the full configuration."
    return Section("To repeat this study", text, [Table("environment", frame, "Hardware and versions.")])
