"""The largest matrix that jdebench takes."""

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix

#: 8 GB in float64: 60,000 genes by 16,000 samples.
MAX_CELLS = 1_000_000_000
#: Of a text table, once unpacked.
MAX_TEXT_BYTES = 4_000_000_000
#: Above this, the products of squares in a covariance's determinant overflow.
MAX_MAGNITUDE = 1e60
#: Logged expression stays within this; 2 to this power is 33 million.
LOG_RANGE = 25


def require_size(shape: tuple[int, ...], source: object) -> None:
    if shape[0] * shape[1] > MAX_CELLS:
        raise JdebenchError(
            f"{source} is {shape[0]:,} x {shape[1]:,}, above the limit of {MAX_CELLS:,} values. "
            "Keep fewer genes or samples; of an h5ad file or a sparse matrix, only listed genes count."
        )


def require_moderate(matrix: Matrix) -> None:
    """Refuse an infinite or absurdly large value."""
    values = matrix.values
    if max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)) > MAX_MAGNITUDE:
        row, column = np.argwhere(np.abs(values) > MAX_MAGNITUDE)[0]
        raise JdebenchError(
            f"The value at {matrix.cell(row, column)} is {values[row, column]:g}. Make it a finite "
            "expression value or a missing one; the log of 0 is the usual cause."
        )
