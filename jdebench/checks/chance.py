"""Checks on null data: no favourites, and honest p-values.

Scores within a data set may depend on each other, so each data set gives one number, and the tests are
across data sets. A finding must be both significant and large, so that a sound method does not fail by luck.
"""

import time
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from jdebench.core.estimates import Estimate
from jdebench.core.seeds import generator
from jdebench.evaluation.standing import Standing, auroc

from . import cases
from .cases import Case
from .subject import Failed, NotApplicable, Scores, Subject

#: The chance that one comparison accuses a sound method.
FALSE_ALARM = 1e-4
CANDIDATES = 24
FEWEST_DATA_SETS, MOST_DATA_SETS = 8, 60
#: Beyond the fewest, data sets are drawn only for this long.
SECONDS = 4.0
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


def _bounds(values: list[float], independent: float) -> tuple[float, float, float]:
    mean = float(np.mean(values))
    reach = stdtrit(len(values) - 1, 1 - FALSE_ALARM / 2) * standard_error(values, independent)
    return mean - reach, mean, mean + reach


def _null_runs(subject: Subject) -> list[NullRun]:
    width = 2 if subject.scores_pairs else 1
    spec = subject.spec._replace(genes=max(CANDIDATES * width, subject.spec.genes))
    # Pairs that share no gene have independent scores.
    candidates = np.arange(spec.genes // width * width).reshape(-1, width)
    runs: list[NullRun] = []
    deadline = time.monotonic() + SECONDS
    while len(runs) < FEWEST_DATA_SETS or (len(runs) < MOST_DATA_SETS and time.monotonic() < deadline):
        seed = len(runs)
        case = cases.null(spec, seed)
        shuffled = case.changed("permuted", y=generator("check", "labels", seed).permutation(case.y))
        runs.append(
            NullRun(case, *(subject.scores(each, candidates, seed=seed) for each in (case, shuffled)))
        )
    return runs


def null_chance(subject: Subject) -> str:
    runs = subject.once("null runs", lambda: _null_runs(subject))
    count, level = len(runs[0].given.score), subject.method.level
    half = count // 2
    contrasts = [
        (
            "labels that come in two runs outscore shuffled labels",
            "It uses the samples' positions, so its permutation p-values are wrong.",
            [area(run.given.score, run.permuted.score) for run in runs],
            auroc_error(count, count),
        )
    ]
    if "gene_order" not in subject.method.exempt:
        contrasts.append(
            (
                f"{level}s in the first columns outscore those in the last",
                "It has favourites that owe nothing to the data.",
                [area(run.given.score[:half], run.given.score[half:]) for run in runs],
                auroc_error(half, count - half),
            )
        )
    for contrast, meaning, areas, independent in contrasts:
        low, mean, high = _bounds(areas, independent)
        if (low > 0.5 or high < 0.5) and abs(mean - 0.5) > AUROC_MARGIN:
            raise Failed(
                f"On {len(runs)} data sets of pure noise, {contrast} {mean:.0%} of the time, "
                f"where chance is 50%. {meaning}",
                runs[int(np.argmax(np.abs(np.subtract(areas, 0.5))))].case,
            )
    return f"AUROC {np.mean(contrasts[0][2]):.2f} against shuffled labels on {len(runs)} null data sets"


def calibration(subject: Subject) -> str:
    if subject.reference.p_value is None:
        raise NotApplicable("it gives no p-values of its own")
    runs = subject.once("null runs", lambda: _null_runs(subject))
    p_values = np.array([(run.given.p_value, run.permuted.p_value) for run in runs]).reshape(len(runs), -1)
    for level in LEVELS:
        shares = (p_values <= level).mean(axis=1)
        low, mean, high = _bounds(shares.tolist(), np.sqrt(level * (1 - level) / p_values.shape[1]))
        too_small = low > level and mean > MOST_EXCESS * level
        if too_small or (high < level and mean < MOST_CAUTION * level):
            raise Failed(
                f"On {len(runs)} data sets of normal noise, {mean:.1%} of its p-values are at most {level}, "
                f"where {level:.0%} should be. They are too {'small' if too_small else 'large'}.",
                runs[int(np.argmax(shares) if too_small else np.argmin(shares))].case,
            )
    return f"{(p_values <= 0.05).mean():.1%} of {p_values.size:,} null p-values are at most 0.05"
