"""Options for reading and for the design, together, from the command line."""

import html
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import jdebench
from jdebench.api import scan_folder
from jdebench.cli.main import main
from jdebench.io import matrix_file
from jdebench.report.settings import ReportSettings
from jdebench.scanning.saving.record import ScanRecord

DONOR = np.repeat(np.arange(16), [4, 6, 5, 5] * 4)
Y = DONOR % 2
CELLS = pd.Index([f"c{i}" for i in range(len(Y))], name="sample")
SHEET = pd.DataFrame(
    {"class": Y, "donor": [f"d{d}" for d in DONOR], "age": 30 + DONOR * 7 % 16, "plate": Y + 1}, CELLS
)
CONFOUNDED = "The class is completely confounded with plate"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(scan_folder, "ReportSettings", lambda: ReportSettings(figures=False))
    SHEET.to_csv("sheet.csv")


def cohort(seed, first=1):
    """a and b reverse their correlation, in the direction `first`, and so do c and d."""
    values = np.random.default_rng(seed).normal(size=(len(Y), 26))
    values[:, [1, 3]] += np.outer(2 * Y - 1, [2 * first, 2]) * values[:, [0, 2]]
    return pd.DataFrame(values.round(4), CELLS, list("abcdefghijklmnopqrstuvwxyz"))


def scan(command):
    return main(["scan", *shlex.split(command), "--threads", "1"])


def hits_in(folder):
    return pd.read_csv(Path(folder, "hits.csv"))


def test_donors_and_covariates_through_a_second_cohort_an_interruption_and_a_rebuilt_report(
    monkeypatch, capsys
):
    cohort(0).T.to_csv("first.csv")
    cohort(1, first=-1).T.to_csv("second.csv")
    design = "--samples sheet.csv --unit donor --covariates age"
    assert scan(f"first.csv {design} --out first") == 0
    assert set(hits_in("first")["loo_sample"]) <= set(SHEET["donor"])

    second = f"second.csv {design} --pairs first/findings.csv --out"
    assert scan(f"{second} whole") == 0
    assert hits_in("whole").set_index("gene_a")["replicates"].to_dict() == {"a": False, "c": True}

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ScanRecord, "save", interrupt)
        assert scan(f"{second} resumed") == 130
    capsys.readouterr()
    assert scan(f"{second} resumed") == 0
    pd.testing.assert_frame_equal(hits_in("resumed"), hits_in("whole"))
    printed = capsys.readouterr().out
    assert main(["report", "resumed", "--no-figures", "--out", "rebuilt"]) == 0
    pages = [html.unescape(Path(one, "report.html").read_text("utf-8")) for one in ("resumed", "rebuilt")]
    assert "Resuming" in printed
    for text in (printed, capsys.readouterr().out, *pages):
        assert CONFOUNDED in text
        assert "1 of those is significant here and so replicates" in text

    assert scan("first.csv --samples sheet.csv --unit donor --pairs first/findings.csv --out same") == 0
    assert "fdr" not in hits_in("same")


def test_the_options_that_choose_genes_and_samples(capsys):
    values = cohort(0).T
    table = pd.concat([values.add_prefix("LFQ "), (values + 1).add_prefix("iBAQ ")], axis=1)
    table = table.rename(columns={"LFQ c0": "LFQ blank"})
    table.insert(0, "Gene names", [f"{name.upper()}1" for name in values.index])
    table.rename_axis("Protein IDs").to_csv("m.csv")
    command = "m.csv --samples sheet.csv --unit donor --permutations 0 --out out"
    for remedy in ("--sample-filter LFQ", "--drop-unmatched"):
        assert scan(command) == 2
        assert remedy.split()[0] in capsys.readouterr().err
        command += f" {remedy}"
    assert scan(f"{command} --gene-column 'gene names' --exclude A1 --exclude z1") == 0
    kept = cohort(0).iloc[1:, 1:-1].rename(columns=lambda name: f"{name.upper()}1")
    expected = jdebench.scan(kept, Y[1:], permutations=0, threads=1, progress=False).table
    columns = ["gene_a", "gene_b", "score"]
    pd.testing.assert_frame_equal(hits_in("out")[columns], expected[columns], check_dtype=False)


def test_listed_genes_of_a_large_sparse_file_score_as_in_a_small_one(monkeypatch):
    anndata = pytest.importorskip("anndata")
    counts = scipy.sparse.csr_matrix(
        np.random.default_rng(0).poisson(np.geomspace(0.05, 40, 60), (len(Y), 60))
    )
    genes = pd.DataFrame({"symbol": [f"S{i}" for i in range(60)]}, [f"id{i}" for i in range(60)])
    anndata.AnnData(counts, SHEET.copy(), genes).write_h5ad("cells.h5ad")
    Path("genes.txt").write_text("S59\nS50\nS45\nS55\n")
    command = "cells.h5ad --unit donor --covariates age --genes genes.txt --gene-column symbol --out"
    assert scan(f"{command} small") == 0
    monkeypatch.setattr(matrix_file, "LARGE_CELLS", 100)
    assert scan(f"{command} large") == 0
    assert "Kept only the 4 listed genes" in " ".join(
        json.loads(Path("large/scan.json").read_text())["notes"]
    )
    small, large = (hits_in(size).drop(columns="sample_fingerprint") for size in ("small", "large"))
    pd.testing.assert_frame_equal(large, small)
    assert len(large) == 6
