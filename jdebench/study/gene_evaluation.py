"""Scores of genes against the truth. They come from a gene method, or from each gene's best pair."""

import numpy as np

from ..contracts.gene import GeneMethod
from ..contracts.simulator import Dataset
from ..engine.cohort import Cohort
from ..engine.gene_scan import scan_genes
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


def rank_genes(scores: np.ndarray, data: Dataset) -> LevelResult:
    """A gene without a score ranks last."""
    scores = np.fmax(scores, -np.inf)
    planted, null = scores[data.true_genes], scores[null_genes(data)]
    decoys = {kind: Standing.among(scores[np.unique(pairs)], null) for kind, pairs in data.decoys.items()}
    everything = scores if data.mode == "all" else np.concatenate([planted, null])
    result = LevelResult()
    result.add_separation(Standing.among(planted, null), decoys)
    result.add_ranking(planted, Standing.among(planted, everything), ranks=data.mode == "all")
    return result


def evaluate_genes(
    method: GeneMethod,
    data: Dataset,
    cohort: Cohort,
    seed: int,
    permutations: int | None,
    resources: Resources,
    clock: Stopwatch,
) -> tuple[LevelResult, tuple[str, ...]]:
    with clock:
        found = scan_genes(method, cohort, permutations=permutations, seed=seed, resources=resources)
    undefined = np.isnan(found.score) | (found.p_value is not None and np.isnan(found.p_value))
    undefined[found.tied_genes] = False
    if undefined.any():
        raise JdebenchError(
            f"{method.name} returned NaN for {undefined.sum():,} of {len(undefined):,} genes, "
            f"the first being column {undefined.argmax()}."
        )
    result = rank_genes(found.ranking, data)
    if found.p_value is not None:
        result.add_type_i_error(found.p_value[null_genes(data)])
    if found.selected is not None:
        true = int(found.selected[data.true_genes].sum())
        false = int(found.selected.sum()) - true
        result.metrics |= selection_metrics(true=true, false=false, planted=len(data.true_genes))
    return result, found.notes
