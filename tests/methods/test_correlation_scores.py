import numpy as np
import pytest
from scipy import stats

from tests.engine.helpers import AWKWARD, awkward, every_pair, noise, scan_of
from tests.methods import naive_correlation as naive

NAMES = ["corscor_gap", "corscor_onoff", "synergy", "fisher_z", "entropy", "ecf", "hotelling", "omnibus"]
OTHER_SETTINGS = [
    ("corscor_gap", {"alpha": 2, "correlation": "spearman"}),
    ("corscor_onoff", {"correlation": "pearson"}),
    ("synergy", {"correlation": "spearman"}),
    ("fisher_z", {"correlation": "spearman"}),
]


@pytest.mark.parametrize(("name", "settings"), [(name, {}) for name in NAMES] + OTHER_SETTINGS)
def test_scores_follow_their_formulas(name, settings):
    X, y = noise(8)
    X[:, :4] += 2 * X[:, 4:5] + np.outer(y, [1, -1, 2, 0])
    X[:, 5:7] *= 1 + 4 * y[:, None]
    pairs, expected = naive.all_pairs(getattr(naive, name), X, y, **settings)
    np.testing.assert_allclose(
        scan_of(name, X, y, robust=False, **settings).score(pairs), expected, rtol=1e-9, atol=1e-12
    )


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("name", ["corscor_gap", "corscor_onoff", "synergy"])
def test_scores_follow_their_formulas_on_awkward_data(name, kind):
    X, y = awkward(kind, genes=6)
    pairs, expected = naive.all_pairs(getattr(naive, name), X, y)
    np.testing.assert_allclose(
        scan_of(name, X, y, max_tied=1, robust=False).score(pairs), expected, rtol=1e-7, atol=1e-9
    )


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("name", NAMES)
def test_tiles_keep_their_tolerance_and_give_the_exact_top(name, kind):
    X, y = awkward(kind)
    scan, pairs = scan_of(name, X, y, tile=32), every_pair(X.shape[1])
    exact = scan.score(pairs)
    rough = scan.scorer.tile(slice(0, 90), slice(0, 90))[tuple(pairs.T)]
    promised = np.isfinite(rough) & np.isfinite(exact)
    absolute, relative = scan.scorer.tolerance
    np.testing.assert_allclose(rough[promised], exact[promised], atol=absolute, rtol=relative)
    assert promised.mean() > 0.5

    order = np.argsort(-exact, kind="stable")[:200]
    best = scan.top(200)
    np.testing.assert_array_equal(best.candidates, pairs[order])
    np.testing.assert_array_equal(best.score, exact[order])


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("name", NAMES)
def test_extreme_units_change_nothing(name, scale):
    X, y = noise(5)
    pairs = every_pair(5)
    np.testing.assert_allclose(
        scan_of(name, X * scale, y).score(pairs), scan_of(name, X, y).score(pairs), atol=1e-9
    )


def test_fisher_z_reports_its_normal_p_value():
    scan, pairs = scan_of("fisher_z", *noise(5)), every_pair(5)
    p_value = scan.scorer.annotate(*pairs.T.copy())["p_normal"]
    np.testing.assert_allclose(p_value, 2 * stats.norm.sf(scan.score(pairs)))


def test_omnibus_names_the_signal_that_it_saw():
    X, y = noise(6, n0=60, n1=60)
    sign = 2 * y - 1
    X[:, 1] += 2 * sign * X[:, 0]
    X[:, 3] += 3 * X[:, 2] + sign
    X[:, 4:] *= 1 + 5 * y[:, None]
    signal = scan_of("omnibus", X, y).scorer.annotate(np.array([0, 2, 4]), np.array([1, 3, 5]))["signal"]
    assert list(signal) == ["correlation change", "joint shift", "both margins"]


def test_one_shifted_gene_does_not_fill_the_top_of_omnibus():
    X, y = noise(400, n0=40, n1=40)
    X[:, 0] += 3 * y
    assert np.mean(scan_of("omnibus", X, y).top(100).candidates[:, 0] == 0) < 0.15
    assert np.all(scan_of("hotelling", X, y).top(100).candidates[:, 0] == 0)
