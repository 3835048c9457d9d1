"""The entropy score, as in dcanr.

abs((H(r0) + H(r1))/2 - H(r)), where H is the binary entropy, in bits, of (1 + abs(r))/2
"""

import math

import numpy as np

from jdebench import correlation_score


def _information(r: np.ndarray) -> np.ndarray:
    """(1 - H(r)) * 2 log 2. It is even in r, and the constants cancel or factor out of the score."""
    # The tiny term makes 0 log 0 equal 0, and vanishes in rounding everywhere else.
    up, down = 1 + r, 1 - r
    return up * np.log(up + 1e-30) + down * np.log(down + 1e-30)


@correlation_score(invariances=("shift", "scale", "sign", "label_swap"))
def entropy(r: np.ndarray, r0: np.ndarray, r1: np.ndarray) -> np.ndarray:
    return np.abs((_information(r0) + _information(r1)) / 2 - _information(r)) * (0.5 / math.log(2))
