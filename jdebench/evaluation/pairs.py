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


def _refuse_nan(scan: PairRun, count: int, total: int, example: np.ndarray | None = None) -> None:
    if count:
        first = "" if example is None else f", the first being columns {example[0]} and {example[1]}"
        raise JdebenchError(f"{scan.method.name} returned NaN for {count:,} of {total:,} pairs{first}.")


def _ranked_scores(scan: PairRun, pairs: np.ndarray, scores: np.ndarray | None = None) -> np.ndarray:
    """Pairs of tied genes rank last. Any other NaN is the method's failure."""
    scores = scan.score(pairs) if scores is None else scores
    if (undefined := np.isnan(scores)).any():
        undefined &= ~np.isin(pairs, scan.tied_genes).any(axis=1)
        _refuse_nan(scan, int(undefined.sum()), len(pairs), pairs[undefined.argmax()])
    return np.fmax(scores, -np.inf)


def _gene_best(pairs: np.ndarray, scores: np.ndarray, n_genes: int) -> np.ndarray:
    best = np.full(n_genes, -np.inf)
    for members in pairs.T:
        np.maximum.at(best, members, scores)
    return best


class _Haystack:
    """All pairs of one data set. Making it is one pass of the method over them."""

    def __init__(self, scan: PairRun, data: Dataset, clock: Stopwatch) -> None:
        self.scan, self.data, self.n_genes = scan, data, scan.cohort.n_genes
        self._held: np.ndarray | None = None
        if scan.scorer.tile is None and scan.n_candidates <= _HELD_PAIRS:
            pairs = np.column_stack(np.triu_indices(self.n_genes, 1))
            with clock:
                scores = scan.score(pairs)
            self._held = _ranked_scores(scan, pairs, scores)
            self.gene_best = _gene_best(pairs, self._held, self.n_genes)
        else:
            with clock:
                self.gene_best = scan.gene_best()

    def scores(self, pairs: np.ndarray) -> np.ndarray:
        if self._held is None:
            return _ranked_scores(self.scan, pairs)
        a, b = pairs.T
        return self._held[a * (2 * self.n_genes - a - 3) // 2 + b - 1]

    def scores_apart(self, pairs: np.ndarray) -> np.ndarray:
        """The scores of those of `pairs` that hold no planted gene."""
        return self.scores(pairs[~np.isin(pairs, self.data.true_genes).any(axis=1)])

    def standing(self, scores: np.ndarray) -> Standing:
        """Among all pairs."""
        if self._held is not None:
            return Standing.among(scores, self._held)
        above, tied, scored = self.scan.count_around(scores)
        _refuse_nan(self.scan, self.scan.n_usable_pairs - scored, self.scan.n_candidates)
        return Standing(above, tied, self.scan.n_candidates)

    @cached_property
    def with_planted_gene(self) -> np.ndarray:
        """The scores of all pairs that hold a planted gene, or were planted themselves."""
        genes, parts = np.arange(self.n_genes), [self.scores_apart(self.data.true_pairs)]
        planted = np.isin(genes, self.data.true_genes)
        step = max(1, _HELD_PAIRS // 10 // self.n_genes)
        for first in range(0, len(self.data.true_genes), step):
            some = self.data.true_genes[first : first + step]
            rows, partners = np.nonzero(~planted | (genes > some[:, None]))
            ends = some[rows], partners
            parts.append(self.scores(np.column_stack([np.minimum(*ends), np.maximum(*ends)])))
        return np.concatenate(parts)

    def sampled_null_pairs(self) -> np.ndarray:
        others = np.setdiff1d(
            np.arange(self.n_genes), np.union1d(self.data.true_genes, self.data.decoy_genes)
        )
        if len(others) < 2:
            return np.empty((0, 2), np.intp)
        pairs = np.sort(generator(self.scan.seed, "null pairs").choice(others, (_SAMPLED_NULLS, 2)), axis=1)
        return pairs[pairs[:, 0] < pairs[:, 1]]


def _evaluate_listed(
    scan: PairRun, data: Dataset, pairs: np.ndarray, permutations: int | None, clock: Stopwatch
) -> dict[str, LevelResult]:
    with clock:
        raw = scan.score(pairs)
    scores = _ranked_scores(scan, pairs, raw)
    ends = np.cumsum([len(data.true_pairs), len(data.null_pairs), *map(len, data.decoys.values())])
    planted, null, *decoys = np.split(scores, ends[:-1])
    result = LevelResult()
    standings = {kind: Standing.among(part, null) for kind, part in zip(data.decoys, decoys, strict=True)}
    result.add_separation(Standing.among(planted, null), standings)
    result.add_ranking(planted, Standing.among(planted, scores[: ends[1]]), ranks=False)
    with clock:
        inference = scan.test(pairs, permutations)
    if inference:
        passed = inference.selected
        true, false = int(passed[: ends[0]].sum()), int(passed[ends[0] :].sum())
        result.metrics |= selection_metrics(true=true, false=false, planted=len(planted))
        result.add_type_i_error(inference.p_value[ends[0] : ends[1]])
    else:
        result.add_type_i_error(scan.own_p_values(data.null_pairs))
    return {"pair": result, "gene": rank_genes(_gene_best(pairs, scores, data.X.shape[1]), data)}


def _evaluate_all(
    scan: PairRun, data: Dataset, permutations: int | None, clock: Stopwatch
) -> dict[str, LevelResult]:
    haystack, result = _Haystack(scan, data, clock), LevelResult()
    groups = [haystack.scores(pairs) for pairs in (data.true_pairs, *data.decoys.values())]
    planted, units = groups[0], np.concatenate(groups)
    among_all = haystack.standing(units)
    if (matched := data.matched_null) is not None:
        # A search must be run to say how it scores these pairs.
        candidates = None if scan.method.search else matched.null_pairs
        null_scan = engine.run(
            scan.method,
            Cohort.of(matched.X, matched.y),
            engine.Options(scan.seed, candidates, scan.resources),
        )
        among_null = Standing.among(units, _ranked_scores(null_scan, matched.null_pairs))
        result.add_type_i_error(null_scan.own_p_values(matched.null_pairs))
    elif len(data.null_pairs):
        among_null = Standing.among(units, haystack.scores(data.null_pairs))
        result.add_type_i_error(scan.own_p_values(data.null_pairs))
    else:
        not_null = np.concatenate(
            [haystack.with_planted_gene, *map(haystack.scores_apart, data.decoys.values())]
        )
        among_null = among_all.without(Standing.among(units, not_null))
        result.add_type_i_error(scan.own_p_values(haystack.sampled_null_pairs()))
    sizes = [len(group) for group in groups]
    own, *decoys = among_null.split(sizes)
    result.add_separation(own, dict(zip(data.decoys, decoys, strict=True)))
    result.add_ranking(planted, among_all.split(sizes)[0], ranks=True)
    with clock:
        inference = scan.test(data.true_pairs[:0], permutations)
    if inference:
        true = involved = 0
        if inference.passing:
            true = int((planted >= inference.cutoff).sum())
            involved = int((haystack.with_planted_gene >= inference.cutoff).sum())
        result.metrics |= selection_metrics(
            true=true, false=inference.passing - involved, partial=involved - true, planted=len(planted)
        )
    return {"pair": result, "gene": rank_genes(haystack.gene_best, data)}


def evaluate_pairs(
    scan: PairRun, data: Dataset, pairs: np.ndarray | None, permutations: int | None, clock: Stopwatch
) -> dict[str, LevelResult]:
    if pairs is None:
        return _evaluate_all(scan, data, permutations, clock)
    return _evaluate_listed(scan, data, pairs, permutations, clock)
