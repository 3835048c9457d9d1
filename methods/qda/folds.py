"""What QDA needs of each gene in each cross-validation fold, for one set of labels."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from jdebench import JdebenchError, Unsuitable
from jdebench.kernels import Cohort, kernel

#: A number of stratified folds, or one fold id for each sample.
Folds = Annotated[int, Field(ge=2)] | tuple[int, ...] | tuple[str, ...]
Ridge = Annotated[float, Field(ge=1e-12, le=0.1)]

INVARIANCES = ("shift", "scale", "sign", "label_swap")
#: A sample whose discriminant is this near to 0 lies on the boundary, and counts as half an error.
BOUNDARY = 1e-9


class FoldMoments(NamedTuple):
    #: Samples x genes, sorted by fold and then class, less the median of the sample's class.
    centred: np.ndarray
    #: Fold f has its class c in rows `bounds[2*f + c]` up to the next bound.
    bounds: np.ndarray
    #: The median of class 1 less that of class 0.
    median_gap: np.ndarray
    #: Folds x classes: how many samples train that fold's rule.
    sizes: np.ndarray
    #: Folds x classes x genes: the training mean of `centred`, and 1 / its standard deviation.
    means: np.ndarray
    precisions: np.ndarray
    #: Folds x genes: the log of class 0's variance over class 1's.
    log_variance_ratios: np.ndarray


def assign_folds(cohort: Cohort, folds: int | Sequence[int | str], rng: np.random.Generator) -> np.ndarray:
    """Each sample's fold, numbered from 0. A count deals out each class in turn, in shuffled order.

    A unit goes into one fold, or a rule would be tested on the donors that trained it. Where there are fewer
    units than folds, each is a fold.
    """
    n = len(cohort.y)
    if not isinstance(folds, int):
        if len(folds) != n or len(set(folds)) < 2:
            raise JdebenchError(
                f"folds has {len(folds)} ids, {len(set(folds))} of them distinct, for {n} samples. "
                "Give a number of folds, or one id for each sample with at least two distinct ids."
            )
        return np.unique(folds, return_inverse=True)[1]
    if folds > n:
        raise Unsuitable(f"{n} samples cannot fill {folds} folds. Set folds to at most {n} (leave one out).")
    shuffled = rng.permutation(cohort.design.name_order)
    units = np.arange(n)
    if cohort.units is not None:
        order, units = cohort.design.name_order, cohort.units
        shuffled = shuffled[np.isin(shuffled, order[np.unique(units[order], return_index=True)[1]])]
    # The class of the first sample drawn goes first, so that the folds ignore which class is called 0.
    dealt = shuffled[np.argsort(cohort.y[shuffled] != cohort.y[shuffled[0]], kind="stable")]
    assigned = np.empty(len(dealt), np.intp)
    assigned[units[dealt]] = np.arange(len(dealt)) % folds
    return assigned[units]


def _held_out(y: np.ndarray, fold_ids: np.ndarray) -> np.ndarray:
    return np.bincount(2 * fold_ids + y, minlength=2 * fold_ids.max() + 2).reshape(-1, 2)


def fewest_in_training(y: np.ndarray, fold_ids: np.ndarray) -> int:
    """The size of the smallest class in any training set. QDA can fit one gene fewer than that."""
    return int((np.bincount(y, minlength=2) - _held_out(y, fold_ids)).min())


@kernel
def _training_moments(
    centred: np.ndarray, groups: np.ndarray, sizes: np.ndarray, means: np.ndarray, deviations: np.ndarray
) -> None:
    """Two passes over each training set. Taking a fold from the total would fail on an outlier."""
    for fold in range(len(sizes)):
        for label in range(2):
            mean, squares = means[fold, label], deviations[fold, label]
            rows = [i for i in range(len(groups)) if groups[i] % 2 == label and groups[i] // 2 != fold]
            # Summing from the first value on makes the deviation of a constant gene exactly 0.
            origin = centred[rows[0]]
            for i in rows:
                for gene in range(len(mean)):
                    mean[gene] += centred[i, gene] - origin[gene]
            for gene in range(len(mean)):
                mean[gene] = origin[gene] + mean[gene] / len(rows)
            for i in rows:
                for gene in range(len(mean)):
                    squares[gene] += (centred[i, gene] - mean[gene]) ** 2
            for gene in range(len(mean)):
                squares[gene] = np.sqrt(squares[gene] / (len(rows) - 1))


def fold_moments(X: np.ndarray, y: np.ndarray, fold_ids: np.ndarray, ridge: float) -> FoldMoments:
    held_out = _held_out(y, fold_ids)
    sizes = np.bincount(y) - held_out
    groups = 2 * fold_ids + y
    order = np.argsort(groups, kind="stable")
    medians = np.array([np.median(X[y == label], axis=0) for label in (0, 1)])
    centred = np.ascontiguousarray(X[order] - medians[y[order]])
    # Each gene in a unit of its own, a power of two, so that no square overflows or vanishes.
    median_gap = medians[1] - medians[0]
    unit = np.ldexp(1.0, np.frexp(np.maximum(np.abs(centred).max(axis=0), np.abs(median_gap)))[1])
    centred /= unit
    means, deviations = np.zeros((2, len(sizes), 2, X.shape[1]))
    _training_moments(centred, groups[order], sizes, means, deviations)
    # A gene constant in one training class takes `ridge` times its variance in the other.
    other = deviations[:, ::-1]
    deviations = np.where(deviations > 0, deviations, np.sqrt(ridge) * np.where(other > 0, other, 1))
    log_variance_ratios = 2 * np.log(deviations[:, 0] / deviations[:, 1])
    bounds = np.append(0, np.cumsum(held_out))
    return FoldMoments(centred, bounds, median_gap / unit, sizes, means, 1 / deviations, log_variance_ratios)
