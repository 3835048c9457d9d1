"""Scores of pairs against the truth: on the listed pairs, or among all pairs without holding them."""

from functools import cached_property

import numpy as np

from jdebench import engine
from jdebench.contracts.simulator import Dataset
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import generator
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.cohort import Cohort

from .genes import rank_genes
from .metrics import LevelResult, Standing, selection_metrics
from .stopwatch import Stopwatch

#: A method without tiles is slow, so up to this many of its scores are kept rather than computed again.
_HELD_PAIRS = 5_000_000
#: Null pairs whose p-values are read, where none are listed.
_SAMPLED_NULLS = 1000


def _refuse_nan(run: PairRun, count: int, total: int, example: np.ndarray | None = None) -> None:
    if count:
        first = "" if example is None else f", the first being columns {example[0]} and {example[1]}"
        raise JdebenchError(f"{run.method.name} returned NaN for {count:,} of {total:,} pairs{first}.")


def _ranked_scores(run: PairRun, pairs: np.ndarray, scores: np.ndarray | None = None) -> np.ndarray:
    """Pairs of tied genes rank last. Any other NaN is the method's failure."""
    scores = run.score(pairs) if scores is None else scores
    if (undefined := np.isnan(scores)).any():
        undefined &= ~np.isin(pairs, run.tied_genes).any(axis=1)
        _refuse_nan(run, int(undefined.sum()), len(pairs), pairs[undefined.argmax()])
    return np.fmax(scores, -np.inf)


def _gene_best(pairs: np.ndarray, scores: np.ndarray, n_genes: int) -> np.ndarray:
    best = np.full(n_genes, -np.inf)
    for members in pairs.T:
        np.maximum.at(best, members, scores)
    return best


class _AllPairs:
    """All pairs of one data set. Making it is one pass of the method over them."""

    def __init__(self, run: PairRun, data: Dataset, clock: Stopwatch) -> None:
        self.run, self.data, self.n_genes = run, data, run.cohort.n_genes
        self._held: np.ndarray | None = None
        if run.scorer.tile is None and run.n_candidates <= _HELD_PAIRS:
            pairs = np.column_stack(np.triu_indices(self.n_genes, 1))
            with clock:
                scores = run.score(pairs)
            self._held = _ranked_scores(run, pairs, scores)
            self.gene_best = _gene_best(pairs, self._held, self.n_genes)
        else:
            with clock:
                self.gene_best = run.gene_best()

    def scores(self, pairs: np.ndarray) -> np.ndarray:
        if self._held is None:
            return _ranked_scores(self.run, pairs)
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
    def with_planted_gene(self) -> np.ndarray:
        """The scores of all pairs that hold a planted gene, or were planted themselves."""
        genes, parts = np.arange(self.n_genes), [self.scores_apart(self.data.true_pairs)]
        planted = np.isin(genes, self.data.true_genes)
        step = max(1, _HELD_PAIRS // 10 // self.n_genes)
        for first in range(0, len(self.data.true_genes), step):
            part = self.data.true_genes[first : first + step]
            rows, partners = np.nonzero(~planted | (genes > part[:, None]))
            ends = part[rows], partners
            parts.append(self.scores(np.column_stack([np.minimum(*ends), np.maximum(*ends)])))
        return np.concatenate(parts)

    def sampled_null_pairs(self) -> np.ndarray:
        others = np.setdiff1d(
            np.arange(self.n_genes), np.union1d(self.data.true_genes, self.data.decoy_genes)
        )
        if len(others) < 2:
            return np.empty((0, 2), np.intp)
        pairs = np.sort(generator(self.run.seed, "null pairs").choice(others, (_SAMPLED_NULLS, 2)), axis=1)
        return pairs[pairs[:, 0] < pairs[:, 1]]


def evaluate_listed_pairs(
    run: PairRun, data: Dataset, pairs: np.ndarray, permutations: int | None, clock: Stopwatch
) -> dict[str, LevelResult]:
    with clock:
        raw = run.score(pairs)
    scores = _ranked_scores(run, pairs, raw)
    ends = np.cumsum([len(data.true_pairs), len(data.null_pairs), *map(len, data.decoys.values())])
    planted, null, *decoys = np.split(scores, ends[:-1])
    result = LevelResult(raw=[scores])
    standings = {kind: Standing.among(part, null) for kind, part in zip(data.decoys, decoys, strict=True)}
    result.add_separation(Standing.among(planted, null), standings)
    result.add_ranking(planted, Standing.among(planted, scores[: ends[1]]), ranks=False)
    with clock:
        inference = run.test(pairs, permutations)
    if inference:
        result.raw += [inference.expected, inference.maxima]
        passed = inference.selected
        true, false = int(passed[: ends[0]].sum()), int(passed[ends[0] :].sum())
        result.metrics |= selection_metrics(true=true, false=false, planted=len(planted))
        result.add_type_i_error(inference.p_value[ends[0] : ends[1]])
    else:
        result.add_type_i_error(run.own_p_values(data.null_pairs))
    return {"pair": result, "gene": rank_genes(_gene_best(pairs, scores, data.X.shape[1]), data)}


def evaluate_all_pairs(
    run: PairRun, data: Dataset, permutations: int | None, clock: Stopwatch
) -> dict[str, LevelResult]:
    all_pairs, result = _AllPairs(run, data, clock), LevelResult()
    groups = [all_pairs.scores(pairs) for pairs in (data.true_pairs, *data.decoys.values())]
    planted, scores = groups[0], np.concatenate(groups)
    among_all = all_pairs.standing(scores)
    result.raw.append(scores)
    if (matched := data.matched_null) is not None:
        # A search must be run to say how it scores these pairs.
        candidates = None if run.method.search else matched.null_pairs
        null_run = engine.run(
            run.method,
            Cohort.of(matched.X, matched.y),
            engine.Options(run.seed, candidates, run.resources),
        )
        among_null = Standing.among(scores, _ranked_scores(null_run, matched.null_pairs))
        result.add_type_i_error(null_run.own_p_values(matched.null_pairs))
    elif len(data.null_pairs):
        among_null = Standing.among(scores, all_pairs.scores(data.null_pairs))
        result.add_type_i_error(run.own_p_values(data.null_pairs))
    else:
        not_null = np.concatenate(
            [all_pairs.with_planted_gene, *map(all_pairs.scores_apart, data.decoys.values())]
        )
        among_null = among_all.without(Standing.among(scores, not_null))
        result.add_type_i_error(run.own_p_values(all_pairs.sampled_null_pairs()))
    sizes = [len(group) for group in groups]
    own, *decoys = among_null.split(sizes)
    result.add_separation(own, dict(zip(data.decoys, decoys, strict=True)))
    result.add_ranking(planted, among_all.split(sizes)[0], ranks=True)
    with clock:
        inference = run.test(data.true_pairs[:0], permutations)
    if inference:
        result.raw += [inference.expected, inference.maxima]
        true = involved = 0
        if inference.passing:
            true = int((planted >= inference.cutoff).sum())
            involved = int((all_pairs.with_planted_gene >= inference.cutoff).sum())
        result.metrics |= selection_metrics(
            true=true, false=inference.passing - involved, partial=involved - true, planted=len(planted)
        )
    return {"pair": result, "gene": rank_genes(all_pairs.gene_best, data)}
