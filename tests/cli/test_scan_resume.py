"""A scan resumes wherever it was stopped, and its report is rebuilt from its folder alone."""

import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from jdebench.cli.main import main

METHOD = """
import os, pathlib, signal
import jdebench

@jdebench.block_score
def mine(cohort):
    with open("calls", "a") as calls:
        calls.write(".")
    if os.path.getsize("calls") == int(os.environ.get("KILL_AT", 0)):
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    signed = cohort.by_gene * (2 * cohort.y - 1)
    return lambda a, b: abs((signed[a] * cohort.by_gene[b]).sum(axis=1)) * float(os.environ.get("SCALE", 1))
"""
SCAN = [
    "scan",
    "m.csv",
    "--samples",
    "s.csv",
    "--threads",
    "1",
    "--method",
    "my.py:mine",
    "--permutations",
    "39",
]
RESULTS = ("hits.csv", "genes.csv", "findings.csv", "report_data.json")


def write_matrix(seed=0):
    values, y = np.random.default_rng(seed).normal(size=(24, 5)), np.arange(24) % 2
    values[:, 1] += np.where(y, 3, -3) * values[:, 0]
    names = [f"s{i}" for i in range(24)]
    pd.DataFrame(values, names, ["=1+1", "NA", "001", "SEPT2", "e"]).T.to_csv("m.csv")
    pd.DataFrame({"class": y}, names).to_csv("s.csv")


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_matrix()
    Path("my.py").write_text(METHOD)


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr("jdebench.report.scan.sections._FIGURES", {})


def results(folder):
    return [Path(folder, name).read_bytes() for name in RESULTS]


def interrupted(monkeypatch, arguments, stop):
    """Ctrl-C just before the first file for which `stop` holds takes its place."""
    replace = Path.replace

    def interrupting(draft, path):
        if stop(path):
            raise KeyboardInterrupt
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", interrupting)
        return main(arguments) == 130


@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize("out", [[], ["--out", "outputs/mine"]])
def test_a_scan_stopped_at_any_file_resumes_and_rewrites_none(monkeypatch, out):
    assert main([*SCAN, "--out", "clean"]) == 0
    for step in range(0, 12, 3 if out else 1):
        count = itertools.count()
        assert interrupted(monkeypatch, SCAN + out, lambda _, count=count, step=step: next(count) == step)
        finished = {path: path.stat().st_ino for name in RESULTS for path in Path().glob(f"outputs/*/{name}")}
        assert main(SCAN + out) == 0
        (folder,) = Path("outputs").iterdir()
        assert results(folder) == results("clean")
        assert {path.name for path in folder.iterdir()} == {path.name for path in Path("clean").iterdir()}
        assert all(path.stat().st_ino == inode for path, inode in finished.items())
        shutil.rmtree(folder)


@pytest.mark.usefixtures("no_figures")
def test_a_killed_scan_keeps_its_scores_and_its_permutations(monkeypatch, capsys):
    assert main([*SCAN, "--out", "clean"]) == 0
    all_calls = Path("calls").stat().st_size
    Path("calls").unlink()
    code = (
        "import os, sys; from jdebench.engine import permutations; from jdebench.cli.main import main\n"
        "permutations._CHECKPOINT_SECONDS = 0; os.environ['KILL_AT'] = '30'; main(sys.argv[1:])"
    )
    assert subprocess.run([sys.executable, "-c", code, *SCAN], capture_output=True).returncode
    (folder,) = Path("outputs").iterdir()
    assert pd.read_csv(folder / "scores.csv")["score"].equals(pd.read_csv("clean/hits.csv")["score"])
    assert main(["report", str(folder)]) == 2
    assert "Repeat its command" in capsys.readouterr().err
    Path("calls").unlink()
    assert main(SCAN) == 0
    assert results(folder) == results("clean")
    assert Path("calls").stat().st_size <= all_calls - 25


CHANGES = {
    "matrix": lambda patch: write_matrix(1),
    "classes": lambda patch: ["--contrast", "1", "0"],
    "seed": lambda patch: ["--seed", "1"],
    "level": lambda patch: ["--fdr", "0.2"],
    "parameter": lambda patch: ["--param", "robust=true"],
    "method file": lambda patch: Path("my.py").write_text(METHOD.replace("abs(", "(")) and None,
    "what the method reads": lambda patch: patch.setenv("SCALE", "2"),
}


@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_changed_scan_never_resumes(monkeypatch, capsys, change):
    for out, name in ([], "hits.csv"), (["--out", "early"], "hits.csv"), (["--out", "late"], "scan.json"):
        assert interrupted(monkeypatch, SCAN + out, lambda path, name=name: path.name == name)
    changed = SCAN + (change(monkeypatch) or [])
    assert [main([*changed, "--out", out]) for out in ("clean", "early", "late")] == [0, 0, 2]
    assert main(changed) == 0
    assert "Resuming" not in capsys.readouterr().out
    (new,) = Path().glob("outputs/*/hits.csv")
    assert results(new.parent) == results("early") == results("clean")
    assert len(list(Path().glob("outputs/*/scores.csv"))) == 1


@pytest.mark.parametrize("method", ["my.py:mine", "wilcoxon"])
def test_the_report_is_rebuilt_from_the_record_alone(capsys, method):
    assert main([*SCAN, "--method", method, "--out", "first"]) == 0
    printed = capsys.readouterr().out
    Path("record").mkdir()
    for path in [*Path("first").glob("*.csv"), *Path("first").glob("*.json")]:
        shutil.copy(path, "record")
    for name in ("m.csv", "s.csv", "my.py"):
        Path(name).unlink()
    assert main(["report", "record", "--out", "copy"]) == 0
    assert printed.replace("first", "copy").endswith(capsys.readouterr().out)
    for path in [Path("first/report.html"), *Path("first/tables").iterdir()]:
        assert Path("copy", *path.parts[1:]).read_bytes() == path.read_bytes()


@pytest.mark.usefixtures("no_figures")
def test_a_damaged_or_later_record_is_refused(capsys):
    assert main([*SCAN, "--out", "out"]) == 0
    assert main(["report", "out", "report.metric=auroc"]) == 2
    Path("out/report_data.json").write_text("{")
    assert main(["report", "out"]) == 2
    Path("out/scan.json").write_text(json.dumps({"format_version": 99}))
    assert main(["report", "out"]) == main(["report", "out", "."]) == 2
    assert all(
        map(
            capsys.readouterr().err.count,
            ("does not apply", "damaged", "Upgrade jdebench", "cannot be joined"),
        )
    )


@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize(("option", "name"), [("--pairs", "hits.csv"), ("--genes", "hits.xlsx")])
def test_a_moved_table_gets_no_error_rates_on_its_own_samples(capsys, option, name):
    assert main([*SCAN, "--top", "3", "--out", "first"]) == 0
    shutil.move(f"first/{name}", name)
    assert main([*SCAN, option, name, "--out", "again"]) == 0
    assert "without error rates" in capsys.readouterr().out
    assert "fdr" not in pd.read_csv("again/hits.csv")
