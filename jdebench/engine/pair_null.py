"""What is kept of a pair method's null scores. Permutations go in batches where the method allows it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

import numpy as np

from .blocks import BatchBlocks, ImpreciseTile
from .reducers import Reducer, ThresholdCounts, TopPairs, WatchedCounts
from .walk import walk

if TYPE_CHECKING:
    from .pair_run import PairRun

R = TypeVar("R", bound=Reducer)

#: A batch looks for its best k scores only above the first permutation's score at this many times k.
_DEEPER = 3


class NullCounts(NamedTuple):
    """Sums over some permutations."""

    #: At each threshold: the pairs that reach it, and the squares of those counts.
    counts: np.ndarray
    squares: np.ndarray
    #: For each reported pair, the permutations in which it reaches its own score.
    exceedances: np.ndarray
    usable_pairs: int
    maxima: np.ndarray
    fell_back: bool

    @classmethod
    def none(cls, thresholds: int, pairs: int) -> Self:
        counts, exceedances = np.zeros(thresholds, np.int64), np.zeros(pairs, np.int64)
        return cls(counts, np.zeros(thresholds), exceedances, 0, np.empty(0), False)

    @classmethod
    def of(cls, found: ThresholdCounts, reached_own: np.ndarray, usable_pairs: int) -> Self:
        """`reached_own` has a row for each permutation, like `found`."""
        counts = found.counts
        sums = counts.sum(axis=0), (counts.astype(float) ** 2).sum(axis=0), reached_own.sum(axis=0)
        return cls(*sums, usable_pairs, found.maxima, found.fell_back)

    def plus(self, other: "NullCounts") -> "NullCounts":
        return NullCounts(
            self.counts + other.counts,
            self.squares + other.squares,
            self.exceedances + other.exceedances,
            self.usable_pairs + other.usable_pairs,
            np.append(self.maxima, other.maxima),
            self.fell_back or other.fell_back,
        )


def _batches(run: "PairRun", numbers: range) -> Iterator[range]:
    size = run.batch_size
    return (numbers[first : first + size] for first in range(0, len(numbers), size))


def _together(
    run: "PairRun", numbers: range, lowest: float, start: Callable[[], R]
) -> tuple[BatchBlocks, R] | None:
    """None if the permutations must go one at a time, as when the batch breaks its tolerance."""
    if batch := run.batch(numbers, lowest):
        with suppress(ImpreciseTile):
            return batch, walk(batch, start, batch.places, run.resources)
    return None


def _count_batch(
    thresholds: np.ndarray, pairs: np.ndarray, own: np.ndarray, run: "PairRun", numbers: range
) -> list[NullCounts]:
    if together := _together(run, numbers, thresholds[0], partial(ThresholdCounts, thresholds, len(numbers))):
        batch, counted = together
        a, b = (np.add.outer(batch.genes * np.arange(len(numbers)), genes).ravel() for genes in pairs.T)
        usable = np.count_nonzero(~batch.tied.reshape(len(numbers), -1), axis=1)
        reached_own = batch.exact(a, b).reshape(len(numbers), -1) >= own
        return [NullCounts.of(counted, reached_own, int((usable * (usable - 1) // 2).sum()))]
    parts = []
    for permuted in map(run.permuted, numbers):
        found = permuted.reduce(partial(WatchedCounts, thresholds, pairs))
        unseen = np.isnan(found.watched)
        found.watched[unseen] = permuted.score(pairs[unseen])
        parts.append(NullCounts.of(found, found.watched[None] >= own, permuted.n_usable_pairs))
    return parts


def count_null(
    thresholds: np.ndarray, pairs: np.ndarray, own: np.ndarray, run: "PairRun", numbers: range
) -> NullCounts:
    """`thresholds` ascend. `pairs` are the reported ones, distinct and in order, and `own` their scores."""
    null = NullCounts.none(len(thresholds), len(pairs))
    maxima: list[float] = []  # Appending each to an array would take quadratic time.
    for batch in _batches(run, numbers):
        for part in _count_batch(thresholds, pairs, own, run, batch):
            null = null.plus(part._replace(maxima=np.empty(0)))
            maxima.extend(part.maxima)
    return null._replace(maxima=np.array(maxima))


def best_null_scores(run: "PairRun", numbers: range, k: int) -> list[np.ndarray]:
    """The best k scores of each permutation, best first."""

    def alone(number: int, depth: int) -> np.ndarray:
        return run.permuted(number).reduce(partial(TopPairs, depth)).score

    first = alone(numbers[0], _DEEPER * k)
    best, lowest = [first[:k]], first[-1] if len(first) else np.inf
    for batch in _batches(run, numbers[1:]):
        # Room for many more than are expected, since correlated genes make permutations differ widely.
        together = _together(run, batch, lowest, partial(TopPairs, _DEEPER**2 * k * len(batch)))
        for member, number in enumerate(batch):
            scores = np.empty(0)
            if together:
                found = together[1]
                scores = found.score[(found.a // run.cohort.n_genes == member) & (found.score >= lowest)]
            best.append(scores[:k] if len(scores) >= k else alone(number, k))
    return best
