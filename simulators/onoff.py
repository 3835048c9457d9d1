"""On/off (Dettling et al. 2005): a correlation that changes with the class.

    (x1, x2) ~ N(0, [[1, r], [r, 1]]),   r = +effect in class 0,   -effect in class 1

With `r0` and `r1`, those are the classes' correlations, and `effect` (1 unless set) is the share of their
difference that is present. Null pairs have the mean of the two, so by default they are independent.
"""

import numpy as np

from jdebench import JdebenchError, Share, pair_pattern

from ._normal import Correlation, normal_pairs


def _resolve(effect: float | None, r0: float | None, r1: float | None) -> dict[str, float]:
    if (r0 is None) != (r1 is None):
        raise JdebenchError("onoff: r0 and r1 are the two classes' correlations. Give both, or neither.")
    if r0 is None and effect == 1:
        raise JdebenchError("onoff: effect is 1, but as a correlation it should be less than 1.")
    default = 0.3 if r0 is None else 1.0
    return {"effect": default if effect is None else effect}


@pair_pattern(n0=22, always_in_seed=("effect",), resolve=_resolve)
def onoff(
    rng: np.random.Generator,
    y: np.ndarray,
    count: int,
    *,
    effect: Share | None = None,  # 0.3: correlation +effect in class 0, -effect in class 1; 1 with r0 and r1
    r0: Correlation | None = None,  # correlation in class 0
    r1: Correlation | None = None,  # correlation in class 1
) -> np.ndarray:
    mean, half_gap = (0, 1) if r0 is None or r1 is None else ((r0 + r1) / 2, (r0 - r1) / 2)
    move = _resolve(effect, r0, r1)["effect"] * half_gap
    return normal_pairs(rng, y, count, (mean + move, mean - move))
