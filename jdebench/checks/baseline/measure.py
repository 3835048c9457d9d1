"""Measuring a method for a baseline. This part runs in the worker process."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jdebench.contracts.method import Method
from jdebench.core.errors import UserCodeError

from ..scenarios import Recipe
from ..subject import Announce, Failed, Subject
from .file import FORMAT, Baseline, CaseScores, Power
from .power import measure_power, scenarios_with_power
from .scores import measure_scores, steady_scores
from .variations import variations_of


class Measured(NamedTuple):
    #: For an update, it holds only the values that rounding cannot move.
    baseline: Baseline
    every_score: dict[str, CaseScores]


def _power(subject: Subject, old: Baseline, given: list[Recipe], folder: Path, *, widen: bool) -> list[Power]:
    recipes, numbers = given or [entry.scenario for entry in old.scenarios], range(old.replicates)
    found = [measure_power(subject, recipe, numbers, folder) for recipe in recipes]
    for recipe in scenarios_with_power(subject, given, folder) if widen else ():
        if recipe not in recipes:
            with suppress(Failed):  # A method may cope with counts in one replicate and not in the next.
                found.append(measure_power(subject, recipe, numbers, folder))
    return found


def measure(
    method: Method, announce: Announce, old: Baseline, given: list[Recipe], folder: Path, update: bool
) -> Iterator[Measured]:
    """Measure what `old` holds or, for an update, all that a baseline can. `given` replaces its scenarios."""
    subject = Subject(method, announce)
    settings = json.loads(json.dumps(method.settings, default=lambda value: type(value).__name__))
    new = old.model_copy(update={"format": FORMAT, "method": method.name, "settings": settings})
    if update:
        new.tolerance = max(old.tolerance, subject.tolerance if method.tolerance else 0)
        new.variations = variations_of(method, old.variations)
    try:
        new.scores = scores = measure_scores(subject, new.variations, None if update else old.scores)
        if update:
            new.scores = steady_scores(subject, new.variations, scores, new.tolerance)
        widen = update and bool(given or old.format < FORMAT or not old.scenarios)
        new.scenarios = _power(subject, old, given, folder, widen=widen)
    except Failed as failure:
        raise UserCodeError(f"On the case {failure.cases[0]}: {failure}") from failure.__cause__
    yield Measured(new, scores)
