"""V-shape (Arevalillo and Navarro 2011): one class fills a wedge.

    (x1, x2) uniform on [-half_width, half_width] x [0, height],   class 1 where x2 > |x1|

The domain [-1, 1] x [0, 1] is our reading of the paper. `effect` is the chance that a sample follows its
own class's region; 1 is the paper. Null pairs come from the equal mixture of both classes.
The mean of x2 and the spread of x1 change too; `null=margins` takes that out.
"""

import numpy as np

from jdebench import Share, pair_pattern

from ._regions import Extent, region_pairs


@pair_pattern(always_in_seed=("effect", "half_width", "height"))
def vshape(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Share = 1.0,  # chance that a sample follows its own class's region
    half_width: Extent = 1.0,  # x1 lies in [-half_width, half_width] (our reading)
    height: Extent = 1.0,  # x2 lies in [0, height] (our reading)
) -> np.ndarray:
    return region_pairs(
        rng,
        y,
        count,
        effect,
        draw=lambda shape: rng.uniform([-half_width, 0], [half_width, height], shape),
        is_class_1=lambda x1, x2: x2 > np.abs(x1),
    )
