"""The largest matrix that jdebench takes."""

from ..errors import JdebenchError

#: 8 GB in float64: 60,000 genes by 16,000 samples.
MAX_CELLS = 1_000_000_000


def require_size(shape: tuple[int, ...], source: object) -> None:
    if shape[0] * shape[1] > MAX_CELLS:
        raise JdebenchError(
            f"{source} is {shape[0]:,} x {shape[1]:,}, above the limit of {MAX_CELLS:,} values. "
            "Keep fewer genes or samples."
        )
