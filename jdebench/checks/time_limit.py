"""Stopping a method that never returns, such as a Newton loop on separated classes."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

#: A method that only waits uses no CPU. It gets this many times the limit in wall time.
_WALL_FACTOR = 6


class TimeLimitExceeded(BaseException):
    """Not an Exception, so that a method's own `except Exception` cannot swallow it."""


def _cpu_seconds() -> float:
    """Of this process and its running children. Unlike wall time, it does not grow on a busy machine."""
    total = time.process_time()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:2])
    return total


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeLimitExceeded in the block after `seconds`, where the alarm signal is ours to use."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not (in_main_thread and hasattr(signal, "setitimer")) or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return
    started, cpu_at_first_tick = time.monotonic(), None

    def tick(*_: object) -> None:
        nonlocal cpu_at_first_tick
        cpu = _cpu_seconds()
        cpu_at_first_tick = cpu_at_first_tick or cpu
        if cpu - cpu_at_first_tick > seconds or time.monotonic() - started > _WALL_FACTOR * seconds:
            raise TimeLimitExceeded

    previous = signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
