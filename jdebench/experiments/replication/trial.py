"""One trial: find a method's best pairs in one cohort, and test them in another."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jdebench import engine
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError, Unsuitable
from jdebench.core.seeds import generator
from jdebench.kernels import Cohort
from jdebench.scanning.describe import ONE_SHIFT, ONE_SPREAD, UNCLEAR, describe_pairs
from jdebench.scanning.direction import same_direction

from .prediction import held_out_aucs
from .splits import subset

LEVEL = 0.05
SHARES = ("same_direction", "replicated", "replicated_joint")
MEASURES = (*SHARES, "auc", "auc_gain")


class Trial(NamedTuple):
    first: Cohort
    second: Cohort
    options: engine.Options


class Outcome(NamedTuple):
    #: The best pairs, each as a * genes + b.
    best: np.ndarray
    #: The mean of each of MEASURES over the best pairs, and over as many random ones.
    found: np.ndarray
    chance: np.ndarray
    #: How many pairs the best were chosen from.
    candidates: int


def _random_pairs(usable: np.ndarray, count: int, seed: int) -> np.ndarray:
    rng = generator(seed, "random pairs")
    a = rng.integers(len(usable), size=count)
    b = (a + rng.integers(1, len(usable), size=count)) % len(usable)
    return np.sort(usable[np.column_stack([a, b])], axis=1)


def _rescored(method: PairMethod, trial: Trial, pairs: np.ndarray, few: Cohort, listed: np.ndarray) -> tuple:
    """A run on the second cohort and its pairs: on their genes alone, if that gives the same scores."""
    whole = engine.run(method, trial.second, replace(trial.options, pairs=pairs))
    try:
        part = engine.run(method, few, replace(trial.options, pairs=listed))
        if np.allclose(part.score(listed), whole.score(pairs), rtol=1e-9, atol=0, equal_nan=True):
            return part, listed
    except JdebenchError:
        pass
    return whole, pairs


def run_trial(method: PairMethod, trial: Trial, top: int, permutations: int) -> Outcome:
    """A pair that has no score in the second cohort has not replicated."""
    run = engine.run(method, trial.first, trial.options)
    best = run.top(top).candidates
    if not len(best):
        raise Unsuitable(f"{method.name} gives no pair a score.")
    usable = np.setdiff1d(np.arange(trial.first.n_genes), run.tied_genes)
    pairs = np.concatenate([best, _random_pairs(usable, len(best), trial.options.seed)])

    genes, places = np.unique(pairs.ravel(), return_inverse=True)
    listed = places.reshape(-1, 2)
    first, second = (subset(cohort, genes=genes) for cohort in (trial.first, trial.second))
    before, after = (
        describe_pairs(method.as_scored(cohort), listed, pairs, ("0", "1"), method.correlation)
        for cohort in (first, second)
    )
    agrees = same_direction(before, after) == 1
    confirming, asked = _rescored(method, trial, pairs, second, listed)
    replicated = agrees & (confirming.test(asked, permutations).p_value <= LEVEL)
    joint = ~np.isin(before["pattern"], [ONE_SHIFT, ONE_SPREAD, UNCLEAR])
    auc, single = held_out_aucs(first, second, listed)

    measures = np.array([agrees, replicated, replicated & joint, auc, auc - single])
    found, chance = (part.mean(axis=1) for part in np.split(measures, 2, axis=1))
    return Outcome(best @ [trial.first.n_genes, 1], found, chance, run.n_usable_pairs)
