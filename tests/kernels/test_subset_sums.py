import numpy as np
import pytest

from jdebench.kernels.lanes import LANES
from jdebench.kernels.subset_sums import COLUMNS, ROWS, packed, plan_sweeps, subset_sums


def sums_of(first, second, subsets):
    rows, columns = packed(first, ROWS), packed(second, COLUMNS)
    total = np.full((len(rows) * ROWS, len(columns) * COLUMNS + LANES), np.nan, np.float32)
    sums = np.repeat(total[:, None], len(subsets), axis=1)
    subset_sums(rows, columns, plan_sweeps(subsets), total, sums)
    return total[: len(first), : len(second)], sums[: len(first), :, : len(second)]


@pytest.mark.parametrize("seed", range(40))
def test_the_sums_equal_plain_products(seed):
    rng = np.random.default_rng(seed)
    samples, count = rng.choice([1, 5, 62, 256, 257, 900]), rng.integers(1, 21)
    # Small whole numbers, which float32 sums exactly.
    first, second = (rng.integers(-9, 10, (rng.integers(1, 70), samples)) for _ in range(2))
    subsets = rng.random((count, samples)) < rng.choice([0, 0.02, 0.3, 0.5, 1], (count, 1))
    total, sums = sums_of(first, second, subsets)
    np.testing.assert_array_equal(total, first @ second.T)
    np.testing.assert_array_equal(sums, np.einsum("is,ks,js->ikj", first, subsets, second))


def test_halves_share_most_multiplications_and_are_seldom_crossed():
    subsets = np.random.default_rng(0).permuted(np.tile(np.arange(200) < 100, (20, 1)), axis=1)
    sweeps = plan_sweeps(subsets)
    assert len(sweeps.samples) <= 0.4 * subsets.sum()
    assert len(sweeps.crossed) <= 7 * len(subsets)
