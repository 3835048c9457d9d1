"""Linear (Arevalillo and Navarro 2011): two parallel, narrow clouds.

    (x1, x2) ~ N(m, [[1, correlation], [correlation, 1]])
    m = (0, 0) in class 0,   effect * (-1, 1) in class 1

The correlation of 0.9 is our reading of the paper. Null pairs keep the correlation and have equal means.
"""

import numpy as np

from jdebench import pair_pattern

from ._normal import Correlation, Distance, class_means, normal_pairs


@pair_pattern(always_in_seed=("effect", "correlation"))
def linear(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Distance = 1.0,  # class 1 moves by effect * (-1, 1)
    correlation: Correlation = 0.9,  # within each class (our reading)
) -> np.ndarray:
    means = class_means(y, np.zeros(2), effect * np.array([-1, 1]))
    return normal_pairs(rng, y, count, (correlation, correlation)) + means
