"""Circular (Arevalillo and Navarro 2011): one class surrounds the other.

    (x1, x2) ~ N(0, I),   class 1 where x1^2 + x2^2 <= radius^2

The radius of 1 is our reading of the paper. `effect` is the chance that a sample follows its
own class's region; 1 is the paper. Null pairs come from the equal mixture of both classes.
Each gene's spread changes too; `null=margins` takes that out.
"""

import numpy as np

from jdebench import Share, pair_pattern

from ._regions import Extent, region_pairs


@pair_pattern(always_in_seed=("effect", "radius"))
def circular(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Share = 1.0,  # chance that a sample follows its own class's region
    radius: Extent = 1.0,  # of the disc that holds class 1 (our reading)
) -> np.ndarray:
    return region_pairs(
        rng,
        y,
        count,
        effect,
        draw=rng.standard_normal,
        is_class_1=lambda x1, x2: x1**2 + x2**2 <= radius**2,
    )
