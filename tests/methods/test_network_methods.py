import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from jdebench.contracts.catalog import load_method
from jdebench.kernels.cohort import Cohort
from tests.engine.helpers import AWKWARD, awkward, every_pair, noise, scan_of
from tests.methods import network_references as plain

PAIR_METHODS = ["bicor", "partial_correlation", "binned_information"]


def correlated(genes, n0=14, n1=19):
    X, y = noise(genes, 0, n0, n1)
    return X + np.random.default_rng(1).normal(size=(len(y), 1)), y


def assert_matches(name, X, y, atol=1e-9, **settings):
    run, pairs = scan_of(name, X, y, tile=32, **settings), every_pair(X.shape[1])
    settings.pop("max_tied", None)
    expected = getattr(plain, name)(X, y, **settings)[tuple(pairs.T)]
    np.testing.assert_allclose(run.score(pairs), expected, atol=atol)
    np.testing.assert_allclose(run.top(50).score, np.sort(expected)[:-51:-1], atol=atol)
    blocks = run._blocks
    whole = blocks.block((slice(0, X.shape[1]),) * 2).values[tuple(pairs.T)].astype(float)
    assert not (np.abs(whole - run.score(pairs)) > blocks.slack(whole)).any()
    assert not run.notes


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("name", PAIR_METHODS)
def test_listed_scores_and_tiles_match_whole_matrices(name, kind):
    X, y = awkward(kind)
    if name == "partial_correlation":
        # The plain version needs a shrinkage below 1.
        X = X + X[:, :1] - X[:, :1].mean()
    settings = {"max_tied": 1} if name == "bicor" else {}
    assert_matches(name, X, y, atol=1e-4 if kind == "near 1e6" else 1e-7, **settings)


def test_a_gene_without_a_mad_is_centred_on_its_mean():
    X, y = noise(8)
    X[:, 0] = np.maximum(X[:, 0], 0.6)
    assert all(np.median(X[y == label, 0]) == 0.6 for label in (0, 1))
    assert_matches("bicor", np.hstack([X, noise(5, 1)[0]]), y, max_tied=1)
    assert list(scan_of("bicor", X, y).tied_genes) == [0]


@pytest.mark.parametrize("settings", [{}, {"rescale": False}, {"shrinkage": 0.01, "rescale": False}])
@pytest.mark.parametrize("genes", [12, 14, 16, 60])
def test_partial_correlations_with_fewer_and_more_genes_than_samples(genes, settings):
    assert_matches("partial_correlation", *correlated(genes), **settings)


def test_without_shrinkage_it_is_the_correlation_of_residuals():
    X, y = correlated(5, 40, 50)
    found = scan_of("partial_correlation", X, y, shrinkage=1e-6).own_columns(np.array([[0, 1]]))["partial0"]
    others = np.column_stack([np.ones(40), X[y == 0, 2:]])
    residuals = X[y == 0, :2] - others @ np.linalg.lstsq(others, X[y == 0, :2])[0]
    assert found[0] == pytest.approx(np.corrcoef(residuals.T)[0, 1], abs=1e-5)


def test_full_shrinkage_still_ranks_pairs():
    (X, y), pairs = noise(30), every_pair(30)
    found = scan_of("partial_correlation", X, y, shrinkage=1).score(pairs)
    np.testing.assert_allclose(found, plain.partial_correlation(X, y, 1 - 1e-9)[tuple(pairs.T)], atol=1e-5)


def test_a_tied_gene_stays_out_of_the_partial_correlations():
    (X, y), pairs = correlated(20), every_pair(20)
    with_tied = scan_of("partial_correlation", np.column_stack([X, np.arange(len(y)) == 0]), y)
    np.testing.assert_allclose(with_tied.score(pairs), plain.partial_correlation(X, y)[tuple(pairs.T)])


def test_partial_correlations_never_hold_genes_by_genes():
    X, y = correlated(4000)
    scan_of("partial_correlation", X[:, :80], y).top(10)
    tracemalloc.start()
    scan_of("partial_correlation", X, y).top(10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000**2 * 8 / 10


@pytest.mark.parametrize("bins, n0, n1", [(2, 5, 6), (3, 64, 65), (5, 140, 30)])
def test_binned_information_is_scikit_learns_mutual_information(bins, n0, n1):
    (X, y), pairs = noise(5, 0, n0, n1), every_pair(5)
    X[:, 0], X[:, 1] = np.round(X[:, 0]), 7
    codes = plain.bin_codes(X, bins).T
    single = [mutual_info_score(y, gene) for gene in codes]
    expected = [mutual_info_score(y, codes[a] * bins + codes[b]) - single[a] - single[b] for a, b in pairs]
    np.testing.assert_allclose(
        scan_of("binned_information", X, y, bins=bins).score(pairs), expected, atol=1e-9
    )


@pytest.mark.parametrize("settings", [{}, {"power": 1}, {"power": 7, "relative": True}])
def test_connectivity_of_all_genes_and_of_some(settings):
    X, y = correlated(1100)
    method, expected = load_method("connectivity", **settings), plain.connectivity(X, y, **settings)
    cohort, rng = Cohort.of(np.column_stack([X, np.arange(len(y)) == 0]), y), np.random.default_rng(0)
    for genes in (np.arange(1100), np.arange(1099, 0, -7)):
        for permutation, tolerance in ((0, 1e-11), (1, 1e-5)):
            found = method.evaluate(cohort, genes, rng, permutation, threads=2)[0]
            np.testing.assert_allclose(found, expected[genes], atol=tolerance * expected.max())
