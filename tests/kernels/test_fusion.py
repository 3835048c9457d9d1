"""NumPy is the oracle of a compiled formula."""

import numpy as np
import pytest

from jdebench.kernels.fusion import TileFormula
from jdebench.kernels.tracing import Trace, Untraceable


def arithmetic(x, y, a, b):
    total = np.sqrt(abs(x)) * np.sign(y) + np.hypot(x, y) / (2 + b) - np.square(a - b) + (-x) ** 3 / 7
    total -= np.arctanh(np.clip(x, -0.9, 0.9)) + np.tanh(y) + np.exp(x * a) + abs(y) ** 1.5 + abs(y) ** 0.5
    return total + np.log(1 - x * y) + np.log2(2 + x) + np.log10(2 + y) + np.log1p(np.cos(a) * x)


def choices(x, y, a, b):
    either = (x > 0) & ~(y <= b) | (a == b) | np.logical_and(x != y, a >= 0.5)
    return np.where(either, np.maximum(x, a), np.minimum(y, np.log(x))) + (x < y) * 2.0 + y.clip(0, 0.5)


def bounded(x, y, a, b):
    above, below = 1 - np.clip(x, -0.99, 0.99) ** 2, 2 + np.clip(y, -0.5, 0.99)
    ratio = above / (2 - y)
    above += 1
    return np.log(ratio) + np.log(above / below) + np.log(above) + np.log(x * y + 0.5)


def test_known_bounds_spare_tests_and_change_no_value():
    found, expected, _ = evaluate(bounded, limit=0.9)
    within = np.isfinite(found)
    np.testing.assert_allclose(found[within], expected[within], rtol=1e-5, atol=3e-6)
    assert np.isposinf(found).mean() == pytest.approx(1 - 0.9**2, abs=0.04)
    assert np.isnan(found).any()
    np.testing.assert_array_equal(np.isnan(found), np.isnan(expected) & ~np.isposinf(found))


def evaluate(formula, limit=np.inf):
    x, y = np.random.default_rng(0).uniform(-1, 1, (2, 20, 50)).astype(np.float32)
    genes, trace, out = np.linspace(-1, 1, 90, dtype=np.float32), Trace(), np.empty_like(x)
    result = formula(
        trace.tile("x", limit),
        trace.tile("y", limit),
        trace.genes("rows", genes),
        trace.genes("columns", genes),
    )
    undecided = TileFormula(trace.finished(result))({"x": x, "y": y}, slice(60, 80), slice(30, 80), out)
    with np.errstate(all="ignore"):
        return out, formula(x, y, genes[60:80, None], genes[30:80]), undecided


@pytest.mark.parametrize("formula", [arithmetic, choices])
def test_a_compiled_formula_equals_numpy_with_its_nans(formula):
    found, expected, undecided = evaluate(formula)
    np.testing.assert_allclose(found, expected, atol=3e-6)
    assert undecided == np.isnan(expected).sum()


@pytest.mark.parametrize(
    "formula",
    [
        lambda x, y, a, b: np.where(x**-2 > 4, y, 0),
        lambda x, y, a, b: np.exp(-100 * abs(x)) / np.exp(-100 * abs(y)) * (abs(x) > abs(y)),
    ],
)
def test_what_the_kernel_cannot_compute_is_left_undecided(formula):
    found, expected, undecided = evaluate(formula)
    decided = found < np.inf
    np.testing.assert_allclose(found[decided], expected[decided], atol=1e-4)
    assert 0 < undecided == (~decided).sum() < 0.6 * found.size


@pytest.mark.parametrize(
    "formula",
    [
        lambda x, y, a, b: np.sin(x),
        lambda x, y, a, b: x if x > y else y,
        lambda x, y, a, b: (x > 0) + (y > 0),
        lambda x, y, a, b: ~np.where(x > 0, 1, 0),
        lambda x, y, a, b: x - np.mean(x),
        lambda x, y, a, b: x * np.ones(50),
        lambda x, y, a, b: np.add(x, y, where=x > 0),
    ],
)
def test_anything_else_is_refused(formula):
    with pytest.raises(Untraceable):
        evaluate(formula)
