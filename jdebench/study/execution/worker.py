"""A worker process: it runs the tasks that its supervisor sends, and reports after every step.

The supervisor sends the setup, and then lists of tasks, or the name of a plugin to load.

Messages to the supervisor: READY after loading; IMPORTING, which restarts its clock; None when a task's data
is drawn; an Outcome for each cell; True and False around compilation; or the JdebenchError of a failed load.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import BinaryIO, NamedTuple

from jdebench.core.errors import JdebenchError, describe_failure

from .digests import file_digest

READY, IMPORTING = "ready", "importing"
#: Messages follow this line. What comes before it was printed while Python started.
FIRST_LINE = b"jdebench worker\n"


class WorkerSetup(NamedTuple):
    """All that another process needs to run a plan's tasks."""

    #: The planned scenarios and methods, pickled apart since loading them runs the user's code.
    components: bytes
    #: For each method, the plugin that it comes from.
    plugins: list[str]
    #: The digests that the source files had when the keys were made.
    files: dict[str, str | None]
    search_path: list[str]
    folder: str
    threads: int
    timeout: float | None


@contextmanager
def _loading(setup: WorkerSetup) -> Iterator[None]:
    try:
        yield
    except JdebenchError:
        raise
    except Exception as error:
        raise JdebenchError(
            f"A worker process cannot load a method or simulator: {describe_failure(error)}\n"
            "Put it in a file and name it path/file.py:name, or run with workers=0."
        ) from error
    for file, digest in setup.files.items():
        if file_digest(file) != digest:
            raise JdebenchError(f"{file} was edited meanwhile. Repeat the command in a new Python process.")


def _serve(incoming: BinaryIO, send: Callable[[object], None]) -> None:
    from jdebench.evaluation.stopwatch import compilation

    from .replicate import Replicator

    setup = pickle.load(incoming)
    with _loading(setup):
        replicator = Replicator(*pickle.loads(setup.components), setup.threads)  # type: ignore[call-arg]
    if setup.timeout is not None:
        compilation().observer = send
        # A library's first import is no more the method's time than compilation is.
        once = cache(lambda module: send(IMPORTING))
        sys.addaudithook(lambda event, arguments: event == "import" and once(arguments[0]))
    send(READY)
    while True:
        if isinstance(order := pickle.load(incoming), str):
            with _loading(setup):
                replicator.load(order)
            send(READY)
            continue
        for task in order:
            for step in replicator.run(task):
                send(step)


def main() -> None:
    # Standard input and output carry the messages, so a method reads nothing and prints to standard error.
    incoming, outgoing, lock = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), threading.RLock()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: object) -> None:
        with lock:
            outgoing.write(pickle.dumps(message))
            outgoing.flush()

    outgoing.write(FIRST_LINE)
    with suppress(EOFError, ConnectionError):
        try:
            _serve(incoming, send)
        except JdebenchError as error:
            send(JdebenchError(str(error)))
