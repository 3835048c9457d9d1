"""The thresholds at which null scores are counted for the FDR.

They form a ladder that does not depend on which pairs are reported: the best observed scores one by one, then
even steps down. Counting is expensive where many null scores reach, so the step-up minimum goes only as deep
as a pilot says that the FDR could matter; below that, the FDR is a running maximum.
"""

import time
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from jdebench.core.seeds import generator
from jdebench.kernels.threads import map_in_threads

from .blocks import allow_rounding

if TYPE_CHECKING:
    from .pair_run import PairRun

#: With up to this many candidates, every observed score is a threshold.
FEW_PAIRS = 20_000
_BEST_SCORES = 1000
_STEPS = 512
_PILOT_PAIRS, _PILOT_PERMUTATIONS = 4000, 10
#: The step-up minimum goes down to where the pilot's FDR is this many times the level.
_PILOT_MARGIN = 3


def first_reached(thresholds: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The place of the first of these descending thresholds that each score reaches."""
    return np.searchsorted(-allow_rounding(thresholds), -scores)


class Ladder(NamedTuple):
    #: Descending.
    thresholds: np.ndarray
    #: How many of them the step-up minimum covers.
    depth: int

    def rungs(self, scores: np.ndarray) -> np.ndarray:
        return first_reached(self.thresholds, scores)

    def down_to(self, scores: np.ndarray) -> Self:
        """Without the thresholds that neither the step-up minimum nor these scores need."""
        return self._replace(
            thresholds=self.thresholds[: max(self.depth, self.rungs(scores).max(initial=0) + 1)]
        )

    def monotone(self, ratios: np.ndarray) -> np.ndarray:
        stepped_up = np.minimum.accumulate(ratios[: self.depth][::-1])[::-1]
        return np.minimum(np.maximum.accumulate(np.concatenate([stepped_up, ratios[self.depth :]])), 1.0)


def _share_reaching(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    ordered = np.sort(np.fmax(scores, -np.inf))
    return 1 - np.searchsorted(ordered, allow_rounding(thresholds)) / len(ordered)


def _random_pairs(run: "PairRun", count: int, draw: int) -> np.ndarray:
    rng = generator(run.seed, "pilot", draw)
    drawn = (
        rng.integers(run.cohort.n_genes, size=(count, 2))
        if run.pairs is None
        else rng.choice(run.pairs, count)
    )
    # Pairs with the same first gene are quicker to score in a row.
    return drawn[np.argsort(np.minimum(*drawn.T))]


def choose_ladder(run: "PairRun", permutations: int) -> Ladder:
    """Its last threshold is -inf."""
    best = np.unique(run.top(FEW_PAIRS if run.n_candidates <= FEW_PAIRS else _BEST_SCORES).score)[::-1]
    if run.n_candidates <= FEW_PAIRS or not len(best):
        return Ladder(np.append(best, -np.inf), len(best))
    drawn, started = _random_pairs(run, FEW_PAIRS, 0), time.perf_counter()
    sample = run.score(drawn)
    seconds_each = (time.perf_counter() - started) * _PILOT_PAIRS / FEW_PAIRS
    finite = sample[np.isfinite(sample) & (sample < best[-1])]
    if not len(finite):
        return Ladder(np.append(best, -np.inf), len(best))
    highest = best[-1] if np.isfinite(best[-1]) else finite.max()
    # A percentile, since a few very low scores would stretch every step.
    steps = np.unique(np.linspace(highest, np.quantile(finite, 0.01), _STEPS + 1)[1:])[::-1]
    steps = steps[steps < best[-1]]
    single = run.using(run.resources.for_one_task())
    null = map_in_threads(
        lambda number: single.permuted(number).sample(_random_pairs(run, _PILOT_PAIRS, number)),
        range(1, min(permutations, _PILOT_PERMUTATIONS) + 1),
        run.resources.for_steps_of(seconds_each).threads,
    )
    promising = _share_reaching(np.concatenate(null), steps) <= _PILOT_MARGIN * run.fdr * _share_reaching(
        sample, steps
    )
    depth = len(best) + int(np.flatnonzero(promising).max(initial=-1)) + 1
    return Ladder(np.concatenate([best, steps, [-np.inf]]), depth)
