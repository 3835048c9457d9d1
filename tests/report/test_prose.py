import shutil
import subprocess
from dataclasses import replace

import pytest

from jdebench.contracts.description import Description
from jdebench.report.study.prose import methods_text
from jdebench.report.study.view import StudyView
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record, method_row, scenario_row, with_selections


def written(record, **described):
    descriptions = {"method": {name: one._asdict() for name, one in described.items()}}
    return methods_text(StudyView(replace(record, descriptions=descriptions), summarise(record)))


def test_it_says_what_the_study_did_and_nothing_else():
    methods = [method_row("corscor_gap", alpha=2, correlation="spearman", robust=False, max_tied=0.8)]
    found = written(make_record(grid(effect=[0.1, 0.25], outliers=[0]), {"corscor_gap": 3}, methods=methods))
    text = found.text()
    for fact in (
        "effect size d was 0.1 or 0.25",
        "within-class Spearman correlations and 2 times",
        "max tied = 0.8",
        "22 samples in one class and 40 in the other",
        "We drew 8 data sets",
        "that of matched null pairs",
        "(Dettling et al., 2005)",
    ):
        assert fact in text
    for absent in ("outlying", "permut", "normal scores", "best pair", "FDR", "paired differences", "{", "@"):
        assert absent not in text
    assert set(found.works) == {"jdebench", "dettling2005", "agresti1998"}


def test_conditions_nulls_and_normal_scores_are_described_where_they_applied():
    unmatched = scenario_row("b", "my_model", heavy_tails=5) | {"null": "the other pairs or genes, unmatched"}
    methods = [method_row("synergy", robust=True), method_row("own", robust=True)]
    scenarios = [scenario_row("a"), scenario_row("c", outliers=2), unmatched]
    record = make_record(scenarios, {"synergy": 3, "own": 2}, methods=methods)
    text = written(
        record, own=Description("own", docstring="A trimmed score", own_parameters=["robust"])
    ).text()
    for fact in (
        "In some scenarios, every gene lay 5 times as far from its mean in 2 outlying samples",
        "Student's t with 5 degrees",
        "For my_model, the null distribution was that of the other pairs or genes, unmatched.",
        "own is defined as follows: a trimmed score. It was run with robust = yes.",
        "Synergy was computed on the rank-based normal scores",
        "null spread",
    ):
        assert fact in text


def test_it_says_how_permutations_stopped():
    record = with_selections(make_record(grid(mode=["all"])))
    assert "permuted 10 to 150 times" in (text := written(record).text()) and "stopped early" in text
    fixed = replace(record, cells=record.cells.assign(permutations=99, fdr=0.1, strata=True))
    text = written(fixed).text()
    assert "permuted 99 times (within batches)" in text and "(FDR) of 0.1," in text and "stopped" not in text


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="needs pdflatex and bibtex"
)
def test_a_users_text_stays_text_in_latex_and_bibtex(tmp_path):
    odd = r"\input{nowhere} } 5% of R² & _β ~ $"
    work = {"author": f"Müller, J. and The {odd} Group", "title": odd, "year": 2020, "pages": "1-9"}
    own = Description(f"{odd} [@nobody]", f"{{label}} [@mine; @hu2009] is {odd}.", references={"mine": work})
    found = written(make_record(strengths={"own": 3}), own=own)
    assert f"{odd} [@nobody] (Müller and The {odd} Group, 2020; Hu et al., 2009)" in found.text()
    (tmp_path / "references.bib").write_text(found.bibtex())
    ending = r"\bibliographystyle{plain}\bibliography{references}\end{document}"
    (tmp_path / "p.tex").write_text(r"\documentclass{article}\begin{document}" + f"\n{found.latex()}{ending}")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "p"]
    for command in (latex, ["bibtex", "p"], latex):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    assert (tmp_path / "p.bbl").read_text().count(r"\bibitem") == len(found.works)
