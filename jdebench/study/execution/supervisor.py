"""Running tasks in worker processes, so that a crash or a hang costs one method one replicate.

A worker reports after every step, so the supervisor always knows what it was doing when it died.
It runs the built-ins first and then at most one plugin, so that no plugin can reach another's methods.
"""

import os
import subprocess
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress

from jdebench.core.errors import JdebenchError
from jdebench.core.messages import messages_from_child, send_to_child, worker_command
from jdebench.core.processes import child_process, describe_exit, thread_limits, was_told_to_stop

from .replicate import Cell, Task
from .store import Outcome
from .worker import READY, WorkerSetup

Collect = Callable[[Cell, Outcome], None]

_TICK_SECONDS = 0.1
_MOST_TASKS_AT_ONCE = 20
#: A worker that is told to stop this often at one place is taken to stop itself.
_MOST_STOPS = 3


class _Worker:
    def __init__(self, setup: WorkerSetup, news: threading.Event) -> None:
        """`news` is set whenever a message arrives."""
        self._running, (ours, theirs) = ExitStack(), os.pipe()
        command = worker_command(WorkerSetup.__module__, setup.search_path)
        limits = thread_limits(setup.threads)
        self.process = self._running.enter_context(
            child_process(command, environment=limits, cwd=setup.folder, stdin=subprocess.PIPE, stdout=theirs)
        )
        os.close(theirs)
        self.messages: deque[object] = deque()
        # Windows cannot wait on several pipes at once, so each has a thread.
        self.reader = threading.Thread(target=self._read, args=(ours, news), daemon=True)
        self.reader.start()
        #: The first task is under way; its cells are dropped as they finish.
        self.tasks: deque[Task] = deque()
        self.plugin = ""
        self.drawn = False
        #: Setups and plugins that it has yet to load.
        self.loading = 0
        self.since, self.compiling_since = time.monotonic(), 0.0

    @property
    def ready(self) -> bool:
        return not self.loading

    def _read(self, descriptor: int, news: threading.Event) -> None:
        for message in messages_from_child(descriptor):
            self.messages.append(message)
            news.set()

    def send(self, message: object) -> None:
        send_to_child(self.process.stdin, message)

    def load(self, plugin: str) -> None:
        self.plugin = plugin
        self.loading += 1
        self.send(plugin)

    def set_up(self, setup: WorkerSetup) -> None:
        self.loading += 1
        self.send(setup)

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
            self.loading -= 1
        elif message is None:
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

    def dismiss(self) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()

    def stop(self) -> None:
        if self.ready and not self.tasks:
            with suppress(subprocess.TimeoutExpired):  # Lets it close the files that a method left open.
                self.process.wait(5)
        self.kill()

    def kill(self) -> None:
        self._running.close()


class WorkerPool:
    """Idle workers, kept from one plan to the next. All the plans must have the same threads and timeout."""

    def __init__(self) -> None:
        self.idle: list[_Worker] = []
        self.news = threading.Event()

    def take(self, setup: WorkerSetup) -> _Worker:
        while self.idle:
            if (worker := self.idle.pop()).process.poll() is None:
                return worker
            worker.kill()
        return _Worker(setup, self.news)

    def close(self) -> None:
        _stop(self.idle)
        self.idle = []


