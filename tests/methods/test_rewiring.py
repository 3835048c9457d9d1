import numpy as np
import pytest
from scipy.stats import norm, rankdata, zscore
from sklearn.metrics import roc_auc_score

import jdebench
from jdebench.checks.baseline import hard_cases
from jdebench.checks.cases import CaseSpec
from jdebench.contracts.catalog import load_method
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort
from jdebench.methods.rewiring.factors import find_factors
from tests.engine.helpers import scan_genes
from tests.methods.gene_references import rewiring_score, rewiring_with_partners


def with_factors(genes, count=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((70, count)) @ rng.standard_normal((count, genes)) + rng.standard_normal(
        (70, genes)
    )
    return Cohort.of(X, rng.permutation(np.repeat([0, 1], [30, 40])))


def scores(cohort, **settings):
    return scan_genes(load_method("rewiring", **settings), cohort, permutations=0).score


@pytest.mark.parametrize("genes", [30, 120])
def test_scores_match_plain_regressions(genes):
    X, y = with_factors(genes).X.copy(), with_factors(genes).y
    # Links that change: one by itself, and one because a gene leaves the factors.
    X[y == 1, 0], X[:, 3] = X[y == 1, 0] + 3 * X[y == 1, 1], X[:, 3] + 3 * X[:, 2]
    X[y == 1, 3] = np.random.default_rng(1).standard_normal(40)
    cohort = Cohort.of(X, y)
    normal = norm.ppf((rankdata(cohort.X, axis=0) - 0.5) / 70)
    for label in (0, 1):
        normal[cohort.y == label] = zscore(normal[cohort.y == label], ddof=1)
    factors = find_factors(Cohort.of(normal, cohort.y), 20)
    np.testing.assert_allclose(factors.values @ factors.values.T, np.eye(len(factors.values)), atol=1e-10)
    expected = [
        rewiring_score(x, factors.values.T, own, cohort.y)
        for x, own in zip(normal.T / np.linalg.norm(normal, axis=0)[:, None], factors.weights, strict=True)
    ]
    np.testing.assert_allclose(scores(cohort, partners=0), expected, rtol=1e-7)
    expected = rewiring_with_partners(normal, factors.values.T, expected, cohort.y)
    np.testing.assert_allclose(scores(cohort), expected, rtol=1e-7)


def test_a_module_in_one_class_leaves_the_other_genes_at_the_nominal_rate():
    y, rates = np.repeat([0, 1], 80), []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X = rng.standard_normal((160, 2000))
        X[80:, :300] += rng.standard_normal((80, 1))
        method = load_method("rewiring", pfer=8, partners=0)
        found = scan_genes(
            method, Cohort.of(X, y), permutations=249, seed=seed, resources=Resources(threads=1)
        )
        rates.append(found.selected[300:].mean())
    # Nominal is 0.004, and the standard error 0.0005.
    assert np.mean(rates) < 0.005


def test_rewired_edges_are_found_through_partners():
    data = jdebench.simulate("network", seed=0)
    cohort, truth = Cohort.of(data.X, data.y), np.isin(np.arange(1000), data.true_genes)
    assert roc_auc_score(truth, scores(cohort)) > 0.85 > roc_auc_score(truth, scores(cohort, partners=0))


def test_the_factors_do_not_see_the_labels():
    cohort = with_factors(50)
    other = cohort.permuted(np.random.default_rng(0))
    np.testing.assert_array_equal(
        find_factors(cohort, 20).values, find_factors(Cohort.of(other.X, other.y), 20).values
    )


def test_degenerate_genes_give_finite_scores():
    cohort = with_factors(6, count=1)
    copies = Cohort.of(np.tile(cohort.X[:, :1], 6), cohort.y)
    assert np.isfinite(scores(copies)).all()
    constant = scores(Cohort.of(np.column_stack([np.ones(70), cohort.X]), cohort.y))
    assert np.isnan(constant[0])
    np.testing.assert_allclose(constant[1:], scores(cohort))
    with pytest.raises(jdebench.Unsuitable, match="two genes that vary"):
        scores(Cohort.of(cohort.X[:, :1], cohort.y))


@pytest.mark.parametrize(
    "simulator, effect, least", [("simu2", 0.2, 85), ("simu2", 0.4, 99), ("hub_loss", 1, 15)]
)
def test_changed_genes_are_found_and_their_partners_are_not(simulator, effect, least):
    data = jdebench.simulate(simulator, seed=0, effect=effect)
    cohort, one = Cohort.of(data.X, data.y), Resources(threads=1)
    selected = scan_genes(load_method("rewiring"), cohort, permutations=1415, resources=one).selected
    assert selected[data.true_genes].sum() >= least
    assert np.delete(selected, data.true_genes).sum() <= 3


@pytest.mark.parametrize("simulator, effect, count", [("simu1", 0, 1), ("simu1", 0.3, 1), ("simu2", 0.3, 2)])
def test_only_factors_above_the_noise_are_kept(simulator, effect, count):
    data = jdebench.simulate(simulator, seed=0, effect=effect)
    assert len(find_factors(Cohort.of(data.X, data.y), 20).values) == count


def test_taking_a_gene_out_undoes_its_pull_on_a_factor_of_pure_noise():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 50)
    spreads = []
    for _ in range(10):
        factors = find_factors(Cohort.of(rng.standard_normal((100, 200)), y), 1)
        spreads.append(np.var(factors.genes @ factors.values.T - factors.weights) * 100)
    # An independent gene's correlation has variance 1 / samples; the direct weight alone leaves twice that.
    assert np.mean(spreads) == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("shift, scale", [(3, 1), (0, 2)])
def test_genes_that_change_only_their_margins_are_not_called(shift, scale):
    rng, y, called = np.random.default_rng(0), np.repeat([0, 1], [22, 40]), []
    for seed in range(30):
        X = rng.standard_normal((62, 200))
        X[y == 1, :66] = X[y == 1, :66] * scale + shift
        found = scan_genes(
            load_method("rewiring"),
            Cohort.of(X, y),
            permutations=199,
            seed=seed,
            resources=Resources(threads=1),
        )
        called.append(found.selected.sum())
    assert np.mean(called) < 1.4


def test_many_strong_factors_do_not_magnify_rounding():
    case = hard_cases._drawn("large classes", hard_cases._strong, CaseSpec(100, 260, 28, 0))
    order = np.random.default_rng(0).permutation(len(case.y))
    given, reordered = scores(Cohort.of(case.X, case.y)), scores(Cohort.of(case.X[order], case.y[order]))
    np.testing.assert_allclose(given, reordered, rtol=1e-7)
