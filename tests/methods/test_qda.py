from itertools import combinations

import numpy as np
import pytest

from jdebench.contracts.catalog import load_method
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError, Unsuitable
from jdebench.kernels.cohort import Cohort
from tests.engine.helpers import every_pair, noise, pair_run, scan_of
from tests.methods.classifier_references import awkward_data, qda_error


def folds_of(scan):
    return scan.scorer.details["folds"]


def with_linear_pattern(X, y, a, b):
    X = X.copy()
    X[:, b] = X[:, a] + 0.2 * X[:, b] + y
    return X


class SampleCovariance:
    def fit(self, X):
        self.covariance_ = np.cov(X, rowvar=False)
        return self


def test_pairs_equal_scikit_learn_on_the_same_folds():
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    if "covariance_estimator" not in QuadraticDiscriminantAnalysis().get_params():
        pytest.skip("this scikit-learn cannot be told which covariance to use")
    X, y = noise(6, n0=22, n1=40)
    scan = scan_of("qda_pairs", X, y)
    qda = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=SampleCovariance())
    split = PredefinedSplit(folds_of(scan))
    expected = [np.mean(cross_val_predict(qda, X[:, pair], y, cv=split) == y) for pair in every_pair(6)]
    np.testing.assert_allclose(scan.score(every_pair(6)), expected)


@pytest.mark.parametrize("folds", [2, 10, 37])
@pytest.mark.parametrize("kind", ["plain", "ties", "offset", "outliers", "lognormal", "separated"])
def test_pairs_equal_refitting_from_rows(kind, folds):
    X, y = awkward_data(kind, 16, 21, 8)
    scan = scan_of("qda_pairs", X, y, folds=folds, max_tied=1)
    # Two genes with their outliers in one sample are copies to within the ridge.
    pairs = np.array(
        [p for p in every_pair(8) if kind != "outliers" or np.ptp(np.abs(X[:, p]).argmax(axis=0))]
    )
    expected = [1 - qda_error(X[:, pair], y, folds_of(scan)) for pair in pairs]
    np.testing.assert_allclose(scan.score(pairs), expected)


def test_folds_are_stratified_seeded_and_follow_the_sample_names():
    X, y = noise(3, n0=22, n1=40)
    folds = folds_of(scan_of("qda_pairs", X, y))
    for members in (folds, folds[y == 0], folds[y == 1]):
        assert np.ptp(np.bincount(members, minlength=10)) <= 1
    assert np.any(folds != folds_of(scan_of("qda_pairs", X, y, seed=1)))
    np.testing.assert_array_equal(folds, folds_of(scan_of("qda_pairs", X, 1 - y)))
    moved = np.random.default_rng(0).permutation(62)
    cohort = Cohort.of(X[moved], Design.of(y[moved], sample_names=[f"s{i:02}" for i in moved]))
    np.testing.assert_array_equal(folds_of(pair_run(load_method("qda_pairs"), cohort)), folds[moved])


@pytest.mark.parametrize("method", ["qda_pairs", "qda_block"])
def test_a_permutation_redraws_counted_folds_and_stays_within_given_ones(method):
    X, y = noise(12, n0=20, n1=40)
    permuted = scan_of(method, X, y).permuted(1)
    np.testing.assert_array_equal(np.bincount(folds_of(permuted), permuted.cohort.y), np.full(10, 4))

    given = np.arange(60) % 4
    permuted = scan_of(method, X, y, folds=np.array(list("wxyz"))[given]).permuted(1)
    np.testing.assert_array_equal(folds_of(permuted), given)
    assert np.any(permuted.cohort.y != y)
    np.testing.assert_array_equal(np.bincount(given, permuted.cohort.y), np.bincount(given, y))


def test_a_gene_and_its_copy_score_what_the_gene_does_alone():
    X, y = noise(2, n0=20, n1=30)
    gene = X[:, 0] * (1 + 2 * y)
    X = np.column_stack([gene, gene, 7 - 3 * gene, gene + 1e-9 * X[:, 1]])
    scan = scan_of("qda_pairs", X, y)
    np.testing.assert_allclose(scan.score(every_pair(4)), 1 - qda_error(X[:, :1], y, folds_of(scan)))


def test_genes_on_a_different_line_in_each_class_separate_perfectly():
    X, y = noise(1, n0=20, n1=30)
    X = np.column_stack([X[:, 0], X[:, 0] + 0.1 * y, X[:, 0] * (2 * y - 1)])
    np.testing.assert_array_equal(scan_of("qda_pairs", X, y).score([(0, 1), (0, 2)]), 1)


def test_a_gene_constant_in_training_adds_nothing_unless_it_varies_in_the_other_class():
    X, y = noise(3, n0=20, n1=20)
    X[:, 1], X[y == 0, 2] = 0.1, 0.1
    scan = scan_of("qda_pairs", X, y)
    scores = scan.scorer.listed(np.array([0, 0]), np.array([1, 2]))
    np.testing.assert_allclose(scores, [1 - qda_error(X[:, :1], y, folds_of(scan)), 1])


