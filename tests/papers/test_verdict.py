import math

import numpy as np
import pytest
from scipy import stats

from jdebench.core.estimates import Estimate
from jdebench.papers.verdict import claim, compare, verdict_table


def test_the_margin_is_that_of_welchs_test():
    rng = np.random.default_rng(0)
    level = 2 * stats.norm.sf(3)
    verdicts = set()
    for _ in range(200):
        paper, ours = rng.normal(0, 3, 20), rng.normal(2, 1, 7)
        found = compare("x", paper.mean(), Estimate.mean_of(ours), sd=paper.std(ddof=1), replicates=20)
        assert (found.verdict == "differs") == (stats.ttest_ind(paper, ours, equal_var=False).pvalue < level)
        verdicts.add(found.verdict)
    assert verdicts == {"agrees", "differs"}


def test_a_true_reproduction_rarely_differs_when_the_paper_gives_no_spread():
    rng = np.random.default_rng(1)
    verdicts = [
        compare("x", rng.normal(), Estimate.mean_of(rng.normal(size=5)), replicates=1).verdict
        for _ in range(4000)
    ]
    assert 2 <= verdicts.count("differs") <= 25  # 10.8 expected


@pytest.mark.parametrize(("ours", "verdict"), [(1.0901, "agrees"), (1.095, "agrees"), (1.0951, "differs")])
def test_an_exact_value_is_allowed_only_the_papers_rounding(ours, verdict):
    assert compare("x", 1.09, ours, decimals=2).verdict == verdict


@pytest.mark.parametrize(
    ("value", "verdict"), [(0.5, "holds"), (0.02, "undecided"), (1.02, "undecided"), (-0.04, "fails")]
)
def test_a_claim_is_decided_only_beyond_the_margin(value, verdict):
    assert claim("x", Estimate(value, 0.01), at_least=0, at_most=1).verdict == verdict


def test_no_verdict_without_an_error():
    assert compare("x", 1, Estimate.mean_of([1.0]), replicates=20).verdict == "too few replicates"
    assert claim("x", Estimate.mean_of([1.0]), at_least=0).verdict == "too few replicates"
    assert compare("x", 1, Estimate.mean_of([]), sd=1, replicates=20).verdict == "not run"
    assert claim("x", math.nan, at_least=0).verdict == "not run"


def test_the_table_counts_verdicts_and_marks_those_against_the_paper():
    table = verdict_table("t", [compare("a", 22701, 22701), compare("b", 1, 2), claim("c", 1, at_most=2)])
    assert table.caption == "(agrees: 1, differs: 1, holds: 1)"
    assert table.cells()["published"].tolist() == ["22,701", "1", "<= 2"]
    assert table.bold == {(1, 4)}
