"""Checks on null data: scores that ignore position, and uniform p-values.

Scores within a data set may depend on each other, so each data set gives one number, and the tests are
across data sets. A finding must be both significant and large, so that a sound method does not fail by luck.
Data sets are added only while a result looks suspicious, so a sound method needs few.
"""

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtrit

from jdebench.core.estimates import Estimate
from jdebench.core.seeds import generator
from jdebench.evaluation.standing import Standing, auroc

from .. import cases
from ..cases import Case
from ..subject import Failed, NotApplicable, Scores, Subject

#: The chance that one comparison accuses a sound method, over all its looks.
FALSE_ALARM = 1e-4
CANDIDATES = 24
#: The numbers of data sets at which the evidence is weighed.
LOOKS = (8, 20, 60)
AUROC_MARGIN = 0.03
LEVELS = (0.01, 0.05, 0.2, 0.5)
#: An approximate test may miss its level by this factor; a discrete one may be this conservative.
MOST_EXCESS, MOST_CAUTION = 1.25, 0.5


class NullRun(NamedTuple):
    case: Case
    given: Scores
    permuted: Scores


def area(scores: np.ndarray, others: np.ndarray) -> float:
    """AUROC, with an undefined score ranked last."""
    return auroc(Standing.among(np.fmax(scores, -np.inf), np.fmax(others, -np.inf)))


def auroc_error(count: int, others: int) -> float:
    """The standard deviation of the AUROC of independent null scores."""
    return float(np.sqrt((count + others + 1) / (12 * count * others)))


def standard_error(values: np.ndarray | list[float], independent: float) -> float:
    """Of the mean. A few values can agree by luck, so their spread is at least that of independent scores."""
    return max(Estimate.mean_of(values).error, independent / float(np.sqrt(len(values))))


def _evidence(values: list[float], expected: float, independent: float) -> Literal["none", "some", "clear"]:
    """That the mean of the values is not the expected one."""
    errors = abs(np.mean(values) - expected) / standard_error(values, independent)
    if errors > stdtrit(len(values) - 1, 1 - FALSE_ALARM / len(LOOKS) / 2):
        return "clear"
    return "some" if errors > 1 else "none"


def _null_run(subject: Subject, seed: int) -> NullRun:
    width = 2 if subject.scores_pairs else 1
    spec = subject.spec._replace(genes=max(CANDIDATES * width, subject.spec.genes))
    # Pairs that share no gene have independent scores.
    candidates = np.arange(spec.genes // width * width).reshape(-1, width)
    case = cases.null(spec, seed)
    shuffled = case.changed("permuted", y=generator("check", "labels", seed).permutation(case.y))
    return NullRun(case, *(subject.scores(each, candidates, seed=seed) for each in (case, shuffled)))


def _looks(subject: Subject) -> Iterator[list[NullRun]]:
    for count in LOOKS:
        yield [subject.once(("null", seed), partial(_null_run, subject, seed)) for seed in range(count)]


class Contrast(NamedTuple):
    finding: str
    meaning: str
    #: The AUROC in each data set, and its standard deviation for independent scores.
    areas: list[float]
    independent: float


def _contrasts(subject: Subject, runs: list[NullRun]) -> Iterator[Contrast]:
    count = len(runs[0].given.score)
    half = count // 2
    yield Contrast(
        "labels that come in two runs outscore shuffled labels",
        "It uses the samples' positions, so its permutation p-values are wrong.",
        [area(run.given.score, run.permuted.score) for run in runs],
        auroc_error(count, count),
    )
    if "gene_order" not in subject.method.exempt:
        yield Contrast(
            f"{subject.method.level}s in the first columns outscore those in the last",
            "Its scores depend on the genes' positions.",
            [area(run.given.score[:half], run.given.score[half:]) for run in runs],
            auroc_error(half, count - half),
        )


def null_chance(subject: Subject) -> str:
    for runs in _looks(subject):
        suspicious, contrasts = False, list(_contrasts(subject, runs))
        for finding, meaning, areas, independent in contrasts:
            mean = np.mean(areas)
            evidence = _evidence(areas, 0.5, independent) if abs(mean - 0.5) > AUROC_MARGIN else "none"
            if evidence == "clear":
                raise Failed(
                    f"On {len(runs)} data sets of pure noise, {finding} {mean:.0%} of the time, "
                    f"where chance is 50%. {meaning}",
                    runs[int(np.argmax(np.abs(np.subtract(areas, 0.5))))].case,
                )
            suspicious |= evidence == "some"
        if not suspicious:
            break
    return f"AUROC {np.mean(contrasts[0].areas):.2f} against shuffled labels on {len(runs)} null data sets"


def calibration(subject: Subject) -> str:
    if subject.reference.p_value is None:
        raise NotApplicable("it gives no p-values of its own")
    for runs in _looks(subject):
        p_values = np.array([(run.given.p_value, run.permuted.p_value) for run in runs]).reshape(
            len(runs), -1
        )
        # P-values that move together are worth fewer independent ones. The level 0.5 shows that best.
        independent = min(p_values.shape[1], 0.25 / max((p_values <= 0.5).mean(axis=1).var(ddof=1), 1e-9))
        suspicious = False
        for level in LEVELS:
            shares = (p_values <= level).mean(axis=1)
            too_small = (mean := shares.mean()) > MOST_EXCESS * level
            if not (too_small or mean < MOST_CAUTION * level):
                continue
            evidence = _evidence(shares.tolist(), level, np.sqrt(level * (1 - level) / independent))
            if evidence == "clear":
                raise Failed(
                    f"On {len(runs)} data sets of normal noise, {mean:.1%} of its p-values are at most "
                    f"{level}, where {level:.0%} should be. "
                    f"They are too {'small' if too_small else 'large'}.",
                    runs[int(np.argmax(shares) if too_small else np.argmin(shares))].case,
                )
            suspicious |= evidence == "some"
        if not suspicious:
            break
    return f"{(p_values <= 0.05).mean():.1%} of {p_values.size:,} null p-values are at most 0.05"
