"""Running independent tasks on this machine's threads, or on a Dask cluster."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

import cloudpickle

from jdebench import __version__
from jdebench.contracts.user_code.plugins import pickled
from jdebench.core.errors import JdebenchError
from jdebench.kernels.threads import fold_in_threads, single_threaded_blas

from .resources import Resources

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
#: Tasks handed to the scheduler ahead of their results; it bounds memory on both sides.
_IN_FLIGHT = 2048


def distribute(
    task: Callable[[T], R], items: Iterable[T], collect: Callable[[T, R], object], resources: Resources
) -> None:
    """Call `collect(item, task(item))` for each item: in any order, one `collect` at a time.

    For a cluster, `task` must pickle; it carries the data, and is sent once.
    """
    if resources.scheduler:
        _on_cluster(task, items, collect, resources.scheduler)
        return
    lock = threading.Lock()

    def step(_: None, item: T) -> None:
        result = task(item)
        with lock:
            collect(item, result)

    fold_in_threads(items, lambda: None, step, resources.threads)


def _unpack(payload: bytes, version: str) -> Any:
    if version != __version__:
        raise JdebenchError(f"A worker has jdebench {__version__}, not {version}. Install the same on all.")
    return cloudpickle.loads(payload)


def _run(task: Callable[[T], R], item: T) -> R:
    with single_threaded_blas():  # Dask does not limit it
        return task(item)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise JdebenchError("A scheduler needs Dask. Install jdebench with its [dask] extra.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise JdebenchError(
            f"No Dask scheduler answered at {address} ({error}). Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from None
    return client


@contextmanager
def _explained_failures(client: Any, address: str) -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker as error:
        raise JdebenchError(f"One task killed several workers; give them more memory. {error}") from None
    except Exception as error:
        # Dask cancels every task when it loses its scheduler, or when the cluster is restarted.
        if client.status == "running" and not isinstance(error, CancelledError):
            raise
        raise JdebenchError(
            f"The Dask scheduler at {address} was lost or restarted. Start it again, and repeat the command."
        ) from None


def _send(client: Any, task: Callable[[T], R]) -> Any:
    """Submitted, not scattered: the scheduler keeps the recipe, so the data outlives any worker."""
    shared = client.submit(_unpack, pickled(task), __version__, pure=False)
    if isinstance(error := shared.exception(), ImportError | AttributeError | RuntimeError):
        raise JdebenchError(
            f"The Dask cluster cannot load the work: {str(error).strip():.300}\n"
            "Give its scheduler and workers the same Python packages as here."
        )
    return shared


def _on_cluster(
    task: Callable[[T], R], items: Iterable[T], collect: Callable[[T, R], object], address: str
) -> None:
    with _connect(address) as client, warnings.catch_warnings(), _explained_failures(client, address):
        from distributed import as_completed

        if not client.nthreads():
            print(f"Waiting for a worker to join {address} (start one with `dask worker`).", file=sys.stderr)
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = _send(client, task)
        remaining, running, finished = iter(items), {}, as_completed(loop=client.loop)

        def submit(count: int) -> None:
            for item in islice(remaining, count):
                future = client.submit(_run, shared, item, pure=False)
                running[future] = item
                finished.add(future)

        submit(_IN_FLIGHT)
        for future in finished:
            collect(running.pop(future), future.result())
            submit(1)
