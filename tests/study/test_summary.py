from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from jdebench.study.curves import mean_roc
from jdebench.study.record import ROC_GRID, StudyRecord
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record, method_row

FIXED = [
    "simulator",
    "effect",
    "mode",
    "method",
    "level",
    "metric",
    "estimate",
    "mcse",
    "replicates",
    "failed",
]


def test_estimates_are_means_with_their_standard_errors():
    record = make_record(grid(effect=[0.1, 0.4]))
    summary = summarise(record)
    assert len(summary) == 2 * 3 * 3
    for row in summary.itertuples():
        values = record.results.query(
            "scenario == @row.scenario and variant == @row.variant and metric == @row.metric"
        )
        assert (row.estimate, row.mcse) == pytest.approx((values["value"].mean(), stats.sem(values["value"])))
        assert (row.replicates, row.failed, row.skipped) == (8, 0, 0)


def test_the_fixed_columns_come_first_and_then_each_swept_key():
    methods = [method_row(f"m (alpha={alpha})", "m", alpha=alpha, other=1) for alpha in (1, 2)]
    record = make_record(grid(n0=[10, 20]), {m["variant"]: 4 for m in methods}, methods=methods)
    summary = summarise(record)
    assert list(summary)[:12] == [*FIXED, "simulator.n0", "params.m.alpha"]
    power = summary[summary["metric"] == "power"]
    assert power[["method", "simulator.n0", "params.m.alpha"]].to_numpy().tolist() == [
        ["m", 10, 1], ["m", 10, 2], ["m", 20, 1], ["m", 20, 2]
    ]  # fmt: skip


def test_the_order_in_which_work_finished_changes_no_digit():
    record = make_record(grid(effect=[0.1, 0.4]), replicates=30)
    shuffled = replace(record, results=record.results.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(summarise(record), summarise(shuffled), check_exact=True)


def test_failed_and_skipped_replicates_are_counted_and_keep_their_rows():
    def lost(_, variant, replicate):
        if variant == "synergy":
            return "skipped", "too few samples"
        return ("failed", "boom") if variant == "corscor_gap" and replicate < 3 else None

    power = (
        summarise(make_record(lost=lost)).query("metric == 'power' and level == 'pair'").set_index("method")
    )
    assert power[["replicates", "failed", "skipped"]].to_numpy().tolist() == [[5, 3, 0], [0, 0, 8], [8, 0, 0]]
    assert list(power["estimate"].isna()) == [False, True, False]


def test_one_replicate_has_no_standard_error_and_no_scenario_no_row():
    assert summarise(make_record(replicates=1))["mcse"].isna().all()
    empty = summarise(StudyRecord())
    assert (list(empty)[:10], len(empty)) == (FIXED, 0)


def test_roc_curves_are_averaged_at_each_false_positive_rate():
    record = make_record(grid(effect=[0.1, 0.4]))
    chosen = "scenario == 's1' and variant == 'synergy'"
    curves, mean = np.stack(record.roc.query(chosen)["tpr"]), mean_roc(record).query(chosen)
    np.testing.assert_allclose(
        mean[["fpr", "tpr", "mcse"]].T, [ROC_GRID, curves.mean(0), stats.sem(curves)], atol=1e-12
    )
