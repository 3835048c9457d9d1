"""How every Numba kernel is compiled: serial, free of the GIL, and cached on disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
import numpy as np

from .cache import HelperAwareCache

REORDER_SUMS = frozenset({"reassoc", "contract", "nsz"})
"""Lets a kernel's sums be reordered into vector lanes. Full fast-math would also assume there is no NaN."""


def kernel(function: Callable[..., Any] | None = None, /, *, fastmath: frozenset[str] = frozenset()) -> Any:
    """Compile a function with Numba: serial, free of the GIL, and cached on disk.

    The cache notices edits to helpers in other files.

    Args:
        function: A function of arrays and numbers.
        fastmath: Numba's fast-math flags, such as `REORDER_SUMS`.

    Returns:
        The compiled function, which several threads may call at once.

    Examples:
        >>> @kernels.kernel(fastmath=kernels.REORDER_SUMS)
        ... def sum_of_squares(values):
        ...     return (values * values).sum()
    """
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
