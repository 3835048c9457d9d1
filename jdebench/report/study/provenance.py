"""What was run and where: the methods paragraph, the settings, versions, hardware and the command."""

import textwrap
from collections.abc import Iterable
from typing import Any

import pandas as pd

from jdebench import __version__
from jdebench.core.names import counted
from jdebench.evaluation.metrics import ALPHA
from jdebench.report.section import Section, Table
from jdebench.study.record import StudyRecord

from .view import StudyView, setting_text, settings_text


def _listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = dict.fromkeys(items)
    return f"{', '.join(others)} {last} {final}" if others else final


def _values(values: Iterable[Any]) -> str:
    return _listed(("unset" if value is None else setting_text(value) for value in values), "or")


def _design(scenarios: pd.DataFrame) -> str:
    """Each parameter of one simulator, with all the values that it took."""
    from jdebench.simulation.conditions import Conditions

    # A condition at its default is absent from the data.
    absent = vars(Conditions())
    settings = list(scenarios["settings"])
    taken = {key: [s.get(key) for s in settings] for key in dict.fromkeys(k for s in settings for k in s)}
    taken |= {key: list(scenarios[key]) for key in ("n0", "n1", "genes") if scenarios[key].notna().all()}
    return "; ".join(
        f"{key} = {_values(values)}"
        for key, values in taken.items()
        if any(value != absent.get(key) for value in values)
    )


def methods_paragraph(record: StudyRecord) -> str:
    """The study's design in prose, for a paper's methods section."""
    scenarios, cells = record.scenarios, record.cells
    methods = [
        f"{method} ({text})" if (text := settings_text(settings)) else method
        for method, settings in zip(record.methods["method"], record.methods["settings"], strict=True)
    ]
    simulators = [f"{name} ({_design(group)})" for name, group in scenarios.groupby("simulator", sort=False)]
    version = record.environment.get("versions", {}).get("jdebench", __version__)
    sentences = [
        f"We evaluated {counted(len(methods), 'method')} in {counted(len(scenarios), 'scenario')} with "
        f"jdebench {version}: {_listed(methods)}.",
        f"Data were simulated from {_listed(simulators)}.",
        f"Each scenario had {_values(sorted(cells['replicates']))} independent replicates (root seed "
        f"{_values(scenarios['seed'])}), and every method scored the same data sets.",
        "Methods were compared only within a level (pairs or genes) and a mode (listed pairs or all pairs); "
        "at gene level, a pair method gave each gene the score of its best pair.",
        f"Power is the share of planted units that scored above the {100 * (1 - ALPHA):g}th percentile of "
        "the matched null units, with ties counted fractionally.",
    ]
    if any(settings.get("null") == "margins" for settings in scenarios["settings"]):
        sentences.append(
            "With null = margins, the null pairs were planted pairs with one gene shuffled within each class."
        )
    if permutations := [count for count in cells["permutations"] if count]:
        counts = _values(
            "each method's default number of" if count == "auto" else count for count in permutations
        )
        where = "Where permutations were used, p-values" if len(permutations) < len(cells) else "P-values"
        strata = ", within batches where so specified" if cells["strata"].any() else ""
        sentences.append(
            f"{where} came from {counts} permutations of the class labels{strata}; pairs were selected at a "
            f"false discovery rate of {ALPHA:g}, and genes at the method's per-family error rate."
        )
    sentences += [
        "Estimates are means over replicates with Monte Carlo standard errors, and bands are pointwise 95% "
        "Agresti-Coull intervals at the effective sample size.",
        "Methods were compared by paired differences within replicates, with t intervals (their variance "
        "raised by one unit's disagreement each way) adjusted by Bonferroni's method over all pairs of "
        "methods in a scenario.",
    ]
    for status, count in record.failures["status"].value_counts().items():
        verb = "failed" if status == "failed" else "were declined by the method as unsuitable"
        sentences.append(f"Of all runs, {count:,} {verb}; these were left out, and no data set was redrawn.")
    return " ".join(sentences)


def notes(view: StudyView) -> list[str]:
    """What the run and the simulators say that a reader must know."""
    scenarios = view.record.scenarios
    said = zip(scenarios["simulator"], scenarios["notes"], strict=True)
    return list(
        dict.fromkeys(
            [
                *view.record.notes,
                *(note if name in note else f"{name}: {note}" for name, found in said for note in found),
            ]
        )
    )


def design_section(view: StudyView) -> Section:
    record = view.record
    scenarios = record.scenarios[["scenario", "simulator", "effect", "mode", "n0", "n1", "genes", "seed"]]
    shown = view.named(scenarios).assign(seed=scenarios["seed"].astype(str), id=scenarios["scenario"])
    frame = shown.assign(settings=record.scenarios["settings"].map(settings_text))
    table = Table("scenarios", frame, "The scenarios. The CSV has all their settings.", shown=shown)
    return Section("Methods", methods_paragraph(record), [table])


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
