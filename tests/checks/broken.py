"""Methods with one fault each, listed by the check that must catch them."""

import itertools

import numpy as np
from scipy.special import ndtr

import jdebench
from jdebench.contracts.pair import Tolerance


def correlations(X):
    centred = X - X.mean(axis=0)
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    return unit.T @ unit


def change(X, y):
    return np.abs(correlations(X[y == 0]) - correlations(X[y == 1]))


def pair_change(a, b, y):
    return change(np.column_stack([a, b]), y)[0, 1]


def from_matrix(scores):
    return lambda a, b: scores[a, b]


def z_scores(X, y):
    """Each gene's standardised mean difference, for genes of variance 1."""
    return np.abs(X[y == 0].mean(0) - X[y == 1].mean(0)) / np.sqrt(1 / (y == 0).sum() + 1 / (y == 1).sum())


@jdebench.pair_score
def misspelt(a, b, y):
    return np.absolute_value(a - b).mean()


@jdebench.gene_score
def one_short(X, y):
    return z_scores(X, y)[1:]


@jdebench.pair_score
def centres_in_place(a, b, y):
    a -= a.mean()
    return pair_change(a, b, y)


@jdebench.pair_score
def unseeded(a, b, y):
    return pair_change(a, b, y) + 1e-6 * np.random.default_rng().random()


_calls = itertools.count()


@jdebench.gene_score
def counts_its_calls(X, y):
    return z_scores(X, y) + next(_calls)


_by_shape = {}


@jdebench.gene_score
def caches_by_shape(X, y):
    return _by_shape.setdefault(X.shape, z_scores(X, y))


@jdebench.gene_score
def depends_on_threads(X, y, threads):
    return z_scores(X, y) / threads


@jdebench.block_score
def shares_labelled_work(cohort):
    return from_matrix(cohort.shared("change", lambda: change(cohort.X, cohort.y)))


@jdebench.block_score
def scaled_by_its_batch(X, y):
    scores = change(X, y)
    return lambda a, b: scores[a, b] / (1 + scores[a, b].max())


@jdebench.gene_score
def forgets_unlisted_genes(X, y, genes):
    return change(X[:, genes], y).sum(axis=1)


@jdebench.block_score
def coarse_tiles(X, y):
    scores = change(X, y)
    tile = lambda rows, columns: scores[rows, columns].astype(np.float16).astype(np.float32)  # noqa: E731
    return jdebench.PairScorer(from_matrix(scores), tile, Tolerance(1e-6))


@jdebench.correlation_score
def too_steep_for_float32(r, r0, r1):
    return abs(r0 - r1) / (abs(r) + 1e-6)


@jdebench.correlation_score
def wrong_when_compiled(r0, r1):
    """From 400 genes on, a formula is traced with symbols, which are no arrays.

    It is wrong only between the correlations at which the engine itself tries the compiled formula.
    """
    return abs(r0 - r1) if isinstance(r0, np.ndarray) else abs(r0 - r1) * ((r0 < 0.1) | (r0 > 0.45))


@jdebench.matrix_score
def scaled_by_row_number(X, y):
    return change(X, y) * np.add.outer(*2 * [np.linspace(1, 1.1, X.shape[1])])


@jdebench.gene_score
def refuses_far_values(X, y):
    assert (np.abs(X - X.mean(axis=0)) <= 6 * X.std(axis=0)).all()
    return z_scores(X, y)


@jdebench.block_score
def favours_neighbours(X, y):
    scores = change(X, y)
    return lambda a, b: scores[a, b] + 0.01 * (b - a == 1)


@jdebench.gene_score
def smooths_along_columns(X, y):
    return np.convolve(z_scores(X, y), [0.05, 0.9, 0.05], "same")


@jdebench.pair_score
def first_gene_counts_more(a, b, y):
    return pair_change(a, b, y) + 0.01 * a.std()


@jdebench.pair_score
def drops_the_last_sample(a, b, y):
    return pair_change(a[:-1], b[:-1], y[:-1])


