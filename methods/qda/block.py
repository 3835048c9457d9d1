"""The QDA interaction detector of Arevalillo and Navarro 2011.

1. Optionally set aside the genes that a random forest ranks highest.
2. Cut the other genes, in their order, into blocks; a short last block is kept.
3. Rank all pairs of blocks by QDA's cross-validated error on their union.
4. Score every pair of genes inside the best `keep` unions as `qda_pairs` does. All other pairs score 0.
"""

from collections.abc import Iterator
from functools import partial
from math import comb
from typing import Annotated

import numpy as np
from pydantic import Field

from jdebench import PairScorer, Unsuitable, block_score
from jdebench.kernels import Cohort, MaxTied, fold_in_threads, progress_bar

from .._runs import listed_from_runs
from .folds import (
    INVARIANCES,
    FoldMoments,
    Folds,
    Ridge,
    assign_folds,
    fewest_in_training,
    fold_moments,
)
from .pairs import score_runs
from .sets import set_errors

#: How much of the ranking of block pairs a result holds, unless `keep` is larger.
RANKING_LENGTH = 1000
_BLOCKS_AT_ONCE = 64
_RANKED = np.dtype([("error", float), ("block_a", np.intp), ("block_b", np.intp)])


def forest_importance(cohort: Cohort, trees: int, rng: np.random.Generator, threads: int = 1) -> np.ndarray:
    """Each gene's mean decrease in Gini impurity."""
    from sklearn.ensemble import RandomForestClassifier

    rows = cohort.design.name_order
    forest = RandomForestClassifier(trees, n_jobs=threads, random_state=int(rng.integers(2**32)))
    # Trees need only each gene's order. Ranks also survive their float32, as values near 1e6 would not.
    ranks = np.array(
        [np.unique(gene, return_inverse=True)[1] for gene in cohort.by_gene[:, rows]], np.float32
    )
    forest.fit(ranks.T, cohort.y[rows])
    # scikit-learn's own average first rescales each tree; R's randomForest, which the paper used, does not.
    return np.mean([tree.tree_.compute_feature_importances(normalize=False) for tree in forest], axis=0)


