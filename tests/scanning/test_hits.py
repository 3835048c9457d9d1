"""What is said about each hit: its pattern, its driver, and its score without one sample."""

import numpy as np
import pytest

import jdebench
from jdebench.scanning import leave_one_out
from tests.scanning.helpers import Y, pair, scan


@pytest.mark.parametrize(
    ("values", "pattern", "driver", "changed"),
    [
        (pair(0.6, -0.6), "correlation reverses", "both", True),
        (pair(0.8, 0), "correlated only in 0", "both", True),
        (pair(0, -0.8, (0.1, 0)), "correlated only in 1", "both", True),
        (pair(0.4, 0.9), "more correlated in 1", "both", True),
        (pair(0.8, 0.8, (0, 1.5)), "gap: their difference shifts", "1", False),
        (pair(-0.8, -0.8, (1.5, 0.3)), "substitution: their sum shifts", "0", False),
        (pair(0.9, 0.9) * np.where(Y[:, None], [1, 3], 1), "their slope differs", "both", False),
        (pair(0, 0, (2, 1.5)), "a gene shifts on its own", "0", False),
        (pair(0, 0, spread=2), "a gene's spread differs", "both", None),
        (pair(0.5, 0.5), "no clear linear pattern", "both", None),
    ],
)
def test_patterns_in_words(values, pattern, driver, changed):
    hit = scan(values, Y).table.iloc[0]
    assert (hit["pattern"], hit["driver"]) == (pattern, driver)
    if changed is not None:
        assert hit["correlation_share"] == pytest.approx(int(changed), abs=0.2)


def test_hits_are_grouped_by_the_gene_that_drives_them():
    rng = np.random.default_rng(1)
    values = 2 * rng.normal(size=(300, 1)) + rng.normal(size=(300, 8))
    values[:, 5] += 3 * Y
    first = scan(values, Y, top=7).recurring_genes.iloc[0]
    assert first[["gene", "pairs", "drives", "best_rank"]].tolist() == [5, 7, 7, 1]


@jdebench.block_score
def against_all_genes(X):
    """A pair's score depends on the other genes."""
    totals = X.sum(axis=0) - X.sum(axis=0).mean()
    return lambda a, b: totals[a] * totals[b]


@pytest.mark.parametrize("method", ["synergy", "corscor_onoff", against_all_genes])
def test_leave_one_out_equals_scanning_without_each_sample(method):
    values, y = np.random.default_rng(2).normal(size=(13, 9)), np.arange(13) % 2
    hits = scan(values, y, method, top=3).hits
    for hit in hits.itertuples():
        scores = [
            scan(np.delete(values, i, 0), np.delete(y, i), method, pairs=[(hit.gene_a, hit.gene_b)]).table[
                "score"
            ][0]
            for i in range(13)
        ]
        assert hit.loo_score == pytest.approx(min(scores)) == pytest.approx(scores[hit.loo_sample])
        assert hit.loo_share == pytest.approx(min(scores) / hit.score)


def test_a_hit_made_by_one_outlier_is_exposed_at_the_least_class_size():
    values, y = np.random.default_rng(3).normal(size=(35, 2)), np.repeat([0, 1], [5, 30])
    values[20] = 40
    result = scan(values, y, "fisher_z")
    assert result.hits["loo_sample"][0] == 20
    assert result.hits["loo_share"][0] < 0.5
    assert "without 20" in result.notes[-1]


def test_hits_beyond_the_work_limit_are_blank_and_noted(monkeypatch):
    monkeypatch.setattr(leave_one_out, "_WORK", 1)
    result = scan(np.random.default_rng(4).normal(size=(12, 8)), np.arange(12) % 2)
    assert result.hits["loo_score"].notna().tolist() == [True] * 20 + [False] * 8
    assert "Leave-one-out covers the best 20 pairs." in result.notes


@pytest.mark.parametrize("rows", [[1], [-1], -1, [(0, 1)], []])
def test_a_plot_of_rows_that_are_not_there_is_refused(rows):
    with pytest.raises(jdebench.JdebenchError):
        scan(pair(0, 0), Y).plot_pairs(rows)
