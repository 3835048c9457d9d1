import numpy as np
import pytest
from scipy import stats

from jdebench.study.comparison import paired_differences, standings
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record


def ranked(record):
    return standings(summarise(record).query("metric == 'power'"), paired_differences(record))


def test_differences_are_scipys_paired_intervals_on_the_shared_replicates():
    def lost(_, variant, replicate):
        return ("failed", "boom") if (variant, replicate) in {("synergy", 0), ("corscor_gap", 5)} else None

    record = make_record(grid(effect=[0.2, 0.4]), lost=lost)
    differences = paired_differences(record, "seconds")
    assert len(differences) == 2 * 3
    wide = record.results.query("metric == 'seconds'").pivot(
        index=["scenario", "replicate"], columns="variant", values="value"
    )
    for row in differences.itertuples():
        both = wide.loc[row.scenario, [row.variant, row.other]].dropna().to_numpy().T
        assert row.replicates == both.shape[1] < 8
        assert (row.low, row.high) == pytest.approx(stats.ttest_rel(*both).confidence_interval(1 - 0.05 / 3))


def test_methods_meet_only_within_a_level():
    record = make_record()
    record.results.loc[record.results["variant"] == "synergy", "level"] = "gene"
    assert paired_differences(record)[["level", "variant", "other"]].to_numpy().tolist() == [
        ["pair", "corscor_gap", "logistic_gap"]
    ]


def test_equal_methods_are_rarely_told_apart():
    record = make_record(grid(genes=range(400)), dict.fromkeys("abcd", 5.0), replicates=6)
    differences = paired_differences(record)
    any_false_claim = (
        ((differences["low"] > 0) | (differences["high"] < 0)).groupby(differences["scenario"]).any()
    )
    assert 0.01 < any_false_claim.mean() < 0.075


def test_the_weak_method_drops_out_and_the_equal_ones_stay():
    rows = ranked(make_record(replicates=20)).set_index("variant")
    assert rows["contender"].to_dict() == {"corscor_gap": False, "synergy": True, "logistic_gap": True}
    assert set(rows["best"]) == {rows["estimate"].idxmax()}
    gap = rows["estimate"] - rows["estimate"].max()
    np.testing.assert_allclose(rows["difference"].fillna(0), gap, atol=1e-12)


def test_one_replicate_shows_no_method_to_be_worse():
    assert ranked(make_record(replicates=1))["contender"].all()
