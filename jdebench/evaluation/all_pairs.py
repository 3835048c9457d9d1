"""The scores of all pairs of one data set, without holding them."""

from functools import cached_property

import numpy as np

from jdebench.contracts.simulator import Dataset
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import generator
from jdebench.engine.pair_run import PairRun

from .genes import null_genes
from .metrics import Scored
from .standing import Standing
from .stopwatch import Stopwatch

#: The most scores that are held: for a user's metric, or since a method without tiles is slow.
HELD_PAIRS = 5_000_000
#: Past that, a user's metric sees this many of the best pairs, and about as many of the others.
_BEST_PAIRS = 100_000
#: Null pairs whose p-values are read, where none are listed.
_SAMPLED_NULLS = 1000


def _refuse_nan(run: PairRun, count: int, total: int, example: np.ndarray | None = None) -> None:
    if count:
        first = "" if example is None else f", the first being columns {example[0]} and {example[1]}"
        raise JdebenchError(f"{run.method.name} returned NaN for {count:,} of {total:,} pairs{first}.")


def ranked_scores(run: PairRun, pairs: np.ndarray, scores: np.ndarray | None = None) -> np.ndarray:
    """Pairs of tied genes rank last. Any other NaN is the method's failure."""
    scores = run.score(pairs) if scores is None else scores
    if (undefined := np.isnan(scores)).any():
        undefined &= ~np.isin(pairs, run.tied_genes).any(axis=1)
        _refuse_nan(run, int(undefined.sum()), len(pairs), pairs[undefined.argmax()])
    return np.fmax(scores, -np.inf)


def best_of_genes(pairs: np.ndarray, scores: np.ndarray, n_genes: int) -> np.ndarray:
    best = np.full(n_genes, -np.inf)
    for members in pairs.T:
        np.maximum.at(best, members, scores)
    return best


class AllPairs:
    """All pairs of one data set. Making it is one pass of the method over them."""

    def __init__(self, run: PairRun, data: Dataset, clock: Stopwatch) -> None:
        self.run, self.data, self.n_genes = run, data, run.cohort.n_genes
        self._held: np.ndarray | None = None
        if run.scorer.tile is None and run.n_candidates <= HELD_PAIRS:
            pairs = np.column_stack(np.triu_indices(self.n_genes, 1))
            with clock:
                scores = run.score(pairs)
            self._held = ranked_scores(run, pairs, scores)
            self.gene_best = best_of_genes(pairs, self._held, self.n_genes)
        else:
            with clock:
                self.gene_best = run.gene_best()

    def scores(self, pairs: np.ndarray) -> np.ndarray:
        if self._held is None:
            return ranked_scores(self.run, pairs)
        a, b = pairs.T
        return self._held[a * (2 * self.n_genes - a - 3) // 2 + b - 1]

    def scores_apart(self, pairs: np.ndarray) -> np.ndarray:
        """The scores of those of `pairs` that hold no planted gene."""
        return self.scores(pairs[~np.isin(pairs, self.data.true_genes).any(axis=1)])

    def standing(self, scores: np.ndarray) -> Standing:
        """Among all pairs."""
        if self._held is not None:
            return Standing.among(scores, self._held)
        above, tied, scored = self.run.count_around(scores)
        _refuse_nan(self.run, self.run.n_usable_pairs - scored, self.run.n_candidates)
        return Standing(above, tied, self.run.n_candidates)

    @cached_property
    def _declared(self) -> np.ndarray:
        return np.concatenate([self.data.true_pairs, self.data.side_effect_pairs])

    @cached_property
    def changed(self) -> np.ndarray:
        """The scores of the true pairs and of the side effects."""
        return self.touched if self.data.partners_changed else self.scores(self._declared)

    @cached_property
    def touched(self) -> np.ndarray:
        """The scores of all pairs that changed, or that hold a planted gene."""
        genes, parts = np.arange(self.n_genes), [self.scores_apart(self._declared)]
        planted = np.isin(genes, self.data.true_genes)
        step = max(1, HELD_PAIRS // 10 // self.n_genes)
        for first in range(0, len(self.data.true_genes), step):
            part = self.data.true_genes[first : first + step]
            rows, partners = np.nonzero(~planted | (genes > part[:, None]))
            ends = part[rows], partners
            parts.append(self.scores(np.column_stack([np.minimum(*ends), np.maximum(*ends)])))
        return np.concatenate(parts)

    def sampled_null_pairs(self) -> np.ndarray:
        others = null_genes(self.data)
        if len(others) < 2:
            return np.empty((0, 2), np.intp)
        pairs = np.sort(generator(self.run.seed, "null pairs").choice(others, (_SAMPLED_NULLS, 2)), axis=1)
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def _is_among(self, pairs: np.ndarray, listed: np.ndarray) -> np.ndarray:
        return np.isin(pairs @ [self.n_genes, 1], listed @ [self.n_genes, 1])

    def _sample(self) -> tuple[np.ndarray, np.ndarray]:
        """The best and the true pairs, and a sample of the rest, with how many pairs each stands for."""
        best = self.run.top(_BEST_PAIRS).candidates
        known = np.unique(np.concatenate([best, self.data.true_pairs]), axis=0)
        drawn = generator(self.run.seed, "sampled pairs").integers(self.n_genes, size=(_BEST_PAIRS, 2))
        drawn = np.sort(drawn[drawn[:, 0] != drawn[:, 1]], axis=1)
        drawn = drawn[~self._is_among(drawn, known)]
        weight = (self.run.n_candidates - len(known)) / max(1, len(drawn))
        pairs, weights = np.concatenate([known, drawn]), np.repeat([1, weight], [len(known), len(drawn)])
        order = np.lexsort(pairs.T[::-1])
        return pairs[order], weights[order]

    def scored(self) -> Scored:
        """Every pair but the side effects, or a weighted sample if they are too many."""
        if self.run.n_candidates <= HELD_PAIRS:
            pairs, weights = self.run.all_candidates(), np.ones(self.run.n_candidates)
        else:
            pairs, weights = self._sample()
        truth, left_out = (
            self._is_among(pairs, listed) for listed in (self.data.true_pairs, self.data.side_effect_pairs)
        )
        if self.data.partners_changed:
            left_out |= np.isin(pairs, self.data.true_genes).any(axis=1) & ~truth
        return Scored.of(self.scores(pairs[~left_out]), truth[~left_out], weights[~left_out])
