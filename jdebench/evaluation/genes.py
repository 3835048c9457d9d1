"""Scores of genes against the truth. They come from a gene method, or from each gene's best pair."""

from collections.abc import Callable

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.kernels.cohort import Cohort

from .curves import selection_curves
from .metrics import MIN_NULL_UNITS, LevelResult, Scored, selection_metrics
from .nulls import NullDraws, can_mix, scores_when_mixed
from .standing import Standing
from .stopwatch import Stopwatch


def null_genes(data: Dataset) -> np.ndarray:
    """The members of the listed null pairs; without those, every gene that nothing has changed."""
    null = np.ones(data.X.shape[1], bool)
    if data.mode == "listed" and len(data.null_pairs):
        null[:] = False
        null[data.null_pairs] = True
    for changed in (data.true_genes, data.side_effect_genes, data.decoy_genes):
        null[changed] = False
    return np.flatnonzero(null)


def _decoy_scores(scores: np.ndarray, data: Dataset) -> dict[str, np.ndarray]:
    return {kind: scores[np.unique(pairs)] for kind, pairs in data.decoys.items()}


def score_null_genes(
    result: LevelResult,
    method: Method,
    data: Dataset,
    design: Design,
    options: engine.Options,
    draws: NullDraws | None,
    ranking: Callable[[engine.Run], np.ndarray] = lambda run: run.gene_best(),
) -> None:
    """Complete a result that awaits its null.

    The other genes will not do as that null: a planted gene may have a correlated partner even at effect 0.
    """

    def run(X: np.ndarray, labels: Design | np.ndarray = design) -> engine.Run:
        return engine.run(method, Cohort.of(X, labels), options)

    if draws:
        # A planted gene is compared with its like, so its score needs no permutations to standardise it.
        own = run(data.X, data.y).gene_best()
        null = np.concatenate([run(one.X, one.y).gene_best()[genes] for one, genes in draws.planted("gene")])
        result.add_null(own[data.true_genes], null, _decoy_scores(own, data))
    else:
        planted, null, decoys = scores_when_mixed(
            data, lambda X, pairs: ranking(run(X))[pairs], MIN_NULL_UNITS // 2
        )
        result.add_null(planted, null, dict(zip(data.decoys, decoys, strict=True)))


def rank_genes(scores: np.ndarray, data: Dataset, draws: NullDraws | None) -> LevelResult:
    """A gene without a score ranks last. The result awaits its null if that takes further data sets."""
    scores, genes = np.fmax(scores, -np.inf), np.arange(len(scores))
    planted, null = scores[data.true_genes], null_genes(data)
    ranked = genes if data.mode == "all" else np.union1d(data.true_genes, null)
    result = LevelResult(
        awaiting_null=draws is not None or can_mix(data),
        scored=lambda: Scored.of(scores[ranked], np.isin(ranked, data.true_genes)),
        raw=[scores],
    )
    if not result.awaiting_null:
        result.add_null(planted, scores[null], _decoy_scores(scores, data))
    result.add_ranking(planted, Standing.among(planted, scores[ranked]), ranks=data.mode == "all")
    return result


def _scored(run: engine.Run, permutations: int | None) -> tuple[np.ndarray, engine.Inference | None]:
    """What ranks each gene, and the test if there is one. NaN is a failure, except for a tied gene."""
    score, tested = run.gene_best(), run.test(run.all_candidates(), permutations)
    undefined = np.isnan(score) | (tested is not None and np.isnan(tested.p_value))
    undefined[run.tied_genes] = False
    if undefined.any():
        raise JdebenchError(
            f"{run.method.name} returned NaN for {undefined.sum():,} of {len(undefined):,} genes, "
            f"the first being column {undefined.argmax()}."
        )
    return tested.ranking if tested else score, tested


def _selection(selected: np.ndarray, data: Dataset) -> dict[str, float]:
    """A true gene's partners are false, even where their correlations changed as a side effect."""
    true, partners = int(selected[data.true_genes].sum()), data.side_effect_genes
    return selection_metrics(
        true=true,
        false=int(selected.sum()) - true,
        partial=int(selected[partners].sum()) if len(partners) else None,
        planted=len(data.true_genes),
    )


def evaluate_genes(
    run: engine.Run, data: Dataset, permutations: int | None, clock: Stopwatch, draws: NullDraws | None
) -> tuple[LevelResult, tuple[str, ...]]:
    with clock:
        ranking, tested = _scored(run, permutations)
    result = rank_genes(ranking, data, draws)
    if result.awaiting_null:
        design, options = run.given.design, engine.Options(run.seed, resources=run.resources)
        score_null_genes(
            result, run.method, data, design, options, draws, lambda null: _scored(null, permutations)[0]
        )
    if tested is None:
        return result, ()
    result.raw += [tested.score, tested.p_value]
    result.add_type_i_error(tested.p_value[null_genes(data)])
    result.metrics |= _selection(tested.selected, data)
    if tested.permutations:
        result.metrics["permutations"] = float(tested.permutations)
    ordered, ranks = np.sort(tested.p_value), np.arange(1, len(ranking) + 1)

    def by_benjamini_hochberg(level: float) -> dict[str, float]:
        passing = ordered[ordered <= level * ranks / len(ranks) * (1 + 1e-12)]
        return _selection(tested.p_value <= passing.max(initial=-1), data)

    lowest = 1 / (tested.permutations + 1) if tested.permutations else 0
    result.curves |= selection_curves(by_benjamini_hochberg, lowest)
    return result, tested.notes
