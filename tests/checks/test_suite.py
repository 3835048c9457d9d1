import itertools
import re
import time
from functools import partial

import numpy as np
import pytest
from scipy import stats

import jdebench
from jdebench.checks.soundness.suite import CHECKS
from jdebench.kernels import permuted_correlations
from tests.checks import broken

# test_supervisor.py covers the worker process.
check = partial(jdebench.check, in_process=True)


def statuses(report):
    return {outcome.check: outcome.status for outcome in report.outcomes}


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
    report = check(method)
    failure = next(outcome for outcome in report.failures if outcome.check == name)
    assert not report
    assert f"Case: {failure.cases[0].name}" in str(failure)
    assert statuses(check(method, only=name)) == {name: "FAILED"}


@jdebench.pair_score(invariances=["shift", "label_swap"])
def spread(a, b, y):
    return abs((a - b)[y == 0].std() - (a - b)[y == 1].std())


@jdebench.correlation_score
def squared_gap(r0, r1):
    return abs(r0**2 - r1**2)


@jdebench.matrix_score
def changed_matrix(X, y):
    return broken.change(X, y)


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


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "method",
    [spread, squared_gap, changed_matrix, welch, subsampled, one_test_for_all_genes, needs_many_samples],
    ids=lambda method: method.name,
)
def test_a_sound_method_passes(method, seed):
    report = check(method, seed=seed)
    assert report, report
    assert statuses(report)["signal"] == "ok"


def test_declared_traits_choose_the_checks():
    found = statuses(check(spread))
    assert found["shift"] == "ok"
    assert "scale" not in found
    assert found["calibration"] == found["tiles"] == "n/a"
    assert statuses(check(spread, only="scale")) == {"scale": "FAILED"}


def test_a_failure_can_be_reproduced_from_its_cases():
    (failure,) = check(broken.drops_the_last_sample).failures
    a, b, *quoted = re.search(r"pair \((\d), (\d)\) goes from (\S+) to (\S+)\.", failure.message).groups()
    again = [broken.drops_the_last_sample(*case.X[:, [int(a), int(b)]].T, case.y) for case in failure.cases]
    assert again == pytest.approx([float(value) for value in quoted], rel=1e-8)


def test_a_crash_shows_the_users_line_and_stops_the_rest():
    report = check(broken.misspelt)
    assert "return np.absolute_value(a - b).mean()" in report.failures[0].message
    assert "jdebench/" not in report.failures[0].message.replace(broken.__file__, "")
    assert set(statuses(report).values()) == {"FAILED", "n/a", "not run"}


def test_one_fault_is_not_reported_as_many():
    assert [failure.check for failure in check(broken.unseeded).failures] == ["repeatable"]


def test_a_fault_in_batched_permutations_is_caught(monkeypatch):
    right = permuted_correlations.packed
    monkeypatch.setattr(permuted_correlations, "packed", lambda units, width: right(0.95 * units, width))
    assert "batch of permutations" in check(squared_gap, only="tiles").failures[0].message


def test_no_verdict_depends_on_the_clock(monkeypatch):
    before, ticks = repr(check(welch)), itertools.count(step=1000.0)
    for clock in ("monotonic", "perf_counter", "process_time", "time"):
        monkeypatch.setattr(time, clock, lambda: next(ticks))
    assert repr(check(welch)) == before


def test_more_null_data_sets_are_drawn_while_a_fault_is_suspected():
    @jdebench.gene_score
    def a_little_bold(X, y):
        z = broken.z_scores(X, y)
        return jdebench.GeneScores(z, 2 * stats.norm.sf(1.13 * z))

    message = check(a_little_bold, only="calibration").failures[0].message
    assert re.match("On (20|60) data sets", message)


def solver(**traits):
    """Where it stops depends on the first sample, within 0.1% of the answer."""
    return jdebench.pair_score(lambda a, b, y: spread(a, b, y) * (1 + 1e-3 * np.tanh(a[0])), **traits)


def test_a_solver_can_declare_its_tolerance():
    assert "declare its tolerance" in check(solver(), only="sample_order").failures[0].message
    assert check(solver(tolerance=1e-3), only="sample_order")
    assert not check(solver(tolerance=1e-4), only="sample_order")
    with pytest.raises(jdebench.JdebenchError, match="tolerance is 2"):
        solver(tolerance=2)


def test_it_shows_what_an_outlier_costs():
    def areas(**settings):
        (note,) = check("fisher_z", only="outlier", **settings).outcomes
        return [float(area) for area in re.findall(r"\d\.\d\d", note.message)]

    clean, one_value, one_sample = areas()
    assert clean > one_value + 0.03 > one_sample + 0.1
    clean, *spoilt = areas(correlation="spearman")
    assert min(spoilt) > clean - 0.05


def test_the_remedy_for_a_steep_formula_works():
    assert "precision=float64" in check(broken.too_steep_for_float32).failures[0].message
    assert check(broken.too_steep_for_float32, only="tiles", precision="float64")


@pytest.mark.parametrize(
    ("method", "hint"),
    [
        (broken.backwards, "a larger score must mean"),
        (broken.blind_to_labels, "nothing to do with the classes"),
    ],
)
def test_a_useless_method_is_told_why(method, hint):
    assert hint in check(method, only="signal").failures[0].message


def test_a_specialist_passes_on_its_own_simulator():
    @jdebench.pair_pattern
    def spikes(rng, y, count, effect=30.0):
        return rng.standard_normal((len(y), count, 2)) + effect * y[:, None, None]

    @jdebench.gene_score
    def huge_shift(X, y):
        return broken.z_scores(X, y) > 50

    assert not check(huge_shift, only="signal")
    assert check(huge_shift, only="signal", simulator=spikes)


def exempted(exempt):
    return jdebench.pair_score(lambda a, b, y: broken.first_gene_counts_more(a, b, y), exempt=exempt)


def test_an_exemption_is_shown_with_its_reason():
    report = check(exempted({"symmetric": "The first gene is the regulator."}))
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
        check(exempted(exempt))


def test_assert_sound_gives_each_failure():
    jdebench.assert_sound(spread, only="symmetric")
    with pytest.raises(AssertionError, match=r"(?s)fails constants.*pair \(0, 1\) is nan"):
        jdebench.assert_sound(broken.plain_corrcoef)


def test_a_slow_method_is_asked_for_few_scores_and_a_program_for_few_launches():
    """The times in docs/checks.md rest on these counts."""
    counts = {"pairs": 0, "launches": 0}

    @jdebench.block_score(invariances=["shift", "scale", "sign", "label_swap"])
    def counted(cohort, pairs, threads):
        scores = broken.change(cohort.X, cohort.y)
        counts["launches"] += 1
        counts["pairs"] += len(scores) * (len(scores) - 1) // 2 if pairs is None else len(pairs)
        return broken.from_matrix(scores)

    assert check(counted)
    assert counts["pairs"] < 1600
    assert counts["launches"] < 65
