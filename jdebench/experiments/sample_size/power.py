"""One method's power at one size: the expected share of the planted pairs that a scan discovers.

`FullScans` runs the scans. `Shortcut` simulates them, from three parts: the tail of the permutation null and
the best other pairs, both from a few data sets of full size, and the scores of many planted pairs.
"""

import math
from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from jdebench.contracts.pair import PairMethod
from jdebench.contracts.simulator import Dataset
from jdebench.core.estimates import Estimate
from jdebench.core.seeds import derive_seed, generator
from jdebench.engine.pair_null import best_null_scores
from jdebench.engine.stopping import full_permutations
from jdebench.evaluation.replicate import global_generators_seeded
from jdebench.kernels import progress_bar

from .null_tail import NullTail
from .question import Question

T = TypeVar("T")

#: For each replicate: real scans, and the planted pairs of the simulated ones.
SCANS, PLANTED_PAIRS = 25, 250
#: The planted pairs come from many data sets, since those of one share its outlying samples and batches.
_PLANTED_DATA_SETS = 10
#: Each permutation's best scores that are kept. The observed labels keep twice as many.
_DEPTH = 500
#: A replicate permutes until it has scored this many pairs, within these limits.
_NULL_PAIRS, _FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS = 100_000_000, 6, 25


class Power(NamedTuple):
    power: Estimate
    #: The mean number of other pairs that are discovered too.
    others: float


class Estimator(ABC, Generic[T]):
    """Keeps its replicates, so that asking for more adds to them."""

    name: str

    def __init__(self, question: Question, method: PairMethod) -> None:
        self.question, self.method = question, method
        self._replicates: dict[int, list[T]] = {}
        #: By size, the best estimate so far.
        self.curve: dict[int, Power] = {}

    @abstractmethod
    def _replicate(self, n: int, number: int) -> T: ...

    @abstractmethod
    def _summary(self, n: int, replicates: list[T]) -> Power: ...

    def at(self, n: int, replicates: int) -> Estimate:
        done = self._replicates.setdefault(n, [])
        if len(done) < replicates:
            title = f"{self.method.name}, {n:,} per class"
            with progress_bar(replicates, title, unit="replicate", done=len(done)) as bar:
                for number in range(len(done), replicates):
                    with global_generators_seeded(derive_seed(self.question.seed, n, number)):
                        done.append(self._replicate(n, number))
                    bar.update()
            self.curve[n] = self._summary(n, done)
        return self.curve[n].power


class FullScans(Estimator[np.ndarray]):
    name = "full scans"

    def _scan(self, n: int, number: int) -> tuple[float, int]:
        data = self.question.draw(n, "scan", number)
        tested = self.question.run(self.method, data, n, number).test(
            data.true_pairs, self.question.permutations
        )
        assert tested
        return tested.selected.mean(), tested.passing - tested.selected.sum()

    def _replicate(self, n: int, number: int) -> np.ndarray:
        return np.array([self._scan(n, number * SCANS + scan) for scan in range(SCANS)])

    def _summary(self, n: int, replicates: list[np.ndarray]) -> Power:
        shares, others = np.concatenate(replicates).T
        return Power(Estimate.mean_of(shares), others.mean())


