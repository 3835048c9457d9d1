import re
import shutil
import subprocess
from pathlib import Path

import pytest


def test_from_a_score_to_a_typeset_page(follow):
    names = follow("paper.md")
    assert "AUROC against effect size" in names["figure"].caption
    box = re.search(
        rb"/MediaBox \[ 0 0 ([\d.]+)", Path("study/figures/power_by_effect_pair_listed.pdf").read_bytes()
    )
    assert float(box[1]) / 72 * 25.4 == pytest.approx(86)
    assert "less 0.8 times its squared overall correlation" in Path("study/methods.txt").read_text()

    if not all(map(shutil.which, ("pdflatex", "bibtex", "pdftotext"))):
        pytest.skip("typesetting the page needs pdflatex, bibtex and pdftotext")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    for command in (latex, ["bibtex", "paper"], latex, latex):
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    assert "undefined" not in done.stdout and "(1 page" in done.stdout.replace("\n", "")
    assert all(float(excess) < 5 for excess in re.findall(r"Overfull \\hbox \(([\d.]+)pt", done.stdout))
    page = " ".join(subprocess.check_output(["pdftotext", "paper.pdf", "-"], text=True).split())
    for expected in (
        "Figure 1: Power at level 0.05",
        "Table 1:",
        "(Dettling et al., 2005)",
        "Genome Biology",
    ):
        assert expected in page
