import functools
import math
import pickle
import statistics
import sys

import numpy as np
import pytest

import jdebench
from jdebench import JdebenchError
from jdebench.contracts.catalog import load_method
from tests.engine.helpers import awkward, every_pair, noise, scan_of


def test_a_formula_gets_class_sizes_means_and_scales_in_full_precision():
    @jdebench.correlation_score
    def moments(r, n0, n1, mean_a0, mean_a1, mean_b0, mean_b1, sd_a0, sd_a1, sd_b0, sd_b1):
        return r * n0 / n1 + (mean_a1 - mean_a0) / sd_b0 + (mean_b1 - mean_b0) / sd_a1 + sd_a0 / sd_b1

    @jdebench.pair_score
    def plain(a, b, y):
        (a0, a1), (b0, b1) = ((v[y == 0] - 1e6, v[y == 1] - 1e6) for v in (a, b))
        shifts = (a1.mean() - a0.mean()) / b0.std(ddof=1) + (b1.mean() - b0.mean()) / a1.std(ddof=1)
        return np.corrcoef(a, b)[0, 1] * len(a0) / len(a1) + shifts + a0.std(ddof=1) / b1.std(ddof=1)

    X, y = awkward("near 1e6", genes=66)
    fast, slow = scan_of(moments, X, y).top(30), scan_of(plain, X, y).top(30)
    np.testing.assert_array_equal(fast.candidates, slow.candidates)
    np.testing.assert_allclose(fast.score, slow.score, rtol=1e-6)


@pytest.mark.parametrize(
    "formula",
    [
        lambda r0, r1: 1e9 * abs(r0 - r1),
        lambda r0, r1: 1e4 + 1e-3 * abs(r0 - r1),
        lambda r0, r1: abs(np.arctanh(r0) - np.arctanh(r1)),
        lambda r0, r1: np.exp(200 * r0 * r1),
        lambda r0, r1: 1 / (1e-9 + abs(r0 - r1)),
        lambda r0, r1: r0 * r1 < -0.1,
    ],
)
def test_the_top_is_exact_for_formulas_that_magnify_rounding(formula):
    scan, pairs = (
        scan_of(jdebench.correlation_score(formula), *awkward("near duplicates"), tile=20),
        every_pair(90),
    )
    order = np.argsort(-scan.score(pairs), kind="stable")
    np.testing.assert_array_equal(scan.top(100).candidates, pairs[order[:100]])


@pytest.mark.parametrize(
    "formula", [lambda r0, r1: max(r0, r1), lambda r: math.exp(r), lambda r: r - r.mean(), lambda r: r.max()]
)
def test_a_formula_that_is_not_elementwise_is_refused_with_the_remedy(formula):
    with pytest.raises(JdebenchError, match=r"np\.maximum"):
        scan_of(jdebench.correlation_score(formula), *noise(5))


def test_an_unknown_input_is_refused_with_the_choices():
    with pytest.raises(JdebenchError, match=r"asks for 'r2'.*r0, r1"):
        scan_of(jdebench.correlation_score(lambda r2: r2), *noise(5))


@pytest.mark.parametrize("value", [None, "high", [1.0, 2.0]])
def test_a_pair_score_must_return_one_number(value):
    with pytest.raises(JdebenchError, match="one number"):
        scan_of(jdebench.pair_score(lambda a, b, y: value), *noise(3)).top(1)


def test_a_small_class_is_declined():
    with pytest.raises(jdebench.Unsuitable, match="at least 5 samples in each class, but the classes have 4"):
        scan_of("synergy", *noise(3, n0=4))


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("sinergy", {}, "Did you mean 'synergy'"),
        ("corscor_gap", {"alhpa": 1}, "Did you mean 'alpha'"),
        ("corscor_gap", {"alpha": -1}, "greater than or equal to 0"),
        ("corscor_gap", {"alpha": float("nan")}, "finite"),
        ("corscor_gap", {"correlation": "kendall"}, "'pearson' or 'spearman'"),
        ("nowhere.py:score", {}, "There is no file"),
        ("math:sqrt", {}, "is not a method"),
        ("math:", {}, "is incomplete"),
    ],
)
def test_bad_names_and_values_are_refused_with_the_choices(name, settings, message):
    with pytest.raises(JdebenchError, match=message):
        load_method(name, **settings)


