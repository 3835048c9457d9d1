"""The functions of `lanes` in NumPy, for when Numba's JIT is off. A stack is an array of count x LANES."""

import numpy as np

LANES = 16


def _vectors(array: np.ndarray, index: tuple[int, ...], count: int) -> np.ndarray:
    rows = array[index[0] : index[0] + count]
    for position in index[1 : array.ndim - 1]:
        rows = rows[:, position]
    first_lane = index[-1] if len(index) == array.ndim else 0
    return rows[:, first_lane : first_lane + LANES]


def zeros(like: np.ndarray, count: int) -> np.ndarray:
    return np.zeros((count, LANES), like.dtype)


def load(array: np.ndarray, index: tuple[int, ...], count: int) -> np.ndarray:
    return _vectors(array, index, count).copy()


def spread(array: np.ndarray, index: tuple[int, ...], count: int) -> np.ndarray:
    return array[index[:-1]][index[-1] : index[-1] + count, None].repeat(LANES, axis=1)


def store(array: np.ndarray, index: tuple[int, ...], x: np.ndarray) -> None:
    _vectors(array, index, len(x))[:] = x


def outer(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (x[:, None] * y).reshape(-1, LANES)


def add_outer(total: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return total + outer(x, y)


add, subtract, multiply, transposed = np.add, np.subtract, np.multiply, np.transpose
