"""Ordinary files that version 0.1.0 misread, by the default command. They are not in the repository."""

import json
import shlex

import pandas as pd
import pytest

import jdebench
from jdebench.api import scan_folder
from jdebench.cli.main import main
from jdebench.report.settings import ReportSettings

USUAL = "matrix.tsv --samples samples.csv"


@pytest.fixture
def scan(public_data, tmp_path, monkeypatch, capsys):
    """Runs a command in a case's folder. Gives what it printed, and the hits unless it was refused."""
    if not (cases := public_data.parent / "cases").is_dir():
        pytest.skip("the cases are not in ../shared/cases")
    monkeypatch.setattr(scan_folder, "ReportSettings", lambda: ReportSettings(figures=False))

    def run(case, command=USUAL):
        monkeypatch.chdir(cases / case)
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        status = main(["scan", *shlex.split(command), "--threads", "1", "--out", str(out)])
        text = "".join(capsys.readouterr())
        assert status in (0, 2)
        if status:
            return text, None
        assert json.loads((out / "scan.json").read_text())["passing"] == 0
        return text, pd.read_csv(out / "hits.csv").drop(columns=["loo_sample", "sample_fingerprint"])

    return run


def genes_of(hits):
    return {*hits["gene_a"], *hits["gene_b"]}


@pytest.mark.parametrize(
    ("case", "command", "said"),
    [
        ("fractional_counts", USUAL, "estimated counts; took log2(counts per million + 1)"),
        ("fractional_counts", "whole.tsv --samples samples.csv", "counts per million"),
        ("cells_in_donors", f"{USUAL} --unit donor", "8 + 8 units"),
        ("logged_twice", USUAL, "left them as they are"),
        (
            "cbioportal_entrez",
            "data_mrna.txt --samples data_clinical_sample.txt --class-column SUBTYPE",
            "lacks 2 samples of the sheet: TCGA-AA-1012-01, TCGA-AA-1013-01",
        ),
        ("tcga_barcodes", USUAL, "'TCGA-AA-1000-01A-11R-A10J-07' to the sheet's 'TCGA-AA-1000'"),
        ("self_pair", f"{USUAL} --pairs pairs.txt", "1 listed pair of a gene with itself: G2"),
        ("pair_count", f"{USUAL} --transform none", "among 190 pairs"),
    ],
)
def test_it_is_scanned_without_a_false_pair(scan, case, command, said):
    text, hits = scan(case, command)
    assert hits is not None
    assert said in text


@pytest.mark.parametrize(
    ("case", "command", "remedy"),
    [
        ("cells_in_donors", USUAL, "--unit donor"),
        ("cells_in_donors", f"{USUAL} --strata donor", "--unit donor"),
        ("trait_as_gene", "table.csv", "--exclude 'weight change'"),
        ("trait_as_gene", "table.csv --floor 1", "--exclude 'weight change'"),
        ("other_formats", "matrix.mtx --samples samples.csv", "read_10x_mtx("),
        ("other_formats", "filtered_feature_bc_matrix.h5 --samples samples.csv", "read_10x_h5("),
        ("other_formats", "counts.rds --samples samples.csv", "readRDS("),
    ],
)
def test_it_is_refused_with_the_remedy(scan, case, command, remedy):
    text, hits = scan(case, command)
    assert hits is None
    assert remedy in text


def test_zeros_of_maxquant_are_missing_values(scan):
    expected = scan("maxquant_zeros", "with_na.tsv --samples samples.csv")[1]
    for sheet in ("samples.csv", "short_names.csv"):
        pd.testing.assert_frame_equal(scan("maxquant_zeros", f"matrix.tsv --samples {sheet}")[1], expected)


def test_a_trait_is_left_out(scan):
    hits = scan("trait_as_gene", "table.csv --exclude 'weight change'")[1]
    assert genes_of(hits) == {f"metabolite{i}" for i in range(10)}


def test_symbols_serve_in_a_list_and_name_the_hits(scan):
    command = f"{USUAL} --genes genes.txt"
    assert genes_of(scan("gene_name_column", command)[1]) == {"G0", "G1", "G2"}
    hits = scan("gene_name_column", f"{command} --gene-column gene_name")[1]
    assert genes_of(hits) == {"TP53", "ESR1", "MYC"}


def test_a_geo_dataset_has_the_classes_of_its_subsets(scan):
    text, _ = scan("gds_soft_classes", "GDS0.soft --class-column 'disease state'")
    assert "normal (class 0, n = 6) against tumor (class 1, n = 6)" in text
    loaded = jdebench.load_expression("GDS0.soft", class_column="disease state")
    assert list(loaded.X.index[loaded.y == 1]) == [f"GSM{i}" for i in range(6)]
    assert loaded.X.loc["GSM7", "p0"] == 9.34
