import numpy as np
import pytest

import jdebench
from jdebench.contracts import catalog
from tests.engine.helpers import AWKWARD, awkward, every_pair, noise, scan_of
from tests.methods import naive_correlation as naive


@pytest.mark.parametrize("kind", AWKWARD)
def test_the_defaults_are_the_formulas_on_normal_scores_over_the_null_spread(kind):
    X, y = awkward(kind, genes=9)
    Z, pairs = naive.normal_scores(X), every_pair(9)
    spread = np.array([naive.null_spread(Z[:, a], Z[:, b]) for a, b in pairs])
    expected = naive.all_pairs(naive.synergy, Z, y)[1] / spread
    np.testing.assert_allclose(
        scan_of("synergy", X, y, max_tied=1).score(pairs), expected, rtol=1e-7, atol=1e-9
    )
    if kind == "swapped samples":
        assert spread.max() > 2
        expected = [naive.omnibus(Z[:, a], Z[:, b], y, s) for (a, b), s in zip(pairs, spread, strict=True)]
        np.testing.assert_allclose(scan_of("omnibus", X, y).score(pairs), expected, rtol=1e-7)


@jdebench.pair_score
def spread_gap(a, b, y):
    return abs((a - b)[y == 0].std() - (a - b)[y == 1].std())


@pytest.mark.parametrize("method", ["fisher_z", "logistic_gap", "tsp", "nstat", spread_gap])
def test_any_method_can_score_normal_scores(method):
    X, y = awkward("outlier", genes=8)
    options = {"method": method, "permutations": 3, "progress": False}
    robust = jdebench.scan(X, y, robust=True, **options).table
    by_hand = jdebench.scan(naive.normal_scores(X), y, **options).table
    np.testing.assert_allclose(
        robust[["score", "p_value"]], by_hand[["score", "p_value"]], rtol=1e-6, atol=1e-9
    )


def test_only_our_own_pair_scores_are_robust_by_default():
    robust = {name for name in catalog.names("method") if catalog.load_method(name).settings["robust"]}
    assert robust == {"synergy", "omnibus"}


def test_a_functions_own_parameter_named_robust_keeps_its_meaning():
    @jdebench.pair_score
    def largest(a, b, y, robust=True):
        return a.max() + robust

    X, y = noise(2)
    assert scan_of(largest, X, y).score(every_pair(2))[0] == pytest.approx(X[:, 0].max() + 1)


def test_near_copies_and_an_outlying_sample_do_not_bury_a_pair():
    rng, y = np.random.default_rng(0), np.arange(120) % 2
    X = rng.standard_normal((120, 200))
    X[:, 101::2] = X[:, 100::2] + 0.1 * rng.standard_t(1.5, (120, 50))
    X[:, 1] = 0.65 * (1 - 2 * y) * X[:, 0] + 0.76 * X[:, 1]
    X[7, 2:] *= 20
    robust, plain = (jdebench.scan(X, y, permutations=39, robust=on, progress=False) for on in (True, False))
    assert robust.table.query("fdr <= 0.05")[["gene_a", "gene_b"]].to_numpy().tolist() == [[0, 1]]
    assert plain.passing == 0
