"""Holding a method to its recorded scores and power.

Data and seeds are fixed, so an unchanged method repeats its record up to rounding. A changed one is compared
replicate by replicate on the same data, which takes most of the Monte Carlo error out of the difference.
"""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.contracts.catalog import load_method
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError, UserCodeError
from jdebench.core.estimates import Estimate
from jdebench.study.intervals import difference_interval

from .agreement import distances, largest
from .baseline_file import Baseline, CaseScores, Power, read_baseline, write_baseline
from .measuring import measure_power, measure_scores
from .outcomes import CheckReport, Outcome
from .scenarios import Recipe, baseline_recipes
from .subject import Failed, Subject
from .suite import as_list

_SAME_DATA = 1e-4
_SHOWN = 3
_NEW_DATA = "The data itself has changed (a simulator, NumPy's generator, or the method's least class size)."


def _drift(name: str, old: CaseScores, new: CaseScores | None, tolerance: float) -> Outcome:
    if new is None:
        return Outcome("scores", "FAILED", f"{name}: there are none now. Run the checks to see why.")
    if abs(old.data - new.data) > _SAME_DATA or old.values.keys() != new.values.keys():
        return Outcome("scores", "FAILED", f"{name}: cannot be compared. {_NEW_DATA}")
    candidates = list(old.values)
    was, now = (np.array([scores.values[candidate] for candidate in candidates]) for scores in (old, new))
    apart = distances(was, now)
    moved = [k for k in np.argsort(-apart, kind="stable") if apart[k] > tolerance * largest(was)]
    if not moved:
        return Outcome("scores", "ok", f"{name}: all {len(candidates)} as recorded")
    lines = [
        f"  {candidates[k]}: {was[k]:.7g} -> {now[k]:.7g} ({now[k].item() - was[k].item():+.2g})"
        for k in moved
    ]
    most = ", these the most" if len(moved) > _SHOWN else ""
    heading = f"{name}: {len(moved)} of {len(candidates)} drifted{most}:"
    return Outcome("scores", "FAILED", "\n".join([heading, *lines[:_SHOWN]]))


def _label(recipe: Recipe) -> str:
    return f"{recipe['simulator']}" + (f", effect {recipe['effect']}" if "effect" in recipe else "")


def _power_change(old: Power, new: Power, planted: int, family: int) -> Outcome:
    label, now = _label(new.scenario), float(np.mean(new.power))
    if len(old.power) != len(new.power):
        return Outcome(
            "power", "FAILED", f"{label}: {now:.3f}, with no record of {len(new.power)} replicates"
        )
    if old.power == new.power:
        return Outcome("power", "ok", f"{label}: {now:.3f}, as recorded")
    change = Estimate.mean_of(np.subtract(new.power, old.power))
    low, high = difference_interval(*change, planted, family)
    verdict = "a fall" if high < 0 else "a rise" if low > 0 else "within Monte Carlo error"
    message = (
        f"{label}: {np.mean(old.power):.3f} -> {now:.3f}, {verdict}\n"
        f"  paired change {change.value:+.3f}, interval {low:+.3f} to {high:+.3f}"
    )
    if abs(old.data - new.data) > _SAME_DATA:
        message += f"\n{_NEW_DATA}"
    return Outcome("power", "FAILED" if high < 0 else "ok", message)


def _other_settings(old: Baseline, new: Baseline) -> Iterator[Outcome]:
    was, now = ({"method": each.method, "robust": False} | each.settings for each in (old, new))
    changed = [key for key in was | now if was.get(key) != now.get(key)]
    if changed:
        text = ", ".join(f"{key}: {was.get(key, 'absent')} -> {now.get(key, 'absent')}" for key in changed)
        yield Outcome("settings", "note", text)


def _from_folder(reference: object, folder: Path) -> str:
    if not isinstance(reference, str):
        raise JdebenchError("A baseline records its simulators by name. Give yours as 'path/file.py:name'.")
    place, _, name = reference.rpartition(":")
    return (
        f"{os.path.relpath(Path(place).expanduser(), folder)}:{name}" if place.endswith(".py") else reference
    )


