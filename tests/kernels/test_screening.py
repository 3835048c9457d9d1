import numpy as np
import pytest

from jdebench.kernels.screening import count_exact, count_sure, places_not_below


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("length", [0, 1, 7, 8, 1023, 1024, 1025, 5003])
@pytest.mark.parametrize("floor", [-9, 0, 2.5, 9])
def test_places_not_below_are_those_of_numpy(dtype, length, floor):
    values = np.random.default_rng(length).normal(size=length).round(1).astype(dtype)
    values[5::997] = np.nan
    np.testing.assert_array_equal(places_not_below(values, dtype(floor)), np.flatnonzero(~(values < floor)))


@pytest.mark.parametrize("seed", range(20))
def test_rough_scores_and_then_exact_ones_give_the_counts_of_the_exact(seed):
    rng = np.random.default_rng(seed)
    thresholds = np.unique([*rng.normal(size=rng.integers(1, 30)).round(1), *[-np.inf, np.inf][: seed % 3]])
    exact, member = rng.normal(size=500).round(2), rng.integers(3, size=500)
    rough = exact + rng.uniform(-0.02, 0.02, 500)
    rough[:40] = np.tile([np.nan, np.inf], 20)
    exact[:10] = [np.nan, -np.inf] * 4 + [np.inf if seed % 2 else 0] * 2
    between, maxima = np.zeros((3, len(thresholds) + 1), np.int64), np.full(3, -np.inf)
    unsure = count_sure(thresholds, member, rough, np.full(500, 0.02), between, maxima)
    assert 40 < unsure.sum() < 400
    count_exact(thresholds, member[unsure], exact[unsure], between, maxima)
    for k in range(3):
        scores = exact[(member == k) & (exact > -np.inf)]
        assert [between[k, t + 1 :].sum() for t in range(len(thresholds))] == [
            (scores >= t).sum() for t in thresholds
        ]
        assert maxima[k] == scores.max(initial=-np.inf, where=scores >= thresholds[0])
