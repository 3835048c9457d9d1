"""Scores of genes against the truth. They come from a gene method, or from each gene's best pair."""

from collections.abc import Callable

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.kernels.cohort import Cohort

from .metrics import LevelResult, Standing, selection_metrics
from .stopwatch import Stopwatch


def null_genes(data: Dataset) -> np.ndarray:
    """The members of the listed null pairs; without those, every gene that is neither planted nor a decoy."""
    null = np.ones(data.X.shape[1], bool)
    if data.mode == "listed" and len(data.null_pairs):
        null[:] = False
        null[data.null_pairs] = True
    null[data.true_genes] = False
    for pairs in data.decoys.values():
        null[pairs] = False
    return np.flatnonzero(null)


def _set_against_null(result: LevelResult, null: np.ndarray, data: Dataset) -> None:
    """Complete a result that awaits its null genes' scores."""
    assert result.awaiting_null is not None
    planted, *decoys = (Standing.among(np.array(one), np.fmax(null, -np.inf)) for one in result.awaiting_null)
    result.add_separation(planted, dict(zip(data.decoys, decoys, strict=True)))
    result.awaiting_null = None


def score_null_genes(
    result: LevelResult,
    method: Method,
    data: Dataset,
    design: Design,
    options: engine.Options,
    gene_scores: Callable[[engine.Run], np.ndarray] = lambda run: run.gene_best(),
) -> None:
    """Complete a result by a second run, with matched null pairs in place of planted and then other genes.

    A gene's score depends on how many others there are, so its null needs a data set of the same size. The
    other genes themselves will not do: a planted gene has a correlated partner even at effect 0.
    """
    assert data.matched_null is not None
    columns = np.concatenate([data.true_genes, null_genes(data)])
    pairs = data.matched_null.null_pairs[: len(columns) // 2]
    members = pairs.ravel()[np.sort(np.unique(pairs, return_index=True)[1])]
    columns = columns[: len(members)]
    X = data.X.copy()
    X[:, columns] = data.matched_null.X[:, members]
    _set_against_null(result, gene_scores(engine.run(method, Cohort.of(X, design), options))[columns], data)


def rank_genes(scores: np.ndarray, data: Dataset) -> LevelResult:
    """A gene without a score ranks last. The result awaits its null if that is a data set of its own."""
    scores = np.fmax(scores, -np.inf)
    planted, null = scores[data.true_genes], scores[null_genes(data)]
    decoys = [scores[np.unique(pairs)].tolist() for pairs in data.decoys.values()]
    result = LevelResult(awaiting_null=[planted.tolist(), *decoys], raw=[scores])
    if data.mode == "listed" or data.matched_null is None:
        _set_against_null(result, null, data)
    everything = scores if data.mode == "all" else np.concatenate([planted, null])
    result.add_ranking(planted, Standing.among(planted, everything), ranks=data.mode == "all")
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


def evaluate_genes(
    run: engine.Run, data: Dataset, permutations: int | None, clock: Stopwatch
) -> tuple[LevelResult, tuple[str, ...]]:
    with clock:
        ranking, tested = _scored(run, permutations)
    result = rank_genes(ranking, data)
    if result.awaiting_null:
        design, options = run.cohort.design, engine.Options(run.seed, resources=run.resources)
        score_null_genes(
            result, run.method, data, design, options, lambda null: _scored(null, permutations)[0]
        )
    if tested is None:
        return result, ()
    result.raw += [tested.score, tested.p_value]
    result.add_type_i_error(tested.p_value[null_genes(data)])
    true = int(tested.selected[data.true_genes].sum())
    result.metrics |= selection_metrics(true=true, false=tested.passing - true, planted=len(data.true_genes))
    return result, tested.notes
