import re
import signal
import threading

import numpy as np
import pytest
from scipy import stats

import jdebench
from jdebench.checks import chance, subject
from jdebench.checks.suite import CHECKS
from tests.checks import broken


def statuses(report):
    return {outcome.check: outcome.status for outcome in report.outcomes}


@pytest.fixture(autouse=True)
def fewest_null_data_sets(monkeypatch):
    """What a slow method gets, and the same on any machine."""
    monkeypatch.setattr(chance, "SECONDS", 0)


def test_every_check_has_a_broken_method():
    assert set(broken.CAUGHT_BY) == set(CHECKS)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        pytest.param(name, method, id=f"{name}-{method.name}")
        for name, methods in broken.CAUGHT_BY.items()
        for method in methods
    ],
)
def test_a_broken_method_is_caught_with_a_case(name, method):
    report = jdebench.check(method)
    failure = next(outcome for outcome in report.failures if outcome.check == name)
    assert not report
    assert f"Case: {failure.cases[0].name}" in str(failure)
    assert statuses(jdebench.check(method, only=name)) == {name: "FAILED"}


@jdebench.pair_score(invariances=["shift", "label_swap"])
def spread(a, b, y):
    return abs((a - b)[y == 0].std() - (a - b)[y == 1].std())


@jdebench.correlation_score
def squared_gap(r0, r1):
    return abs(r0**2 - r1**2)


@jdebench.gene_score
def welch(X, y):
    found = stats.ttest_ind(X[y == 0], X[y == 1], equal_var=False)
    return jdebench.GeneScores(np.nan_to_num(abs(found.statistic)), np.nan_to_num(found.pvalue, nan=1))


