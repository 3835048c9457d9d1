"""Each hit's score without one sample, or one unit."""

import numpy as np
import pytest

import jdebench
from jdebench.scanning import leave_one_out
from tests.scanning.helpers import scan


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


def test_with_units_a_whole_unit_is_left_out():
    units = np.repeat(np.arange(12), [3, 5, 4] * 4)
    values, y = np.random.default_rng(5).normal(size=(len(units), 2)), units % 2
    values[units == 7] += 30
    hit = scan(values, y, "fisher_z", unit=units).hits.iloc[0]
    scores = [scan(values[units != u], y[units != u], "fisher_z").table["score"][0] for u in range(12)]
    assert hit["loo_score"] == pytest.approx(min(scores))
    assert hit["loo_sample"] == np.argmin(scores) == 7
    columns = {"donor": [f"d{unit // 2}" for unit in units], "visit": units % 2}
    named = scan(values, y, "fisher_z", unit=columns)
    assert named.hits["loo_sample"][0] == "d3, 1"
    assert "without one unit (1 without d3, 1)" in named.notes[-1]
    assert hit["loo_share"] < 0.5


@pytest.mark.parametrize("method", ["synergy", "corscor_gap", "corscor_onoff", "fisher_z", "hotelling"])
def test_the_few_influential_samples_hold_the_minimum(monkeypatch, method):
    values, y = np.random.default_rng(6).standard_t(3, size=(60, 20)), np.arange(60) % 2
    exact = scan(values, y, method, top=30).hits["loo_share"]
    monkeypatch.setattr(leave_one_out, "_EXHAUSTIVE_VALUES", 0)
    excess = scan(values, y, method, top=30).hits["loo_share"] - exact
    assert excess.between(-1e-9, 0.02).all()
    assert (excess < 1e-9).mean() >= 0.9


@pytest.mark.parametrize("method", ["fisher_z", against_all_genes])
def test_a_large_cohort_gets_few_runs_and_its_outlier_is_found(monkeypatch, method):
    values, y = np.random.default_rng(7).normal(size=(3000, 16)), np.arange(3000) % 2
    values[1234, :2] = 1e4
    result, runs, run = scan(values, y, method, top=3), [], jdebench.engine.run
    monkeypatch.setattr(jdebench.engine, "run", lambda *arguments: runs.append(1) or run(*arguments))
    outlying = result.hits.query("gene_a == 0 and gene_b == 1").iloc[0]
    assert (outlying["loo_sample"], outlying["loo_share"] < 0.5) == (1234, True)
    assert len(runs) < 40


def test_hits_beyond_the_work_limit_are_blank_and_noted(monkeypatch):
    monkeypatch.setattr(leave_one_out, "_COVERED_VALUES", 1)
    result = scan(np.random.default_rng(4).normal(size=(12, 13)), np.arange(12) % 2)
    assert result.hits["loo_score"].count() == 60
    assert result.hits["loo_score"][:20].notna().all()
    assert "Leave-one-out covers 60 of the best pairs." in result.notes
