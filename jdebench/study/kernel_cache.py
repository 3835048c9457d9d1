"""Keeping a user's `numba.njit(cache=True)` from serving stale machine code in a study.

Numba's disk cache watches only the file that defines a function. An edited helper or constant in another
file would change our key, and the old code would then compute the "new" result.
"""

from functools import cache
from typing import Any

from numba.core.dispatcher import Dispatcher

from .sources import in_library, is_framework


@cache
def distrust_users_caches() -> None:
    """From now on in this process, a user's functions are compiled afresh."""
    enable = Dispatcher.enable_caching

    def enable_unless_users(dispatcher: Any) -> None:
        function = dispatcher.py_func
        if is_framework(function.__module__ or "") or in_library(function.__code__.co_filename):
            enable(dispatcher)

    Dispatcher.enable_caching = enable_unless_users
