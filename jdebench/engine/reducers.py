"""What is kept of the blocks: the best k pairs, counts at thresholds, or each gene's best score."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np

from jdebench.kernels.screening import count_exact, count_sure

from .blocks import Block, BlockScorer, Candidates


class Reducer(ABC):
    """Screens each block, and settles the survivors in batches, since a call to `listed` has a fixed cost."""

    batch = 1 << 14
    #: Whether tiles broke their tolerance, so that every pair was scored from lists.
    fell_back = False

    def __init__(self) -> None:
        self._pending: list[Candidates] = []
        self._waiting = 0

    def add(self, block: Block, scorer: BlockScorer) -> None:
        found = self._survivors(block, scorer)
        if len(found.a):
            self._pending.append(found)
            self._waiting += len(found.a)
        if self._waiting >= self.batch:
            self.flush(scorer)

    def flush(self, scorer: BlockScorer) -> None:
        if self._pending:
            found = Candidates(*map(np.concatenate, zip(*self._pending, strict=True)))
            self._pending, self._waiting = [], 0
            self._absorb(found, scorer)

    @abstractmethod
    def _survivors(self, block: Block, scorer: BlockScorer) -> Candidates:
        """The entries that may matter."""

    @abstractmethod
    def _absorb(self, found: Candidates, scorer: BlockScorer) -> None: ...

    @abstractmethod
    def merge(self, other: Self) -> None:
        """Take in a flushed reducer that saw other blocks."""


def _kth_largest(values: np.ndarray, k: int) -> float:
    return float(np.partition(values, -k)[-k]) if len(values) >= k else -np.inf


class TopPairs(Reducer):
    """The k best pairs, ordered by score, then second key, then position."""

    def __init__(self, k: int) -> None:
        super().__init__()
        self.k, self.batch = k, max(k, 256)
        self.a: np.ndarray = np.empty(0, np.intp)
        self.b: np.ndarray = np.empty(0, np.intp)
        self.score: np.ndarray = np.empty(0)
        self.key: np.ndarray = np.empty(0)
        #: The k-th best score is at least this.
        self.floor = -np.inf

    def _survivors(self, block: Block, scorer: BlockScorer) -> Candidates:
        if self.floor == -np.inf and block.values.size > self.k:
            kth = _kth_largest(block.values[np.isfinite(block.values)], self.k)
            self.floor = float(kth - scorer.slack(kth))
        if self._ties_lose(block, scorer):
            return block.select(~(block.values <= self.score[-1]))
        return block.not_below(self.floor - scorer.slack(self.floor))

    def _ties_lose(self, block: Block, scorer: BlockScorer) -> bool:
        """Whether position alone rules out a tie with the k-th pair: most pairs of a search are tied."""
        exact = not any(scorer.tolerance) and scorer.scorer.second_key is None
        return exact and len(self.a) == self.k and len(block.a) > 0 and block.a[0] > self.a[-1]

    def _absorb(self, found: Candidates, scorer: BlockScorer) -> None:
        score = scorer.confirm(found)
        defined = score > -np.inf
        keep = defined & (score >= _kth_largest(np.concatenate([self.score, score[defined]]), self.k))
        a, b, second_key = found.a[keep], found.b[keep], scorer.scorer.second_key
        self._keep_best(a, b, score[keep], second_key(a, b) if second_key and len(a) else np.zeros(len(a)))

    def _keep_best(self, *columns: np.ndarray) -> None:
        mine: list[np.ndarray] = [self.a, self.b, self.score, self.key]
        a, b, score, key = map(np.concatenate, zip(mine, columns, strict=True))
        order = np.argsort(-score)
        if np.any(score[order[1:]] == score[order[:-1]]):
            order = np.lexsort((b, a, -key, -score))
        best = order[: self.k]
        self.a, self.b, self.score, self.key = a[best], b[best], score[best], key[best]
        if len(self.a) == self.k:
            self.floor = max(self.floor, float(self.score[-1]))

    def merge(self, other: Self) -> None:
        self._keep_best(other.a, other.b, other.score, other.key)


class ThresholdCounts(Reducer):
    """How many pairs reach each of some ascending thresholds, and the best score among those.

    Both have a row for each of the `members` of a batch of permutations.
    """

    def __init__(self, thresholds: np.ndarray, members: int = 1) -> None:
        super().__init__()
        self.thresholds = thresholds
        self._between = np.zeros((members, len(thresholds) + 1), np.int64)
        self.maxima = np.full(members, -np.inf)

    @property
    def counts(self) -> np.ndarray:
        return np.cumsum(self._between[:, :0:-1], axis=1)[:, ::-1]

    def _survivors(self, block: Block, scorer: BlockScorer) -> Candidates:
        lowest = float(self.thresholds[0])
        return block.not_below(lowest - scorer.slack(lowest))

    def _absorb(self, found: Candidates, scorer: BlockScorer) -> None:
        member, kept = found.a // scorer.genes, (self._between, self.maxima)
        unsure = np.flatnonzero(
            count_sure(self.thresholds, member, found.rough, scorer.slack(found.rough), *kept)
        )
        count_exact(self.thresholds, member[unsure], scorer.confirm(found.where(unsure)), *kept)

    def merge(self, other: Self) -> None:
        self._between += other._between
        np.maximum(self.maxima, other.maxima, out=self.maxima)


class WatchedCounts(ThresholdCounts):
    """Also keeps the scores of some pairs, given in order, where they come by in exact blocks; else NaN."""

    def __init__(self, thresholds: np.ndarray, pairs: np.ndarray) -> None:
        super().__init__(thresholds)
        self.pairs, self.watched = pairs, np.full(len(pairs), np.nan)

    @cached_property
    def _codes(self) -> np.ndarray:
        return (self.pairs[:, 0] << 32) + self.pairs[:, 1]

    def add(self, block: Block, scorer: BlockScorer) -> None:
        if block.values.ndim == 1 and len(self.pairs):
            codes = (block.a << 32) + block.b
            places = np.minimum(np.searchsorted(self._codes, codes), len(self.pairs) - 1)
            here = self._codes[places] == codes
            self.watched[places[here]] = block.values[here]
        super().add(block, scorer)

    def merge(self, other: Self) -> None:
        super().merge(other)
        np.fmax(self.watched, other.watched, out=self.watched)


class GeneBest(Reducer):
    """Each gene's best pair's score."""

    def __init__(self, genes: int) -> None:
        super().__init__()
        self.best = np.full(genes, -np.inf)
        self._floor = np.full(genes, -np.inf)

    def _survivors(self, block: Block, scorer: BlockScorer) -> Candidates:
        if block.values.ndim == 1:
            return block.select(block.values != -np.inf)
        floors, finite = [], np.isfinite(block.values)
        for axis, genes in ((1, block.a), (0, block.b)):
            best = block.values.max(axis=axis, initial=-np.inf, where=finite).astype(np.float64)
            self._floor[genes] = floor = np.maximum(self._floor[genes], best - scorer.slack(best))
            floors.append(block.below(np.expand_dims(floor - scorer.slack(floor), axis)))
        return block.select(~(floors[0] & floors[1]))

    def _absorb(self, found: Candidates, scorer: BlockScorer) -> None:
        score = np.fmax(scorer.confirm(found), -np.inf)
        np.maximum.at(self.best, found.a, score)
        np.maximum.at(self.best, found.b, score)

    def merge(self, other: Self) -> None:
        np.maximum(self.best, other.best, out=self.best)
