"""The time that outside programs take to start, which a study keeps out of their runtime."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Launch:
    #: What the program says that its scoring took. The rest of the launch is start-up.
    working_seconds: float | None = None
    most_at_once: int = 1


_lock = threading.Lock()
_running: set[Launch] = set()
_total = 0.0


def startup_seconds() -> float:
    """Wall time that this process has spent so far on starting programs and passing files to them."""
    return _total


@contextmanager
def timed_launch() -> Iterator[Launch]:
    global _total
    launch, start = Launch(), time.perf_counter()
    with _lock:
        _running.add(launch)
        for other in _running:
            other.most_at_once = max(other.most_at_once, len(_running))
    try:
        yield launch
    finally:
        elapsed = time.perf_counter() - start
        with _lock:
            _running.remove(launch)
            if launch.working_seconds is not None:
                # Launches side by side share the same wall time.
                _total += max(0.0, elapsed - launch.working_seconds) / launch.most_at_once
