import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from benchmarks.studies.interval_coverage import POWERS, coverage, replicate_powers
from jdebench.study.intervals import mean_interval, replicates_needed, share_interval


@pytest.mark.parametrize(("units", "replicates"), [(1, 5), (1, 20), (1, 100), (100, 5), (100, 20)])
def test_intervals_cover_from_chance_to_the_ceiling(units, replicates):
    rng = np.random.default_rng(1)
    found = coverage(rng, replicate_powers(rng, 1500, units, POWERS), units, replicates, studies=3000)
    assert found["band, worst method"] > 0.93
    assert found["all differences"] > 0.935
    if units == 1:
        assert found["band, Student"] < 0.9, "this design no longer tests the ceiling"


def test_intervals_are_no_wider_than_they_need_be():
    rng = np.random.default_rng(2)
    found = coverage(rng, replicate_powers(rng, 1500, 100, (0.5,) * 5), 100, 20, studies=3000)
    assert 0.93 < found["band, worst method"] < 0.96
    assert 0.94 < found["all differences"] < 0.975


@pytest.mark.parametrize("successes", [0, 1, 40_000, 100_000])
def test_yes_or_no_replicates_give_agresti_and_coulls_interval(successes):
    values = np.arange(100_000) < successes
    expected = proportion_confint(successes, len(values), method="agresti_coull")
    assert share_interval(values.mean(), stats.sem(values), len(values), 1) == pytest.approx(
        expected, rel=1e-4
    )


def test_one_replicate_gives_no_interval():
    assert np.isnan([*mean_interval(0.5, np.nan, 1), *share_interval(0.5, np.nan, 1, 100)]).all()


def test_halving_an_error_takes_four_times_the_replicates():
    assert list(replicates_needed([0.02, 0.01, 0], 20, wanted=0.01)) == [80, 20, 2]
