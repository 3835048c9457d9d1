"""Whether a method finds something, somewhere, and needs the labels for it; and what an outlier costs it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import derive_seed, generator
from jdebench.evaluation.replicate import Replicate
from jdebench.simulation.simulate import Scenario

from ..cases import Case
from ..scenarios import strong_scenarios
from ..subject import Declined, Failed, NotApplicable, Subject
from .chance import area, auroc_error, standard_error

CANDIDATES = 16
SCENARIOS_PURSUED = 3
FEWEST_DATA_SETS, MOST_DATA_SETS = 3, 12
#: Standard errors by which AUROC must exceed 0.5, and the AUROC under shuffled labels.
ABOVE_CHANCE, ABOVE_SHUFFLED = 3.3, 2.3
#: A mean gain below this is not worth more data sets.
HOPELESS = 0.03
#: How far an outlying value lies from its gene's mean, in standard deviations.
OUTLYING = 10
#: An AUROC above this hides what an outlier costs, so the effect is lowered by this factor, a few times.
SATURATED, WEAKER, MOST_WEAKENINGS = 0.96, 0.65, 4


def _unrelated_labels(y: np.ndarray, seed: int) -> np.ndarray:
    """Shuffled so that each new class takes its share of both old ones; a free shuffle keeps some signal."""
    rng = generator("check", "labels", seed)
    position = np.empty(len(y))
    for label in (0, 1):
        members = np.flatnonzero(y == label)
        position[members] = (rng.permutation(len(members)) + 0.5) / len(members)
    shuffled = np.empty_like(y)
    shuffled[np.argsort(position, kind="stable")] = np.sort(y)
    return shuffled


class Trial(NamedTuple):
    case: Case
    planted: np.ndarray
    null: np.ndarray

    def area(self, subject: Subject, seed: int, *, shuffle: bool = False) -> float:
        case = self.case
        if shuffle:
            case = case.changed("permuted", y=_unrelated_labels(case.y, seed))
        score = subject.scores(case, np.vstack([self.planted, self.null]), seed=seed).score
        return area(*np.split(score, [len(self.planted)]))


def _trial(subject: Subject, scenario: Scenario, number: int) -> Trial:
    """One data set, with a few planted and a few null candidates."""
    data = Replicate.draw(scenario, derive_seed("check", subject.spec.seed, scenario.name, number)).data
    X, planted, null = data.X, data.true_pairs, data.null_pairs
    others = np.setdiff1d(np.arange(X.shape[1]), np.append(data.true_genes, data.decoy_genes))
    if not len(null):
        null = others[: len(others) // 2 * 2].reshape(-1, 2)
    rng = generator("check", "units", number)
    planted, null = rng.permutation(planted)[:CANDIDATES], rng.permutation(null)[:CANDIDATES]
    if data.mode == "listed":
        columns = np.union1d(planted, null)
        X, planted, null = X[:, columns], columns.searchsorted(planted), columns.searchsorted(null)
    if not subject.scores_pairs:
        planted, null = (planted, null) if data.mode == "listed" else (data.true_genes, others)
        planted, null = np.unique(planted)[:, None], np.unique(null)[:, None]
    case = Case(scenario.name, X, data.y)
    if not (len(planted) and len(null)):
        raise Declined(f"{scenario.name} has no planted and null {subject.method.level}s to compare.", case)
    return Trial(case, planted, null)


def _pursue(subject: Subject, scenario: Scenario) -> tuple[bool, float, float]:
    """On new data sets: whether it clearly beats chance, and its AUROC with true and shuffled labels."""
    given, shuffled = [], []
    for number in range(1, MOST_DATA_SETS + 1):
        trial = _trial(subject, scenario, number)
        given.append(trial.area(subject, number))
        shuffled.append(trial.area(subject, number, shuffle=True))
        if number < FEWEST_DATA_SETS:
            continue
        gains, independent = np.subtract(given, shuffled), auroc_error(len(trial.planted), len(trial.null))
        above_chance, above_shuffled = np.mean(given) - 0.5, gains.mean()
        clear = above_chance > ABOVE_CHANCE * standard_error(given, independent)
        clear &= above_shuffled > ABOVE_SHUFFLED * standard_error(gains, independent * np.sqrt(2))
        if clear or min(above_chance, above_shuffled) < HOPELESS:
            break
    return bool(clear), float(np.mean(given)), float(np.mean(shuffled))


def _first_looks(subject: Subject) -> list[tuple[float, Scenario, Case]]:
    """The AUROC on one data set of each scenario, best first."""
    first_looks, refusal = [], None
    for scenario in subject.scenarios or strong_scenarios(subject.spec):
        try:
            trial = _trial(subject, scenario, 0)
            first_looks.append((trial.area(subject, 0), scenario, trial.case))
        except Declined as declined:
            refusal = declined
    if refusal and not first_looks:
        raise refusal
    return sorted(first_looks, key=lambda look: -look[0])


def signal(subject: Subject) -> str:
    first_looks, pursued = subject.once("first looks", lambda: _first_looks(subject)), []
    for _, scenario, case in first_looks[:SCENARIOS_PURSUED]:
        clear, given, shuffled = _pursue(subject, scenario)
        if clear:
            return f"AUROC {given:.2f} on {scenario.name}, and {shuffled:.2f} with shuffled labels"
        pursued.append((given, shuffled, case))

    given, shuffled, case = max(pursued, key=lambda result: result[0])
    lowest, lowest_scenario, lowest_case = first_looks[-1]
    finding = (
        f"It is not clearly better than chance on {', '.join(sorted(look[1].name for look in first_looks))}. "
        f"Its best AUROC is {given:.2f}, on {case.name}, against {shuffled:.2f} with shuffled labels."
    )
    if shuffled > 0.7:
        raise Failed(f"{finding} What it finds there has nothing to do with the classes.", case)
    if lowest < 0.15:
        hint = f"On {lowest_scenario.name} it is {lowest:.2f}: a larger score must mean stronger evidence."
        raise Failed(f"{finding} {hint}", lowest_case)
    raise Failed(f"{finding} If it is meant for another pattern, name your simulator with --simulator.", case)


def _with_outliers(trial: Trial, number: int, *, whole_sample: bool) -> Trial:
    """One value of each candidate, planted or null, lies far out; or else one sample does, in every gene."""
    X, rng = trial.case.X.copy(), generator("check", "outlier", number)
    genes = np.arange(X.shape[1]) if whole_sample else np.union1d(trial.planted[:, 0], trial.null[:, 0])
    samples = rng.integers(len(X), size=1 if whole_sample else len(genes))
    far = OUTLYING * X[:, genes].std(axis=0) * rng.choice([-1, 1], len(genes))
    X[samples, genes] = X[:, genes].mean(axis=0) + far
    return trial._replace(case=trial.case.changed("outlying", X=X))


def _unsaturated(subject: Subject, scenario: Scenario, first_area: float) -> Scenario:
    for _ in range(MOST_WEAKENINGS):
        effect = scenario.settings.get("effect")
        if first_area <= SATURATED or not isinstance(effect, float):
            break
        try:
            weaker = scenario.simulator.configure(effect=float(f"{WEAKER * effect:.2g}"))
        except JdebenchError:
            break
        scenario = replace(scenario, simulator=weaker)
        first_area = _trial(subject, scenario, 0).area(subject, 0)
    return scenario


def outlier_loss(subject: Subject) -> str:
    first_area, scenario, _ = subject.once("first looks", lambda: _first_looks(subject))[0]
    scenario = _unsaturated(subject, scenario, first_area)
    areas = []
    for number in range(1, FEWEST_DATA_SETS + 1):
        trial = _trial(subject, scenario, number)
        spoilt = [_with_outliers(trial, number, whole_sample=whole) for whole in (False, True)]
        try:
            areas.append([each.area(subject, number) for each in (trial, *spoilt)])
        except Declined as declined:
            raise NotApplicable(str(declined)) from None
    clean, one_value, one_sample = np.mean(areas, axis=0)
    return (
        f"AUROC {clean:.2f} on {scenario.name} becomes {one_value:.2f} when one value of each "
        f"{subject.method.level} lies {OUTLYING} SD out, and {one_sample:.2f} when one whole sample does"
    )
