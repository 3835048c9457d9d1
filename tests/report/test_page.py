import csv
import re
import shutil
import subprocess

import matplotlib
import numpy as np
import pandas as pd
import pytest

from jdebench.contracts import catalog
from jdebench.core.csv_files import write_csv
from jdebench.report import style
from jdebench.report.formatting import format_estimate
from jdebench.report.render.page import write_page
from jdebench.report.section import Plot, Section, Table
from jdebench.report.study import analyses
from jdebench.report.study.estimates import failure_table
from jdebench.report.study.view import StudyView
from jdebench.study.summary import summarise
from tests.report.records import make_record

AWKWARD = [
    "<script>alert(1)</script>",
    r"\input{nowhere} $x^$ & 5% #1 _a ~",
    "[first] *starred*",
    "=1+1",
    "_hidden",
    "IL-1\N{GREEK SMALL LETTER BETA} Müller 基因\n\nnext",
]


def awkward_section():
    styles = style.method_styles(AWKWARD)
    with style.new_figure() as (figure, axes):
        for name in AWKWARD:
            axes[0, 0].plot([1, 10, 100], [1, 2, 3], **styles[name].line)
        axes[0, 0].set_xticks(range(1, len(AWKWARD) + 1), AWKWARD)
        style.log_scale(axes[0, 0], "y")
        style.method_legend(figure, styles)
        figure.set_size_inches(7, 4)
    frame = pd.DataFrame({AWKWARD[2]: AWKWARD * 10, AWKWARD[0]: 0.25, "se": 0.0123})
    table = Table("../a table", frame, " ".join(AWKWARD), errors={AWKWARD[0]: "se"}, bold=frozenset({(0, 1)}))
    return Section(AWKWARD[0], AWKWARD[0], [table, table], [Plot("../a plot", figure, AWKWARD[0])])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("page"), AWKWARD[0], [awkward_section()]).parent


def test_users_text_stays_text_on_a_page_that_needs_no_network(folder):
    html = (folder / "report.html").read_text()
    assert "<script" not in html
    assert "&lt;script&gt;" in html
    assert "<b>0.250 (0.012)</b>" in html
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)', html))
    links = {link for link in re.findall(r'href="([^"]*)', html) if link[0] != "#"}
    assert len(links) == 7
    assert all((folder / link).is_file() and ".." not in link for link in links)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_text(folder):
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all_tables.tex"]
    done = subprocess.run(command, cwd=folder / "tables", capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    assert "Float too large" not in done.stdout


def test_figures_keep_every_label_and_leave_matplotlib_as_it_was():
    before = dict(matplotlib.rcParams)
    figure = awkward_section().figures[0].figure
    assert [text.get_text() for text in figure.legends[0].get_texts()] == AWKWARD
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert dict(matplotlib.rcParams) == before


def test_each_method_has_a_colour_of_its_own_whatever_its_company():
    names = [*catalog.names("method"), "mine", "yours", "theirs"]
    styles = style.method_styles(names)
    assert len({look.color for look in styles.values()}) == len(names)
    assert len({(look.marker, look.linestyle) for look in styles.values()}) == len(names)
    assert all(style.method_style(name) == styles[name] for name in catalog.names("method"))
    first, second = style.method_styles(["a", "b"], {"a": names[0], "b": names[0]}).values()
    assert first.color != second.color
    assert first.marker != second.marker and first.linestyle != second.linestyle


def test_csv_disarms_formulas_and_keeps_numbers_exact(tmp_path):
    texts = ["=1+1", " @x", "+cmd", "-2+3", "\tx", "-0.5", "HLA-A", None]
    write_csv(pd.DataFrame({"=h": texts, "value": -1 / 3}), tmp_path / "t.csv")
    first, second = zip(*csv.reader((tmp_path / "t.csv").read_text().splitlines()), strict=True)
    assert first == ("'=h", "'=1+1", "' @x", "'+cmd", "'-2+3", "'\tx", "-0.5", "HLA-A", "")
    assert float(second[1]) == -1 / 3


@pytest.mark.parametrize(
    ("estimate", "error", "text"),
    [
        (0.92649, 0.0041, "0.926 (0.004)"),
        (1, 0, "1.000 (0.000)"),
        (0, 0, "0.000 (0.000)"),
        (0.00031, 0.00002, "0.00031 (0.00002)"),
        (84.94, 1.26, "84.9 (1.3)"),
        (12345.6, 78.9, "12,346 (79)"),
        (0.5, np.nan, "0.500"),
        (np.nan, np.nan, "n/a"),
    ],
)
def test_an_estimate_and_its_error_share_their_last_place(estimate, error, text):
    assert format_estimate(estimate, error) == text


def test_a_cut_table_says_so():
    table = Table("t", pd.DataFrame({"a": range(5)}), max_rows=2)
    assert len(table.cells()) == 2
    assert "first 2 of 5 rows" in table.full_caption


def test_kept_analyses_show_the_same_after_a_move(tmp_path):
    frame = pd.DataFrame(
        {"mixed": [1, "a", None], "count": pd.array([1, None, 3]), "x": [0.1, np.nan, np.inf], "ok": True}
    )
    section = Section(
        "Title", "Text", [Table("t", frame, bold=frozenset({(0, 1)}))], awkward_section().figures, failed=True
    )
    analyses.keep([section], tmp_path / "a")
    (loaded,) = analyses.load((tmp_path / "a").rename(tmp_path / "b"))
    pd.testing.assert_frame_equal(loaded.tables[0].cells(), section.tables[0].cells())
    assert (loaded.title, loaded.failed, loaded.tables[0].bold) == ("Title", True, {(0, 1)})
    assert "data:image/png" in write_page(tmp_path / "b", "again", [loaded]).read_text()


def test_one_fault_is_one_row_whatever_its_counts():
    def lost(scenario, variant, replicate):
        causes = {"a": f"NaN for {replicate},000 pairs", "b": "my.py, line 12", "c": "my.py, line 13"}
        return "failed", causes[variant]

    record = make_record(None, dict.fromkeys("abc", 1), lost=lost)
    summary = summarise(record)
    shown = failure_table(StudyView(record, summary)).shown
    assert shown[["methods", "replicates"]].to_numpy().tolist() == [["a", 8], ["b", 8], ["c", 8]]
    assert set(summary["level"]) == {"pair"}
