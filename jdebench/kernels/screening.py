"""Finding the few values of a block that are not below a floor, and counting scores at thresholds."""

import numpy as np

from .jit import kernel
from .vector_math import inlined

STRETCH = 1024


@inlined
def append_not_below(
    values: np.ndarray, floor: float, flags: np.ndarray, offset: int, places: np.ndarray, found: int
) -> int:
    """Write their places, plus `offset`, into `places` from `found` on. Returns the new number found.

    There are at most STRETCH values, and `flags` has as many bytes. `places` needs eight entries to spare.
    """
    length = len(values)
    for k in range(length):
        flags[k] = not values[k] < floor
    for k in range(length, (length + 7) // 8 * 8):
        flags[k] = 0
    words = flags.view(np.uint64)
    for word in range((length + 7) // 8):
        if words[word]:
            # Without a branch, which would be mispredicted.
            for k in range(8 * word, 8 * word + 8):
                places[np.uintp(found)] = offset + k
                found += int(flags[np.uintp(k)])
    return found


@kernel
def places_not_below(values: np.ndarray, floor: float) -> np.ndarray:
    """NaN is not below. Most stretches hold nothing to keep, which a vectorised count shows."""
    places, found, flags = np.empty(STRETCH + 8, np.intp), np.intp(0), np.empty(STRETCH, np.uint8)
    for start in range(0, len(values), STRETCH):
        stretch, count = values[start : start + STRETCH], np.int32(0)
        for k in range(len(stretch)):
            count = np.int32(count + np.int32(not stretch[k] < floor))
        if count:
            if found + STRETCH + 8 > len(places):
                places = np.concatenate((places, places))
            found = append_not_below(stretch, floor, flags, start, places, found)
    return places[:found]


@kernel
def are_within(scores: np.ndarray, rough: np.ndarray, slack: np.ndarray) -> bool:
    """A rough value that is not finite promises nothing."""
    for k in range(len(scores)):
        if np.isfinite(rough[k]) and not abs(scores[k] - rough[k]) <= slack[k]:
            return False
    return True


@kernel
def _reached(thresholds: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`searchsorted(side="right")`. All scores take each step together, so that none waits on a branch."""
    first, length = np.zeros(len(scores), np.uintp), np.uintp(len(thresholds))
    middle = np.empty(len(scores))
    while length > 1:
        half = length >> np.uintp(1)
        # As one loop, these would compile to a branch.
        for k in range(len(scores)):
            middle[k] = thresholds[first[k] + half]
        for k in range(len(scores)):
            first[k] += half * np.uintp(middle[k] <= scores[k])
        length -= half
    for k in range(len(scores)):
        first[k] += np.uintp(thresholds[first[k]] <= scores[k])
    return first


@kernel
def count_sure(
    thresholds: np.ndarray,
    member: np.ndarray,
    rough: np.ndarray,
    slack: np.ndarray,
    between: np.ndarray,
    maxima: np.ndarray,
) -> np.ndarray:
    """Add to `between[member, thresholds reached]` the scores whose slack leaves no doubt.

    Returns a mask of the others, with all that could be a member's best so far.
    """
    leading, least, unsure = maxima.copy(), np.empty(len(rough)), np.empty(len(rough), np.bool_)
    for k in range(len(rough)):
        least[k] = rough[k] - slack[k] if np.isfinite(rough[k]) else -np.inf
        if least[k] > leading[member[k]]:
            leading[member[k]] = least[k]
    for k, reached in enumerate(_reached(thresholds, least)):
        most, above = rough[k] + slack[k], thresholds[reached] if reached < len(thresholds) else np.inf
        unsure[k] = not ((least[k] > -np.inf) & (most < above) & (most < leading[member[k]]))
        between[member[k], reached] += not unsure[k]
    return unsure


@kernel
def count_exact(
    thresholds: np.ndarray, member: np.ndarray, score: np.ndarray, between: np.ndarray, maxima: np.ndarray
) -> None:
    """As `count_sure` for exact scores, which also raise `maxima`. NaN and -inf reach nothing."""
    for k, reached in enumerate(_reached(thresholds, score)):
        if score[k] > -np.inf:
            between[member[k], reached] += 1
            if score[k] > maxima[member[k]] and reached:
                maxima[member[k]] = score[k]
