import shlex
from pathlib import Path

import numpy as np
import pytest

from jdebench.cli.main import main

METHOD = """
import jdebench

@jdebench.correlation_score
def lopsided(r0, r1, sd_a0, tilt=0.0):
    return abs(r0 - r1) + tilt * sd_a0
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my method.py").write_text(METHOD)


def test_the_printed_command_repeats_a_failure_and_saves_its_data(capsys):
    assert main(["check", "my method.py:lopsided"]) == 0
    assert main(["check", "my method.py:lopsided", "--param", "tilt=1e-2", "--seed", "3"]) == 1
    first = capsys.readouterr().out
    assert "lopsided fails symmetric." in first
    command = next(line for line in first.splitlines() if line.startswith("To rerun")).partition(": ")[2]
    assert main(shlex.split(command)[1:]) == 1
    assert capsys.readouterr().out.partition("\n\n")[0] in first
    flipped, ordinary = (
        np.loadtxt(f"cases/case-{name}-48x6.csv", delimiter=",", skiprows=1)
        for name in ("ordinary-flipped", "ordinary")
    )
    assert np.array_equal(flipped[:, 1:], ordinary[:, :0:-1])
    assert ordinary[:, 0].sum() == 26


def test_the_printed_command_accepts_a_change(capsys):
    check = ["check", "my method.py:lopsided", "--baseline", "b.yaml"]
    assert main([*check, "--update"]) == 0
    assert main([*check, "--param", "tilt=0.001"]) == 1
    assert main(shlex.split(capsys.readouterr().out.rpartition("record it: ")[2])[1:]) == 0
    assert main([*check, "--param", "tilt=0.001"]) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["synergie"], "Did you mean 'synergy'"),
        (["synergy", "--only", "tie"], "Did you mean 'ties'"),
        (["synergy", "--param", "alpha=2"], "Unknown synergy parameter"),
        (["synergy", "--param", "alpha"], "KEY=VALUE"),
        (["synergy", "--simulator", "gapp"], "Did you mean 'gap'"),
        (["synergy", "--baseline", "absent.yaml"], "--update"),
    ],
)
def test_bad_input_is_refused_before_any_check(capsys, arguments, message):
    assert main(["check", *arguments]) == 2
    output = capsys.readouterr()
    assert message in output.err
    assert not output.out


def test_update_needs_a_baseline(capsys):
    with pytest.raises(SystemExit):
        main(["check", "synergy", "--update"])
    assert "need --baseline" in capsys.readouterr().err