def _stop(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.dismiss()
    for worker in workers:
        worker.stop()


def _listen(
    worker: _Worker, timeout: float | None, collect: Collect, stops: Counter[object], count: int
) -> bool:
    """Take in the worker's messages. If it died or overran, record that failure and return False."""
    if (status := worker.process.poll()) is not None:
        worker.kill()
        worker.reader.join(5)
    while worker.messages:
        worker.handle(worker.messages.popleft(), collect)
    if status is None:
        if overdue := worker.overdue(timeout):
            worker.fail_current(f"Timed out after {timeout:g} s.", collect)
        return not overdue
    if was_told_to_stop(status):
        # Slurm signals every process of a job that it preempts, requeues or warns of its time limit.
        stops[place := worker.tasks[0][:2] if worker.tasks else worker.plugin] += 1
        # One signal may stop all `count` workers while they load the same plugin.
        if stops[place] < _MOST_STOPS * (1 if worker.tasks else count):
            return False
    cause = f"The worker process crashed: it {describe_exit(status)}"
    if not worker.ready:
        raise JdebenchError(f"A method or simulator could not be loaded. {cause}")
    worker.fail_current(cause, collect)
    return False


def _by_plugin(tasks: Iterable[Task], plugins: list[str]) -> dict[str, deque[Task]]:
    queues: dict[str, deque[Task]] = defaultdict(deque)
    for task in tasks:
        for plugin in dict.fromkeys(plugins[cell.method] for cell in task.cells):
            cells = tuple(cell for cell in task.cells if plugins[cell.method] == plugin)
            queues[plugin].append(task._replace(cells=cells))
    return queues


def _staggered(tasks: list[Task], share: float) -> list[Task]:
    """Start this share of the way through each task's methods.

    Workers then compile different built-ins at a time, and take the others from Numba's cache.
    """
    starts = (int(share * len(task.cells)) for task in tasks)
    return [
        task._replace(cells=task.cells[start:] + task.cells[:start])
        for task, start in zip(tasks, starts, strict=True)
    ]


def _assign(worker: _Worker, waiting: dict[str, deque[Task]], workers: list[_Worker], count: int) -> bool:
    """Give an idle worker tasks, or a plugin to load. Returns False if only other plugins have work left."""
    if queue := waiting[worker.plugin]:
        # Shares shrink toward the end, so that the workers finish together.
        share = max(1, min(len(queue) // (8 * count), _MOST_TASKS_AT_ONCE))
        tasks = [queue.popleft() for _ in range(share)]
        worker.give(tasks if worker.plugin else _staggered(tasks, workers.index(worker) / len(workers)))
    elif not worker.plugin:
        hosts = Counter(other.plugin for other in workers)
        worker.load(max(waiting, key=lambda plugin: len(waiting[plugin]) / (1 + hosts[plugin])))
    else:
        return False
    return True


def supervise(
    tasks: Iterable[Task],
    setup: WorkerSetup,
    count: int,
    collect: Collect,
    tick: Callable[[], None],
    pool: WorkerPool | None = None,
) -> None:
    """Run the tasks on `count` workers, which then go to `pool`. `tick` is called several times a second."""
    waiting, stops = _by_plugin(tasks, setup.plugins), Counter[object]()
    workers: list[_Worker] = []
    began, source = time.monotonic(), pool or WorkerPool()
    news, at_hand = source.news, len(source.idle)
    try:
        while needed := sum(map(len, waiting.values())) + sum(bool(worker.tasks) for worker in workers):
            fresh = len(workers)
            # A worker takes a second to start, so a short study does not fill a large machine.
            worthwhile = min(count, max(at_hand, 4 << min(int(time.monotonic() - began), 10)))
            while len(workers) < min(worthwhile, needed):
                workers.append(source.take(setup))
            for worker in workers[fresh:]:
                worker.set_up(setup)
            for worker in workers[:]:
                is_idle = worker.ready and not worker.tasks
                if is_idle and any(waiting.values()) and not _assign(worker, waiting, workers, count):
                    workers.remove(worker)
                    worker.dismiss()
                    worker.stop()
            news.wait(_TICK_SECONDS)
            news.clear()
            for worker in workers[:]:
                if not _listen(worker, setup.timeout, collect, stops, count):
                    workers.remove(worker)
                    worker.kill()
                    waiting[worker.plugin].extendleft(reversed(worker.tasks))
            tick()
        if pool:
            pool.idle += workers
            workers = []
    finally:
        _stop(workers)
