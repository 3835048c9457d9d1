"""Several seeds of one scenario are more replicates of it."""

import numpy as np
import pandas as pd
import pytest

from jdebench.cli.main import main
from jdebench.report.study.view import StudyView
from jdebench.study.replay import find_replicate
from tests.study.running import study

SMALL = ["methods=[corscor_gap,fisher_z]", "simulator.effect=0.1"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def aurocs(record, variant):
    return record.results.query("metric == 'auroc' and variant == @variant")["value"].to_numpy()


def test_seeds_pool_in_the_summary_the_comparisons_and_a_join():
    result = study(*SMALL, "seed=4,2")
    row = result.summary.query("metric == 'auroc' and method == 'fisher_z'").squeeze()
    values = aurocs(result.record, "fisher_z")
    assert (row["replicates"], len(values)) == (6, 6)
    assert [row["estimate"], row["mcse"]] == pytest.approx([values.mean(), values.std(ddof=1) / np.sqrt(6)])
    view = StudyView(result.record, result.summary)
    difference = view.differences("auroc").squeeze()
    gaps = aurocs(result.record, "corscor_gap") - values
    assert difference["mcse"] == pytest.approx(gaps.std(ddof=1) / np.sqrt(6))
    assert list(view.record.scenarios["seed"]) == ["2, 4"]

    parts = [str(study(*SMALL, f"seed={seed}").folder) for seed in (2, 4)]
    assert main(["report", *parts, "--out", "joined", "--no-figures", "--no-mlflow"]) == 0
    joined = pd.read_csv("joined/summary.csv").query("metric == 'auroc' and method == 'fisher_z'").squeeze()
    assert [joined["estimate"], joined["replicates"]] == pytest.approx([row["estimate"], 6])
    assert find_replicate(result.record, "gap (seed=4)", "fisher_z", 2).cell["seed"] == 4


@pytest.mark.parametrize("other", [{"permutations": 3}, {"name": "other"}, {"simulator.n0": 9}])
def test_seeds_that_differ_in_anything_else_stay_apart(other):
    summary = study(*SMALL, grids=[{"seed": 0}, {"seed": 1} | other], replicates=2).summary
    assert list(summary.query("metric == 'auroc' and method == 'fisher_z'")["replicates"]) == [2, 2]
