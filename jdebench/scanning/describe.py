"""What kind of signal a hit is, whichever method found it.

With w_c = n_c/n, h(r) = log(1 - r^2)/2 and the within-class correlation rw = w0*r0 + w1*r1, a pair's
interaction information is the sum of two parts:

    change = h(rw) - w0*h(r0) - w1*h(r1)    the correlation differs between the classes (never negative)
    shift  = h(r) - h(rw)                   means or spreads differ about a common correlation

2n times a part is on the scale of a squared z-score.
"""

from typing import NamedTuple

import numpy as np

from jdebench.kernels import clipped
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.correlations import Correlation, pair_correlations

#: The z-score from which a feature is named in words. This describes; it tests nothing.
CLEAR = 3.0
#: The z-score from which a class's correlation, or a gap, counts as present.
PRESENT = 2.0
JOINTLY = "both"

#: The patterns other than a change of correlation, whose words hold the names of the classes.
GAP, SUBSTITUTION = "gap: their difference shifts", "substitution: their sum shifts"
SLOPE, ONE_SHIFT, ONE_SPREAD = "their slope differs", "a gene shifts on its own", "a gene's spread differs"
UNCLEAR = "no clear linear pattern"
NO_CHANGE = (GAP, SUBSTITUTION, SLOPE, ONE_SHIFT, ONE_SPREAD, UNCLEAR)


class Margins(NamedTuple):
    #: Mean of class 1 less that of class 0, in pooled standard deviations.
    effect: np.ndarray
    #: log2 of the standard deviation in class 1 over that in class 0.
    spread: np.ndarray
    shift_z: np.ndarray
    spread_z: np.ndarray


def margins(cohort: Cohort, genes: np.ndarray | slice) -> Margins:
    values, (n0, n1) = cohort.by_gene[genes], cohort.class_sizes
    means, squares = [], []
    for label in (0, 1):
        members = values[:, cohort.y == label]
        means.append(members.mean(axis=1))
        members -= means[-1][:, None]
        squares.append(np.einsum("ij,ij->i", members, members))
    with np.errstate(all="ignore"):
        effect = (means[1] - means[0]) / np.sqrt((squares[0] + squares[1]) / (n0 + n1 - 2))
        log_ratio = np.log(squares[1] / squares[0] * (n0 - 1) / (n1 - 1))
    error = np.sqrt(1 / n0 + 1 / n1)
    spread = log_ratio / np.log(4)
    return Margins(effect, spread, np.abs(effect) / error, np.abs(log_ratio) / (np.sqrt(2) * error))


def _half_log(r: np.ndarray) -> np.ndarray:
    return np.log1p(-(clipped(r) ** 2)) / 2


def _lie_apart(r: np.ndarray, between: np.ndarray, n: int) -> np.ndarray:
    """Whether the class means differ across the pair's axis: `shift` also grows when only spreads differ.

    `between` holds each gene's standard deviation between the classes over that within them.
    """
    a, b = between
    with np.errstate(invalid="ignore"):
        pooled = r * np.sqrt((1 + a * a) * (1 + b * b)) - a * b
        return n * (a - np.sign(pooled) * b) ** 2 >= PRESENT**2 * 2 * (1 - np.abs(pooled))


def describe_pairs(
    cohort: Cohort,
    pairs: np.ndarray,
    names: np.ndarray,
    class_names: tuple[str, str],
    correlation: Correlation,
) -> dict[str, np.ndarray]:
    """The descriptive columns of the table; `names` holds the two genes' names for each pair."""
    r, r0, r1 = pair_correlations(cohort, pairs, correlation)
    genes, places = np.unique(pairs.ravel(), return_inverse=True)
    effect, spread, shift_z, spread_z = (values[places].reshape(-1, 2).T for values in margins(cohort, genes))
    n0, n1 = cohort.class_sizes
    n = n0 + n1
    within = (n0 * r0 + n1 * r1) / n
    change = np.maximum(_half_log(within) - (n0 * _half_log(r0) + n1 * _half_log(r1)) / n, 0)
    shift = _half_log(r) - _half_log(within)

    joint = 2 * n * np.maximum(change, shift) >= CLEAR**2
    changed = joint & (change >= shift)
    in0, in1 = np.abs(r0) * np.sqrt(n0) >= PRESENT, np.abs(r1) * np.sqrt(n1) >= PRESENT
    shifted = np.maximum(*shift_z) >= CLEAR
    apart = _lie_apart(r, effect * np.sqrt(n0 * n1) / n, n)
    patterns = [
        (changed & (in0 == in1) & (r0 * r1 < 0), "correlation reverses"),
        (changed & in0 & ~in1, f"correlated only in {class_names[0]}"),
        (changed & in1 & ~in0, f"correlated only in {class_names[1]}"),
        (changed & (np.abs(r0) > np.abs(r1)), f"more correlated in {class_names[0]}"),
        (changed, f"more correlated in {class_names[1]}"),
        (joint & apart & (within > 0), GAP),
        (joint & apart, SUBSTITUTION),
        (joint, SLOPE),
        (shifted, ONE_SHIFT),
        (np.maximum(*spread_z) >= CLEAR, ONE_SPREAD),
        (np.ones(len(pairs), bool), UNCLEAR),
    ]
    words = np.array([text for _, text in patterns], dtype=object)
    driven = np.flatnonzero(shifted & ~changed)
    driver = np.full(len(pairs), JOINTLY, dtype=object)
    driver[driven] = list(map(str, names[driven, (shift_z[1] > shift_z[0])[driven].astype(int)].tolist()))
    return {
        "r": r,
        "r0": r0,
        "r1": r1,
        "effect_a": effect[0],
        "effect_b": effect[1],
        "correlation_share": change / np.maximum(change + np.abs(shift), np.finfo(float).tiny),
        "pattern": words[np.argmax([holds for holds, _ in patterns], axis=0)],
        "driver": driver,
        "spread_a": spread[0],
        "spread_b": spread[1],
    }
