"""XOR (Arevalillo and Navarro 2011): the classes take opposite quadrants.

    (x1, x2) uniform on [-half_width, half_width]^2,   class 1 where x1 * x2 < 0

The half width of 1 is our reading of the paper. `effect` is the chance that a sample follows its
own class's region; 1 is the paper. Null pairs come from the equal mixture of both classes.
"""

import numpy as np

from jdebench import Share, pair_pattern

from ._regions import Extent, region_pairs


@pair_pattern(always_in_seed=("effect", "half_width"))
def xor(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Share = 1.0,  # chance that a sample follows its own class's region
    half_width: Extent = 1.0,  # of the square (our reading)
) -> np.ndarray:
    return region_pairs(
        rng,
        y,
        count,
        effect,
        draw=lambda shape: rng.uniform(-half_width, half_width, shape),
        is_class_1=lambda x1, x2: x1 * x2 < 0,
    )