@jdebench.gene_score
def random_and_positional(X, y, rng):
    return z_scores(X, np.sort(y)) + 0.01 * rng.random(X.shape[1])


@jdebench.pair_score
def divides_by_the_smallest_gap(a, b, y):
    return pair_change(a, b, y) + 1e-12 * (1 / np.diff(np.sort(a)).min() + 1 / np.diff(np.sort(b)).min())


@jdebench.pair_score
def plain_corrcoef(a, b, y):
    return abs(np.corrcoef(a[y == 0], b[y == 0])[0, 1] - np.corrcoef(a[y == 1], b[y == 1])[0, 1])


@jdebench.gene_score
def undefined_p_value(X, y):
    z = z_scores(X, y)
    return jdebench.GeneScores(z, 2 * ndtr(-z / X.std(axis=0)))


@jdebench.pair_score
def inverts_the_covariance(a, b, y):
    X = np.column_stack([a, b])
    difference = X[y == 0].mean(0) - X[y == 1].mean(0)
    return difference @ np.linalg.solve(np.cov(X.T), difference)


@jdebench.gene_score
def log_odds_of_the_sign(X, y):
    agreement = ((X > 0) == y[:, None]).mean(axis=0)
    return np.abs(np.log(agreement / (1 - agreement)))


@jdebench.gene_score
def rewards_sorted_labels(X, y):
    return z_scores(X, y) - np.count_nonzero(np.diff(y))


@jdebench.block_score
def favours_the_first_columns(X, y):
    scores = change(X, y)
    return lambda a, b: scores[a, b] - a


@jdebench.gene_score
def one_sided_p_value(X, y):
    z = z_scores(X, y)
    return jdebench.GeneScores(z, ndtr(-z))


@jdebench.gene_score
def bonferroni_p_value(X, y):
    z = z_scores(X, y)
    return jdebench.GeneScores(z, np.minimum(1, 2 * ndtr(-z) * len(z)))


@jdebench.correlation_score(annotate=lambda score, n0, n1: {"p_z": 2 * ndtr(-score * np.sqrt(n0 + n1))})
def pooled_standard_error(r0, r1):
    return abs(r0 - r1)


@jdebench.pair_score
def constant(a, b, y):
    return 1.0


@jdebench.correlation_score
def backwards(r0, r1):
    return -abs(r0 - r1)


@jdebench.correlation_score
def blind_to_labels(r):
    return abs(r)


@jdebench.gene_score
def guesses(X, rng):
    return rng.random(X.shape[1])


def claiming(invariance):
    """A score with no invariance at all, which declares this one."""

    @jdebench.pair_score(invariances=[invariance])
    def boastful(a, b, y):
        return (a * b)[y == 1].mean() - 0.5 * (a * b)[y == 0].mean()

    return boastful


CAUGHT_BY = {
    "runs": [misspelt, one_short],
    "input_untouched": [centres_in_place],
    "repeatable": [unseeded, counts_its_calls, caches_by_shape, depends_on_threads],
    "relabelling": [shares_labelled_work],
    "subsets": [scaled_by_its_batch, forgets_unlisted_genes],
    "tiles": [coarse_tiles, too_steep_for_float32, wrong_when_compiled],
    "gene_order": [favours_neighbours, smooths_along_columns, scaled_by_row_number],
    "symmetric": [first_gene_counts_more],
    "sample_order": [drops_the_last_sample, random_and_positional],
    **{
        name: [claiming(name)]
        for name in ("shift", "scale", "sign", "monotone", "sample_monotone", "label_swap")
    },
    "ties": [divides_by_the_smallest_gap],
    "constants": [plain_corrcoef, undefined_p_value],
    "duplicates": [inverts_the_covariance],
    "separation": [log_odds_of_the_sign],
    "null_chance": [rewards_sorted_labels, favours_the_first_columns],
    "calibration": [one_sided_p_value, bonferroni_p_value, pooled_standard_error],
    "signal": [constant, backwards, blind_to_labels, guesses],
    "outlier": [refuses_far_values],
}