def _measure(
    method: Method, old: Baseline | None, simulators: Sequence[str], folder: Path
) -> tuple[Baseline, list[int]]:
    recipes = [entry.scenario for entry in old.scenarios] if old else []
    if simulators:
        recipes = [{"simulator": _from_folder(simulator, folder)} for simulator in simulators]
    settings = json.loads(json.dumps(method.settings, default=lambda value: type(value).__name__))
    kept = old.model_dump(include={"tolerance", "replicates"}) if old else {}
    new = Baseline(format=1, method=method.name, settings=settings, scenarios=[], scores={}, **kept)
    subject = Subject(method)
    try:
        new.scores = measure_scores(subject)
        recipes = recipes or baseline_recipes(method, subject.spec)
        measured = [measure_power(subject, recipe, new.replicates, folder) for recipe in recipes]
    except Failed as failure:
        raise UserCodeError(f"On the case {failure.cases[0]}: {failure}") from failure.__cause__
    new.scenarios = [power for power, _ in measured]
    return new, [planted for _, planted in measured]


def check_baseline(
    method: str | Method,
    path: str | os.PathLike[str],
    /,
    *,
    update: bool = False,
    power_only: bool = False,
    simulator: str | Sequence[str] | None = None,
    **settings: Any,
) -> CheckReport:
    """Compare a method with the baseline in `path`; with `update`, record it there.

    It fails if scores have drifted (unless `power_only`), or if power has fallen beyond paired Monte Carlo
    error. `simulator` names the scenarios to record, in place of the file's or the built-in ones.
    """
    loaded, file, simulators = load_method(method, **settings), Path(path).expanduser(), as_list(simulator)
    if simulators and not update:
        raise JdebenchError(f"{file} holds its own scenarios. To record others, add --update.")
    old = None if update and not file.exists() else read_baseline(file)
    if old and "robust" not in old.settings | settings and loaded.is_robust:
        loaded = loaded.configure(robust=False)  # Version 0.1.0 had no such parameter.
    new, planted = _measure(loaded, old, simulators, file.parent)

    outcomes = list(_other_settings(old, new)) if old else []
    for name, scores in old.scores.items() if old else ():
        outcomes.append(outcome := _drift(name, scores, new.scores.get(name), new.tolerance))
        if outcome.status == "ok":
            new.scores[name] = scores  # so that an update on another machine changes no line
        elif power_only:
            outcomes[-1] = outcome._replace(status="note")
    for k, (power, candidates) in enumerate(zip(new.scenarios, planted, strict=True)):
        if old and old.scenarios and not simulators:
            outcomes.append(_power_change(old.scenarios[k], power, candidates, len(planted)))
        else:
            outcomes.append(Outcome("power", "note", f"{_label(power.scenario)}: {np.mean(power.power):.3f}"))

    if update:
        if new.model_dump_json() != (old and old.model_dump_json()):
            write_baseline(file, new)
            verdict = f"Recorded {loaded.name} in {file}."
        else:
            verdict = f"{file} is up to date."
        accepted = (each._replace(status="changed") if each.status == "FAILED" else each for each in outcomes)
        return CheckReport(tuple(accepted), verdict)
    faults = dict.fromkeys(each.check for each in outcomes if each.status == "FAILED")
    verdict = f"{loaded.name} keeps to {file}."
    if faults:
        verdict = f"{loaded.name} departs from {file} in {' and '.join(faults)}."
    return CheckReport(tuple(outcomes), verdict)


def assert_baseline(method: str | Method, path: str | os.PathLike[str], /, **options: Any) -> None:
    """`check_baseline` for a test file: raise AssertionError with where and by how much."""
    __tracebackhide__ = True
    if not (report := check_baseline(method, path, **options)):
        remedy = f"If the change is meant, record it: jdebench check METHOD --baseline {path} --update"
        raise AssertionError(f"{report.verdict}\n{report.table()}\n{remedy}")
