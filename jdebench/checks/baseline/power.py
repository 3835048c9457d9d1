"""Power in each replicate of a scenario, and the choice of scenarios in which a method has power to lose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.estimates import Estimate
from jdebench.core.seeds import derive_seed
from jdebench.evaluation.replicate import Replicate
from jdebench.study.intervals import difference_interval

from ..cases import SMALL_CLASS, Case
from ..outcomes import Outcome
from ..scenarios import Recipe, scenario_of
from ..subject import Failed, Subject
from .drift import NEW_DATA, SAME_DATA
from .file import Power
from .scores import checksum

_SHIFTS, _CORRELATIONS = (0.15, 0.2, 0.3, 0.45, 0.7, 1.2), (0.15, 0.2, 0.3, 0.45, 0.6, 0.8)
_SHARES = (0.3, 0.4, 0.5, 0.65, 0.8, 1.0)
_FIRST_STEP = 2

#: Patterns, each with its effects from weak to strong.
_FOR_PAIRS = {
    "gap": _SHIFTS,
    "onoff": _CORRELATIONS,
    "substitution": _SHIFTS,
    "circular": _SHARES,
    "xor": _SHARES,
    "vshape": _SHARES,
}
_FOR_SEARCHES = {"linear": _SHIFTS, "xor": _SHARES, "onoff": _CORRELATIONS}
_FOR_GENES = {"gap": _SHIFTS, "circular": _SHARES, "simu1": _CORRELATIONS, "hub_loss": _CORRELATIONS}
_MODULE = {"n0": 40, "n1": 40, "genes": 130, "changed": 30}

_HARD_CONDITIONS: list[Recipe] = [{"outliers": 3}, {"heavy_tails": 3}, {"counts": 10}]
_CLEAN_SCENARIOS = 2
#: The effect is moved toward this range of power. Below the least, there is nothing to lose.
_LOW, _HIGH, _LEAST = 0.5, 0.92, 0.3


def describe(recipe: Recipe) -> str:
    shown = [key for key in ("effect", *(key for each in _HARD_CONDITIONS for key in each)) if key in recipe]
    return ", ".join([str(recipe["simulator"]), *(f"{key} {recipe[key]}" for key in shown)])


def measure_power(subject: Subject, recipe: Recipe, numbers: Sequence[int], folder: Path) -> Power:
    """Power in these replicates. A simulator's file is named from `folder`."""
    if not isinstance(name := recipe.get("simulator"), str):
        raise JdebenchError(f"The baseline's scenario {recipe} names no simulator. Add `simulator: NAME`.")
    in_a_file = name.rpartition(":")[0].endswith(".py")
    scenario = scenario_of(recipe | {"simulator": str(folder / name) if in_a_file else name})
    level, found = subject.method.level, Power(scenario=recipe)
    for number in numbers:
        replicate = Replicate.draw(scenario, derive_seed("baseline", scenario.name, number))
        data = replicate.data
        if not found.power:
            found.data = checksum(data.X)
            found.planted = len(data.true_pairs if level == "pair" else data.true_genes)
            found.null_apart = replicate.draws is not None or data.matched_null is not None
        with subject.running(Case(f"{scenario.name}{number}", data.X, data.y)):
            metrics = replicate.evaluate(subject.method, seed=abs(number), genes=level == "gene").metrics[
                level
            ]
        if "power" not in metrics:
            raise JdebenchError(
                f"{scenario.name} gives no power for {level}s: that takes planted {level}s and at least "
                "100 null ones. Add them, or choose another simulator."
            )
        found.power.append(round(metrics["power"], 4))
    return found


class _Tuned(NamedTuple):
    recipe: Recipe
    effects: Sequence[float]
    step: int
    power: float


def _tuned(subject: Subject, recipe: Recipe, effects: Sequence[float], step: int, folder: Path) -> _Tuned:
    """Move the effect until the power, on a replicate that is not recorded, has room to fall."""
    tried: dict[int, _Tuned] = {}
    while step not in tried:
        at_step, power = recipe | {"effect": effects[step]} if effects else recipe, 0.0
        with suppress(Failed, JdebenchError):
            power = measure_power(subject, at_step, [-1], folder).power[0]
        tried[step] = _Tuned(at_step, effects, step, power)
        step = max(0, min(step + (power < _LOW) - (power > _HIGH), len(effects) - 1))
    return min(tried.values(), key=lambda each: (each.power < _LOW, abs(each.power - (_LOW + _HIGH) / 2)))


def _patterns(subject: Subject) -> Iterator[tuple[Recipe, Sequence[float]]]:
    patterns, layout = _FOR_GENES, dict[str, object](planted=25)
    if subject.is_search:
        patterns, layout = _FOR_SEARCHES, {"mode": "all", "planted": 10, "genes": 40}
    elif subject.scores_pairs:
        patterns, layout = _FOR_PAIRS, {"planted": 60}
    spec = subject.spec
    sizes = {"n0": spec.n0, "n1": spec.n1} if spec.n0 > SMALL_CLASS else {}
    for name, effects in patterns.items():
        is_module = "changed" in scenario_of({"simulator": name}).simulator.parameters
        yield (
            {"simulator": name, "effect": effects[0], **(_MODULE if is_module else layout), **sizes},
            effects,
        )


def scenarios_with_power(subject: Subject, given: list[Recipe], folder: Path) -> list[Recipe]:
    """The patterns that it finds best, unless some are `given`; and the best one under hard conditions."""
    candidates = [(recipe, ()) for recipe in given] or _patterns(subject)
    tuned = [_tuned(subject, *each, 0 if given else _FIRST_STEP, folder) for each in candidates]
    tuned = sorted(
        (each for each in tuned if each.power >= _LEAST), key=lambda each: (each.step, -each.power)
    )
    if not tuned:
        return []
    best = tuned[0]
    hard = [_tuned(subject, best.recipe | each, best.effects, best.step, folder) for each in _HARD_CONDITIONS]
    return [each.recipe for each in tuned[: 0 if given else _CLEAN_SCENARIOS] + hard if each.power >= _LEAST]


def power_change(old: Power, new: Power, family: int) -> Outcome:
    name, now = describe(new.scenario), float(np.mean(new.power))
    if len(old.power) != len(new.power):
        return Outcome("power", "FAILED", f"{name}: {now:.3f}, with no record of {len(new.power)} replicates")
    if old.power == new.power:
        return Outcome("power", "ok", f"{name}: {now:.3f}, as recorded")
    change = Estimate.mean_of(np.subtract(new.power, old.power))
    low, high = difference_interval(*change, new.planted, family)
    verdict = "a fall" if high < 0 else "a rise" if low > 0 else "within Monte Carlo error"
    message = (
        f"{name}: {np.mean(old.power):.3f} -> {now:.3f}, {verdict}\n"
        f"  paired change {change.value:+.3f}, interval {low:+.3f} to {high:+.3f}"
    )
    if abs(old.data - new.data) > SAME_DATA:
        message += f"\n{NEW_DATA}"
    return Outcome("power", "FAILED" if high < 0 else "ok", message)
