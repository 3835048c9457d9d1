"""Scores of genes against the truth. They come from a gene method, or from each gene's best pair."""

from functools import partial

import numpy as np

from ..contracts.gene import GeneMethod
from ..contracts.simulator import Dataset
from ..engine.cohort import Cohort
from ..engine.gene_scan import GeneResult, scan_genes
from ..engine.resources import Resources
from ..errors import JdebenchError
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


def matched_haystack(data: Dataset, cohort: Cohort) -> tuple[Cohort, np.ndarray]:
    """The data with matched null pairs in place of planted and then other genes, and their columns.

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
    return Cohort.of(X, data.y, strata=cohort.strata), columns


def set_against_null(result: LevelResult, null: np.ndarray, data: Dataset) -> None:
    """Complete a result that awaits its null genes' scores."""
    assert result.awaiting_null is not None
    planted, *decoys = (Standing.among(np.array(one), np.fmax(null, -np.inf)) for one in result.awaiting_null)
    result.add_separation(planted, dict(zip(data.decoys, decoys, strict=True)))
    result.awaiting_null = None


def rank_genes(scores: np.ndarray, data: Dataset) -> LevelResult:
    """A gene without a score ranks last. The result awaits its null if that is a data set of its own."""
    scores = np.fmax(scores, -np.inf)
    planted, null = scores[data.true_genes], scores[null_genes(data)]
    decoys = [scores[np.unique(pairs)].tolist() for pairs in data.decoys.values()]
    result = LevelResult(awaiting_null=[planted.tolist(), *decoys])
    if data.mode == "listed" or data.matched_null is None:
        set_against_null(result, null, data)
    everything = scores if data.mode == "all" else np.concatenate([planted, null])
    result.add_ranking(planted, Standing.among(planted, everything), ranks=data.mode == "all")
    return result


def _without_nan(found: GeneResult, name: str) -> GeneResult:
    undefined = np.isnan(found.score) | (found.p_value is not None and np.isnan(found.p_value))
    undefined[found.tied_genes] = False
    if undefined.any():
        raise JdebenchError(
            f"{name} returned NaN for {undefined.sum():,} of {len(undefined):,} genes, "
            f"the first being column {undefined.argmax()}."
        )
    return found


def evaluate_genes(
    method: GeneMethod,
    data: Dataset,
    cohort: Cohort,
    seed: int,
    permutations: int | None,
    resources: Resources,
    clock: Stopwatch,
) -> tuple[LevelResult, tuple[str, ...]]:
    scan = partial(scan_genes, method, permutations=permutations, seed=seed, resources=resources)
    with clock:
        found = scan(cohort)
    result = rank_genes(_without_nan(found, method.name).ranking, data)
    if result.awaiting_null:
        haystack, columns = matched_haystack(data, cohort)
        set_against_null(result, _without_nan(scan(haystack), method.name).ranking[columns], data)
    if found.p_value is not None:
        result.add_type_i_error(found.p_value[null_genes(data)])
    if found.selected is not None:
        true = int(found.selected[data.true_genes].sum())
        false = int(found.selected.sum()) - true
        result.metrics |= selection_metrics(true=true, false=false, planted=len(data.true_genes))
    return result, found.notes
