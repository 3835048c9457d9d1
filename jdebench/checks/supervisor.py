"""Running a method in a worker process, which can be stopped even inside compiled code.

A worker takes a second to start, so it is kept for a short while, for the next check of a test file.
"""

import atexit
import inspect
import os
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

from jdebench.contracts.catalog import load_method
from jdebench.contracts.component import Component
from jdebench.contracts.method import Method
from jdebench.contracts.user_code.plugins import pickled
from jdebench.core.messages import messages_from_child, send_to_child, worker_command
from jdebench.core.processes import child_process, describe_exit

from . import worker
from .hangs import Effort, users_lines
from .outcomes import Outcome
from .subject import Running, Stopped

T = TypeVar("T")

#: The limit on a step that is not the method's, such as a user's simulator.
_OTHER_STEP_SECONDS = 600.0
_TICK_SECONDS = 0.25
_IDLE_SECONDS = 15.0


class _Worker:
    def __init__(self) -> None:
        self._running, (ours, theirs) = ExitStack(), os.pipe()
        scratch = self._running.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self._stack_file, self.parent = Path(scratch, "stack"), os.getpid()
        command = worker_command(worker.__name__, map(str, sys.path))
        self.process = self._running.enter_context(
            child_process(command, stdin=subprocess.PIPE, stdout=theirs)
        )
        os.close(theirs)
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(ours,), daemon=True).start()
        self.reusable = False

    def _read(self, descriptor: int) -> None:
        for message in messages_from_child(descriptor):
            self._messages.put(message)

    def _stopped(self, cause: str, running: Running | None) -> Stopped:
        lines = users_lines(self._stack_file.read_text(errors="replace")) if self._stack_file.exists() else []
        return Stopped("\n".join([cause, *lines]), *([running.case] if running else []))

    def _next_message(self, running: Running | None) -> Any:
        effort, limit = Effort(self.process.pid), running.seconds if running else _OTHER_STEP_SECONDS
        while True:
            status = self.process.poll()
            with suppress(queue.Empty):
                return self._messages.get(timeout=_TICK_SECONDS)
            if status is not None:
                raise self._stopped(f"It crashed: the process {describe_exit(status)}", running)
            if effort.after(_TICK_SECONDS) > limit:
                if worker.STACK_SIGNAL and self._stack_file.exists():
                    self.process.send_signal(worker.STACK_SIGNAL)
                    time.sleep(_TICK_SECONDS)
                raise self._stopped(
                    f"It had not returned after {limit:.0f} s. Give every loop a limit.", running
                )

    def results(self, content: bytes) -> Iterator[Any]:
        self.reusable, running, error = False, None, None
        place = str(Path.cwd()), list(map(str, sys.path)), dict(os.environ)
        send_to_child(self.process.stdin, worker.Order(content, *place, str(self._stack_file)))
        while not isinstance(message := self._next_message(running), worker.Finished):
            if isinstance(message, worker.Result):
                yield message.value
            elif isinstance(message, Exception):
                error = message
            else:
                running = message
        self.reusable = message.reusable
        if error:
            raise error

    def stop(self) -> None:
        self._running.close()


_idle: dict[_Worker, threading.Timer] = {}


def _claim(idle: _Worker) -> bool:
    """Take a worker off the idle list, unless another thread has, or it belongs to a process that forked."""
    timer = _idle.pop(idle, None) if idle.parent == os.getpid() else None
    if timer:
        timer.cancel()
    return timer is not None


def _dismiss(idle: _Worker) -> None:
    if _claim(idle):
        idle.stop()


@atexit.register
def _dismiss_all() -> None:
    for idle in list(_idle):
        _dismiss(idle)


def _in_worker(content: bytes) -> Iterator[Any]:
    living = (idle for idle in list(_idle) if idle.process.poll() is None)
    chosen = next(filter(_claim, living), None) or _Worker()
    try:
        yield from chosen.results(content)
    finally:
        if chosen.reusable:
            timer = _idle[chosen] = threading.Timer(_IDLE_SECONDS, _dismiss, [chosen])
            timer.daemon = True
            timer.start()
        else:
            chosen.stop()


def _with_source(order: tuple[Any, ...], components: list[Any]) -> bytes:
    """Pickle the user's functions as they are now, which may differ from their file."""
    functions = (inspect.unwrap(each.function) for each in components if isinstance(each, Component))
    names = {function.__module__ for function in functions} - cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as registered:
        for module in map(sys.modules.get, names):
            if module and worker.is_users_own(module):
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return pickled(order)
        except Exception as error:
            raise worker.Unloadable(str(error)) from None


def supervised(
    job: Callable[..., Iterator[T]],
    method: str | Method,
    settings: Mapping[str, Any],
    *arguments: Any,
    in_process: bool = False,
) -> Iterator[T | Outcome]:
    """Yield what `job(method, announce, *arguments)` yields. Raises `Stopped` after a hang or a crash."""
    if not in_process:
        listed = [item for argument in arguments if isinstance(argument, list) for item in argument]
        try:
            yield from _in_worker(_with_source((job, method, settings, arguments), [method, *listed]))
            return
        except worker.Unloadable as reason:
            yield Outcome(
                "process",
                "note",
                f"The method cannot be sent to another process ({reason}), so it runs in this one, where a "
                "hang is not stopped. Name it as path/file.py:name.",
            )
    yield from job(load_method(method, **settings), lambda running: None, *arguments)
