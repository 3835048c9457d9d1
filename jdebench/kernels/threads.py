"""The thread pool. Kernels release the GIL, so plain threads run them side by side."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import TypeVar

import numpy  # noqa: F401  (threadpoolctl sees only a BLAS that is already loaded)
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")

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
    """Share out items among threads, each of which keeps a state of its own.

    Args:
        items: The pieces of work.
        start: Makes a thread's state.
        step: `step(state, item)` updates that state.
        threads: How many threads to use.

    Returns:
        The threads' states.

    Examples:
        >>> sum(map(sum, kernels.fold_in_threads(range(5), list, list.append, threads=2)))
        10
    """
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
    """Call a function on each item, in several threads.

    Args:
        function: A function of one item.
        items: The pieces of work.
        threads: How many threads to use. Pass on the `threads` that your method is given.

    Returns:
        The results, in the order of `items`.

    Examples:
        >>> kernels.map_in_threads(abs, [-1, 2, -3], threads=2)
        [1, 2, 3]
    """
    numbered = list(enumerate(items))
    results: dict[int, R] = {}

    def step(_: None, entry: tuple[int, T]) -> None:
        results[entry[0]] = function(entry[1])

    fold_in_threads(numbered, lambda: None, step, min(threads, len(numbered)))
    return [results[position] for position, _ in numbered]
