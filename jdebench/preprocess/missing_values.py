"""Genes that cannot be scored as they stand: missing, infinite or constant values."""

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.io.limits import MAX_MAGNITUDE, require_moderate

from .affected import FILLED, LEFT_OUT, Affected

MAX_MISSING = 0.2


def fill_or_drop_genes(matrix: Matrix, affected: list[Affected]) -> Matrix:
    """Fill a few missing values with the gene's median, blind to the labels; leave out unusable genes."""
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
    for gene in np.flatnonzero(~keep | (missing > 0)):
        name, gaps = matrix.genes[gene], f"{missing[gene]} of {n_samples} values are missing"
        if sparse[gene]:
            affected.append(Affected(name, LEFT_OUT, f"over {MAX_MISSING:.0%} missing", gaps))
        elif keep[gene]:
            affected.append(Affected(name, FILLED, "missing values set to the median", gaps))
        else:
            affected.append(Affected(name, LEFT_OUT, "constant"))

    filled = matrix.with_genes(keep)
    holed = np.flatnonzero(missing[keep])
    if holed.size:
        block = filled.values[:, holed]
        filled.values[:, holed] = np.where(np.isnan(block), np.nanmedian(block, axis=0), block)
    return filled
