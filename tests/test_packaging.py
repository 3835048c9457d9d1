"""The package as users get it: a wheel, or a git URL, installed away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[1]
INSTALLED_AS = {
    "jdebench": "jdebench",
    "conf": "jdebench/conf",
    "methods": "jdebench/methods",
    "simulators": "jdebench/simulators",
}


def run(*command, cwd, **environment):
    done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, target):
    options = ["--no-deps", "--no-build-isolation", "--no-cache", "--python", sys.executable]
    run(find_uv_bin(), "pip", "install", *options, "--target", target, requirement, cwd=target.parent)


@pytest.fixture
def source(tmp_path):
    """A copy, so that building leaves nothing in the checkout."""
    for folder in INSTALLED_AS:
        shutil.copytree(
            ROOT / folder, tmp_path / "source" / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path / "source")
    return tmp_path / "source"


def test_the_wheel_holds_every_file_and_runs_a_study_elsewhere(source, tmp_path):
    expected = {
        f"{name}/{path.relative_to(source / folder).as_posix()}"
        for folder, name in INSTALLED_AS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    run(find_uv_bin(), "build", "--wheel", "--no-build-isolation", "--python", sys.executable, cwd=source)
    (wheel,) = (source / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected

    site = tmp_path / "site"
    install(wheel, site)
    where = "import jdebench.conf as c, jdebench.methods as m; print(c.__file__, m.__file__, sep='\\n')"
    origins = run(sys.executable, "-c", where, cwd=tmp_path, PYTHONPATH=str(site)).splitlines()
    assert [Path(origin).parents[2] for origin in origins] == [site, site]
    study = ["simulator=onoff", "methods=[corscor_onoff]", "replicates=3", "out=study", "report.mlflow=false"]
    run(site / "bin" / "jdebench", "run", *study, cwd=tmp_path, PYTHONPATH=str(site))
    summary = pd.read_csv(tmp_path / "study" / "summary.csv").set_index("metric")
    assert 0.8 < summary.loc["auroc", "estimate"] < 0.95
    assert (tmp_path / "study" / "report.html").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_it_installs_from_a_git_url(source, tmp_path):
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", ".", cwd=source)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-qm",
        "test",
        cwd=source,
    )
    site = tmp_path / "site"
    install(f"git+{source.as_uri()}", site)
    assert (site / "jdebench" / "conf" / "method" / "synergy.yaml").exists()
    assert "corscor_gap" in run(site / "bin" / "jdebench", "list", cwd=tmp_path, PYTHONPATH=str(site))
