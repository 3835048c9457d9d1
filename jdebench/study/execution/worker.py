"""A worker process: it runs the tasks that its supervisor sends, and reports after every step.

The supervisor sends the setup, and then lists of tasks, the name of a plugin to load, or a new setup.

Messages to the supervisor: READY after loading; IMPORTING, which restarts its clock; None when a task's data
is drawn; an Outcome for each cell; True and False around compilation; or the JdebenchError of a failed load.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import IO, NamedTuple

from jdebench.core.errors import JdebenchError, describe_failure
from jdebench.core.messages import Send, answer_parent

from .digests import file_digest

READY, IMPORTING = "ready", "importing"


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


def _serve(incoming: IO[bytes], send: Send) -> None:
    from jdebench.evaluation.stopwatch import compilation

    from .replicate import Replicator

    def set_up() -> Replicator:
        with _loading(setup):
            found = Replicator(*pickle.loads(setup.components), setup.threads)  # type: ignore[call-arg]
            if plugin:
                found.load(plugin)
        return found

    setup, plugin = pickle.load(incoming), ""
    replicator = set_up()
    if setup.timeout is not None:
        compilation().observer = send
        # A library's first import is no more the method's time than compilation is.
        once = cache(lambda module: send(IMPORTING))
        sys.addaudithook(lambda event, arguments: event == "import" and once(arguments[0]))
    send(READY)
    while True:
        if isinstance(order := pickle.load(incoming), str):
            with _loading(setup):
                replicator.load(plugin := order)
            send(READY)
        elif isinstance(order, WorkerSetup):
            setup = order
            replicator = set_up()
            send(READY)
        else:
            for task in order:
                for step in replicator.run(task):
                    send(step)


def _serve_or_refuse(incoming: IO[bytes], send: Send) -> None:
    try:
        _serve(incoming, send)
    except JdebenchError as error:
        send(JdebenchError(str(error)))


def main() -> None:
    answer_parent(_serve_or_refuse)
