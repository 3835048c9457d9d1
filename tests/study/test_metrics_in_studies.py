"""The FDR level, headlines, curves, a user's metric and warnings, through whole studies."""

import warnings

import numpy as np
import pytest

import jdebench
from jdebench.study.calibration import FDR, error_rates
from jdebench.study.curves import mean_curves, mean_fdr_tpr
from jdebench.study.headline import headlines, user_metrics
from jdebench.study.merge import merge_records
from jdebench.study.record import StudyRecord
from tests.study.running import numbers, study, write

ALL = {"name": "onoff", "mode": "all", "genes": 50, "planted": 5, "effect": 0.55}


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("keys", "metric", "label"),
    [
        ({"simulator": "onoff"}, "power", "Power for one test at 0.05"),
        ({}, "recall", "Share among the best k"),
        ({"permutations": 5}, "recall", "Share among the best k"),
        ({"permutations": "auto", "fdr": 0.1}, "selected_recall", "Share discovered at FDR 0.1"),
    ],
)
def test_discovery_leads_where_all_pairs_are_scanned(keys, metric, label):
    record = study(**{"simulator": ALL, "methods": ["fisher_z"], "replicates": 1} | keys).record
    assert headlines(record)[["metric", "label"]].to_numpy().tolist() == [[metric, label]]
    assert ("cannot resolve" in str(record.scenarios["notes"][0])) == (keys.get("permutations") == 5)


def test_a_sweep_of_the_level_agrees_with_the_stored_curve():
    result = study("fdr=0.05,0.2", simulator=ALL, methods=["fisher_z"], permutations=39)
    record = StudyRecord.load(result.folder)
    means = result.summary.set_index(["variant", "metric"])["estimate"]
    curve = mean_fdr_tpr(record).set_index(["variant", "nominal"])
    assert list(curve.loc["fisher_z (fdr=0.05)"].index) == [0.05, 0.1, 0.2]
    for level in (0.05, 0.2):
        point, variant = curve.loc["fisher_z (fdr=0.05)", level], f"fisher_z (fdr={level})"
        assert [point["fdr"], point["tpr"]] == pytest.approx(list(means[variant][["fdr", "selected_recall"]]))
    assert means["fisher_z (fdr=0.2)", "true_positives"] > means["fisher_z (fdr=0.05)", "true_positives"]
    rates = error_rates(record, result.summary)
    assert list(rates.loc[rates["rate"] == FDR, "nominal"]) == [0.05, 0.2]
    precision = mean_curves(merge_records([record, record]), "precision_recall")
    assert precision["estimate"].mean() == pytest.approx(means[variant, "average_precision"])
    assert set(precision["replicates"]) == {3}


def test_auto_stops_early_on_null_data():
    result = study(simulator=ALL | {"effect": 0}, methods=["fisher_z"], permutations="auto")
    assert result.summary.query("metric == 'permutations'")["estimate"].item() < 100


def test_a_level_without_permutations_is_refused():
    with pytest.raises(jdebench.JdebenchError, match="no pair method permutes"):
        study(fdr=0.1)


BEST = """
    import os
    @jdebench.metric
    def in_best(scores, truth):
        return truth[np.argsort(-scores)[: int(os.environ.get("DEPTH", {depth}))]].sum() / truth.sum()
"""


def test_a_users_metric_is_recorded_and_never_stale(monkeypatch):
    def equals(metric, **keys):
        result = study("metrics=[my.py:in_best]", simulator=ALL | {"effect": 0.3}, methods="fisher_z", **keys)
        values = numbers(result).unstack()
        assert user_metrics(result.record) == ["in_best"]
        np.testing.assert_allclose(values["in_best"], values[metric])
        assert (values["recall_at_10"] != values["recall_at_100"]).any()
        return result.reused

    study(simulator=ALL | {"effect": 0.3}, methods=["fisher_z"])
    write("my.py", BEST.format(depth=10))
    assert (equals("recall_at_10"), equals("recall_at_10")) == (0, 3)
    write("my.py", BEST.format(depth=100))
    assert equals("recall_at_100") == 0
    monkeypatch.setenv("DEPTH", "10")
    assert equals("recall_at_10") == 0


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ("auroc", "not a metric of your own"),
        (jdebench.metric(lambda scores: 1, name="power"), "already a metric named power"),
        (jdebench.metric(lambda score: 1, name="typo"), "scores, truth, weights"),
    ],
)
def test_a_bad_metric_is_refused_before_any_work(metric, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        study(metrics=[metric])


def test_a_metric_that_returns_no_number_fails_under_its_own_name():
    result = study(methods=["fisher_z"], metrics=[jdebench.metric(lambda scores: scores, name="whole")])
    assert result.failures["cause"].str.contains("The metric whole returned").sum() == 3


@pytest.mark.filterwarnings("always:no convergence")
def test_warnings_are_counted_and_shown_also_from_the_store():
    @jdebench.pair_score
    def shaky(a, b, y):
        warnings.warn("no convergence", RuntimeWarning, stacklevel=1)
        return a[0]

    for _ in range(2):
        result = study(methods=[shaky, "fisher_z"])
        counts = result.summary.query("metric == 'warnings'")
        assert counts[["method", "estimate"]].to_numpy().tolist() == [["shaky", 200]]
        assert "600 warnings, on 3 of 3 data sets. The first was RuntimeWarning: no conv" in result.text


def test_a_hubs_partners_are_false_genes_but_break_no_nominal_rate():
    everything = jdebench.gene_score(lambda X: jdebench.GeneScores(X[0], 0 * X[0]), name="everything")
    network = {"name": "network", "change": "knockdown", "hubs": 5, "genes": 30, "n0": 8, "n1": 8}
    result = study("mode=all", simulator=network, methods=[everything], replicates=2)
    found = result.summary.set_index("metric")["estimate"]
    assert found["false_positives"] == 25 and found["partial_positives"] > 10
    assert "false_positives" not in set(error_rates(result.record, result.summary)["metric"])