def discoveries(
    planted: np.ndarray, others: np.ndarray, level: float, permutations: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """How many planted and other pairs each scan discovers. `planted` has a row for each scan.

    Pairs are given by their mean null counts. The best m pass if (m + C) / (K + 1) / m <= level, where C
    pairs reach the m-th score in all K permutations together. C is a Poisson process of K times the mean.
    """
    scans, count = planted.shape
    # Others that are this far from passing cannot change a discovery.
    others = np.sort(others)
    near = np.flatnonzero(others <= 5 * level * (count + 1 + np.arange(len(others))))
    others = others[: near.max(initial=-1) + 1]
    means = np.sort(np.hstack([planted, np.broadcast_to(others, (scans, len(others)))]), axis=1)
    allowed = np.floor((level * (permutations + 1) - 1) * np.arange(1, means.shape[1] + 1) + 1e-9)
    # When the first null pair too many arrives. Filled by rank, so that more others change no earlier draw.
    arrivals = rng.gamma(np.diff(allowed, prepend=-1)[:, None], size=means.shape[::-1]).T.cumsum(axis=1)
    cutoff = np.where(permutations * means < arrivals, means, -1).max(axis=1, keepdims=True)
    return (planted <= cutoff).sum(axis=1), (others <= cutoff).sum(axis=1)


class _Parts(NamedTuple):
    #: Each permutation's best scores.
    null: list[np.ndarray]
    #: The best scores of the pairs that were not planted.
    others: np.ndarray
    #: Scans x planted pairs.
    planted: np.ndarray


class Shortcut(Estimator[_Parts]):
    name = "shortcut"

    @property
    def _depth(self) -> int:
        return _DEPTH + self.question.setting("planted")

    def _planted_scores(self, n: int, number: int) -> np.ndarray:
        count = self.question.setting("planted")
        together = count * math.ceil(PLANTED_PAIRS / _PLANTED_DATA_SETS / count)
        alone, scores = self.question.with_settings(planted=together, genes=2 * together), []
        for part in range(_PLANTED_DATA_SETS):
            data = alone.draw(n, "planted", number, part)
            run = alone.run(self.method, data, n, number, part, pairs=data.true_pairs)
            scores.append(run.score(data.true_pairs))
        return np.reshape(scores, (-1, count))

    def _replicate(self, n: int, number: int) -> _Parts:
        data = self.question.draw(n, "all pairs", number)
        run = self.question.run(self.method, data, n, number)
        best, code = run.top(2 * self._depth), [data.X.shape[1], 1]
        others = best.score[~np.isin(best.candidates @ code, np.sort(data.true_pairs) @ code)]
        # A method without tiles is slow even on few pairs.
        most = _MOST_PERMUTATIONS if run.scorer.tile else _FEWEST_PERMUTATIONS
        permutations = int(np.clip(_NULL_PAIRS // run.n_candidates, _FEWEST_PERMUTATIONS, most))
        null = best_null_scores(run, range(1, permutations + 1), self._depth)
        return _Parts(null, others, self._planted_scores(n, number))

    def _means(self, n: int, replicates: dict[int, _Parts]) -> np.ndarray:
        """The share of the planted pairs that are discovered, and the number of others."""
        question, means = self.question, []
        tail = NullTail([scores for parts in replicates.values() for scores in parts.null], self._depth)
        for number, parts in replicates.items():
            found, others = discoveries(
                tail.expected(parts.planted),
                tail.expected(parts.others),
                question.fdr,
                question.permutations or full_permutations(question.fdr),
                generator(question.seed, "null counts", n, number),
            )
            means.append((found.mean() / parts.planted.shape[1], others.mean()))
        return np.mean(means, axis=0)

    def _summary(self, n: int, replicates: list[_Parts]) -> Power:
        """A jackknife that fits the tail again, and so carries the errors of all three parts."""
        count, numbered = len(replicates), dict(enumerate(replicates))
        power, others = self._means(n, numbered)
        without = [self._means(n, {k: v for k, v in numbered.items() if k != out})[0] for out in numbered]
        # A few replicates can agree by chance, but the planted pairs alone vary this much.
        least = power * (1 - power) / sum(parts.planted.size for parts in replicates)
        return Power(Estimate(power, math.sqrt(max((count - 1) * np.var(without), least)), count), others)


def _sees_only_its_pair(question: Question, method: PairMethod, n: int) -> bool:
    """Whether the scores of some pairs stay the same when the other genes are taken away."""
    data, pairs = question.draw(n, "pairwise"), np.array([[0, 1], [0, 2], [1, 2]])
    genes = np.sort(np.append(data.true_pairs[0], np.setdiff1d(np.arange(3), data.true_pairs[0])[0]))
    alone = Dataset(data.X[:, genes], data.y, batch=data.batch, unit=data.unit)
    among_all = question.run(method, data).score(genes[pairs])
    try:
        return np.allclose(among_all, question.run(method, alone).score(pairs), atol=0, equal_nan=True)
    except ValueError:  # It needs more genes than three.
        return False


def why_no_shortcut(question: Question, method: PairMethod, n: int) -> str | None:
    if not question.is_pair_pattern:
        return "the simulator is not a pair pattern"
    if method.search:
        return "it is a search"
    if not method.pairwise and not _sees_only_its_pair(question, method, n):
        return "its score depends on the other genes"
    return None
