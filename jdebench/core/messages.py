"""Pickled messages between a Python child process and its parent, on the child's standard streams."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any

#: Messages follow this line. What comes before it was printed while Python started.
_FIRST_LINE = b"jdebench worker\n"

Send = Callable[[object], None]


def worker_command(module: str, search_path: Iterable[str]) -> list[str]:
    """The command that runs `main` of this module."""
    start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    return [sys.executable, "-u", "-c", start, *search_path]


def answer_parent(serve: Callable[[IO[bytes], Send], None]) -> None:
    """In the child: `serve` reads from its first argument and replies with its second."""
    # Standard input and output carry the messages, so a method reads nothing and prints to standard error.
    incoming, outgoing, lock = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), threading.RLock()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(message: object) -> None:
        with lock:
            outgoing.write(pickle.dumps(message))
            outgoing.flush()

    outgoing.write(_FIRST_LINE)
    with suppress(EOFError, ConnectionError):
        serve(incoming, send)


def send_to_child(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    with suppress(OSError):  # Its exit status tells us that it died.
        pipe.write(pickle.dumps(message))
        pipe.flush()


def messages_from_child(descriptor: int) -> Iterator[Any]:
    """All that the child sends, until it ends."""
    with os.fdopen(descriptor, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError):
        while (line := pipe.readline()) and not line.endswith(_FIRST_LINE):
            pass
        while True:
            yield pickle.load(pipe)
