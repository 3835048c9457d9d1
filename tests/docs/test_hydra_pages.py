from pathlib import Path

import pandas as pd
import pytest

from jdebench.study.record import StudyRecord


def test_corscors_alpha_is_tuned_with_optuna_and_reported_on_fresh_seeds(follow):
    pytest.importorskip("optuna")
    follow("tuning.md")
    assert set(StudyRecord.load("tuned").scenarios["seed"]) == {1000}
    trials, fresh = (pd.read_csv(f"tuned/tables/{name}.csv") for name in ("trials", "tuning"))
    assert len(trials) == 16 and fresh["tuning_estimate"][0] == trials["estimate"].max()
    power = pd.read_csv("tuned/summary.csv").query("metric == 'power'").set_index("variant")["estimate"]
    assert power[fresh["method"][0]] == pytest.approx(fresh["estimate"][0])


def test_the_page_on_hydra(follow):
    follow("hydra.md")
    assert len(list(Path("results").glob("gap_2*/summary.csv"))) == 1
