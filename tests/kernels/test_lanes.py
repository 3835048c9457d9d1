import numba
import numpy as np

from jdebench.kernels import lanes
from jdebench.kernels.lanes import LANES


@numba.njit
def compute(square, numbers):
    out = lanes.aligned_zeros((LANES + 8, LANES), np.float32)
    lanes.store(out, (0,), lanes.transposed(lanes.load(square, (0,), LANES)))
    x, y = lanes.load(square, (1,), 2), lanes.spread(numbers, (1, 2), 3)
    products = lanes.add_outer(lanes.zeros(square, 6), x, y)
    lanes.store(out, (LANES,), lanes.add(products, lanes.multiply(products, lanes.outer(x, y))))
    lanes.store(out, (LANES + 6,), lanes.subtract(x, lanes.load(square, (5,), 2)))
    return out


def test_operations_match_numpy():
    square = np.arange(LANES * LANES, dtype=np.float32).reshape(LANES, LANES)
    numbers = np.arange(10, dtype=np.float32).reshape(2, 5)
    out = compute(square, numbers)
    products = (square[1:3, None, :] * numbers[1, 2:5, None]).reshape(6, LANES)
    np.testing.assert_array_equal(
        out, np.vstack([square.T, products + products**2, square[1:3] - square[5:7]])
    )
    assert out.ctypes.data % 64 == 0