def test_a_built_in_pickles_by_reference_with_its_settings():
    method = load_method("corscor_gap", alpha="2")
    twin = pickle.loads(pickle.dumps(method))
    assert (twin.function, twin.settings["alpha"]) == (method.function, 2.0)


def test_an_edited_file_is_read_again_and_its_error_shows_the_users_line(tmp_path):
    path = tmp_path / "mine.py"
    template = "import jdebench\n@jdebench.pair_score\ndef mine(a, b, y, power=1):\n    return {}\n"
    path.write_text(template.format("power / 2"))
    assert scan_of(f"{path}:mine", *noise(2), power=1.5).top(1).score == [0.75]
    path.write_text(template.format("power / 0"))
    with pytest.raises(JdebenchError, match=r"(?s)ZeroDivisionError.*mine\.py, line 4.*power / 0") as raised:
        scan_of(f"{path}:mine", *noise(2)).top(1)
    assert "contracts" not in str(raised.value)


def test_a_pair_score_names_its_arguments_as_it_likes():
    method = jdebench.pair_score(invariances="shift")(lambda x, z, labels, power=2: labels.sum() ** power)
    assert scan_of(method, *noise(2, n1=6)).top(1).score == [36]


@pytest.mark.parametrize(
    ("traits", "message"),
    [({"invariance": ["shift"]}, "Did you mean 'invariances'"), ({"exempt": ["ties"]}, "with its reason")],
)
def test_a_wrong_decorator_option_is_refused(traits, message):
    with pytest.raises(JdebenchError, match=message):
        jdebench.pair_score(**traits)(lambda a, b, y: 0)


def undecorated(a, b, y, weight: "Unimported" = 1.0):  # noqa: F821
    return weight


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("spearman", "keyword=value"),
        (functools.partial(undecorated, weight=2), "def or lambda"),
        (np.random.default_rng(0).normal, "def or lambda"),
        (lambda a, b: 0, r"\(a, b, y\)"),
    ],
)
def test_what_cannot_be_a_pair_score_is_refused_when_declared(function, message):
    with pytest.raises(JdebenchError, match=message):
        jdebench.pair_score(function)


def test_a_function_declared_by_a_call_stays_as_it_was_and_may_name_unimported_types(monkeypatch):
    monkeypatch.setitem(sys.modules, __name__, type(sys)(__name__))
    sys.modules[__name__].undecorated = undecorated
    assert scan_of(jdebench.pair_score(undecorated), *noise(2), weight="3").top(1).score == [3]
    assert undecorated.__qualname__ == "undecorated"


def test_an_installed_functions_error_shows_its_line():
    with pytest.raises(JdebenchError, match=r"(?s)failed: .*StatisticsError.*statistics\.py, line"):
        jdebench.gene_score(statistics.mean).guarded(statistics.mean, [])


def test_an_exit_in_a_users_code_is_a_failure(tmp_path):
    with pytest.raises(JdebenchError, match="SystemExit: 0"):
        scan_of(jdebench.pair_score(lambda a, b, y: sys.exit(0)), *noise(2)).top(1)
    (tmp_path / "script.py").write_text("raise SystemExit")
    with pytest.raises(JdebenchError, match=r"(?s)Could not import.*line 1"):
        load_method(f"{tmp_path}/script.py:score")


def test_a_formula_keeps_its_own_parameters_named_robust_and_null_spread():
    @jdebench.correlation_score
    def own(r0, robust=True, null_spread=2.0):
        return r0 * null_spread + robust

    X, y = noise(3)
    r0, pair = np.corrcoef(X[y == 0].T)[0, 1], np.array([[0, 1]])
    assert scan_of(own, X, y).score(pair) == pytest.approx(2 * r0 + 1)
    assert scan_of(own, X, y, null_spread=3).score(pair) == pytest.approx(3 * r0 + 1)
