import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from jdebench.evaluation.metrics import (
    ROC_GRID,
    LevelResult,
    Standing,
    auroc,
    average_precision,
    rank_metrics,
    selection_metrics,
    true_positive_rates,
)


def power(planted, null):
    return true_positive_rates(Standing.among(planted, null), np.array([0.05]))[0]


@pytest.mark.parametrize("decimals", [0, 1, 12])
def test_auroc_precision_and_rank_match_scikit_learn_and_scipy_with_ties(decimals):
    rng = np.random.default_rng(decimals)
    planted, null = rng.normal(1, size=30).round(decimals), rng.normal(size=150).round(decimals)
    scores, truth = np.concatenate([planted, null]), np.arange(180) < 30
    everything = Standing.among(planted, scores)
    assert auroc(Standing.among(planted, null)) == pytest.approx(roc_auc_score(truth, scores))
    assert average_precision(planted, everything) == pytest.approx(average_precision_score(truth, scores))
    assert rank_metrics(everything)["rank"] == pytest.approx(stats.rankdata(-scores)[:30].mean())


def test_a_constant_score_has_the_diagonal_as_its_curve():
    standing = Standing.among(np.zeros(7), np.zeros(100))
    np.testing.assert_allclose(true_positive_rates(standing, ROC_GRID), ROC_GRID)
    assert power(np.zeros(7), np.zeros(100)) == pytest.approx(0.05)


@pytest.mark.parametrize("size", [100, 137])
@pytest.mark.parametrize("tie_length", [1, 9])
def test_power_under_the_null_is_exactly_the_level_by_enumeration(size, tie_length):
    values = np.arange(size + 1.0) // tie_length
    powers = [power(values[[planted]], np.delete(values, planted)) for planted in range(size + 1)]
    assert np.mean(powers) == pytest.approx(0.05)


def test_power_of_a_normal_shift_matches_its_closed_form():
    quantiles = stats.norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    assert power(quantiles + 2, quantiles) == pytest.approx(stats.norm.sf(stats.norm.isf(0.05) - 2), abs=1e-3)


def test_recall_shares_a_tie_at_its_depth():
    scores = np.array([9.0, 5, 5, 5, 5, 1])
    found = rank_metrics(Standing.among(scores[:2], scores))
    assert found["recall"] == pytest.approx((1 + 1 / 4) / 2)
    assert found["recall_at_10"] == 1


def test_partial_positives_are_neither_true_nor_false():
    found = selection_metrics(true=2, false=1, partial=5, planted=4)
    assert (found["fdr"], found["selected_recall"], found["any_false_positive"]) == (1 / 8, 0.5, 1)
    assert selection_metrics(true=0, false=0, planted=4)["fdr"] == 0


def test_too_few_null_units_give_no_power():
    result = LevelResult()
    result.add_separation(Standing.among(np.ones(3), np.zeros(99)), {})
    assert result.metrics == {"auroc": 1.0}
