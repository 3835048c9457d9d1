"""Follow the pages on users' methods as a reader would, from an empty folder.

A block that opens with `# name.ext` is saved under that name; other Python is executed; `sh` blocks are run,
and must fail where they end in `# fails`; each line of a `text` block must be in the last command's output.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import jdebench
from jdebench.cli.main import main

DOCS = Path(__file__).resolve().parents[2] / "docs"
QUICKLY = ["workers=0", "report.figures=false", "report.mlflow=false"]


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(command, run_options):
        program, *words = shlex.split(command, comments=True)
        if program == "jdebench":
            status = main(words + run_options * (words[0] == "run"))
            output = "".join(capsys.readouterr())
        else:
            done = subprocess.run([sys.executable, "-m", program, *words], capture_output=True, text=True)
            status, output = done.returncode, done.stdout + done.stderr
        assert status == int(command.endswith("# fails")), f"{command}\n{output}"
        return output

    def follow(page, run_options=QUICKLY):
        namespace, output = {"__name__": "__main__"}, ""
        for language, block in re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S):
            if file := re.match(r"# (\w+\.\w+)\n", block):
                Path(file[1]).write_text(block)
            elif language == "python":
                exec(block, namespace)
            elif language == "sh":
                for command in block.replace("\\\n", "").splitlines():
                    output = run(command, run_options)
            elif language == "text":
                assert all(line in output for line in block.splitlines() if line != "..."), output
        return namespace

    return follow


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
