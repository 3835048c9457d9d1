"""Running tasks in worker processes, so that a crash or a hang costs one method one replicate.

A worker reports after every step, so the supervisor always knows what it was doing when it died.
"""

import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from multiprocessing.connection import Pipe, wait

from jdebench.core.errors import JdebenchError

from .replicate import Cell, Task
from .store import Outcome
from .worker import READY, Brief

Collect = Callable[[Cell, Outcome], None]

_TICK_SECONDS = 0.1
_MOST_TASKS_AT_ONCE = 20
_START = "import sys; sys.path[:] = sys.argv[3:]; from jdebench.study.execution.worker import main; main()"
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


class _Worker:
    def __init__(self, brief: Brief) -> None:
        self.connection, theirs = Pipe()
        watched, self._lifeline = os.pipe()
        descriptors = theirs.fileno(), watched
        self.process = subprocess.Popen(
            [sys.executable, "-u", "-c", _START, *map(str, descriptors), *brief.search_path],
            pass_fds=descriptors,
            stdin=subprocess.DEVNULL,
            cwd=brief.folder,
            env=os.environ | dict.fromkeys(_THREAD_LIMITS, str(brief.threads)),
            # Its own group: Ctrl-C reaches only us, and stopping it stops the programs that it started.
            process_group=0,
        )
        theirs.close()
        os.close(watched)
        #: The first task is under way; its cells are dropped as they finish.
        self.tasks: deque[Task] = deque()
        self.ready = self.drawn = False
        self.since, self.compiling_since = time.monotonic(), 0.0

    def send(self, message: object) -> None:
        with suppress(ConnectionError):  # Reading tells us that it died.
            self.connection.send(message)

    def give(self, tasks: list[Task]) -> None:
        self.tasks.extend(tasks)
        self.since = time.monotonic()
        self.send(tasks)

    def handle(self, message: object, collect: Collect) -> None:
        now = time.monotonic()
        if isinstance(message, JdebenchError):
            raise message
        if isinstance(message, bool):
            self.since += 0 if message else now - self.compiling_since
            self.compiling_since = now if message else 0.0
            return
        self.since, self.compiling_since = now, self.compiling_since and now
        if isinstance(message, Outcome):
            self.finish_cell(message, collect)
        elif message == READY:
            self.ready = True
        else:
            self.drawn = True

    def finish_cell(self, outcome: Outcome, collect: Collect) -> None:
        replicate, cells, begun = self.tasks.popleft()
        collect(cells[0], outcome)
        if cells[1:]:
            self.tasks.appendleft(Task(replicate, cells[1:], begun))
        else:
            self.drawn = False

    def overdue(self, timeout: float | None) -> bool:
        busy = bool(self.tasks) and not self.compiling_since
        return timeout is not None and busy and time.monotonic() - self.since > timeout

    def fail_current(self, cause: str, collect: Collect) -> None:
        """Blame the method under way or, while the data was being drawn, the whole replicate."""
        if self.tasks:
            replicate, cells, _ = self.tasks[0]
            count, cause = (1, cause) if self.drawn else (len(cells), f"Simulating: {cause}")
            for _ in range(count):
                self.finish_cell(Outcome(replicate, "failed", cause), collect)

    def ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        status = self.process.returncode
        if status is None or status >= 0:
            return f"The worker process crashed with exit status {status}."
        hint = " The system may have run out of memory." if -status == signal.SIGKILL else ""
        return f"The worker process crashed: {signal.strsignal(-status)} (signal {-status}).{hint}"

    def stop(self) -> None:
        import psutil

        # An outside program may have left the worker's group.
        with suppress(psutil.Error):
            if self.tasks and self.process.poll() is None:
                for child in psutil.Process(self.process.pid).children(recursive=True):
                    child.kill()
        self.connection.close()
        if self.ready and not self.tasks:
            with suppress(subprocess.TimeoutExpired):  # Lets it close the files that a method left open.
                self.process.wait(5)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._lifeline)


def _listen(worker: _Worker, timeout: float | None, collect: Collect) -> str | None:
    """Take in the worker's messages. Returns the cause if it must be replaced."""
    try:
        exited = worker.process.poll() is not None
        while worker.connection.poll():
            worker.handle(worker.connection.recv(), collect)
    except (EOFError, ConnectionError):
        exited = True
    if exited:
        if not worker.ready:
            raise JdebenchError(f"A method or simulator could not be loaded. {worker.ending()}")
        return worker.ending()
    return f"Timed out after {timeout:g} s." if worker.overdue(timeout) else None


def supervise(
    tasks: Iterable[Task], brief: Brief, count: int, collect: Collect, tick: Callable[[], None]
) -> None:
    """Run the tasks on `count` workers. `tick` is called several times a second."""
    waiting = deque(tasks)
    workers: list[_Worker] = []
    began = time.monotonic()
    try:
        while waiting or any(worker.tasks for worker in workers):
            fresh = len(workers)
            # A worker takes a second to start, so a short study does not fill a large machine.
            worthwhile = min(count, 4 << min(int(time.monotonic() - began), 10))
            while len(workers) < min(
                worthwhile, len(waiting) + sum(bool(worker.tasks) for worker in workers)
            ):
                workers.append(_Worker(brief))
            for worker in workers[fresh:]:
                worker.send(brief)
            for worker in workers:
                if worker.ready and not worker.tasks and waiting:
                    # Shares shrink toward the end, so that the workers finish together.
                    share = max(1, min(len(waiting) // (8 * count), _MOST_TASKS_AT_ONCE))
                    worker.give([waiting.popleft() for _ in range(share)])
            wait([worker.connection for worker in workers], _TICK_SECONDS)
            for worker in workers[:]:
                if cause := _listen(worker, brief.timeout, collect):
                    workers.remove(worker)
                    worker.stop()
                    worker.fail_current(cause, collect)
                    waiting.extendleft(reversed(worker.tasks))
            tick()
    finally:
        for worker in workers:
            worker.connection.close()
        for worker in workers:
            worker.stop()
