"""What a baseline records: scores on small fixed cases, and power in each replicate of a few scenarios."""

from pathlib import Path

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import derive_seed, generator
from jdebench.evaluation.replicate import Replicate

from . import cases
from .baseline_file import CaseScores, Power
from .cases import Case
from .scenarios import Recipe, scenario_of
from .subject import Failed, Hung, Subject, candidate_name

_MOST_CANDIDATES = 28


def _checksum(X: np.ndarray) -> float:
    """It changes with any value or its place, but hardly with rounding."""
    return float(f"{np.cos(np.arange(X.size)) @ np.tanh(X).ravel():.6f}")


def measure_scores(subject: Subject) -> dict[str, CaseScores]:
    candidates = subject.reference.candidates
    kept = np.sort(generator("baseline", "units").permutation(len(candidates))[:_MOST_CANDIDATES])
    found = {}
    for case in (subject.ordinary, cases.ties(subject.spec), cases.separation(subject.spec)):
        try:
            scores = subject.reference if case is subject.ordinary else subject.scores(case)
        except Hung:
            raise
        except Failed:
            continue  # A finding for the checks. Here it matters only if the case once had scores.
        for name, values in ((case.name, scores.score), (f"{case.name}, p-values", scores.p_value)):
            if values is not None:
                named = {candidate_name(candidates[k]): float(f"{values[k]:.8g}") for k in kept}
                found[name] = CaseScores(data=_checksum(case.X), values=named)
    return found


def measure_power(subject: Subject, recipe: Recipe, replicates: int, folder: Path) -> tuple[Power, int]:
    """Power by replicate, and the planted candidates in each. A simulator's file is named from `folder`."""
    if not isinstance(name := recipe.get("simulator"), str):
        raise JdebenchError(f"The baseline's scenario {recipe} names no simulator. Add `simulator: NAME`.")
    in_a_file = name.rpartition(":")[0].endswith(".py")
    scenario = scenario_of(recipe | {"simulator": str(folder / name) if in_a_file else name})
    level, power = subject.method.level, []
    for number in range(replicates):
        replicate = Replicate.draw(scenario, derive_seed("baseline", scenario.name, number))
        data = replicate.data
        if number == 0:
            checksum = _checksum(data.X)
        with subject.running(Case(f"{scenario.name}{number}", data.X, data.y), limited=False):
            metrics = replicate.evaluate(subject.method, seed=number).metrics[level]
        if "power" not in metrics:
            raise JdebenchError(
                f"{scenario.name} gives no power for {level}s: that takes planted {level}s and at least "
                "100 null ones. Add them, or choose another simulator."
            )
        power.append(round(metrics["power"], 4))
    planted = len(data.true_pairs if level == "pair" else data.true_genes)
    return Power(scenario=recipe, data=checksum, power=power), planted
