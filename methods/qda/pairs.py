"""Quadratic discriminant analysis of every pair, a search that Arevalillo and Navarro 2011 found too slow.

    score = 1 - (samples misclassified in cross-validation) / n

Each fold's rule has the class means, covariances (divided by n - 1) and priors of its training samples.
With u and v a sample's two values standardised within class c, it predicts the class with the smaller

    u^2 + (v - r_c*u)^2 / (1 - r_c^2) + log(var_c(a) * var_c(b) * (1 - r_c^2)) - 2*log(prior_c).

1 - r_c^2 is at least `ridge`. Where both classes need that floor, b is a copy of a and its variance leaves
the logarithm: the pair then scores what a would alone.
"""

from functools import partial

import numpy as np

from jdebench import PairScorer, Unsuitable, block_score
from jdebench.kernels import Cohort, MaxTied, kernel, vector_math

from .._runs import in_pieces, listed_from_runs, tile_from_runs
from .folds import (
    BOUNDARY,
    INVARIANCES,
    FoldMoments,
    Folds,
    Ridge,
    assign_folds,
    fewest_in_training,
    fold_moments,
)

#: A tile takes its logarithm in float32. It leaves a pair to the exact form if any sample's discriminant is
#: within _TILE_DOUBT of 0, or if the logarithm is so large that its error could be more than that.
_TILE_DOUBT = 2e-6
_LARGEST_TILE_LOG = (_TILE_DOUBT - 3e-7) / vector_math.RELATIVE_ERROR


@kernel(fastmath=frozenset({"contract"}))
def _score_runs(
    moments: FoldMoments, ridge: float, exact: bool, genes: np.ndarray, starts: np.ndarray, scores: np.ndarray
) -> None:
    """Score each of `genes` against the run of columns that begins at its entry in `starts`."""
    centred, bounds, median_gap, sizes, means, precisions, log_variance_ratios = moments
    n_folds, width = len(sizes), scores.shape[1]
    doubt, cost_of_doubt = (BOUNDARY, 0.5) if exact else (_TILE_DOUBT, -np.inf)
    # Sums of products over the folds before and after the one held out; nothing is subtracted.
    sums = np.empty((n_folds + 1, 2, width))
    r, inverse, cut, errors = np.empty((2, width)), np.empty((2, width)), np.empty(width), np.empty(width)
    for row in range(len(genes)):
        a, first = genes[row], starts[row]
        for j in range(width):
            errors[j] = sums[n_folds, 0, j] = sums[n_folds, 1, j] = 0.0
        for fold in range(n_folds - 1, -1, -1):
            for c in range(2):
                total, later = sums[fold, c], sums[fold + 1, c]
                for j in range(width):
                    total[j] = later[j]
                for i in range(bounds[2 * fold + c], bounds[2 * fold + c + 1]):
                    x, others = centred[i, a], centred[i, first:]
                    for j in range(width):
                        total[j] += x * others[j]
        for j in range(width):
            sums[0, 0, j] = sums[0, 1, j] = 0.0
        gap = median_gap[first:]
        for fold in range(n_folds):
            for c in range(2):
                total_a, scale_a = (
                    sizes[fold, c] * means[fold, c, a],
                    precisions[fold, c, a] / (sizes[fold, c] - 1),
                )
                mean, precision = means[fold, c, first:], precisions[fold, c, first:]
                earlier, later, r_c, inverse_c = sums[0, c], sums[fold + 1, c], r[c], inverse[c]
                for j in range(width):
                    r_c[j] = (earlier[j] + later[j] - total_a * mean[j]) * scale_a * precision[j]
                    left = 1 - r_c[j] * r_c[j]
                    inverse_c[j] = 1 / (left if left > ridge else ridge)
            inverse0, inverse1 = inverse[0], inverse[1]
            if exact:
                for j in range(width):
                    cut[j] = np.log(inverse1[j] / inverse0[j])
            else:
                for j in range(width):
                    cut[j] = vector_math.log_ratio(np.float32(inverse1[j]), np.float32(inverse0[j]))
                    errors[j] += cost_of_doubt if abs(cut[j]) > _LARGEST_TILE_LOG else 0.0
            of_a = log_variance_ratios[fold, a] + 2 * np.log(sizes[fold, 1] / sizes[fold, 0])
            of_b = log_variance_ratios[fold, first:]
            for j in range(width):
                is_copy = (inverse0[j] == 1 / ridge) & (inverse1[j] == 1 / ridge)
                cut[j] += of_a + (0.0 if is_copy else of_b[j])
            for c in range(2):
                # Seen from the sample's own class c: `own` and `rival` are its distances to the two classes.
                toward = 2.0 * c - 1
                mean_c, mean_o = means[fold, c, first:], means[fold, 1 - c, first:]
                precision_c, precision_o = precisions[fold, c, first:], precisions[fold, 1 - c, first:]
                r_c, r_o, inverse_c, inverse_o, earlier = (
                    r[c],
                    r[1 - c],
                    inverse[c],
                    inverse[1 - c],
                    sums[0, c],
                )
                for i in range(bounds[2 * fold + c], bounds[2 * fold + c + 1]):
                    x, others = centred[i, a], centred[i, first:]
                    u_c = (x - means[fold, c, a]) * precisions[fold, c, a]
                    u_o = (x + toward * median_gap[a] - means[fold, 1 - c, a]) * precisions[fold, 1 - c, a]
                    lead_of_a = u_o * u_o - u_c * u_c
                    for j in range(width):
                        own = (others[j] - mean_c[j]) * precision_c[j] - r_c[j] * u_c
                        rival = (others[j] + toward * gap[j] - mean_o[j]) * precision_o[j] - r_o[j] * u_o
                        lead = (
                            lead_of_a
                            + rival * rival * inverse_o[j]
                            - own * own * inverse_c[j]
                            + toward * cut[j]
                        )
                        errors[j] += cost_of_doubt if abs(lead) <= doubt else (1.0 if lead < 0 else 0.0)
                    for j in range(width):
                        earlier[j] += x * others[j]
        for j in range(width):
            scores[row, j] = 1 - errors[j] / len(centred)


def score_runs(
    moments: FoldMoments, ridge: float, exact: bool, genes: np.ndarray, starts: np.ndarray, width: int
) -> np.ndarray:
    scores = np.empty((len(genes), width))
    _score_runs(moments, ridge, exact, genes, starts, scores)
    return scores


@block_score(invariances=INVARIANCES, permute_within="folds")
def qda_pairs(
    cohort: Cohort,
    rng: np.random.Generator,
    *,
    folds: Folds = 10,  # a number of stratified folds, or one fold id for each sample
    ridge: Ridge = 1e-08,  # the least 1 - r^2 within a class
    max_tied: MaxTied = 0.5,  # leave unranked a gene with one value in more than this share of a class
) -> PairScorer:
    fold_ids = assign_folds(cohort, folds, rng)
    if (fewest := fewest_in_training(cohort.y, fold_ids)) < 3:
        raise Unsuitable(
            f"QDA on a pair needs 3 samples of each class in every training set, but one has {fewest}. "
            "Use more folds, and spread each class over them."
        )
    moments = fold_moments(cohort.X, cohort.y, fold_ids, ridge)
    tile = tile_from_runs(partial(score_runs, moments, ridge, False), cohort.n_genes)
    return PairScorer(
        listed_from_runs(partial(score_runs, moments, ridge, True)),
        in_pieces(tile, cohort.n_genes),
        tied_genes=cohort.tied_genes(max_tied),
        details={"folds": fold_ids},
    )
