import shutil
from pathlib import Path

import pytest

import jdebench

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_from_an_empty_folder_to_a_figure_and_a_regression_test(follow):
    follow("your-own-method.md", run_options=[])
    figure = Path("comparison/figures/power_by_effect_pair_listed.png")
    assert str(figure) in (DOCS / "your-own-method.md").read_text()
    assert figure.read_bytes().startswith(b"\x89PNG")
    assert figure.with_suffix(".pdf").is_file()
    assert "tightening" in Path("comparison/report.html").read_text()


def test_the_contracts_page(follow):
    names = follow("contracts.md")
    assert set(names["power"]["method"]) == {"squared_gap", "spread"}
    assert set(names["hits"]["gene_a"]) <= set(names["data"].true_genes)
    assert names["study"].figures
    for method in (
        "formulas.py:weighted_change",
        "pairs.py:spread",
        "matrices.py:soft_change",
        "blocks.py:concordance",
        "genes.py:changed_neighbours",
    ):
        jdebench.assert_sound(method)


def test_the_checks_page(follow):
    follow("checks.md")
    assert len(list(Path("cases").glob("*.csv"))) == 2


@pytest.mark.skipif(not shutil.which("Rscript"), reason="Rscript is not installed")
def test_the_page_on_outside_programs(follow):
    follow("outside-programs.md")
    (summary,) = Path("outputs").glob("*/summary.csv")
    assert "kendall_change,pair,startup_seconds" in summary.read_text()


def test_the_page_on_fast_methods(follow):
    follow("kernels.md")
    assert Path("fast.py").is_file()
