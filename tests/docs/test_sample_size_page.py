import math
import re
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import norm


def test_the_page_answers_the_grant_question(follow):
    follow("sample-size.md", ["workers=0", "report.mlflow=false"])
    (own,), (pilot,) = (
        pd.read_csv(f"{folder}/tables/sample_size.csv").itertuples() for folder in ("grant", "from_pilot")
    )
    # Fisher's formula, at the threshold for three discoveries.
    z = norm.isf(3 * 0.025 / math.comb(100, 2)) + norm.ppf(0.9)
    assert own.method == "change" and own.low <= own.n_per_class <= own.high
    assert own.n_per_class == pytest.approx(3 + 2 * (z / math.atanh(0.8)) ** 2, rel=0.1)
    assert pilot.genes == 100 and 18 <= pilot.n_per_class <= 32
    box = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", Path("grant/figures/sample_size.pdf").read_bytes())
    assert float(box[1]) / 72 * 25.4 == pytest.approx(86)
