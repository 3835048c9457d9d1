"""How many permutations a pair scan needs, when the user does not say.

The answer to match is that of a full run: 199 permutations at FDR 0.05. At fixed looks, the mean null counts
so far are projected to the full run, with their standard errors. The scan stops when nothing could pass even
if the counts fell, or when the number of pairs that pass hardly depends on which way they go.
"""

import math
from collections.abc import Callable

import numpy as np

#: Standard errors by which the null counts may move: to give up, and to call the discoveries settled.
_FUTILITY_ERRORS, _SETTLED_ERRORS = 2.0, 1.5
_UNSETTLED_SHARE = 0.05


def _step(level: float) -> int:
    """The fewest permutations, the observed one included, that show an FDR of min(`level`, 0.05)."""
    return max(20, math.ceil(round(1 / level, 9)))


def full_permutations(level: float) -> int:
    return 10 * _step(level) - 1


def next_look(done: int, level: float) -> int:
    """At FDR 0.05 the looks come after 10, 19, 39, 59, ... permutations."""
    step = _step(level)
    return step // 2 if done < step // 2 else ((done + 1) // step + 1) * step - 1


def is_settled(
    passing: Callable[[np.ndarray], int],
    total: np.ndarray,
    squares: np.ndarray,
    done: int,
    level: float,
    spare: int,
) -> bool:
    """Whether to stop after `done` permutations.

    `total` and `squares` are the sums of the null counts at each threshold, and of their squares. `passing`
    turns mean null counts into the number of discoveries. `spare` more of those may stay unsettled.
    """
    if not done or next_look(done - 1, level) != done:
        return False
    full, mean = full_permutations(level), total / done
    # Counts vary at least as Poisson counts do, and a count of 0 does not show a mean of 0.
    variance = np.maximum((squares - total * mean) / (done - 1), np.maximum(mean, 1 / done))
    error = np.sqrt(variance / done * (1 - done / full))

    def passing_at(errors: float) -> int:
        return passing(np.maximum(mean + errors * error, total / full))

    if not passing_at(-_FUTILITY_ERRORS):
        return True
    # With fewer, null data would too often beat every permutation by luck.
    if done < 2 * _step(level) - 1:
        return False
    most, likely, fewest = (passing_at(errors) for errors in (-_SETTLED_ERRORS, 0, _SETTLED_ERRORS))
    return fewest > 0 and max(most - likely, likely - fewest) <= _UNSETTLED_SHARE * likely + spare
