from pathlib import Path

import pandas as pd


def test_the_pages_metric_reaches_the_summary(follow):
    follow("metrics.md")
    (summary,) = Path("outputs").glob("*/summary.csv")
    rows = pd.read_csv(summary).query("metric == 'partial_auc'")
    assert len(rows) == 3 and rows["estimate"].between(0.49, 1).all()
