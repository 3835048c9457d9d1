"""Cutting a cohort into parts that share no unit."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jdebench.core.design import Design, combined_codes
from jdebench.kernels import Cohort


def kept_together(design: Design) -> np.ndarray:
    """A code for each sample's group: its unit, joined with any stratum that is too small to halve."""
    samples = len(design.y)
    units = np.argsort(design.name_order) if design.units is None else design.units
    if design.strata is None:
        return units
    cells = combined_codes(design.strata, design.y)
    units_in_cell = np.bincount(np.unique(np.column_stack([cells, units]), axis=0)[:, 0])
    # Two matched samples are such a stratum.
    small = np.isin(design.strata, design.strata[units_in_cell[cells] < 2])
    ends = units[small], samples + combined_codes(design.strata)[small]
    links = coo_array((np.ones(small.sum()), ends), shape=(2 * samples, 2 * samples))
    return combined_codes(connected_components(links, directed=False)[1][units])


def deal(design: Design, parts: int, rng: np.random.Generator) -> np.ndarray:
    """Each sample's part. Groups are dealt in turn, which shares out each class and stratum evenly."""
    groups = kept_together(design)
    count = groups.max() + 1
    holds = [np.bincount(groups, design.y == label, count) > 0 for label in (0, 1)]
    stratum = np.zeros(count, np.intp)
    if design.strata is not None:
        np.maximum.at(stratum, groups, design.strata)
        stratum[np.bincount(stratum)[stratum] == 1] = -1
    order = np.lexsort([rng.permutation(count), stratum, *holds])
    part = np.empty(count, np.intp)
    part[order] = (rng.integers(parts) + np.arange(count)) % parts
    return part[groups]


def subset(cohort: Cohort, samples: np.ndarray | None = None, genes: np.ndarray | None = None) -> Cohort:
    def cut(X: np.ndarray) -> np.ndarray:
        X = X if samples is None else X[samples]
        return X if genes is None else X[:, genes]

    design = cohort.design if samples is None else cohort.design.subset(samples)
    measured = cut(cohort.measured.X) if cohort.measured else None
    return Cohort.of(cut(cohort.X), design, measured=measured)
