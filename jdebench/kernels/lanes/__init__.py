"""Vector registers for Numba kernels, where the compiler will not keep running sums in them by itself.

A value is a short stack of vectors, each of `LANES` numbers. Lanes never mix except in `transposed`, so a
lane's result is that of plain scalar code, whatever the machine's width. Arrays are C-ordered, with the lanes
along their last axis; counts are constants; nothing checks bounds. These functions work only inside kernels.
"""

from typing import TYPE_CHECKING

from numba import config

from .compiled import aligned, aligned_zeros

if config.DISABLE_JIT and not TYPE_CHECKING:
    from .plain import (
        LANES,
        add,
        add_outer,
        load,
        multiply,
        outer,
        spread,
        store,
        subtract,
        transposed,
        zeros,
    )
else:
    from .compiled import (
        LANES,
        add,
        add_outer,
        load,
        multiply,
        outer,
        spread,
        store,
        subtract,
        transposed,
        zeros,
    )

__all__ = [
    "LANES",
    "add",
    "add_outer",
    "aligned",
    "aligned_zeros",
    "load",
    "multiply",
    "outer",
    "spread",
    "store",
    "subtract",
    "transposed",
    "zeros",
]
