"""Substitution (Dettling et al. 2005): two genes that stand in for each other, whose sum tells the class.

    (x1, x2) ~ N(m, [[1, correlation], [correlation, 1]]),   correlation = -0.6 in both classes
    m = +effect * (1, 1) in class 0,   -effect * (1, 1) in class 1

The paper does not say whether `effect` is each class's move or the distance between them. We read it as the
move: the means are `separation` = 2 effects apart. Null pairs keep the correlation and have equal means.
"""

import numpy as np

from jdebench import pair_pattern

from ._normal import Correlation, Distance, class_means, normal_pairs


@pair_pattern(n0=22, always_in_seed=("effect", "correlation", "separation"))
def substitution(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Distance = 0.3,  # each class's move along (1, 1)
    correlation: Correlation = -0.6,  # within each class
    separation: Distance = 2.0,  # distance between the class means, in effects (our reading)
) -> np.ndarray:
    move = effect * separation / 2 * np.array([1, 1])
    return normal_pairs(rng, y, count, (correlation, correlation)) + class_means(y, move, -move)