def _block_pairs(n_whole: int, n_blocks: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """All pairs of blocks, in batches whose unions have one size."""
    for first in range(0, n_whole, _BLOCKS_AT_ONCE):
        rows = np.arange(first, min(first + _BLOCKS_AT_ONCE, n_whole))
        for start in range(first, n_whole, _BLOCKS_AT_ONCE):
            a, b = np.nonzero(rows[:, None] < np.arange(start, min(start + _BLOCKS_AT_ONCE, n_whole)))
            if len(a):
                yield first + a, start + b
    if n_blocks > n_whole > 0:
        yield np.arange(n_whole), np.full(n_whole, n_whole)


def _best(parts: list[np.ndarray], length: int) -> np.ndarray:
    ranked = np.concatenate([np.empty(0, _RANKED), *parts])
    return ranked[np.lexsort((ranked["block_b"], ranked["block_a"], ranked["error"]))[:length]]


def _rank_block_pairs(
    moments: FoldMoments,
    ridge: float,
    genes: np.ndarray,
    block_size: int,
    length: int,
    threads: int,
    progress: bool,
) -> np.ndarray:
    """The `length` pairs of blocks with the least error, equal errors in order of position."""
    n_whole, n_blocks = len(genes) // block_size, -(-len(genes) // block_size)
    whole, short = genes[: n_whole * block_size].reshape(-1, block_size), genes[n_whole * block_size :]

    def step(best: list[np.ndarray], batch: tuple[np.ndarray, np.ndarray]) -> None:
        a, b = batch
        second = whole[b] if b[0] < n_whole else np.tile(short, (len(b), 1))
        found = np.empty(len(a), _RANKED)
        found["error"] = set_errors(moments, ridge, np.hstack([whole[a], second]))
        found["block_a"], found["block_b"] = a, b
        if best and len(best[0]) == length:
            found = found[found["error"] <= best[0]["error"][-1]]
        best[:] = [_best([*best, found], length)]
        bar.update(len(a))

    batches = _block_pairs(n_whole, n_blocks)
    with progress_bar(comb(n_blocks, 2), "Ranking blocks", unit="pair", show=progress) as bar:
        states: list[list[np.ndarray]] = fold_in_threads(batches, list, step, threads)
    return _best([part for state in states for part in state], length)


def _require_training_size(cohort: Cohort, fold_ids: np.ndarray, union_size: int) -> None:
    fewest = fewest_in_training(cohort.y, fold_ids)
    if fewest <= union_size:
        n0, n1 = cohort.class_sizes
        remedy = f"Set block_size to at most {(fewest - 1) // 2}, or use qda_pairs." if fewest >= 3 else ""
        raise Unsuitable(
            f"QDA on a union of {union_size} genes needs {union_size + 1} samples of each class in every "
            f"training set, but classes of {n0} and {n1} leave as few as {fewest}. "
            f"{remedy or 'Use more folds, and spread each class over them.'}"
        )


@block_score(
    search=True,
    permute_within="folds",
    invariances=INVARIANCES,
    exempt={"gene_order": "Blocks are runs of neighbouring genes, so another order makes other blocks."},
)
def qda_block(
    cohort: Cohort,
    rng: np.random.Generator,
    threads: int,
    progress: bool,
    *,
    # Genes in a block; each class needs more than twice as many in every training set.
    block_size: Annotated[int, Field(ge=1, le=25)] = 5,
    keep: Annotated[int, Field(ge=1)] = 6,  # how many of the best pairs of blocks are searched
    # First remove this many genes that a random forest ranks highest (the paper: 100).
    set_aside: Annotated[int, Field(ge=0)] = 0,
    trees: Annotated[int, Field(ge=1)] = 5000,  # the size of that forest
    folds: Folds = 10,  # a number of stratified folds, or one fold id for each sample
    ridge: Ridge = 1e-08,  # the least share of a gene's class variance that the others may leave unexplained
    max_tied: MaxTied = 0.5,  # leave unranked a gene with one value in more than this share of a class
) -> PairScorer:
    fold_ids = assign_folds(cohort, folds, rng)
    if set_aside > cohort.n_genes - 2:
        raise Unsuitable(
            f"set_aside={set_aside} leaves no pair among {cohort.n_genes} genes. "
            f"Set it to at most {cohort.n_genes - 2}."
        )
    _require_training_size(cohort, fold_ids, min(2 * block_size, cohort.n_genes - set_aside))
    details: dict[str, object] = {"folds": fold_ids}
    aside = np.empty(0, np.intp)
    if set_aside:
        importance = forest_importance(cohort, trees, rng, threads)
        order = np.argsort(-importance, kind="stable")
        aside, is_aside = order[:set_aside], np.arange(len(order)) < set_aside
        details["forest"] = {"gene": order, "importance": importance[order], "set_aside": is_aside}
    tied = cohort.tied_genes(max_tied)
    genes = np.setdiff1d(np.arange(cohort.n_genes), np.append(tied, aside))
    moments = fold_moments(cohort.X, cohort.y, fold_ids, ridge)

    ranking = _rank_block_pairs(
        moments, ridge, genes, block_size, max(keep, RANKING_LENGTH), threads, progress
    )
    n_blocks = -(-len(genes) // block_size)
    blocks = [genes[start : start + block_size] for start in range(0, len(genes), block_size)]
    details["block_pairs"] = {
        "rank": np.arange(1, len(ranking) + 1),
        "error": ranking["error"],
        "genes_a": [blocks[block].tolist() for block in ranking["block_a"]],
        "genes_b": [blocks[block].tolist() for block in ranking["block_b"]],
    }
    # Genes outside every block share one number past the last, which no union holds.
    block_of = np.full(cohort.n_genes, n_blocks)
    block_of[genes] = np.arange(len(genes)) // block_size
    kept = ranking[:keep]
    searched = [(a, a) for a in {*kept["block_a"], *kept["block_b"]}] + [
        *kept[["block_a", "block_b"]].tolist()
    ]
    codes = [a * (n_blocks + 1) + b for a, b in searched] if n_blocks > 1 else [0] * n_blocks
    in_a_union = np.isin(block_of, np.divmod(codes, n_blocks + 1))
    pair_scores = listed_from_runs(partial(score_runs, moments, ridge, True))

    def listed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        scores = np.zeros(len(a))
        inside = np.isin(block_of[a] * (n_blocks + 1) + block_of[b], codes)
        scores[inside] = pair_scores(a[inside], b[inside])
        return scores

    def tile(rows: slice, columns: slice) -> np.ndarray:
        scores = np.zeros((len(block_of[rows]), len(block_of[columns])))
        i, j = np.nonzero(in_a_union[rows, None] & in_a_union[columns])
        scores[i, j] = listed(i + rows.start, j + columns.start)
        return scores

    return PairScorer(listed, tile, tied_genes=tied, details=details)