@pytest.mark.parametrize("method", ["qda_pairs", "qda_block"])
def test_tied_genes_are_listed_and_never_ranked(method):
    X, y = noise(14, n0=20, n1=20)
    X[:, 3] = 1
    X[np.flatnonzero(y)[:11], 8] = 0
    scan = scan_of(method, X, y)
    assert scan.scorer.tied_genes.tolist() == [3, 8]
    assert len(scan.top(100).candidates) == 66


@pytest.mark.parametrize(("genes", "block_size", "keep"), [(23, 5, 2), (20, 5, 1), (9, 1, 4), (30, 9, 1)])
def test_block_search_equals_the_procedure_written_out(genes, block_size, keep):
    X, y = awkward_data("lognormal", 25, 30, genes)
    scan = scan_of("qda_block", X, y, block_size=block_size, keep=keep)
    folds = folds_of(scan)
    blocks = [list(range(genes))[start : start + block_size] for start in range(0, genes, block_size)]
    ranking = sorted((qda_error(X[:, a + b], y, folds), a, b) for a, b in combinations(blocks, 2))
    found = scan.scorer.details["block_pairs"]
    assert list(zip(found["error"], found["genes_a"], found["genes_b"], strict=True)) == ranking
    searched = {pair for _, a, b in ranking[:keep] for pair in combinations(a + b, 2)}
    expected = [1 - qda_error(X[:, p], y, folds) if tuple(p) in searched else 0 for p in every_pair(genes)]
    np.testing.assert_allclose(scan.score(every_pair(genes)), expected)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_ranking_over_many_batches_is_the_head_of_the_whole_ranking(threads):
    X, y = noise(150, n0=15, n1=15)
    pairs = scan_of("qda_pairs", X, y).top(1000)
    found = scan_of("qda_block", X, y, block_size=1, threads=threads).scorer.details["block_pairs"]
    np.testing.assert_array_equal(np.hstack([found["genes_a"], found["genes_b"]]), pairs.candidates)
    np.testing.assert_allclose(1 - found["error"], pairs.score)


def test_a_single_block_is_searched_whole():
    X, y = noise(4, n0=8, n1=8)
    np.testing.assert_array_equal(
        scan_of("qda_block", X, y).top(6).score, scan_of("qda_pairs", X, y).top(6).score
    )


def test_copies_in_a_block_neither_win_nor_hide_its_other_genes():
    X, y = noise(60, n0=40, n1=40)
    X = with_linear_pattern(X, y, 4, 37)
    X[:, 1:4] = X[:, [0]] * [1, -2, 1]
    X[:, 11:15] = X[:, [10]]
    scan = scan_of("qda_block", X, y)
    assert scan.top(1).candidates.tolist() == [[4, 37]]
    found = scan.scorer.details["block_pairs"]
    for error, a, b in zip(found["error"], found["genes_a"], found["genes_b"], strict=True):
        distinct = np.setdiff1d(a + b, [1, 2, 3, 11, 12, 13, 14])
        assert error == qda_error(X[:, distinct], y, folds_of(scan))


def test_the_forest_sets_marginal_genes_aside_anew_in_each_permutation():
    X, y = noise(40, n0=30, n1=30)
    X = with_linear_pattern(X, y, 5, 30)
    X[:, [2, 11, 20]] += 8 * y[:, None]
    scan = scan_of("qda_block", 1e6 + 1e-3 * X, y, set_aside=3, trees=60)
    assert sorted(scan.scorer.details["forest"]["gene"][:3]) == [2, 11, 20]
    assert np.flatnonzero(scan.scorer.details["forest"]["set_aside"]).tolist() == [0, 1, 2]
    assert scan.top(1).candidates.tolist() == [[5, 30]]
    assert scan.score([(2, 11), (2, 5)]).tolist() == [0, 0]
    assert sorted(scan.permuted(1).scorer.details["forest"]["gene"][:3]) != [2, 11, 20]


@pytest.mark.parametrize(
    ("method", "sizes", "settings", "error", "message"),
    [
        (
            "qda_block",
            (12, 40),
            {},
            Unsuitable,
            "needs 11 samples.*as few as 10. Set block_size to at most 4",
        ),
        ("qda_block", (20, 20), {"set_aside": 19}, Unsuitable, "at most 18"),
        ("qda_pairs", (4, 40), {}, Unsuitable, "at least 5 samples"),
        ("qda_pairs", (5, 5), {"folds": 2}, Unsuitable, "one has 2. Use more folds"),
        ("qda_pairs", (5, 5), {"folds": 11}, Unsuitable, "at most 10"),
        ("qda_pairs", (5, 5), {"folds": [0, 1, 2]}, JdebenchError, "3 ids.*for 10 samples"),
        ("qda_pairs", (5, 5), {"folds": [0] * 10}, JdebenchError, "two distinct"),
        ("qda_pairs", (5, 5), {"folds": 1}, JdebenchError, "greater than or equal to 2"),
    ],
)
def test_refusals_say_what_would_work(method, sizes, settings, error, message):
    with pytest.raises(error, match=message):
        scan_of(method, *noise(20, 0, *sizes), **settings)


@pytest.mark.parametrize(("n0", "block_size"), [(12, 4), (13, 5), (5, 1)])
def test_the_advised_block_size_works(n0, block_size):
    assert scan_of("qda_block", *noise(20, n0=n0, n1=40), block_size=block_size).top(1).score[0] > 0.5