@jdebench.gene_score(invariances=["shift", "label_swap"])
def subsampled(X, y, rng):
    """Its draws fall on other samples and genes when these are reordered, which is no fault."""
    halves = (rng.permutation(len(y))[: len(y) // 2] for _ in range(10))
    partners = rng.permutation(X.shape[1])[: X.shape[1] // 2]
    return np.mean([broken.change(X[half], y[half])[:, partners].mean(axis=1) for half in halves], axis=0)


@jdebench.gene_score
def one_test_for_all_genes(X, y):
    """Valid p-values that are as dependent as can be."""
    pooled = X.sum(axis=1, keepdims=True) / np.sqrt(X.shape[1])
    p_value = 2 * stats.norm.sf(broken.z_scores(pooled, y))
    return jdebench.GeneScores(broken.z_scores(X, y), np.repeat(p_value, X.shape[1]))


@jdebench.gene_score(min_class_size=50)
def needs_many_samples(X, y):
    if X.shape[1] < 40:
        raise jdebench.Unsuitable("It needs 40 genes.")
    return broken.z_scores(X, y)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "method",
    [spread, squared_gap, welch, subsampled, one_test_for_all_genes, needs_many_samples],
    ids=lambda method: method.name,
)
def test_a_sound_method_passes(method, seed):
    report = jdebench.check(method, seed=seed)
    assert report, report
    assert statuses(report)["signal"] == "ok"


def test_declared_traits_choose_the_checks():
    found = statuses(jdebench.check(spread))
    assert found["shift"] == "ok"
    assert "scale" not in found
    assert found["calibration"] == found["tiles"] == "n/a"
    assert statuses(jdebench.check(spread, only="scale")) == {"scale": "FAILED"}


def test_a_failure_can_be_reproduced_from_its_cases():
    (failure,) = jdebench.check(broken.drops_the_last_sample).failures
    a, b, *quoted = re.search(r"pair \((\d), (\d)\) goes from (\S+) to (\S+)\.", failure.message).groups()
    again = [broken.drops_the_last_sample(*case.X[:, [int(a), int(b)]].T, case.y) for case in failure.cases]
    assert again == pytest.approx([float(value) for value in quoted], rel=1e-8)


def test_a_crash_shows_the_users_line_and_stops_the_rest():
    report = jdebench.check(broken.misspelt)
    assert "return np.absolute_value(a - b).mean()" in report.failures[0].message
    assert "jdebench/" not in report.failures[0].message.replace(broken.__file__, "")
    assert set(statuses(report).values()) == {"FAILED", "n/a", "not run"}


def test_one_fault_is_not_reported_as_many():
    assert [failure.check for failure in jdebench.check(broken.unseeded).failures] == ["repeatable"]


def test_a_hang_is_stopped_at_its_line(monkeypatch):
    monkeypatch.setattr(subject, "TIME_LIMIT_SECONDS", 0.2)
    handler = signal.getsignal(signal.SIGALRM)
    report = jdebench.check(broken.loops_until_the_classes_overlap)
    assert [failure.check for failure in report.failures] == ["separation"]
    assert "in loops_until_the_classes_overlap" in report.failures[0].message
    assert statuses(report)["signal"] == "not run"
    assert signal.getsignal(signal.SIGALRM) == handler
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_it_runs_outside_the_main_thread():
    reports = []
    thread = threading.Thread(target=lambda: reports.append(jdebench.check(spread, only="runs")))
    thread.start()
    thread.join()
    assert statuses(reports[0]) == {"runs": "ok"}


def test_the_remedy_for_a_steep_formula_works():
    assert "precision=float64" in jdebench.check(broken.too_steep_for_float32).failures[0].message
    assert jdebench.check(broken.too_steep_for_float32, only="tiles", precision="float64")


@pytest.mark.parametrize(
    ("method", "hint"),
    [
        (broken.backwards, "a larger score must mean"),
        (broken.blind_to_labels, "nothing to do with the classes"),
    ],
)
def test_a_useless_method_is_told_why(method, hint):
    assert hint in jdebench.check(method, only="signal").failures[0].message


def test_a_specialist_passes_on_its_own_simulator():
    @jdebench.pair_pattern
    def spikes(rng, y, count, effect=30.0):
        return rng.standard_normal((len(y), count, 2)) + effect * y[:, None, None]

    @jdebench.gene_score
    def huge_shift(X, y):
        return broken.z_scores(X, y) > 50

    assert not jdebench.check(huge_shift, only="signal")
    assert jdebench.check(huge_shift, only="signal", simulator=spikes)


def exempted(exempt):
    return jdebench.pair_score(lambda a, b, y: broken.first_gene_counts_more(a, b, y), exempt=exempt)


def test_an_exemption_is_shown_with_its_reason():
    report = jdebench.check(exempted({"symmetric": "The first gene is the regulator."}))
    assert report
    assert "exempt  symmetric        The first gene is the regulator." in repr(report)


@pytest.mark.parametrize(
    ("exempt", "message"),
    [
        ({"symetric": "Why."}, "Did you mean 'symmetric'"),
        ({"ties": " "}, "without a reason"),
        ({"runs": "No."}, "runs"),
    ],
)
def test_a_bad_exemption_is_refused(exempt, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        jdebench.check(exempted(exempt))


def test_assert_sound_gives_each_failure():
    jdebench.assert_sound(spread, only="symmetric")
    with pytest.raises(AssertionError, match=r"(?s)fails constants.*pair \(0, 1\) is nan"):
        jdebench.assert_sound(broken.plain_corrcoef)


def test_a_slow_method_is_asked_for_few_scores_and_a_program_for_few_launches():
    """The promise of 30 seconds rests on these counts: 20 ms a pair, or half a second a launch."""
    counts = {"pairs": 0, "launches": 0}

    @jdebench.block_score(invariances=["shift", "scale", "sign", "label_swap"])
    def counted(cohort, pairs, threads):
        scores = broken.change(cohort.X, cohort.y)
        counts["launches"] += 1
        counts["pairs"] += len(scores) * (len(scores) - 1) // 2 if pairs is None else len(pairs)
        return broken.from_matrix(scores)

    assert jdebench.check(counted)
    assert counts["pairs"] < 1300
    assert counts["launches"] < 55
