"""Vector registers for Numba kernels, where the compiler will not keep running sums in them by itself.

A value is a short stack of vectors, each of `LANES` numbers. Lanes never mix except in `transposed`, so a
lane's result is that of plain scalar code, whatever the machine's width. Arrays are C-ordered, with the lanes
along their last axis; counts are constants; nothing checks bounds. These functions work only inside kernels.
"""

from numba import config

from . import compiled, plain
from .compiled import aligned as aligned
from .compiled import aligned_zeros as aligned_zeros

_used = plain if config.DISABLE_JIT else compiled

LANES = _used.LANES
zeros, load, spread, store = _used.zeros, _used.load, _used.spread, _used.store
add, subtract, multiply = _used.add, _used.subtract, _used.multiply
outer, add_outer, transposed = _used.outer, _used.add_outer, _used.transposed
