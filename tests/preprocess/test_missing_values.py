import numpy as np
import pytest

from jdebench.preprocess.prepare import prepare
from tests.scanning.helpers import scan

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(100, 20)), np.arange(100) % 2


def filled_cells(values, **design):
    data = prepare(values, Y, **design)
    assert len(data.genes) == 20
    return data.cohort.X != X


def test_gaps_at_random_get_the_median_and_nothing_else_changes():
    values = np.where(np.random.default_rng(1).random(X.shape) < 0.08, np.nan, X)
    np.testing.assert_array_equal(
        prepare(values, Y).cohort.X, np.where(np.isnan(values), np.nanmedian(values, 0), X)
    )


@pytest.mark.parametrize(
    "rates", [np.full(20, 0.1), np.r_[0.27, np.zeros(19)]], ids=["all genes", "one gene"]
)
def test_both_classes_get_the_same_pattern_of_gaps(rates):
    absent = np.random.default_rng(2).random(X.shape) < np.outer(Y, rates)
    values = np.where(absent, np.nan, X)
    filled = filled_cells(values)
    np.testing.assert_array_equal(filled[Y == 1], absent[Y == 1])
    assert sorted(map(tuple, filled[Y == 0])) == sorted(map(tuple, absent[Y == 1]))
    assert absent.sum() == np.isnan(values).sum() > 0


def test_gaps_that_follow_only_the_strata_are_left_alone():
    batch = np.where(np.arange(100) % 10 < 2, 1 - Y, Y)
    absent = np.random.default_rng(3).random(X.shape) < 0.2 * batch[:, None]
    values = np.where(absent, np.nan, X)
    np.testing.assert_array_equal(filled_cells(values, strata=batch), absent)
    assert filled_cells(values).sum() > absent.sum()


def test_a_shifted_gene_whose_gaps_follow_the_class_is_left_out():
    values = X + 2 * Y[:, None]
    values[1:31:2, 0] = np.nan
    [row] = prepare(values, Y).affected
    assert row[:3] == (0, "left out", "missingness depends on the class")


def test_gaps_in_one_class_are_no_change_of_correlation():
    hits = np.zeros(2)
    for seed in range(10):
        draw = np.random.default_rng(seed)
        values = 3 * draw.normal(size=(100, 1)) + draw.normal(size=(100, 20))
        values[draw.random(values.shape) < 0.25 * Y[:, None]] = np.nan
        by_median = np.where(np.isnan(values), np.nanmedian(values, axis=0), values)
        hits += [
            scan(given, Y, top=1, permutations=39, seed=seed).passing > 0 for given in (by_median, values)
        ]
    assert hits[0] >= 9
    assert hits[1] <= 2
