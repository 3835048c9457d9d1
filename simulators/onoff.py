"""On/off (Dettling et al. 2005): a correlation that changes sign with the class.

    (x1, x2) ~ N(0, [[1, r], [r, 1]]),   r = +effect in class 0,   -effect in class 1

Null pairs are independent.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from jdebench import pair_pattern

from ._normal import normal_pairs


@pair_pattern(n0=22, always_in_seed=("effect",))
def onoff(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Annotated[float, Field(ge=0, lt=1)] = 0.3,  # correlation +effect in class 0, -effect in class 1
) -> np.ndarray:
    return normal_pairs(rng, y, count, (effect, -effect))
