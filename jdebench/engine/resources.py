"""Settings that change speed and never results, and the thread pool that applies them."""

import ctypes
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from typing import TypeVar

import numpy  # noqa: F401  (threadpoolctl sees only a BLAS that is already loaded)
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

_SHORTEST_SHARED_STEP = 3.5e-4


def available_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Resources:
    threads: int = field(default_factory=available_threads)
    #: Genes along a tile's side.
    tile: int = 512
    progress: bool = False
    #: Address of a Dask scheduler that takes the permutations, or the tiles when there are none.
    scheduler: str | None = None

    def for_steps_of(self, seconds: float) -> "Resources":
        """Steps this short are mostly Python, so further threads would only wait on each other."""
        return replace(self, threads=1) if seconds < _SHORTEST_SHARED_STEP else self

    def for_one_task(self) -> "Resources":
        """What one of many concurrent tasks may use."""
        return Resources(threads=1, tile=self.tile)


def _keep_freed_memory() -> None:
    """glibc would return each temporary array to the system, and fault it in again for the next tile.

    That makes a formula several times slower, above all under the settings that Dask gives its workers.
    These limits are the highest to which glibc would raise its own.
    """
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    if mallopt:
        trim_threshold, mmap_threshold = -1, -3
        mallopt(mmap_threshold, 32 << 20)
        mallopt(trim_threshold, 64 << 20)


_keep_freed_memory()

_controller = cache(ThreadpoolController)
_blas_lock = threading.Lock()
_blas_limits: list = []


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Hold BLAS to one thread: tiles are small, and our own threads already fill the cores."""
    with _blas_lock:
        _blas_limits.append(None if _blas_limits else _controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        # The limit is global, so only the last of several overlapping users may lift it.
        with _blas_lock:
            if limit := _blas_limits.pop():
                limit.restore_original_limits()


def fold_in_threads(
    items: Iterable[T], start: Callable[[], R], step: Callable[[R, T], object], threads: int
) -> list[R]:
    """Share out `items`: each thread makes a state with `start` and updates it with `step`."""
    remaining, lock, stop = iter(items), threading.Lock(), threading.Event()

    def work() -> R:
        try:
            state = start()
            while not stop.is_set():
                with lock:
                    taken = list(islice(remaining, 1))
                if not taken:
                    break
                step(state, taken[0])
            return state
        except BaseException:
            stop.set()
            raise

    with single_threaded_blas():
        if threads <= 1:
            return [work()]
        with ThreadPoolExecutor(threads - 1) as pool:
            others = [pool.submit(work) for _ in range(threads - 1)]
            return [work(), *(future.result() for future in others)]


def map_in_threads(function: Callable[[T], R], items: Iterable[T], threads: int) -> list[R]:
    """`[function(item) for item in items]` on the thread pool."""
    numbered = list(enumerate(items))
    results: dict[int, R] = {}

    def step(_: None, entry: tuple[int, T]) -> None:
        results[entry[0]] = function(entry[1])

    fold_in_threads(numbered, lambda: None, step, min(threads, len(numbered)))
    return [results[position] for position, _ in numbered]
