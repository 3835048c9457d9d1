"""A reader can look up each column of the main result files."""

import re

import jdebench
from tests.docs.conftest import DOCS


def explained_in(page):
    first_cells = re.findall(r"^\| (.*?) \|", (DOCS / page).read_text(encoding="utf-8"), re.M)
    return set(re.findall(r"`(\w+)`", " ".join(first_cells)))


def test_each_column_of_hits_csv_has_a_row_in_the_manual():
    data = jdebench.simulate("onoff", mode="all", genes=10)
    hits = jdebench.scan(data.X, data.y, permutations=19, threads=1, progress=False).hits
    assert "fdr" in hits and set(hits) <= explained_in("scan.md")


def test_each_column_and_metric_of_summary_csv_has_a_row_in_the_manual(tmp_path):
    summary = jdebench.run_study(
        simulator={"name": "onoff", "mode": "all", "genes": 30},
        methods=["synergy"],
        replicates=1,
        permutations=19,
        workers=0,
        report=False,
        outputs=str(tmp_path),
        quiet=True,
    ).summary
    assert set(summary) <= explained_in("results.md")
    assert "fdr" in set(summary["metric"]) and set(summary["metric"]) <= explained_in("metrics.md")
