"""One pair method under one set of labels: walk the candidate pairs, and reduce."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from math import comb
from typing import Any, Self, TypeVar

import numpy as np

from jdebench.contracts.pair import PairMethod, PairScorer, Request
from jdebench.core.errors import Unsuitable
from jdebench.core.seeds import generator
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.threads import map_in_threads, single_threaded_blas

from .base import Options, Ranked, Run
from .blocks import BatchBlocks, BlockScorer, ImpreciseTile, Place, allow_rounding, chunks, tiles
from .checkpoints import Checkpoint
from .distribute import distribute
from .pair_inference import PairInference, infer_pairs
from .reducers import GeneBest, Reducer, ThresholdCounts, TopPairs
from .walk import pass_bar, walk

R = TypeVar("R", bound=Reducer)

#: From this many pairs on, threads share one permutation's tiles, which keeps one prepared copy in memory.
_MANY_PAIRS = 20_000_000
#: A few more than the best k are kept, so that counts down to the k-th score need no second pass.
_SPARE_PAIRS = 64
#: A test counts at thresholds down to about the best 1 in 40,000 pairs, since its pilot resolves no fewer.
_PAIRS_PER_KEPT, _MOST_KEPT = 10_000, 200_000
#: Blocks in one task on a cluster: enough to repay preparing the method there.
_BLOCKS_A_TASK = 256


def _ordered(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first, second = np.asarray(pairs, np.intp).reshape(-1, 2).T
    return np.minimum(first, second), np.maximum(first, second)


def _distinct(pairs: np.ndarray, genes: int) -> np.ndarray:
    a, b = _ordered(pairs)
    codes = np.sort((a * genes + b)[a < b])  # np.unique hashes, which takes ten times as long
    return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], genes))


class PairRun(Run):
    """A pair method on a cohort. `pairs` restricts the candidates; otherwise they are all pairs."""

    method: PairMethod

    def __init__(self, method: PairMethod, cohort: Cohort, options: Options) -> None:
        pairs = options.pairs
        if pairs is not None:
            if method.search:
                raise Unsuitable(
                    f"{method.name} is a search that chooses its own pairs, so it cannot score a list. "
                    "Give it all pairs (in a study, simulator.mode=all)."
                )
            pairs = _distinct(pairs, cohort.n_genes)
        if (
            method.permute_within
            and np.shape(groups := method.settings[method.permute_within]) == cohort.y.shape
        ):
            confined = cohort.design.within(groups)
            # Where each unit is a fold, the folds say nothing of the labels.
            if confined.units is None or confined.n_permutations > 1:
                cohort = cohort.labelled(confined)
        super().__init__(method, cohort, options)
        self.pairs = pairs
        #: Whether tiles broke their tolerance. Copies of this run, its permutations too, then use none.
        self._fell_back = False
        self._best: tuple[int, Ranked] | None = None
        self._prepared: BlockScorer | None = self._prepare()

    def __getstate__(self) -> dict[str, Any]:
        """A copy, here or on a worker, prepares the method again when it needs to."""
        return vars(self) | {"_prepared": None, "_best": None, "given": None}

    def permuted(self, number: int) -> Self:
        twin = copy(self)
        twin.permutation = number
        twin.cohort = self.cohort.permuted(generator(self.seed, "permutation", number))
        return twin

    @property
    def _blocks(self) -> BlockScorer:
        self._prepared = self._prepared or self._prepare()
        return self._prepared

    def _prepare(self) -> BlockScorer:
        rng = generator(self.seed, "method", self.permutation)
        request = Request(rng, self.resources.threads, self.pairs, self.resources.progress)
        with single_threaded_blas():
            scorer = self._on_accepted_labels(lambda: self.method.prepare(self.cohort, request))
        use_tiles = self.pairs is None and not self._fell_back
        return BlockScorer(self.method.name, scorer, self.cohort.n_genes, use_tiles=use_tiles)

    @property
    def scorer(self) -> PairScorer:
        return self._blocks.scorer

    @property
    def tied_genes(self) -> np.ndarray:
        return self.scorer.tied_genes

    @property
    def details(self) -> Mapping[str, Any]:
        return self.scorer.details

    @property
    def fallback_note(self) -> str:
        return (
            f"{self.method.name}'s tiles were less precise than stated, so it scored pairs one by one. "
            "The results are right, but took much longer. `jdebench check` says what to change."
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return (self.fallback_note,) if self._fell_back else ()

    @property
    def batch_size(self) -> int:
        return self.method.batch_size(self.cohort) if self.pairs is None and not self._fell_back else 1

    @property
    def is_large(self) -> bool:
        return self.n_candidates >= _MANY_PAIRS

    def all_candidates(self) -> np.ndarray:
        return np.column_stack(np.triu_indices(self.cohort.n_genes, 1)) if self.pairs is None else self.pairs

    @property
    def n_candidates(self) -> int:
        return comb(self.cohort.n_genes, 2) if self.pairs is None else len(self.pairs)

    @property
    def n_usable_pairs(self) -> int:
        """Candidate pairs without a tied gene."""
        tied = self._blocks.tied
        if self.pairs is None:
            return comb(int(np.count_nonzero(~tied)), 2)
        return int(np.count_nonzero(~tied[self.pairs].any(axis=1)))

    def score(self, candidates: np.ndarray) -> np.ndarray:
        blocks = self._blocks
        parts = map_in_threads(
            lambda part: blocks.exact(*_ordered(part)), chunks(candidates), self.resources.threads
        )
        return np.concatenate([np.empty(0), *parts])

    def sample(self, pairs: np.ndarray) -> np.ndarray:
        """As `score`, for a run that scores nothing else: the method need not prepare for all pairs."""
        twin = copy(self)
        twin.pairs = None if self.method.search else _distinct(pairs, self.cohort.n_genes)
        return twin.score(pairs)

    def top(self, k: int) -> Ranked:
        if self._best is None or self._best[0] < k:
            self._best = k, self._search(k + _SPARE_PAIRS)
        return Ranked(*(column[:k].copy() for column in self._best[1]))

    def top_before_test(self, k: int) -> Ranked:
        """As `top`, but deep enough to spare `test` a second pass, unless many pairs are significant."""
        self.top(max(k, min(self.n_candidates // _PAIRS_PER_KEPT, _MOST_KEPT)))
        return self.top(k)

    def _search(self, k: int) -> Ranked:
        checkpoint = Checkpoint(self.resources.checkpoints, "best pairs", k, self.seed, self.permutation)
        kept = checkpoint.load()
        if kept and np.array_equal(self.score(kept["candidates"]), kept["score"]):
            if kept.pop("fell_back"):
                self._fell_back, self._prepared = True, None
            return Ranked(**kept)
        best = self.reduce(partial(TopPairs, k))
        found = Ranked(np.column_stack([best.a, best.b]), best.score)
        checkpoint.save(found._asdict() | {"fell_back": self._fell_back})
        return found

    def gene_best(self) -> np.ndarray:
        best = self.reduce(partial(GeneBest, self.cohort.n_genes)).best
        return np.where(best > -np.inf, best, np.nan)

    def _annotations(self, candidates: np.ndarray) -> Mapping[str, np.ndarray]:
        if self.scorer.annotate is None or not len(candidates):
            return {}
        return self.method.guarded(self.scorer.annotate, *_ordered(candidates))

    def own_columns(self, candidates: np.ndarray) -> dict[str, np.ndarray]:
        """The columns that the method adds for reported pairs, less p-values that ignore the design."""
        columns = self._annotations(candidates)
        return {k: v for k, v in columns.items() if self.own_p_values_hold or not k.startswith("p_")}

    def _analytic_p_values(self, candidates: np.ndarray) -> np.ndarray | None:
        columns = self._annotations(candidates)
        return next((np.asarray(v, float) for k, v in columns.items() if k.startswith("p_")), None)

    def test(self, candidates: np.ndarray, permutations: int | None = None) -> PairInference | None:
        return None if permutations == 0 else infer_pairs(self, candidates, permutations)

    def count_reaching(self, thresholds: np.ndarray) -> np.ndarray:
        """How many candidates score at least each threshold, up to rounding."""
        thresholds = allow_rounding(np.asarray(thresholds, np.float64))
        best = self._best[1].score if self._best else np.empty(0)
        if len(best) and (len(best) == self.n_usable_pairs or thresholds.min(initial=np.inf) > best[-1]):
            return np.searchsorted(-best, -thresholds, side="right")
        return self._count_at(thresholds)

    def _count_at(self, thresholds: np.ndarray) -> np.ndarray:
        ascending, places = np.unique(thresholds, return_inverse=True)
        return self.reduce(partial(ThresholdCounts, ascending)).counts[0, places] if len(places) else places

    def count_around(self, score: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
        """How many candidates lie above each score, how many tie with it, and how many have a score at all.

        Undefined scores tie in the last place.
        """
        score = np.fmax(score, -np.inf)
        counts = self._count_at(np.concatenate([score, np.nextafter(score, np.inf), [-np.inf]]))
        at_least, above = counts[:-1].reshape(2, -1)
        above = np.where(score < np.inf, above, 0)
        return above, np.where(score > -np.inf, at_least, self.n_candidates) - above, int(counts[-1])

    def ranks(self, pairs: np.ndarray) -> np.ndarray:
        """Ranks among the candidates, 1 for the best. Ties share a mean rank; undefined pairs are last."""
        above, tied, _ = self.count_around(self.score(pairs))
        return above + (tied + 1) / 2

    def _places(self) -> list[Place]:
        if self.pairs is not None:
            return [*chunks(self.pairs)]
        return [*tiles(len(self._blocks.tiled_genes), self.resources.tile)]

    def reduce(self, start: Callable[[], R]) -> R:
        """Hand every block to reducers made by `start`, and merge them."""
        places = self._places()
        if not self.resources.scheduler:
            total = self._reduce_here(start, places)
        else:
            total, worker = start(), self.using(self.resources.for_one_task())
            shares = [
                places[first : first + _BLOCKS_A_TASK] for first in range(0, len(places), _BLOCKS_A_TASK)
            ]
            with pass_bar(places, self.resources) as bar:

                def collect(share: list[Place], part: R) -> None:
                    total.merge(part)
                    total.fell_back |= part.fell_back
                    bar.update(len(share))

                distribute(partial(worker._reduce_here, start), shares, collect, self.resources)
        if total.fell_back and not self._fell_back:
            self._fell_back = True
            # On a cluster, only the tasks that saw the fault have started over.
            return self.reduce(start) if self.resources.scheduler else total
        return total

    def _reduce_here(self, start: Callable[[], R], places: list[Place]) -> R:
        try:
            return walk(self._blocks, start, places, self.resources)
        except ImpreciseTile:
            self._blocks.give_up_tiles()
            return walk(self._blocks, start, places, self.resources)

    def batch(self, numbers: range, lowest: float) -> BatchBlocks | None:
        """These permutations together, for scores from `lowest` on. None if they must go one at a time."""
        if min(len(numbers), self.batch_size) < 2:
            return None
        runs = [self.permuted(number) for number in numbers]
        for run in runs:
            run._on_accepted_labels(lambda: None)
        try:
            batch = self.method.prepare_batch([run.cohort for run in runs], self.resources.threads)
        except Unsuitable:
            return None  # One at a time, a permutation that the method itself declines is drawn anew.
        return batch and BatchBlocks(self.method.name, batch, self.cohort.n_genes, len(runs), lowest)
