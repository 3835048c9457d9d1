import numpy as np
import pytest
from scipy.stats import binomtest, mannwhitneyu

from jdebench.contracts.catalog import load_method
from jdebench.core.design import Design
from jdebench.kernels.cohort import Cohort
from tests.engine.helpers import scan_genes


@pytest.mark.parametrize(
    "n0, n1, decimals, oracle",
    [(7, 8, 12, "exact"), (22, 40, 12, "exact"), (22, 40, 0, "asymptotic"), (50, 9, 12, "asymptotic")],
)
def test_p_values_match_scipy(n0, n1, decimals, oracle):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([0, 1], [n0, n1]))
    X = (rng.standard_normal((n0 + n1, 30)) + np.outer(y, np.linspace(-4, 4, 30))).round(decimals)
    found = scan_genes(load_method("wilcoxon"), Cohort.of(X, y))
    expected = mannwhitneyu(X[y == 0], X[y == 1], method=oracle).pvalue
    np.testing.assert_allclose(found.p_value, expected, rtol=1e-9)
    np.testing.assert_array_equal(found.selected, expected <= 1 / 30)
    assert found.permutations == 0


def test_a_constant_gene_shows_no_evidence():
    found = scan_genes(load_method("wilcoxon"), Cohort.of(np.ones((10, 3)), np.repeat([0, 1], 5)))
    assert (found.score == 0).all() and (found.p_value == 1).all()


def test_strata_keep_a_batch_effect_from_being_called():
    rng = np.random.default_rng(0)
    batch = np.repeat([0, 1, 2], [40, 20, 5])
    y = np.where(batch == 2, 1, np.where(np.arange(65) % 5 == 0, 1 - batch, batch))
    X = rng.standard_normal((65, 4000)) + 3 * batch[:, None]
    naive, stratified = (
        scan_genes(load_method("wilcoxon"), Cohort.of(X, Design.of(y, strata=s))) for s in (None, batch)
    )
    assert np.mean(naive.p_value <= 0.05) > 0.9
    assert np.mean(stratified.p_value <= 0.05) == pytest.approx(0.05, abs=0.012)


def test_matched_pairs_give_the_sign_test():
    X, y = np.random.default_rng(0).standard_normal((60, 20)), np.tile([0, 1], 30)
    found = scan_genes(load_method("wilcoxon"), Cohort.of(X, Design.of(y, strata=np.arange(60) // 2)))
    rises = (X[1::2] > X[::2]).sum(axis=0)
    np.testing.assert_allclose(found.score, np.abs(rises - 15) / np.sqrt(30 / 4))
    np.testing.assert_allclose(found.p_value, [binomtest(k, 30).pvalue for k in rises], atol=0.002)
