"""Results written by version 0.1.0 (commit 5cb0662) open whole. The files in 0.1.0/ are never rewritten."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench.cli.main import main
from jdebench.study.record import StudyRecord
from jdebench.study.replay import find_replicate

RELEASED = Path(__file__).parent / "0.1.0"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_study_keeps_its_estimates_failures_and_analyses(folder):
    assert main(["report", "study", "--no-figures", "--no-mlflow"]) == 0
    keys = ["scenario", "variant", "level", "metric"]
    released = pd.read_csv(RELEASED / "study" / "summary.csv").set_index(keys)
    rebuilt = pd.read_csv(folder / "study" / "summary.csv").set_index(keys).reindex(released.index)
    # Among all pairs, these three now count a planted gene with a wrong partner.
    recounted = released.index.isin(["fdr", "false_positives", "any_false_positive"], "metric")
    recounted &= released.index.isin(["pair"], "level") & (released["mode"] == "all")
    for column in ("estimate", "mcse", "replicates", "skipped"):
        np.testing.assert_allclose(rebuilt[column][~recounted], released[column][~recounted], rtol=1e-12)
    assert len(StudyRecord.load("study").failures) == 3
    assert "Worst case" in (folder / "study" / "report.html").read_text(encoding="utf-8")


def test_a_studys_false_discoveries_are_recounted():
    old, new = (
        rows.query("level == 'pair'").pivot(
            index=["scenario", "variant", "replicate"], columns="metric", values="value"
        )
        for rows in (
            pd.read_parquet(RELEASED / "study" / "results.parquet"),
            StudyRecord.load(RELEASED / "study").results,
        )
    )
    false = old["false_positives"] + old["partial_positives"].fillna(0)
    np.testing.assert_array_equal(new["false_positives"], false)
    np.testing.assert_array_equal(new["any_false_positive"], false > 0)
    np.testing.assert_allclose(new["fdr"], (false / (false + old["true_positives"])).fillna(0))
    np.testing.assert_array_equal(new["null_fdr"], old["fdr"])
    assert new["fdr"]["0761b464e8a5", "hotelling", 0] == 108 / 110


def test_a_replay_scores_the_values_as_they_are():
    record = StudyRecord.load(RELEASED / "study")
    replay = find_replicate(record, "3e69b8d90935", "synergy", 1)
    found = replay.evaluate(replay.draw()).metrics["pair"]
    rows = record.results.query("scenario == '3e69b8d90935' and variant == 'synergy' and replicate == 1")
    recorded = rows[rows["level"] == "pair"].set_index("metric")["value"]
    for metric in ("auroc", "rank", "average_precision", "fdr"):
        assert found[metric] == pytest.approx(recorded[metric])


def test_a_study_replays_on_its_own_data(folder, capsys):
    record = StudyRecord.load("study")
    scenario = record.scenarios.query("simulator == 'onoff'")["scenario"].item()
    rows = record.results.set_index(["scenario", "variant", "replicate", "level", "metric"])["value"]
    assert main(["replay", "study", "--scenario", scenario, "--method", "hotelling", "--replicate", "2"]) == 0
    assert f"{rows[scenario, 'hotelling', 2, 'pair', 'auroc']:.4g}" in capsys.readouterr().out


def test_a_scans_hits_serve_as_candidates(folder):
    scan = ["scan", "expression.tsv", "--samples", "samples.tsv", "--param", "robust=false"]
    scan += ["--param", "robust=false"]
    assert main([*scan, "--pairs", "scan/hits.csv", "--out", "again"]) == 0
    released, again = pd.read_csv("scan/hits.csv"), pd.read_csv("again/hits.csv")
    columns = ["gene_a", "gene_b", "score", "r0", "r1", "pattern"]
    pd.testing.assert_frame_equal(again[columns], released[columns])
    assert "fdr" not in again, "these samples chose the pairs"


def test_a_scan_opens_whole_without_its_matrix(folder, capsys):
    def tables():
        return {path.name: pd.read_csv(path) for path in Path("scan/tables").glob("*.csv")}

    before = tables()
    for name in ("expression.tsv", "scan/report.html", "scan/hits.xlsx"):
        Path(name).unlink()
    assert main(["report", "scan"]) == main(["report", "scan"]) == 0
    before["top_pairs.csv"] = before["top_pairs.csv"].rename(columns={"p_value": "p_pooled"})
    for name, table in before.items():
        pd.testing.assert_frame_equal(tables()[name], table)
    for name in ("hits.csv", "genes.csv", "scan.json", "figures/top_pairs.png"):
        assert Path("scan", name).read_bytes() == (RELEASED / "scan" / name).read_bytes()
    page = Path("scan/report.html").read_text(encoding="utf-8")
    assert page.count("data:image/png") == 3
    assert "More from" not in page
    for text in json.loads(Path("scan/scan.json").read_text())["notes"]:
        assert text in page
    printed = capsys.readouterr().out
    assert "Significant at FDR 0.05 (199 permutations): 2 of 190 pairs." in printed
    assert "2 changes of correlation" in printed
    assert Path("scan/hits.xlsx").exists()


def test_a_baseline_still_passes(folder):
    jdebench.assert_baseline("my.py:tightening", "tightening.yaml")
