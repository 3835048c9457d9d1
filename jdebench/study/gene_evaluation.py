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


def rank_genes(scores: np.ndarray, data: Dataset, matched: np.ndarray | None = None) -> LevelResult:
    """`matched` are the scores of the matched haystack's null genes. A gene without a score ranks last."""
    scores = np.fmax(scores, -np.inf)
    planted = scores[data.true_genes]
    null = scores[null_genes(data)] if matched is None else np.fmax(matched, -np.inf)
    decoys = {kind: Standing.among(scores[np.unique(pairs)], null) for kind, pairs in data.decoys.items()}
    everything = scores if data.mode == "all" else np.concatenate([planted, null])
    result = LevelResult()
    result.add_separation(Standing.among(planted, null), decoys)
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
    matched = None
    if data.mode == "all" and data.matched_null is not None:
        haystack, columns = matched_haystack(data, cohort)
        matched = _without_nan(scan(haystack), method.name).ranking[columns]
    result = rank_genes(_without_nan(found, method.name).ranking, data, matched)
    if found.p_value is not None:
        result.add_type_i_error(found.p_value[null_genes(data)])
    if found.selected is not None:
        true = int(found.selected[data.true_genes].sum())
        false = int(found.selected.sum()) - true
        result.metrics |= selection_metrics(true=true, false=false, planted=len(data.true_genes))
    return result, found.notes
