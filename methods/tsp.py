"""Top scoring pairs (Geman et al. 2004; Xu et al. 2005).

    score = |P(a < b | y = 0) - P(a < b | y = 1)|,  a tie counting one half.

Equal scores are ordered by how much the mean gap between the two genes' within-sample ranks differs
between the classes. All sums are integers, so scores that are equal in theory are equal here.
"""

import numpy as np

from jdebench import PairScorer, block_score
from jdebench.kernels import Cohort, kernel

from ._runs import listed_from_runs, tile_from_runs


@kernel
def _doubled_midranks(values: np.ndarray, order: np.ndarray, ranks: np.ndarray) -> None:
    start = 0
    for stop in range(1, len(order) + 1):
        if stop == len(order) or values[order[stop]] != values[order[start]]:
            for place in range(start, stop):
                ranks[order[place]] = start + stop - 1
            start = stop


def _within_sample_ranks(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Twice each gene's mid-rank in each sample, and codes in the same order that fit more to a vector."""
    doubled = np.empty(X.shape, np.int32)
    for sample, ranks in zip(X, doubled, strict=True):
        values = sample.copy()
        _doubled_midranks(values, np.argsort(values), ranks)
    narrow = X.shape[1] <= 2**16 and X.shape[0] < 2**15
    return doubled, (doubled // 2 - 2**15).astype(np.int16) if narrow else doubled


@kernel
def _score_runs(
    codes: np.ndarray, y: np.ndarray, genes: np.ndarray, starts: np.ndarray, scores: np.ndarray
) -> None:
    """Score each of `genes` against the run of columns that begins at its entry in `starts`."""
    width, n1 = scores.shape[1], y.sum()
    n0 = len(y) - n1
    signs = np.empty((2, width), codes.dtype)
    for row in range(len(genes)):
        signs[:] = 0
        for sample in range(len(y)):
            a, others, total = codes[sample, genes[row]], codes[sample, starts[row] :], signs[y[sample]]
            for j in range(width):
                total[j] += 1 if a < others[j] else -1 if a > others[j] else 0
        # P(a < b) + P(a = b)/2 is (1 + the mean sign of b - a)/2.
        for j in range(width):
            scores[row, j] = abs(float(signs[0, j]) * n1 - float(signs[1, j]) * n0) / (2 * n0 * n1)


@block_score(invariances=("sample_monotone", "label_swap"))
def tsp(cohort: Cohort) -> PairScorer:
    doubled, codes = cohort.shared("within_sample_ranks", lambda: _within_sample_ranks(cohort.X))
    n0, n1 = cohort.class_sizes
    sum0, sum1 = (doubled[cohort.y == label].sum(axis=0, dtype=np.int64) for label in (0, 1))
    rank_shift = sum0 * n1 - sum1 * n0

    def score_runs(genes: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
        scores = np.empty((len(genes), width))
        _score_runs(codes, cohort.y, genes, starts, scores)
        return scores

    def rank_gap(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.abs(rank_shift[a] - rank_shift[b]) / (2 * n0 * n1)

    return PairScorer(
        listed_from_runs(score_runs),
        tile_from_runs(score_runs, cohort.n_genes),
        second_key=rank_gap,
        annotate=lambda a, b: {"rank_gap": rank_gap(a, b)},
    )
