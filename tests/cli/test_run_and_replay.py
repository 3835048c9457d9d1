import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench.cli.main import main
from jdebench.study.record import StudyRecord
from tests.study.running import write

QUICKLY = ["workers=0", "report.figures=false", "report.mlflow=false"]
PICKY = """
@jdebench.gene_score
def picky(X, y, limit=0.0):
    if X[0, 0] > limit:
        raise ValueError("too large")
    return abs(y @ X)
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_multirun_ends_in_one_summary_and_a_command_that_repeats_it(capsys):
    sweep = ["simulator=gap,xor", "-m", "simulator.effect=0.2,0.5", "methods=[corscor_gap]", "replicates=2"]
    assert main(["run", *sweep, "params.corscor_gap.alpha=1,2", "out=my results (1)", *QUICKLY]) == 0
    assert "my results (1)" in capsys.readouterr().out
    auroc = pd.read_csv("my results (1)/summary.csv").query("metric == 'auroc'")
    assert len(auroc) == len(auroc.drop_duplicates(["simulator", "effect", "params.corscor_gap.alpha"])) == 8
    assert main(shlex.split(StudyRecord.load("my results (1)").command)[1:]) == 0
    assert "0 to compute, 16 already stored" in capsys.readouterr().err


def test_a_dry_run_lists_the_cells_of_a_users_experiment(capsys):
    Path("conf/experiment").mkdir(parents=True)
    Path("conf/experiment/mine.yaml").write_text("methods: [tsp]\nsweep: {simulator.n0: [10, 20]}")
    assert main(["run", "--config-dir", "conf", "+experiment=mine", "--dry-run"]) == 0
    assert "gap (n0=20): tsp x 20" in capsys.readouterr().out
    assert not Path("outputs").exists()
    Path("conf/experiment/quick.yaml").write_text("methods: [tsp]")
    assert main(["run", "--config-dir", "conf", "experiment=quick"]) == 2
    assert "named like a built-in" in capsys.readouterr().err


def test_a_failure_sets_the_exit_status_and_replay_meets_it_again_on_the_same_data(capsys):
    write("my.py", PICKY)
    assert main(["run", "methods=[synergy,my.py:picky]", "replicates=6", "out=run", *QUICKLY]) == 1
    first = StudyRecord.load("run").failures["replicate"].min()
    capsys.readouterr()

    assert main(["replay", "run", "--save", "data.npz"]) == 1
    shown = capsys.readouterr()
    assert f"picky on gap, replicate {first}" in shown.out
    assert 'raise ValueError("too large")' in shown.err and "Traceback" not in shown.err
    X = np.load("data.npz")["X"]
    assert X[0, 0] > 0
    recipe = shown.out.partition("Its data: ")[2]
    np.testing.assert_array_equal(eval(recipe, {"jdebench": jdebench}).X, X)

    write("my.py", PICKY.replace("raise ValueError", "print"))
    assert main(["replay", "run"]) == 0


def test_replay_gives_the_recorded_numbers_and_lists_the_choices(capsys):
    sweep = ["simulator.effect=0.1,0.2", "methods=[synergy]", "permutations=9", "replicates=2"]
    assert main(["run", *sweep, "out=run", *QUICKLY]) == 0
    assert main(["replay", "run"]) == 2
    assert "--scenario 'gap (effect=0.2)' --method 'synergy'" in capsys.readouterr().err
    assert main(["replay", "run", "--scenario", "gap (effect=0.2)", "--replicate", "1"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line.startswith("pair")]
    assert len(rows) > 5 and all(now == recorded for *_, now, recorded in rows)
    assert main(["replay", "run", "--scenario", "gap (effect=0.2)", "--replicate", "2"]) == 2
    assert main(["replay", "."]) == 2
