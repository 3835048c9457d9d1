"""Scores of pairs against the truth: on the listed pairs, or among all pairs."""

from collections.abc import Callable

import numpy as np

from jdebench import engine
from jdebench.contracts.simulator import Dataset
from jdebench.core.design import Design
from jdebench.engine.pair_inference import PairInference
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.cohort import Cohort

from .all_pairs import AllPairs, best_of_genes, ranked_scores
from .curves import selection_curves
from .genes import rank_genes
from .metrics import LevelResult, Scored, selection_metrics
from .nulls import NullDraws, can_mix, scores_when_mixed
from .standing import Standing
from .stopwatch import Stopwatch


def _add_selection(
    result: LevelResult,
    inference: PairInference,
    permutations: int | None,
    metrics_from: Callable[[int, float], dict[str, float]],
) -> None:
    """`metrics_from` takes the number of selected pairs, and the score from which they are selected."""

    def at_level(level: float) -> dict[str, float]:
        passed = inference.observed[inference.threshold_fdr <= level * (1 + 1e-12)]
        return metrics_from(int(passed.max(initial=0)), inference.cutoff_at(level))

    result.raw += [inference.expected, inference.maxima]
    result.metrics |= metrics_from(inference.passing, inference.cutoff)
    result.metrics["permutations"] = float(inference.permutations)
    # The stopping rule runs only as many permutations as its own level needs.
    result.curves |= selection_curves(at_level, 1 / (permutations + 1) if permutations else inference.level)


def evaluate_listed_pairs(
    run: PairRun, data: Dataset, pairs: np.ndarray, permutations: int | None, clock: Stopwatch
) -> dict[str, LevelResult]:
    with clock:
        raw = run.score(pairs)
    scores = ranked_scores(run, pairs, raw)
    ends = np.cumsum([len(data.true_pairs), len(data.null_pairs), *map(len, data.decoys.values())])
    planted, null, *decoys = np.split(scores, ends[:-1])
    result = LevelResult(
        raw=[scores], scored=lambda: Scored.of(scores[: ends[1]], np.arange(ends[1]) < ends[0])
    )
    result.add_null(planted, null, dict(zip(data.decoys, decoys, strict=True)))
    result.add_ranking(planted, Standing.among(planted, scores[: ends[1]]), ranks=False)

    def selection(passing: int, cutoff: float) -> dict[str, float]:
        true = int((planted >= cutoff).sum()) if passing else 0
        found = selection_metrics(true=true, false=passing - true, planted=len(planted))
        return found | {"null_fdr": found["fdr"]}

    with clock:
        inference = run.test(pairs, permutations)
    if inference:
        _add_selection(result, inference, permutations, selection)
        result.add_type_i_error(inference.p_value[ends[0] : ends[1]])
    else:
        result.add_type_i_error(run.own_p_values(data.null_pairs))
    return {"pair": result, "gene": rank_genes(best_of_genes(pairs, scores, data.X.shape[1]), data, None)}


def _scores_elsewhere(run: PairRun, X: np.ndarray, rows: Dataset, pairs: np.ndarray) -> np.ndarray:
    """A row for each of these pairs of another data set: its score, and its own p-value or NaN."""
    # A search must be run to say how it scores these pairs.
    options = engine.Options(run.seed, None if run.method.search else pairs, run.resources)
    design = Design.of(rows.y, units=None if run.cohort.units is None else rows.unit)
    other = engine.run(run.method, Cohort.of(X, design), options)
    p_values = other.own_p_values(pairs)
    return np.column_stack(
        [ranked_scores(other, pairs), np.full(len(pairs), np.nan) if p_values is None else p_values]
    )


def _add_null_from_elsewhere(
    result: LevelResult, run: PairRun, data: Dataset, groups: list[np.ndarray], draws: NullDraws | None
) -> None:
    """`groups` are the scores of the planted pairs, and of each kind of decoy."""
    if can_mix(data) and not run.method.pairwise:
        planted, null, decoys = scores_when_mixed(data, lambda X, at: _scores_elsewhere(run, X, data, at))
        groups = [part[:, 0] for part in (planted, *decoys)]
    elif matched := data.matched_null:
        null = _scores_elsewhere(run, matched.X, matched, matched.null_pairs)
    else:
        assert draws
        sets = draws.pairs_alone if run.method.pairwise else draws.planted("pair")
        null = np.concatenate([_scores_elsewhere(run, one.X, one, pairs) for one, pairs in sets])
    result.raw.append(null)
    result.add_null(groups[0], null[:, 0], dict(zip(data.decoys, groups[1:], strict=True)))
    result.add_type_i_error(None if np.isnan(null[:, 1]).all() else null[:, 1])


def evaluate_all_pairs(
    run: PairRun, data: Dataset, permutations: int | None, clock: Stopwatch, draws: NullDraws | None
) -> dict[str, LevelResult]:
    all_pairs = AllPairs(run, data, clock)
    groups = [all_pairs.scores(pairs) for pairs in (data.true_pairs, *data.decoys.values())]
    planted, scores, sizes = groups[0], np.concatenate(groups), [len(group) for group in groups]
    result, among_all = LevelResult(raw=[scores], scored=all_pairs.scored), all_pairs.standing(scores)
    if len(data.null_pairs) and not data.matched_null:
        decoy_scores = dict(zip(data.decoys, groups[1:], strict=True))
        result.add_null(planted, all_pairs.scores(data.null_pairs), decoy_scores)
        result.add_type_i_error(run.own_p_values(data.null_pairs))
    elif data.matched_null or (draws and len(planted)):
        _add_null_from_elsewhere(result, run, data, groups, draws)
    else:
        not_null = np.concatenate([all_pairs.touched, *map(all_pairs.scores_apart, data.decoys.values())])
        own, *decoys = among_all.without(Standing.among(scores, not_null)).split(sizes)
        result.add_separation(own, dict(zip(data.decoys, decoys, strict=True)))
        result.add_type_i_error(run.own_p_values(all_pairs.sampled_null_pairs()))
    side_effects = Standing.among(planted, all_pairs.changed).without(Standing.among(planted, planted))
    result.add_ranking(planted, among_all.split(sizes)[0].without(side_effects), ranks=True)

    def selection(passing: int, cutoff: float) -> dict[str, float]:
        true = changed = touched = 0
        if passing:
            kinds = planted, all_pairs.changed, all_pairs.touched
            true, changed, touched = (int((kind >= cutoff).sum()) for kind in kinds)
        return selection_metrics(
            true=true,
            false=passing - changed,
            side_effects=changed - true if side_effects.total else None,
            partial=touched - changed,
            planted=len(planted),
        )

    with clock:
        inference = run.test(data.true_pairs[:0], permutations)
    if inference:
        _add_selection(result, inference, permutations, selection)
    return {"pair": result, "gene": rank_genes(all_pairs.gene_best, data, draws)}
