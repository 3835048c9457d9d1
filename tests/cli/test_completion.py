import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jdebench.cli.completion import completions
from jdebench.cli.main import main


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("re", "report replay"),
        ("run -m repl", "replicates="),
        ("run +experiment=qu", "+experiment=quick"),
        ("run simulator=gap,x", "simulator=gap,xor"),
        ("run 'methods=[tsp,corscor", "methods=[tsp,corscor_gap methods=[tsp,corscor_onoff"),
        ("run params.corscor_gap.al", "params.corscor_gap.alpha="),
        ("run simulator=gap simulator.ef", "simulator.effect="),
        ("run tune.fresh_s", "tune.fresh_seed="),
        ("run report.mlflow=f", "report.mlflow=false"),
        ("run hydra/launcher=j", "hydra/launcher=joblib"),
        ("run hydra/launcher=joblib hydra.launcher.n_", "hydra.launcher.n_jobs="),
        ("run -cd conf experiment=pi", "experiment=pilot"),
        ("run --cfg j", "job"),
        ("run experiment=./", ""),
        ("scan ", ""),
    ],
)
def test_words_are_completed(line, words):
    Path("conf/experiment").mkdir(parents=True)
    Path("conf/experiment/pilot.yaml").touch()
    assert completions(f"jdebench {line}") == words.split()


def test_a_query_imports_nothing_slow_and_answers_as_bash_splits_words():
    completions("jdebench run simulator.")
    script = (
        "import sys; from jdebench.cli.main import main; main(sys.argv[1:]); "
        "assert not {'numpy', 'hydra', 'omegaconf', 'pydantic'} & sys.modules.keys()"
    )
    for line, part, answer in [
        ("simulator=xo", "xo", "xor \n"),
        ("simulator.eff", "simulator.eff", "simulator.effect=\n"),
    ]:
        command = [sys.executable, "-c", script, "-sc", "query=bash", "jdebench", part, "="]
        environment = os.environ | {"COMP_LINE": f"jdebench run {line}"}
        assert subprocess.check_output(command, env=environment, text=True) == answer


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_accepts_the_installation(capsys):
    assert main(["run", "-sc", "install=bash"]) == 0
    script = capsys.readouterr().out + "complete -p jdebench"
    assert "query=bash" in subprocess.check_output(["bash", "-c", script], text=True)
    assert main(["-sc", "install=tcsh"]) == 2
