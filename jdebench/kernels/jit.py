"""How every Numba kernel is compiled: serial, free of the GIL, and cached on disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
import numpy as np

from .cache import HelperAwareCache

#: Lets sums be reordered into vector lanes. Full fast-math would also assume that there is no NaN.
REORDER_SUMS = frozenset({"reassoc", "contract", "nsz"})


def kernel(function: Callable[..., Any] | None = None, /, *, fastmath: frozenset[str] = frozenset()) -> Any:
    """Compile a function for use on the engine's thread pool."""
    if function is None:
        return partial(kernel, fastmath=fastmath)
    if numba.config.DISABLE_JIT:
        # Compiled code overflows and divides by zero in silence.
        return np.errstate(all="ignore")(function)
    compiled = numba.njit(function, nogil=True, error_model="numpy", fastmath=set(fastmath) or False)
    # With no writable cache folder, compile in each process instead of failing at import.
    with suppress(RuntimeError):
        compiled._cache = HelperAwareCache(function)
    return compiled
