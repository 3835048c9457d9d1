"""Comparing a method with its baseline file, or recording it there."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.contracts.catalog import load_method
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError

from .. import pytest_plugin
from ..outcomes import CheckReport, Outcome
from ..scenarios import as_list
from ..subject import Stopped
from ..supervisor import supervised
from .drift import drift
from .file import FORMAT, Baseline, baseline_text, read_baseline, write_baseline
from .measure import Measured, measure
from .power import describe, power_change
from .variations import never_varied

#: Of the cases that drifted, these many are shown with their values, and these many more are named.
_CASES_SHOWN, _CASES_NAMED = 3, 12


def _some(names: list[str]) -> str:
    more = f"; and {len(names) - _CASES_NAMED} more" if names[_CASES_NAMED:] else ""
    return "; ".join(names[:_CASES_NAMED]) + more


def _other_settings(old: Baseline, new: Baseline) -> Iterator[Outcome]:
    was, now = ({"method": each.method, "robust": False} | each.settings for each in (old, new))
    changed = [key for key in was | now if was.get(key) != now.get(key)]
    if changed:
        text = ", ".join(f"{key}: {was.get(key, 'absent')} -> {now.get(key, 'absent')}" for key in changed)
        yield Outcome("settings", "note", text)


def _score_outcomes(old: Baseline, drifted: dict[str, Outcome]) -> Iterator[Outcome]:
    yield from list(drifted.values())[:_CASES_SHOWN]
    if others := list(drifted)[_CASES_SHOWN:]:
        yield Outcome("scores", "FAILED", f"also in {_some(others)}")
    if kept := len(old.scores) - len(drifted):
        yield Outcome("scores", "ok", f"as recorded in {kept} of {len(old.scores)} cases")


def _power_outcomes(old: Baseline, new: Baseline) -> Iterator[Outcome]:
    for power in new.scenarios:
        before = next((each for each in old.scenarios if each.scenario == power.scenario), None)
        # Format 1 set the threshold in another way where the null is not in the data set itself.
        if before and not (old.format == 1 and power.null_apart):
            yield power_change(before, power, len(old.scenarios))
        else:
            yield Outcome("power", "note", f"{describe(power.scenario)}: {np.mean(power.power):.3f}")
    if not new.scenarios:
        yield Outcome("power", "note", "It has none on the built-in patterns. Name yours with --simulator.")


def _coverage(method: Method, new: Baseline) -> Iterator[Outcome]:
    """What a baseline that was just recorded holds, and what it cannot."""
    values = [value for case in new.scores.values() for column in case.values.values() for value in column]
    text = f"{len(values) - values.count(None):,} values in {len(new.scores)} cases"
    if None in values:
        text += f"; {values.count(None)} more depend on rounding, and are left out"
    yield Outcome("scores", "note", text)
    if failing := [name for name, case in new.scores.items() if not case.values]:
        yield Outcome("scores", "note", f"It fails or declines in {_some(failing)}.")
    if fixed := never_varied(method, new.variations):
        remedy = f"Add `- {{{fixed[0]}: VALUE}}` under `variations` in the file, and update."
        yield Outcome("settings", "note", f"No other value is known for {', '.join(fixed)}. {remedy}")


def _from_folder(reference: object, folder: Path) -> str:
    if not isinstance(reference, str):
        raise JdebenchError("A baseline records its simulators by name. Give yours as 'path/file.py:name'.")
    place, _, name = reference.rpartition(":")
    return (
        f"{os.path.relpath(Path(place).expanduser(), folder)}:{name}" if place.endswith(".py") else reference
    )


def _record(file: Path, old: Baseline, new: Baseline, drifted: dict[str, Outcome]) -> str:
    for name in old.scores.keys() - drifted.keys() if old.format == FORMAT else ():
        # So that an update on another machine changes no line.
        new.scores[name].values |= old.scores[name].values
    if file.exists() and baseline_text(new) == baseline_text(old):
        return f"{file} is up to date."
    write_baseline(file, new)
    return f"Recorded {new.method} in {file}."


def compare_or_record(
    method: str | Method,
    settings: Mapping[str, Any],
    path: str | os.PathLike[str],
    *,
    update: bool,
    power_only: bool,
    simulators: Sequence[str],
    in_process: bool,
) -> CheckReport:
    loaded, file = load_method(method, **settings), Path(path).expanduser()
    if simulators and not update:
        raise JdebenchError(f"{file} holds its own scenarios. To record others, add --update.")
    old = Baseline.empty() if update and not file.exists() else read_baseline(file)
    given = [{"simulator": _from_folder(simulator, file.parent)} for simulator in simulators]
    # Version 0.1.0 had no robust mode, which some built-in methods now have by default.
    is_unsaid = old.format == 1 and "robust" not in {*old.settings, *loaded.chosen}
    if is_unsaid and loaded.is_built_in and not update:
        settings = {**settings, "robust": False}
    try:
        *notes, measured = supervised(
            measure, method, settings, old, given, file.parent, update, in_process=in_process
        )
    except Stopped as failure:
        stopped = Outcome("runs", "FAILED", str(failure), failure.cases)
        return CheckReport((stopped,), f"{loaded.name} was stopped, and {file} is as it was.")
    assert isinstance(measured, Measured)
    new, outcomes = measured.baseline, [note for note in notes if isinstance(note, Outcome)]

    drifted = {}
    for name, was in old.scores.items():
        now = measured.every_score.get(name)
        if outcome := drift(name, was, now, old.tolerance, against_largest=old.format == 1):
            drifted[name] = outcome
    outcomes += _other_settings(old, new) if old.scores else ()
    for outcome in _score_outcomes(old, drifted):
        outcomes.append(outcome._replace(status="note") if power_only and outcome.status != "ok" else outcome)
    outcomes += _power_outcomes(old, new)

    if update:
        verdict = _record(file, old, new, drifted)
        accepted = (each._replace(status="changed") if each.status == "FAILED" else each for each in outcomes)
        return CheckReport((*accepted, *_coverage(loaded, new)), verdict)
    if old.format < FORMAT:
        outcomes.append(Outcome("format", "note", "This baseline has only three cases. An update widens it."))
    if faults := dict.fromkeys(each.check for each in outcomes if each.status == "FAILED"):
        return CheckReport(tuple(outcomes), f"{loaded.name} departs from {file} in {' and '.join(faults)}.")
    return CheckReport(tuple(outcomes), f"{loaded.name} keeps to {file}.")


def check_baseline(
    method: str | Method,
    path: str | os.PathLike[str],
    /,
    *,
    update: bool = False,
    power_only: bool = False,
    simulator: str | Sequence[str] | None = None,
    in_process: bool = False,
    **settings: Any,
) -> CheckReport:
    """Compare a method with its baseline, or record that baseline.

    It fails if scores have drifted, or if power has fallen by more than paired Monte Carlo error.

    Args:
        method: A built-in name, `path/file.py:name`, or a decorated function.
        path: The baseline's YAML file.
        update: Record the baseline.
        power_only: Let scores drift, as long as power does not fall.
        simulator: The scenarios to record, in place of the file's or the built-in ones.
        in_process: As in `check`.
        **settings: The method's parameters.

    Returns:
        A report with `outcomes`, `failures` and a `verdict`. It is true if nothing failed.

    Examples:
        >>> report = jdebench.check_baseline("entropy", "entropy.yaml", update=True, simulator="onoff")
        >>> bool(jdebench.check_baseline("entropy", "entropy.yaml", correlation="spearman"))
        False
    """
    return compare_or_record(
        method,
        settings,
        path,
        update=update,
        power_only=power_only,
        simulators=as_list(simulator),
        in_process=in_process,
    )


def assert_baseline(method: str | Method, path: str | os.PathLike[str], /, **options: Any) -> None:
    """Run `check_baseline` in a test. Under `pytest --jdebench-update` it records the baseline instead.

    Args:
        method: A built-in name, `path/file.py:name`, or a decorated function.
        path: The baseline's YAML file.
        **options: Those of `check_baseline`.

    Raises:
        AssertionError: If the method has changed, saying where and by how much.

    Examples:
        >>> jdebench.assert_baseline("my.py:score", "baselines/score.yaml")  # doctest: +SKIP
    """
    __tracebackhide__ = True
    options = {"update": pytest_plugin.updating} | options
    if not (report := check_baseline(method, path, **options)):
        remedy = "If the change is meant, record it: pytest --jdebench-update"
        raise AssertionError(f"{report.verdict}\n{report.table()}\n{remedy}")
    if pytest_plugin.updating and options["update"]:
        news = (outcome for outcome in report.outcomes if outcome.status != "ok")
        pytest_plugin.recorded.append("\n".join([report.verdict, *map(str, news)]))
