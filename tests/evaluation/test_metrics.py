import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score

from jdebench.evaluation.curves import GRIDS, ROC_GRID, ranking_curves
from jdebench.evaluation.metrics import LevelResult, selection_metrics
from jdebench.evaluation.standing import (
    Standing,
    auroc,
    average_precision,
    rank_metrics,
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


def test_a_wrong_partner_is_false_and_a_side_effect_is_left_out():
    found = selection_metrics(true=2, false=6, partial=5, side_effects=2, planted=4)
    assert (found["fdr"], found["null_fdr"], found["selected_recall"]) == (6 / 8, 1 / 10, 0.5)
    assert (found["precision"], found["f1"]) == pytest.approx((0.25, stats.hmean([0.25, 0.5])))
    assert selection_metrics(true=0, false=0, planted=4)["fdr"] == 0


@pytest.mark.parametrize("decimals", [1, 12])
def test_the_precision_recall_curve_matches_scikit_learn(decimals):
    rng = np.random.default_rng(decimals)
    planted, null = rng.normal(1, size=30).round(decimals), rng.normal(size=150).round(decimals)
    scores = np.concatenate([planted, null])
    precision, recall, _ = precision_recall_curve(np.arange(180) < 30, scores)
    expected = [precision[recall >= x - 1e-9][-1] for x in GRIDS["precision_recall"]]
    found = ranking_curves(planted, Standing.among(planted, scores))
    np.testing.assert_allclose(found["precision_recall"], expected)


def test_the_roc_among_all_reaches_one_in_a_million_and_no_further_than_the_data():
    # Of two planted pairs among two million others, one is first and one has 5,000 above it.
    standing = Standing(np.array([0, 5001]), np.array([1, 1]), 2_000_002)
    curve = dict(zip(GRIDS["roc_all"], ranking_curves(np.array([9.0, 3]), standing)["roc_all"], strict=True))
    assert [curve[10.0**power] for power in (-6, -3, -2)] == [0.5, 0.5, 1]
    assert np.isnan(curve[10.0**-7])


def test_too_few_null_units_give_no_power():
    result = LevelResult()
    result.add_separation(Standing.among(np.ones(3), np.zeros(99)), {})
    assert result.metrics == {"auroc": 1.0}
