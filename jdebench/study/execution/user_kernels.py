"""Keeping a user's `numba.njit(cache=True)` from serving stale machine code in a study.

Numba's disk cache watches only the file that defines a function. An edited helper or constant in another
file would change our key, and the old code would then compute the "new" result.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.caching import Cache

from .sources import in_library, is_framework


@contextmanager
def compiled_afresh() -> Iterator[None]:
    """Meanwhile, a user's functions are compiled and never loaded from Numba's cache."""
    cache: Any = Cache
    load = cache.load_overload

    def load_unless_users(self: Any, *arguments: Any) -> Any:
        function = self._py_func
        trusted = is_framework(function.__module__ or "") or in_library(function.__code__.co_filename)
        return load(self, *arguments) if trusted else None

    cache.load_overload = load_unless_users
    try:
        yield
    finally:
        cache.load_overload = load
