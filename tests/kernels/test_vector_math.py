import numba
import numpy as np

from jdebench.kernels.vector_math import RELATIVE_ERROR, exp, log, log_ratio


@numba.njit(error_model="numpy")
def evaluate(a, b, x):
    out = np.empty((3, len(a)), np.float32)
    for i in range(len(a)):
        out[0, i], out[1, i], out[2, i] = log(a[i]), log_ratio(a[i], b[i]), exp(x[i])
    return out


def test_errors_stay_within_the_stated_bound():
    rng = np.random.default_rng(0)
    spread = np.repeat([1e-4, 0.1, 1, 5, 85], 40_000)
    a, b, x = (spread * rng.uniform(-1, 1, (3, len(spread)))).astype(np.float32)
    a, b = np.exp(a), np.exp(b)
    wide_a, wide_b, wide_x = (values.astype(np.float64) for values in (a, b, x))
    expected = [np.log(wide_a), np.log(wide_a / wide_b), np.exp(wide_x)]
    np.testing.assert_allclose(evaluate(a, b, x), expected, rtol=RELATIVE_ERROR)


def test_exp_neither_overflows_nor_reaches_zero():
    ones = np.ones(4, np.float32)
    values = evaluate(ones, ones, np.array([-np.inf, -1e4, 1e4, np.inf], np.float32))[2]
    np.testing.assert_allclose(values, np.exp([-87, -87, 87, 87]), rtol=RELATIVE_ERROR)
