"""Genes that cannot be scored as they stand: missing, infinite or constant values."""

import numpy as np

from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.seeds import generator
from jdebench.io.limits import MAX_MAGNITUDE, require_moderate

from .affected import FILLED, LEFT_OUT, Affected

MAX_MISSING = 0.2
_PERMUTATIONS = 199
_FOLLOW = "missingness depends on the class"


def _follow_the_class(gaps: np.ndarray, design: Design) -> np.ndarray:
    """The genes whose missingness depends on the class: each alone, or all if the others' does together."""
    rng = generator("missing values")
    labels = np.array([design.y, *(design.permuted(rng).y for _ in range(_PERMUTATIONS))], np.float32)
    labels -= labels.mean(axis=0)
    labels -= labels.mean(axis=1, keepdims=True)
    squares = (labels @ gaps.astype(np.float32)) ** 2
    squares /= np.maximum(squares.mean(axis=0), 1e-6)
    alone = squares[0] > np.quantile(squares.max(axis=1), 0.975) * (1 + 1e-4)
    together = squares[:, ~alone].sum(axis=1)
    return alone | (together[0] > np.quantile(together, 0.95) * (1 + 1e-4))


def _partners(design: Design) -> np.ndarray:
    """For each sample, one of the other class from its stratum; itself if there is none."""
    order, partners = generator("partners").permutation(design.name_order), np.arange(len(design.y))
    pools = np.zeros_like(order) if design.pools is None else design.pools[order]
    for pool in np.unique(pools):
        first, second = (order[(pools == pool) & (design.y[order] == label)] for label in (0, 1))
        if len(first) and len(second):
            partners[first], partners[second] = np.resize(second, len(first)), np.resize(first, len(second))
    return partners


def _shifted(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Whether each gene's measured values differ between the classes by over 3 standard errors."""
    classes = [np.ma.masked_invalid(values[y == label]) for label in (0, 1)]
    variance = sum(part.var(axis=0, ddof=1) / part.count(axis=0) for part in classes)
    return np.ma.filled((classes[0].mean(axis=0) - classes[1].mean(axis=0)) ** 2 > 9 * variance, True)


def _fill(matrix: Matrix, design: Design | None, affected: list[Affected]) -> Matrix:
    """Set missing values to the gene's median, in place.

    Filled values weaken a gene's correlations, so more of them in one class look like a change. There, each
    sample also takes the gaps of one from the other class, which gives both classes the same pattern of gaps.
    """
    holed = np.flatnonzero(np.isnan(matrix.values).any(axis=0))
    if not holed.size:
        return matrix
    block, n = matrix.values[:, holed], len(matrix.values)
    gaps = np.isnan(block)
    missing, follow, unusable = gaps.sum(axis=0), *np.zeros((2, len(holed)), bool)
    if design is not None and (follow := _follow_the_class(gaps, design)).any():
        gaps |= gaps[_partners(design)] & follow
        # The median of a shifted gene lies between the classes, so filled values would correlate.
        unusable = follow & ((gaps.mean(axis=0) > 2 * MAX_MISSING + 1e-9) | _shifted(block, design.y))
    for gene, own, filled, follows, drop in zip(
        matrix.genes[holed], missing, gaps.sum(axis=0), follow, unusable, strict=True
    ):
        detail = f"{own} of {n} values are missing"
        if drop:
            affected.append(Affected(gene, LEFT_OUT, _FOLLOW, detail))
        elif follows:
            reason = f"{_FOLLOW}, so both classes got the same missing values, set to the median"
            affected.append(
                Affected(gene, FILLED, reason, f"{detail}, and {filled - own} more were replaced")
            )
        else:
            affected.append(Affected(gene, FILLED, "missing values set to the median", detail))
    matrix.values[:, holed] = np.where(gaps, np.nanmedian(block, axis=0), block)
    keep = np.ones(len(matrix.genes), bool)
    keep[holed[unusable]] = False
    return matrix if keep.all() else matrix.with_genes(keep)


def fill_or_drop_genes(matrix: Matrix, affected: list[Affected], design: Design | None = None) -> Matrix:
    """Fill a few missing values with the gene's median, and leave out unusable genes."""
    values = matrix.values
    low, high = values.min(axis=0), values.max(axis=0)
    if matrix.measured is None and ((low < high) & (low >= -MAX_MAGNITUDE) & (high <= MAX_MAGNITUDE)).all():
        return matrix

    require_moderate(matrix)
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    varies = low < high
    if matrix.measured is not None:
        varies &= np.fmin.reduce(matrix.measured, axis=0) < np.fmax.reduce(matrix.measured, axis=0)
    n_samples, missing = len(values), np.isnan(values).sum(axis=0)
    sparse = missing > MAX_MISSING * n_samples + 1e-9
    keep = ~sparse & varies
    if keep.all() and not missing.any():
        return matrix
    if len(empty := matrix.samples[np.isnan(values).all(axis=1)]):
        raise JdebenchError(f"Sample {empty[0]} has no values at all. Leave it out.")
    for gene in np.flatnonzero(~keep):
        name, gaps = matrix.genes[gene], f"{missing[gene]} of {n_samples} values are missing"
        if sparse[gene]:
            affected.append(Affected(name, LEFT_OUT, f"over {MAX_MISSING:.0%} missing", gaps))
        else:
            affected.append(Affected(name, LEFT_OUT, "constant"))
    return _fill(matrix.with_genes(keep), design, affected)
