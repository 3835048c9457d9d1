"""A worker process: it runs the tasks that its supervisor sends, and reports after every step.

Messages to the supervisor: READY, which also restarts its clock; None when a task's data is drawn; an Outcome
for each cell; True and False around compilation; or the JdebenchError that stops it from starting.
"""

import os
import pickle
import signal
import sys
import threading
from functools import cache
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from jdebench.core.errors import JdebenchError, describe_failure

from .sources import file_digest

READY = "ready"


class Brief(NamedTuple):
    """All that another process needs to run a plan's tasks."""

    #: The planned scenarios and methods, pickled apart since loading them runs the user's code.
    components: bytes
    #: The digests that the source files had when the keys were made.
    files: dict[str, str | None]
    search_path: list[str]
    folder: str
    threads: int
    timeout: float | None


def _load(brief: Brief) -> Any:
    from .replicate import Replicator

    try:
        replicator = Replicator(*pickle.loads(brief.components), brief.threads)  # type: ignore[call-arg]
    except JdebenchError:
        raise
    except Exception as error:
        raise JdebenchError(
            f"A worker process cannot load a method or simulator: {describe_failure(error)}\n"
            "Put it in a file and name it path/file.py:name, or run with workers=0."
        ) from error
    for file, digest in brief.files.items():
        if file_digest(file) != digest:
            raise JdebenchError(f"{file} was edited while the study ran. Repeat the command to resume.")
    return replicator


def _serve(connection: Connection) -> None:
    from jdebench.evaluation.stopwatch import compilation

    brief = connection.recv()
    try:
        replicator = _load(brief)
    except JdebenchError as error:
        connection.send(JdebenchError(str(error)))
        return
    lock = threading.RLock()

    def send(message: object) -> None:
        with lock:
            connection.send(message)

    if brief.timeout is not None:
        compilation().observer = send
        # A library's first import is no more the method's time than compilation is.
        once = cache(lambda module: send(READY))
        sys.addaudithook(lambda event, arguments: event == "import" and once(arguments[0]))
    send(READY)
    while True:
        for task in connection.recv():
            for step in replicator.run(task):
                send(step)


def _die_with_supervisor(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    channel, lifeline = map(int, sys.argv[1:3])
    for descriptor in (channel, lifeline):
        # A program that a method starts must not keep these open after a crash.
        os.set_inheritable(descriptor, False)
    threading.Thread(target=_die_with_supervisor, args=(lifeline,), daemon=True).start()
    try:
        _serve(Connection(channel))
    except (EOFError, ConnectionError):
        return
