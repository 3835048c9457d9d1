"""A method's runtime: wall time, less compilation and the start-up of outside programs."""

import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, Self

from numba.core import event

from jdebench.programs.clock import startup_seconds


class Compilation(event.Listener):
    """Adds up the time in which Numba compiles, or loads compiled code, on any thread."""

    def __init__(self) -> None:
        self.seconds = 0.0
        #: Told when compilation starts (True) and when it ends (False).
        self.observer: Callable[[bool], object] = lambda compiling: None
        self._depth, self._since, self._lock = 0, 0.0, threading.Lock()

    def on_start(self, event: Any) -> None:
        with self._lock:
            self._depth += 1
            if self._depth == 1:
                self._since = time.perf_counter()
                self.observer(True)

    def on_end(self, event: Any) -> None:
        with self._lock:
            self._depth -= 1
            if self._depth == 0:
                self.seconds += time.perf_counter() - self._since
                self.observer(False)


@cache
def compilation() -> Compilation:
    listener = Compilation()
    event.register("numba:compiler_lock", listener)
    return listener


class Stopwatch:
    """Adds up over several `with` blocks."""

    def __init__(self) -> None:
        self.seconds = self.startup_seconds = 0.0
        #: Whether code was compiled or imported meanwhile, as on a first call.
        self.cold = False

    def __enter__(self) -> Self:
        self._before = compilation().seconds, startup_seconds(), len(sys.modules)
        self._start = time.perf_counter()
        return self

    def __exit__(self, *error: object) -> None:
        elapsed = time.perf_counter() - self._start
        compiling, startup = compilation().seconds - self._before[0], startup_seconds() - self._before[1]
        self.seconds += max(0.0, elapsed - compiling - startup)
        self.startup_seconds += startup
        self.cold |= compiling > 0 or len(sys.modules) != self._before[2]
