import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp, norm, skew

import jdebench
from jdebench.contracts.catalog import load_method, load_simulator
from jdebench.core.errors import Unsuitable
from jdebench.core.estimates import Estimate
from jdebench.experiments.sample_size import power
from jdebench.experiments.sample_size.analysis import read_pilot
from jdebench.experiments.sample_size.null_tail import NullTail
from jdebench.experiments.sample_size.pilot import Pilot
from jdebench.experiments.sample_size.question import Question, simulator_and_conditions
from jdebench.experiments.sample_size.search import _size_with_interval, crossing, find_size, sizes_between


def question(source="onoff", **keys):
    simulator, conditions = simulator_and_conditions(load_simulator(source), keys)
    return Question(simulator=simulator, conditions=conditions)


@pytest.fixture
def run(tmp_path):
    def run(*overrides, **keys):
        quickly = ["report.figures=false", "report.mlflow=false", "workers=0", "replicates=3"]
        return jdebench.run_study("sample_size", [*quickly, *overrides], outputs=tmp_path, quiet=True, **keys)

    return run


def sizes_of(result):
    return pd.read_csv(result.folder / "tables" / "sample_size.csv").set_index("method")


def test_the_tail_finds_the_normal_threshold_that_one_permutation_in_twenty_reaches():
    rng, pairs, threshold = np.random.default_rng(0), 5e7, norm.isf(0.05 / 5e7)

    def expected():
        # The least of many uniform p-values are the arrivals of a Poisson process.
        best = norm.isf(rng.exponential(size=(48, 500)).cumsum(axis=1) / pairs)
        return NullTail(best, 500).expected(np.array([threshold, 4.0, np.nan]))

    found = np.array([expected() for _ in range(40)])
    assert np.median(found[:, 0]) == pytest.approx(0.05, rel=0.3)
    assert np.isinf(found[:, 1:]).all()


def test_a_score_that_ties_with_the_null_is_not_discovered():
    assert NullTail([np.ones(50)] * 6, 500).expected(np.array([1.0, 2.0])).tolist() == [50, 0]
    assert NullTail([np.full(3, np.inf)] * 6, 500).expected(np.array([np.inf])).tolist() == [3]


@pytest.mark.parametrize(("level", "permutations"), [(0.05, 199), (0.1, 19), (0.05, 19)])
def test_discoveries_follow_the_rule_of_a_scan(level, permutations):
    rng, planted, others = np.random.default_rng(1), np.array([0.03, 0.12, 0.3]), np.array([0.16, 2.0])
    means, plain = np.sort(np.append(planted, others)), []
    for _ in range(3000):
        nulls = rng.poisson(permutations * np.diff(means, prepend=0)).cumsum()
        passing = [m for m in range(1, 6) if (m + nulls[m - 1]) / (permutations + 1) / m <= level + 1e-12]
        plain.append(np.isin(means[: max(passing, default=0)], planted).sum())
    found, _ = power.discoveries(np.tile(planted, (20_000, 1)), others, level, permutations, rng)
    assert found.mean() == pytest.approx(np.mean(plain), abs=4 * np.std(plain) / math.sqrt(3000))


def test_the_interval_covers_the_true_size_95_times_in_100():
    rng, sizes = np.random.default_rng(2), (127, 160)
    truth = norm.cdf(0.6 * np.sqrt(sizes) - 0.6 * math.sqrt(140) + norm.ppf(0.8))
    assert crossing(sizes, [Estimate(p, 0, 8) for p in truth], 0.8) == (140, 140, 140)
    draws = (rng.normal(truth, (0.06, 0.03), (8, 2)).T for _ in range(400))
    found = np.array([crossing(sizes, list(map(Estimate.mean_of, two)), 0.8) for two in draws])
    assert 0.93 <= np.mean((found[:, 1] <= 140) & (found[:, 2] >= 140)) < 1
    assert np.isnan(crossing(sizes, [Estimate(0.79, 0.1, 8), Estimate(0.81, 0.1, 8)], 0.8)[1:]).all()


def test_a_flat_stretch_gets_its_interval_from_sizes_further_out():
    powers = {80: 0.4, 101: 0.79, 127: 0.81, 160: 0.95}
    n, low, high = _size_with_interval(lambda n: Estimate(powers[n], 0.03, 8), list(powers), 2, 0.8)
    assert 80 < low <= n == 114 < high < 160


def test_sizes_keep_both_limits():
    assert sizes_between(12, 130) == [12, 16, 20, 25, 32, 40, 50, 63, 80, 101, 130]


def test_the_shortcut_agrees_with_real_scans():
    asked, method = question(effect=0.6, genes=30, planted=5), load_method("fisher_z")
    quick, real = (kind(asked, method) for kind in (power.Shortcut, power.FullScans))
    quick, real = quick.at(20, 4), real.at(20, 2)
    assert 0.4 < real.value < 0.9
    assert abs(quick.value - real.value) < 3 * math.hypot(quick.error, real.error)


def test_the_shortcut_is_kept_for_scores_of_the_pair_alone():
    asked = question(genes=20)
    assert power.why_no_shortcut(asked, load_method("tsp"), 20) is None
    assert "other genes" in power.why_no_shortcut(asked, load_method("partial_correlation"), 20)
    assert "search" in power.why_no_shortcut(asked, load_method("qda_block"), 20)


