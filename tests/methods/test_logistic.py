import numpy as np
import pytest

from tests.engine.helpers import every_pair, noise, scan_of
from tests.methods.classifier_references import AWKWARD, awkward_data, logistic_supremum


def both_scores(X, y, pairs):
    return [scan_of(method, X, y).score(np.array(pairs)) for method in ("logistic_gap", "logistic_onoff")]


def test_scores_equal_statsmodels():
    from statsmodels.discrete.discrete_model import Logit

    X, y = noise(7, n0=22, n1=40)
    X[:, :3] += y[:, None]

    def fitted(*columns):
        return Logit(y, np.column_stack([np.ones(len(y)), *columns])).fit(disp=0, tol=1e-12).llf

    genes = [(X[:, a], X[:, b]) for a, b in every_pair(7)]
    gap, onoff = both_scores(X, y, every_pair(7))
    np.testing.assert_allclose(gap, [fitted(a, b) - (fitted(a) + fitted(b)) / 2 for a, b in genes], atol=1e-9)
    np.testing.assert_allclose(onoff, [fitted(a, b, a * b) - fitted(a, b) for a, b in genes], atol=1e-9)


@pytest.mark.parametrize("kind", AWKWARD)
def test_scores_equal_120_digit_fits_on_awkward_data(kind):
    X, y = awkward_data(kind, 9, 11, 6)
    pairs = [(0, 1), (2, 3), (4, 5), (1, 2), (0, 5)]
    alone = [logistic_supremum(y, gene) for gene in X.T]
    joint = np.array([logistic_supremum(y, X[:, a], X[:, b]) for a, b in pairs])
    with_product = np.array([logistic_supremum(y, X[:, a], X[:, b], product=True) for a, b in pairs])
    gap, onoff = both_scores(X, y, pairs)
    np.testing.assert_allclose(gap, joint - np.take(alone, pairs).mean(axis=1), atol=1e-7)
    np.testing.assert_allclose(onoff, with_product - joint, atol=1e-7)


def test_separation_gives_the_supremum_in_closed_form():
    y = np.repeat([0, 1], 8)
    complete = np.arange(16.0)
    # Three samples of class 0 and one of class 1 share the value at the boundary.
    quasi = np.array([1, 2, 3, 4, 5, 6, 6, 6, 6, 7, 8, 9, 10, 11, 12, 13.0])
    gap, onoff = both_scores(np.column_stack([complete, quasi, np.ones(16)]), y, every_pair(3))
    l_quasi, l_constant = 3 * np.log(3 / 4) + np.log(1 / 4), 16 * np.log(1 / 2)
    np.testing.assert_allclose(gap, [-l_quasi / 2, -l_constant / 2, (l_quasi - l_constant) / 2], rtol=1e-10)
    np.testing.assert_allclose(onoff, 0, atol=1e-10)


def test_a_copy_that_differs_only_by_rounding_adds_nothing():
    X, y = noise(1, n0=20, n1=20)
    a = 1e6 + 1e-3 * X[:, 0]
    gap, _ = both_scores(np.column_stack([a, 3.3 * a + 0.7]), y, [(0, 1)])
    assert gap[0] < 1e-5


def test_copies_of_a_gene_tie_exactly_on_either_side_of_their_partner():
    X, y = noise(30, n0=20, n1=20)
    X[:, -1] = X[:, 0]
    for method in ("logistic_gap", "logistic_onoff"):
        listed, partners = scan_of(method, X, y).scorer.listed, np.arange(1, 29)
        np.testing.assert_array_equal(listed(0 * partners, partners), listed(partners, 0 * partners + 29))
