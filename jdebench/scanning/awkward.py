"""Genes that cannot be scored as they stand: missing, infinite or constant values."""

from typing import NamedTuple

import numpy as np

from ..errors import JdebenchError
from .inputs import Matrix

MAX_MISSING = 0.2
#: Above this, the products of squares in a covariance's determinant overflow.
MAX_MAGNITUDE = 1e60

FILLED, LEFT_OUT, UNRANKED = "filled", "left out", "unranked"


class Affected(NamedTuple):
    """A row of genes.csv."""

    gene: object
    action: str
    reason: str
    detail: str = ""


def keep_genes(matrix: Matrix, keep: np.ndarray) -> Matrix:
    return matrix._replace(values=matrix.values[:, keep], genes=matrix.genes[keep])


def mend_genes(matrix: Matrix, affected: list[Affected]) -> Matrix:
    """Fill a few missing values with the gene's median, blind to the labels; leave out hopeless genes."""
    values = matrix.values
    low, high = values.min(axis=0), values.max(axis=0)
    if ((low < high) & (low >= -MAX_MAGNITUDE) & (high <= MAX_MAGNITUDE)).all():
        return matrix

    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    for gene in np.flatnonzero((low < -MAX_MAGNITUDE) | (high > MAX_MAGNITUDE))[:1]:
        row = int(np.argmax(np.abs(values[:, gene]) > MAX_MAGNITUDE))
        raise JdebenchError(
            f"The value at {matrix.cell(row, gene)} is {values[row, gene]:g}. Make it a finite expression "
            "value or a missing one; the log of 0 is the usual cause."
        )
    n_samples, missing = len(values), np.isnan(values).sum(axis=0)
    sparse = missing > MAX_MISSING * n_samples + 1e-9
    keep = ~sparse & (low < high)
    for gene in np.flatnonzero(~keep | (missing > 0)):
        name, gaps = matrix.genes[gene], f"{missing[gene]} of {n_samples} values are missing"
        if sparse[gene]:
            affected.append(Affected(name, LEFT_OUT, f"over {MAX_MISSING:.0%} missing", gaps))
        elif keep[gene]:
            affected.append(Affected(name, FILLED, "missing values set to the median", gaps))
        else:
            affected.append(Affected(name, LEFT_OUT, "constant", f"every value is {low[gene]:g}"))

    mended = keep_genes(matrix, keep)
    holed = np.flatnonzero(missing[keep])
    if holed.size:
        block = mended.values[:, holed]
        mended.values[:, holed] = np.where(np.isnan(block), np.nanmedian(block, axis=0), block)
    return mended