def test_the_answer_is_fishers_and_a_blind_method_has_none(run):
    result = run(
        "simulator.effect=0.6", "simulator.genes=120", "methods=[fisher_z,corscor_gap]", "max_per_class=50"
    )
    sizes = sizes_of(result)
    z = norm.isf(0.025 / math.comb(120, 2)) + norm.ppf(0.8)
    assert sizes.loc["fisher_z", "n_per_class"] == pytest.approx(
        3 + 2 * (z / 2 / math.atanh(0.6)) ** 2, rel=0.1
    )
    assert sizes["reached"].tolist() == [True, False] and np.isnan(sizes.loc["corscor_gap", "n_per_class"])
    assert "CorScor gap does not reach 80% power" in result.sections[0].text and result.ok


def test_the_search_starts_where_a_method_accepts_the_data():
    @jdebench.block_score
    def choosy(X, y):
        if len(y) < 32:
            raise Unsuitable("too few")
        return lambda a, b: (1 - 2 * y) @ (X[:, a] * X[:, b])

    answer = find_size(question(effect=0.95, genes=6), choosy, target=0.5, most=20, replicates=3)
    assert answer.n == answer.high == min(answer.curve) == 16 and answer.estimator == "shortcut"


def test_a_users_simulator_gets_full_scans_and_a_failing_method_is_named(run, monkeypatch):
    @jdebench.simulator
    def flipped(rng, n0=10, n1=10):
        X, y = rng.standard_normal((n0 + n1, 4)), np.repeat([0, 1], [n0, n1])
        X[:, 1] = (1 - 2 * y) * X[:, 0] + 0.01 * X[:, 1]
        return jdebench.Dataset(X, y, np.array([[0, 1]]))

    @jdebench.pair_score
    def broken(a, b, y):
        raise KeyError("oops")

    monkeypatch.setattr(power, "SCANS", 2)
    result = run("permutations=39", "max_per_class=10", simulator=flipped, methods=["fisher_z", broken])
    assert sizes_of(result).loc["fisher_z", "estimator"] == "full scans"
    assert sizes_of(result).loc["fisher_z", "n_per_class"] <= 10
    assert not result.ok and "oops" in result.sections[-1].text


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("methods=[nstat]", "nstat selects genes"),
        ("simulator=simu1", "plants pairs"),
        ("simulator.n0=30", "chooses the class sizes"),
        ("mode=listed", "all pairs"),
        ("simulator.efect=0.3", "Did you mean 'effect'"),
        ("simulator.outlier_scale=3", "does nothing without outliers"),
        ("permutations=9", "cannot resolve"),
        ("samples=sheet.tsv", "Add data=PATH"),
    ],
)
def test_refusals(run, overrides, message):
    result = run(overrides)
    assert not result.ok and message in result.sections[0].text


def test_a_sweep_is_refused(run):
    with pytest.raises(jdebench.JdebenchError, match="cannot be swept"):
        run("simulator.effect=0.3,0.4")


def skewed_modules(rng, samples):
    """Four modules of 20 log-normal genes, with correlation 0.5 before the exponential."""
    latent = np.repeat(rng.standard_normal((samples, 4)), 20, axis=1) + rng.standard_normal((samples, 80))
    return np.arange(80) + np.exp(0.4 * latent)


def correlations(X):
    return np.corrcoef(X.T)[np.triu_indices(X.shape[1], 1)]


def test_a_pilot_is_imitated_without_copies():
    rng = np.random.default_rng(3)
    pilot = Pilot.fit("pilot", skewed_modules(rng, 60), np.zeros(60), np.zeros(80), 0.2)
    drawn, true = pilot.draw(rng, 1000, 200), skewed_modules(rng, 1000)
    assert np.std(correlations(drawn)) == pytest.approx(np.std(correlations(true)), rel=0.2)
    assert np.median(skew(drawn)) == pytest.approx(np.median(skew(true)), rel=0.35)
    lowest = drawn[:, drawn.mean(axis=0) < 1.7].ravel()
    assert ks_2samp(lowest, true[:, 0]).statistic < 0.2
    assert len(np.unique(drawn)) == drawn.size and np.abs(correlations(drawn)).max() < 0.85
    assert correlations(((drawn - drawn.mean(axis=0)) / drawn.std(axis=0)).T).max() < 0.9


def test_a_pilots_chance_correlations_are_not_imitated():
    rng = np.random.default_rng(4)
    pilot = Pilot.fit("pilot", rng.standard_normal((30, 200)), np.zeros(30), np.zeros(200), 0.2)
    assert np.std(correlations(pilot.draw(rng, 1000, 200))) < 0.05  # The pilot's own is 0.19.


def test_a_pilot_file_loses_its_class_differences_and_keeps_its_floors(tmp_path):
    rng, y = np.random.default_rng(5), np.repeat([0, 1], 20)
    X = 8 + rng.standard_normal((40, 30)) + 4 * y[:, None]
    X[:, 0], X[:, 1] = np.where(np.arange(40) % 4, X[:, 0] - 4 * y, 3), np.where(np.arange(40) < 3, 9, 3)
    names = pd.Index([f"s{k}" for k in range(40)], name="sample")
    pd.DataFrame(X, names).add_prefix("g").T.to_csv(tmp_path / "x.tsv", sep="\t")
    pd.DataFrame({"class": np.array(["a", "b"])[y]}, names).to_csv(tmp_path / "s.tsv", sep="\t")
    pilot, note = read_pilot(
        tmp_path / "x.tsv", samples=tmp_path / "s.tsv", transform="none", standardize="none"
    )
    assert "leaves out 1 gene" in note and "2 classes" in note and 0 not in pilot.hosts
    drawn = pilot.draw(rng, 2000, 29)
    assert np.abs(correlations(drawn)).mean() < 0.1 and drawn.min() >= pilot.ordered[0, 0]
    with pytest.raises(jdebench.JdebenchError, match="needs 20 samples"):
        Pilot.fit("pilot", X[:10], np.zeros(10), np.zeros(30), 0.2)
