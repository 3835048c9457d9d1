import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from jdebench.cli.main import main
from jdebench.report.settings import ReportSettings, report_settings
from jdebench.study.config.request import defaults
from tests.report.records import grid, make_record


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_documented_defaults_are_the_real_ones():
    assert list(defaults()["report"]) == list(ReportSettings._fields)
    assert report_settings(defaults()["report"]) == ReportSettings()


@pytest.mark.parametrize(
    ("override", "said"),
    [
        ("report.figure=false", "Did you mean 'figures'"),
        ("report.width=86", "such as 86mm"),
        ("report.width=20mm", "from 55mm"),
        ("report.format=eps", "'pdf', 'svg' or 'png'"),
        ("report.font=No Such Font", "report.font"),
        ("report.metric=aurco", "Did you mean 'auroc'"),
        ("report.against=genes", "Choices: effect"),
        ("report.methods=synergie", "Did you mean 'synergy'"),
        ("report.highlight=tsp", "report.highlight"),
        ("report.scenarios=xor", "report.scenarios"),
        ("report.scenarios.effect=0.5", "Choices: 0.1, 0.2"),
        ("report.labels.sinergy=S", "Did you mean 'synergy'"),
        ("report.labels.synergy=[A,B]", "Give one"),
        ("report.colors.synergy=#12", "#rrggbb"),
    ],
)
def test_a_bad_key_is_refused_before_any_work(override, said, tmp_path, capsys):
    assert main(["run", "simulator.effect=0.1,0.2", override]) == 2
    assert said in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_redraw_adds_its_keys_to_those_of_the_run(tmp_path, capsys):
    folder = tmp_path / "x=1"
    folder.mkdir()
    run_with = {"width": "86mm", "figures": False, "labels": {"synergy": "Theirs"}}
    replace(make_record(grid(effect=[0.1, 0.2, 0.3])), config={"report": run_with}).save(folder)
    assert main(["report", "x=1", "report.methods=nobody"]) == 2
    assert not (folder / "summary.csv").exists()

    keys = ["report.format=svg", "report.methods=logistic_gap,synergy", "report.scenarios.effect=0.2,0.3"]
    keys += ["metric=auroc", "report.labels.logistic_gap=Ours (5%, δ = 1)", "report.colors.synergy=#1b9e77"]
    assert main(["report", "x=1", *keys, "--no-mlflow"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("AUROC") and "leaves out 1 method and 1 scenario" in said and "corscor" not in said
    svg = (folder / "figures" / "auroc_by_effect_pair_listed.svg").read_text()
    assert all(part in svg for part in ('width="243.77', ">Theirs<", ">Ours (5%, δ = 1)<", "#1b9e77"))
    assert not list(folder.glob("figures/*.pdf"))
    assert r"Ours (5\%, $\delta$ = 1) & Theirs" in (folder / "tables" / "auroc_pair_listed.tex").read_text()
    assert "We compared 2 methods in 2 scenarios" in (folder / "methods.txt").read_text()
    assert pd.read_csv(folder / "summary.csv")["method"].nunique() == 3


def test_a_released_study_gets_a_whole_report_without_the_new_curves(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "released" / "0.1.0" / "study", tmp_path / "study")
    assert main(["report", "study", "width=86mm", "format=png", "dpi=50", "--no-mlflow"]) == 0
    kinds = {path.name.partition("_")[0] for path in folder.glob("figures/*")}
    assert kinds >= {"overview", "roc", "worst"} and not kinds & {"precision", "fdr"}
    assert "Hotelling's T² (Hotelling, 1931)" in (folder / "methods.txt").read_text(encoding="utf-8")
