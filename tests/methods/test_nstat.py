import numpy as np
import pandas as pd
import pytest

from jdebench import Unsuitable
from jdebench.contracts.catalog import load_method
from jdebench.core.design import Design
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort
from tests.engine.helpers import scan_genes
from tests.methods.gene_references import n_statistic

ONE = Resources(threads=1)


def correlated(genes, n0=23, n1=39, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n0 + n1, genes)) + rng.standard_normal((n0 + n1, 1)) * rng.normal(0, 2, genes)
    return X, rng.permutation(np.repeat([0, 1], [n0, n1]))


def both_ways(X, y, permutation, kept=slice(None), **settings):
    """The method's scores, and the reference's on the subsets that the same generator gives."""
    method = load_method("nstat", **settings)
    fast = method.evaluate(Cohort.of(X, y), np.arange(X.shape[1]), np.random.default_rng(1), permutation)[0]
    rng = np.random.default_rng(1)
    samples = rng.permutation(len(y))
    classes = [samples[y[samples] == label] for label in (0, 1)]
    if method.settings["vectors"] == "groups":
        subsets = [np.array_split(c, np.ceil(len(c) / method.settings["group_size"])) for c in classes]
    else:
        share, count = method.settings["resample_share"], method.settings["resamples"]
        subsets = [rng.permuted([c] * count, axis=1)[:, : int(share * len(c) + 0.5)] for c in classes]
    return fast, n_statistic(X[:, kept], *subsets, method.settings["fisher"])


@pytest.mark.parametrize("permutation, tolerance", [(0, 1e-6), (1, 1e-5)])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"fisher": False},
        {"group_size": 40},
        {"vectors": "resamples"},
        {"vectors": "resamples", "resamples": 3, "resample_share": 0.4, "fisher": False},
    ],
)
def test_scores_match_the_definition(settings, permutation, tolerance):
    fast, slow = both_ways(*correlated(110), permutation, **settings)
    np.testing.assert_allclose(fast, slow, rtol=tolerance)


@pytest.mark.parametrize("genes", [2, 48, 49, 800])
def test_any_number_of_genes_and_threads(genes):
    X, y = correlated(genes, 16, 20)
    fast, slow = both_ways(X, y, 0)
    np.testing.assert_allclose(fast, slow, rtol=2e-6)
    threaded = load_method("nstat").evaluate(
        Cohort.of(X, y), np.arange(genes), np.random.default_rng(1), 0, 3
    )
    np.testing.assert_array_equal(threaded[0], fast)


@pytest.mark.parametrize("permutation", [0, 1])
@pytest.mark.parametrize("vectors", ["groups", "resamples"])
def test_awkward_genes(vectors, permutation):
    X, y = correlated(60)
    X[:, 0] += 1e9
    X[:, 1] *= 1e-100
    X[5, 2:4] = 1e6  # an outlier, which subtracting sums of products would not survive
    X[:, 4] = -X[:, 5]
    X[:, 6] += 1e3 * y
    fast, slow = both_ways(X, y, permutation, vectors=vectors)
    np.testing.assert_allclose(fast, slow, rtol=2e-5)


@pytest.mark.parametrize("permutation", [0, 1])
def test_a_gene_constant_in_a_subgroup_has_no_correlation_there(permutation):
    X, y = correlated(30)
    X[:, :10] = np.where(X[:, :10] > np.quantile(X[:, :10], 0.8, axis=0), X[:, :10], -0.3)
    X[:, 0] = np.where(np.arange(len(y)) % 9 == 0, 2.0, 0.1)
    fast, slow = both_ways(X, y, permutation, max_tied=1)
    np.testing.assert_allclose(fast, slow, rtol=1e-6)


@pytest.mark.parametrize("permutation", [0, 1])
def test_tied_genes_are_neither_scored_nor_partners(permutation):
    X, y = correlated(30)
    X[:, 0], X[y == 0, 1] = 3.0, np.maximum(X[y == 0, 1], np.quantile(X[y == 0, 1], 0.7))
    fast, slow = both_ways(X, y, permutation, kept=slice(2, None), vectors="resamples")
    assert np.isnan(fast[:2]).all()
    np.testing.assert_allclose(fast[2:], slow, rtol=1e-5)


def test_a_permuted_score_does_not_depend_on_the_other_genes_asked_for():
    cohort, method, some = Cohort.of(*correlated(300)), load_method("nstat"), np.array([7, 100, 299])
    every, listed = (
        method.evaluate(cohort, g, np.random.default_rng(0), 5)[0] for g in (np.arange(300), some)
    )
    np.testing.assert_array_equal(every[some], listed)


def test_the_default_order_does_not_depend_on_the_order_of_the_file():
    X, y = correlated(20)
    names, moved = np.array([f"s{i}" for i in range(len(y))]), np.random.default_rng(0).permutation(len(y))
    first, second = (
        scan_genes(
            load_method("nstat"),
            Cohort.of(X[rows], Design.of(y[rows], sample_names=names[rows])),
            permutations=30,
        )
        for rows in (np.arange(len(y)), moved)
    )
    np.testing.assert_array_equal(first.score, second.score)
    np.testing.assert_array_equal(first.p_value, second.p_value)


def test_standardising_within_classes_happens_once_before_permuting():
    X, y = correlated(20)
    distorted = X + 5 * y[:, None]
    for label in (0, 1):
        X[y == label] = (X[y == label] - X[y == label].mean(axis=0)) / X[y == label].std(axis=0, ddof=1)
    by_method = scan_genes(
        load_method("nstat", standardize="within"), Cohort.of(distorted, y), permutations=50
    )
    by_hand = scan_genes(load_method("nstat"), Cohort.of(X, y), permutations=50)
    np.testing.assert_array_equal(by_method.p_value, by_hand.p_value)


def test_subsets_too_short_to_correlate_are_declined():
    with pytest.raises(Unsuitable, match=r"subsets of 2 samples.*Raise group_size"):
        scan_genes(load_method("nstat", group_size=4), Cohort.of(*correlated(5, 5, 5)))


def test_the_values_of_the_authors_program(public_data):
    X = pd.read_csv(public_data / "all_stjude_500" / "expression.tsv.gz", sep="\t", index_col=0).T
    cohort = Cohort.of(X.to_numpy(), np.repeat([0, 1], 79))
    found = scan_genes(load_method("nstat", order="given"), cohort, permutations=0, resources=ONE)
    np.testing.assert_allclose(found.score[:3], [2.768229281, 1.879323091, 2.202024103], rtol=1e-6)


@pytest.mark.parametrize("name", ["nstat", "rewiring"])
def test_p_values_are_uniform_on_skewed_null_data(name):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [16, 24])
    cohorts = [Cohort.of(rng.lognormal(size=(40, 40)), y) for _ in range(40)]
    p = [
        scan_genes(load_method(name), c, permutations=19, seed=i, resources=ONE).p_value
        for i, c in enumerate(cohorts)
    ]
    assert 0.07 < np.mean(np.array(p) <= 0.1) < 0.13


def test_past_the_memory_for_symmetry_the_scores_are_the_same(monkeypatch):
    cohort = Cohort.of(*correlated(210))
    with_symmetry = scan_genes(load_method("nstat"), cohort, permutations=0).score
    monkeypatch.setattr("jdebench.methods.nstat.score._MAX_HELD_PRODUCTS", 0)
    without = scan_genes(load_method("nstat"), cohort, permutations=0, resources=Resources(threads=2)).score
    np.testing.assert_allclose(without, with_symmetry, rtol=1e-10)
