import re
from pathlib import Path

import pandas as pd

from tests.docs.conftest import DOCS


def test_the_demo_and_the_example_scan(follow, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    follow("start.md")

    power = pd.read_csv(next(Path("outputs").glob("*_demo/tables/power_and_time.csv"))).query(
        "metric == 'power'"
    )
    for _, column in power.groupby("simulator")["estimate"]:
        assert column.max() < 0.95 and column.max() - column.min() > 0.3

    truth = pd.read_csv("example/simulated_truth.csv")
    findings, hits = pd.read_csv("first_scan/findings.csv"), pd.read_csv("first_scan/hits.csv")
    pairs = findings[findings["kind"] != "driver gene"]
    assert sorted(pairs[["gene_a", "gene_b", "pattern"]].to_numpy().tolist()) == sorted(
        truth.dropna().to_numpy().tolist()
    )
    assert list(findings.drop(pairs.index)["driver"]) == list(truth[truth["gene_b"].isna()]["gene_a"])
    assert set(hits.columns) <= set(re.findall(r"`(\w+)`", (DOCS / "start.md").read_text()))
