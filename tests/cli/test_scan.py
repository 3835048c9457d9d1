import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import jdebench
from jdebench.cli.main import main
from jdebench.report.render import page

HOSTILE = ["=1+1", "<b>$x_{$</b>", "SEPT2", "001"]
Y = np.arange(40) % 2


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The first two genes reverse their correlation, and the last is constant."""
    monkeypatch.chdir(tmp_path)
    values = np.random.default_rng(0).normal(size=(40, 12))
    values[:, 1] = np.where(Y, 3, -3) * values[:, 0] + values[:, 1]
    values[:, -1] = 1
    frame = pd.DataFrame(values, [f"s{i}" for i in range(40)], [*HOSTILE, *"abcdefgh"])
    frame.T.to_csv("m.csv")
    about = {"class": np.array(["<i>", "ill"])[Y], "noise": np.arange(40) // 20, "age": np.arange(40) ** 0.5}
    pd.DataFrame(about, frame.index).to_csv("s.csv")
    return frame


@pytest.fixture
def unsaved_figures(monkeypatch):
    """Figures are drawn, but not rendered, which takes most of a small scan's time."""
    monkeypatch.setattr(
        "jdebench.report.scan.sections.write_page", lambda *a, **k: page.write_page(*a, **k, figures=False)
    )


def run(*options):
    return main(["scan", "m.csv", "--samples", "s.csv", "--threads", "1", *options])


def read_hits(folder):
    return pd.read_csv(f"{folder}/hits.csv", dtype={"gene_a": str, "gene_b": str})


def test_from_file_to_report(study, capsys):
    assert run("--permutations", "39") == 0
    (folder,) = Path("outputs").iterdir()
    hits, table = read_hits(folder), jdebench.scan(study, Y, permutations=39, threads=1).table
    assert list(hits) == [*table, "loo_score", "loo_share", "loo_sample", "sample_fingerprint"]
    pd.testing.assert_frame_equal(hits.select_dtypes(float).iloc[:, :-2], table.select_dtypes(float))
    assert hits.loc[0, ["gene_a", "gene_b", "pattern"]].tolist() == [
        "'=1+1",
        HOSTILE[1],
        "correlation reverses",
    ]
    assert pd.read_csv(folder / "genes.csv")[["gene", "reason"]].to_numpy().tolist() == [["h", "constant"]]
    assert json.loads((folder / "scan.json").read_text())["command"].endswith("--permutations 39")

    cells = [cell for column in openpyxl.load_workbook(folder / "hits.xlsx").active["A:B"] for cell in column]
    assert {cell.data_type for cell in cells} == {"s"}
    assert set(HOSTILE) < {cell.value for cell in cells}
    html = (folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;$x_{$" in html
    assert "<b>$" not in html
    assert "<i>" not in html
    assert html.count("data:image/png") == len(list(folder.glob("figures/*.pdf"))) == 3
    printed = capsys.readouterr().out
    assert "1 gene left out (constant): h." in printed
    assert "Significant at FDR 0.05 (39 permutations): 1 of 55 pairs." in printed


@pytest.mark.usefixtures("unsaved_figures")
def test_earlier_hits_are_tested_again_and_nothing_is_overwritten(study, capsys):
    assert run("--permutations", "0", "--top", "4", "--out", "first") == 0
    before = Path("first/hits.csv").read_bytes()
    study.set_axis(study.index[::-1]).apply(np.random.default_rng(0).permutation).T.to_csv("m.csv")
    again = ("--pairs", "first/hits.csv", "--permutations", "19")
    assert run(*again, "--out", "first") == 2
    assert Path("first/hits.csv").read_bytes() == before
    assert run(*again, "--out", "second") == 0
    pairs = [
        set(read_hits(folder)[["gene_a", "gene_b"]].itertuples(index=False)) for folder in ("first", "second")
    ]
    assert pairs[0] == pairs[1]
    assert "Nothing is significant" in capsys.readouterr().out
    assert "Nothing is significant" in Path("second/report.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("unsaved_figures")
def test_a_gene_method_with_a_design_and_candidates(study):
    Path("genes.txt").write_text("001\nSEPT2\na\n")
    design = ("--covariates", "age,noise", "--contrast", "ill", "rest", "--genes", "genes.txt")
    assert run("--method", "wilcoxon", "--param", "pfer=0.5", *design, "--out", "out") == 0
    covariates = pd.read_csv("s.csv", index_col=0)[["age", "noise"]]
    expected = jdebench.scan(
        study[["SEPT2", "001", "a"]], 1 - Y, "wilcoxon", covariates=covariates, pfer=0.5
    ).table
    pd.testing.assert_frame_equal(pd.read_csv("out/hits.csv", dtype={"gene": str}).iloc[:, :-1], expected)


@pytest.mark.usefixtures("unsaved_figures")
def test_a_search_reports_its_own_tables_by_gene_name(study):
    assert run("--method", "qda_block", "--param", "block_size=2", "--permutations", "0", "--out", "out") == 0
    assert pd.read_csv("out/tables/block_pairs.csv")["genes_a"][0] == "'" + " ".join(HOSTILE[:2])


@pytest.mark.usefixtures("unsaved_figures")
def test_python_saves_the_same_files_but_never_into_an_unfinished_study(study):
    result = jdebench.scan(study.to_numpy(), Y, permutations=0, threads=1)
    assert len(pd.read_csv(result.save("out") / "hits.csv")) == 55
    Path("out/.unfinished").mkdir()
    with pytest.raises(jdebench.JdebenchError, match="never overwritten"):
        result.save("out")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "sinergy"], "Did you mean 'synergy'"),
        (["--param", "max_tied=2"], "max_tied is 2"),
        (["--top", "0"], "top is 0"),
        (["--strata", "noice"], "Did you mean 'noise'"),
        (["--pairs", "none.csv"], "There is no file none.csv"),
        (["--transform", "log2"], "log2 cannot take"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_folder(study, capsys, options, cause):
    assert run(*options) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().glob("outputs/*"))
