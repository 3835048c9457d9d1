import tracemalloc

import numpy as np
import pytest
from scipy.stats import rankdata

import jdebench
from jdebench.contracts.pair import Tolerance
from jdebench.core.design import Design
from jdebench.engine.blocks import Block, tiles
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.correlations import pair_correlations
from tests.engine.helpers import awkward, every_pair, noise, scan_of
from tests.methods.naive_correlation import correlations

SPEEDS = [{"tile": 384, "threads": 1}, {"tile": 7, "threads": 3}, {"tile": 32, "threads": 2}]


@pytest.mark.parametrize(("genes", "side"), [(2, 384), (37, 1), (37, 7), (100, 16), (1000, 384)])
def test_tiles_cover_each_pair_once(genes, side):
    covered = np.zeros((genes, genes), int)
    for rows, columns in tiles(genes, side):
        covered[rows, columns] += 1
    assert np.all(covered[np.triu_indices(genes, 1)] == 1)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize(("name", "kind"), [("synergy", "near duplicates"), ("corscor_onoff", "ties")])
def test_every_reducer_equals_sorting_all_scores(name, kind, speed):
    X, y = awkward(kind)
    X[y == 0, 5] = 1.0
    scan, pairs = scan_of(name, X, y, **speed), every_pair(90)
    score = scan.score(pairs)
    defined = ~np.isnan(score)
    assert not defined[(pairs == 5).any(axis=1)].any()

    order = np.argsort(-score, kind="stable")[: defined.sum()]
    for k in (1, 50, 10_000):
        np.testing.assert_array_equal(scan.top(k).candidates, pairs[order[:k]])

    thresholds = np.array([score[order[40]], -1.0, 0.1, score[order[0]], 99.0])
    expected = [np.sum(score >= t - 1e-9 * abs(t)) for t in thresholds]
    np.testing.assert_array_equal(scan.count_reaching(thresholds), expected)
    np.testing.assert_array_equal(scan.ranks(pairs[::37]), rankdata(-np.fmax(score, -np.inf))[::37])

    square = np.full((90, 90), np.nan)
    square[tuple(pairs.T)] = square[tuple(pairs.T[::-1])] = score
    np.testing.assert_array_equal(scan.gene_best(), np.fmax.reduce(square, axis=1))


@pytest.mark.parametrize("speed", SPEEDS)
def test_equal_scores_go_by_second_key_then_position(speed):
    @jdebench.block_score
    def flat(*, keyed=False):
        return jdebench.PairScorer(lambda a, b: 0.0 * a, second_key=(lambda a, b: b % 3) if keyed else None)

    pairs = every_pair(70)
    np.testing.assert_array_equal(scan_of(flat, *noise(70), **speed).top(300).candidates, pairs[:300])
    keyed = scan_of(flat, *noise(70), keyed=True, **speed).top(300).candidates
    np.testing.assert_array_equal(keyed, pairs[pairs[:, 1] % 3 == 2][:300])


def test_listed_candidates_are_ranked_once_whatever_their_spelling():
    scan = scan_of("synergy", *noise(9), pairs=np.array([[4, 2], [2, 4], [7, 7], [0, 8]]))
    assert scan.n_candidates == 2
    assert sorted(scan.top(10).candidates.tolist()) == [[0, 8], [2, 4]]


def test_a_tile_that_breaks_its_tolerance_cannot_change_the_result():
    truth = np.random.default_rng(0).normal(size=(80, 80))

    @jdebench.block_score
    def boastful():
        return jdebench.PairScorer(lambda a, b: truth[a, b], lambda i, j: -truth[i, j], Tolerance(1e-6))

    expected = np.sort(truth[np.triu_indices(80, 1)])[::-1][:20]
    np.testing.assert_allclose(scan_of(boastful, *noise(80)).top(20).score, expected)


def test_undefined_scores_are_never_ranked_and_infinite_ones_lead():
    @jdebench.correlation_score
    def patchy(r0):
        return np.where(r0 > 0.6, np.inf, np.sqrt(r0))

    X, y = noise(80)
    r0 = np.corrcoef(X[y == 0].T)[np.triu_indices(80, 1)]
    best = scan_of(patchy, X, y, tile=16).top(10_000)
    assert len(best.score) == np.sum(r0 >= 0)
    assert np.sum(best.score == np.inf) == np.sum(r0 > 0.6) > 0


def test_memory_is_far_below_genes_by_genes():
    scan = scan_of("corscor_gap", *noise(6000))
    scan_of("corscor_gap", *noise(100)).top(1)
    tracemalloc.start()
    scan.top(1000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 * 4 / 10


@pytest.mark.parametrize("correlation", ["pearson", "spearman"])
def test_pair_correlations_equal_numpy(correlation):
    X, y = awkward("ties", genes=6)
    X[y == 1, 5] = 2.0
    found = np.transpose(pair_correlations(Cohort.of(X, y), every_pair(5), correlation))
    np.testing.assert_allclose(
        found, [correlations(X[:, a], X[:, b], y, correlation) for a, b in every_pair(5)], atol=1e-12
    )
    r, r0, r1 = pair_correlations(Cohort.of(X, y), np.array([[0, 5]]), correlation)
    assert np.isfinite([r, r0]).all() and np.isnan(r1).all()


@pytest.mark.parametrize("max_tied", [0.3, 0.5, 1.0])
def test_tied_genes_are_those_with_one_value_in_too_much_of_a_class(max_tied):
    X, y = noise(200)
    X = np.maximum(X, np.linspace(-2, 2, 200))

    def tied(values):
        most = np.unique(values, return_counts=True)[1].max()
        return most > max_tied * len(values) or most == len(values)

    expected = [gene for gene in range(200) if tied(X[y == 0, gene]) or tied(X[y == 1, gene])]
    assert 0 < len(expected) < 200
    assert Cohort.of(X, y).tied_genes(max_tied).tolist() == expected


def test_permutations_stay_within_strata_and_ignore_the_order_of_samples():
    X, y = noise(2)
    names, strata = np.array([f"s{i:02}" for i in range(len(y))]), np.arange(len(y)) % 3
    permuted = (
        Cohort.of(X, Design.of(y, sample_names=names, strata=strata)).permuted(np.random.default_rng(1)).y
    )
    assert np.any(permuted != y)
    np.testing.assert_array_equal(np.bincount(strata, permuted), np.bincount(strata, y))
    reversed_file = Cohort.of(X[::-1], Design.of(y[::-1], sample_names=names[::-1], strata=strata[::-1]))
    np.testing.assert_array_equal(reversed_file.permuted(np.random.default_rng(1)).y[::-1], permuted)


@pytest.mark.parametrize("floor", [-np.inf, -1.0, 3.0, np.inf])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_one_pass_screen_keeps_what_a_mask_keeps(dtype, floor):
    values = np.random.default_rng(0).normal(size=(37, 90)).astype(dtype)
    values[3, 4], values[20, 1], values[36, 89] = -np.inf, np.nan, np.inf
    block = Block(np.arange(37), np.arange(90), values)
    np.testing.assert_equal(block.not_below(floor), block.select(~block.below(floor)))
