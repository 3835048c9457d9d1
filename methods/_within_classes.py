"""Removing each class's own level and spread, once, before a gene method permutes."""

from typing import Literal

import numpy as np

from jdebench.kernels import Cohort, standardise

Standardize = Literal["none", "within"]


def _without_class_shift(X: np.ndarray, y: np.ndarray, strata: np.ndarray) -> np.ndarray:
    codes = np.unique(strata, return_inverse=True)[1]
    contrast = y - (np.bincount(codes, y) / np.bincount(codes))[codes]
    if not contrast.any():
        return X
    return X - np.outer(y, contrast @ (X - X[0]) / (contrast @ contrast))


def standardised(cohort: Cohort, *, standardize: Standardize) -> np.ndarray:
    """Samples x genes. `within` gives mean 0 and standard deviation 1 in each class, or 0 if constant.

    Under strata that would mistake a batch for the class, and make samples of one batch differ by label.
    Then only the shift between the classes, as measured within the strata, is removed. Under units nothing
    is: a class's mean rests on a few donors, and removing it doubles the false selections.
    """
    if standardize == "none" or cohort.units is not None:
        return cohort.X
    if cohort.strata is not None:
        return _without_class_shift(cohort.X, cohort.y, cohort.strata)
    X = np.empty_like(cohort.X)
    for label in (0, 1):
        members = np.flatnonzero(cohort.y == label)
        X[members] = standardise(cohort.by_gene, members).unit.T * np.sqrt(len(members) - 1)
    return X
