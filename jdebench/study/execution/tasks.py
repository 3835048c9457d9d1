"""Computing what the store lacks: in this process, on workers, or in a Hydra launcher's jobs."""

import math
import pickle
import sys
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from tqdm import tqdm

from jdebench.contracts.user_code.plugins import pickled
from jdebench.core.cores import available_threads
from jdebench.core.errors import JdebenchError, describe_failure
from jdebench.core.progress import progress_bar
from jdebench.study.planning.plan import Plan

from .replicate import Cell, Replicator, Task, plugin_of
from .store import Outcome, Store
from .supervisor import WorkerPool, supervise
from .worker import WorkerSetup

Stored = Mapping[str, Mapping[int, Outcome]]

#: A failure is stored once we outlive it by this long: a scheduler that ends a job may kill its worker first.
_DOUBT_SECONDS = 5.0
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def read_cells(store: Store, cells: Iterable[Cell]) -> Stored:
    return {key: store.read(key) for key in {cell.key for cell in cells}}


def _unfinished(wanted: Iterable[tuple[int, Iterable[Cell]]], stored: Stored) -> list[Task]:
    tasks = []
    for replicate, cells in wanted:
        if left := tuple(cell for cell in cells if not cell.is_served_by(stored[cell.key].get(replicate))):
            begun = {cell.key: stored[cell.key][replicate] for cell in left if replicate in stored[cell.key]}
            tasks.append(Task(replicate, left, begun))
    return tasks


def missing_tasks(cells: Iterable[Cell], stored: Stored) -> list[Task]:
    wanted: dict[tuple[int, int], dict[str, Cell]] = defaultdict(dict)
    for cell in cells:
        for replicate in range(cell.replicates):
            wanted[cell.scenario, replicate][cell.key] = cell
    return _unfinished(
        ((replicate, found.values()) for (_, replicate), found in sorted(wanted.items())), stored
    )


def recheck_tasks(cells: Iterable[Cell], store: Store) -> list[Task]:
    """The replicates to compute again before earlier results of a user's code or file are reused."""
    wanted: dict[tuple[int, int], dict[str, Cell]] = defaultdict(dict)
    for cell in cells:
        for replicate in store.to_recheck(cell.key, cell.replicates):
            wanted[cell.scenario, replicate][cell.key] = cell._replace(genes=False, recheck=True)
    return [Task(replicate, tuple(found.values()), {}) for (_, replicate), found in sorted(wanted.items())]


def never_stored_tasks(cells: list[Cell], store: Store) -> list[Task]:
    """The work that is missing however the rechecks turn out."""
    stored = {cell.key: store.read(cell.key, unchecked=True) for cell in cells}
    tasks = (
        Task(task.replicate, tuple(cell for cell in task.cells if cell.key not in task.begun), {})
        for task in missing_tasks(cells, stored)
    )
    return [task for task in tasks if task.cells]


def distrust_changed_methods(plan: Plan, store: Store) -> None:
    """A change that shows in one scenario may hide in the other replicates of every scenario."""
    refuted = {cell.key: store.refuted_runs(cell.key) for cell in plan.cells}
    by_method: dict[str, set[str]] = defaultdict(set)
    for cell in plan.cells:
        by_method[plan.methods[cell.method].name] |= refuted[cell.key]
    for cell in plan.cells:
        store.distrust(cell.key, by_method[plan.methods[cell.method].name])


def still_missing(tasks: list[Task], store: Store) -> list[Task]:
    stored = read_cells(store, (cell for task in tasks for cell in task.cells))
    return _unfinished(((task.replicate, task.cells) for task in tasks), stored)


def count_evaluations(tasks: list[Task]) -> int:
    return sum(len(task.cells) for task in tasks)


def in_rounds(tasks: list[Task]) -> list[Task]:
    """Every scenario in turn, so that the work done so far tells how long the rest will take.

    Rounds double in length, since the store writes a file for each scenario that is under way.
    """
    seen = Counter[int]()

    def place(task: Task) -> tuple[int, float]:
        seen[scenario := task.cells[0].scenario] += 1
        # Steps of the golden ratio mix the cheap end of a sweep with its expensive end.
        return (seen[scenario] - 1).bit_length(), scenario * _GOLDEN_RATIO % 1

    return sorted(tasks, key=place)


def scoring_bar(tasks: list[Task], *, quiet: bool) -> tqdm:
    """The first round starts the workers and compiles the methods. A tenth of the work is enough for that."""
    total = count_evaluations(tasks)
    first_round = len({cell.key for task in tasks for cell in task.cells})
    warm_up = min(first_round, math.ceil(total / 10))
    return progress_bar(total, "Scoring", unit="evaluation", show=not quiet, warm_up=warm_up)


def default_workers(plan: Plan) -> int:
    return max(1, available_threads() // plan.run.threads) if plan.run.workers is None else plan.run.workers


def worker_setup(plan: Plan) -> WorkerSetup:
    import cloudpickle

    # An object runs as it is in this session, with the user's modules that it draws on.
    modules = {name for code in plan.fingerprints for name in code.modules} & sys.modules.keys()
    by_value = [sys.modules[name] for name in modules - cloudpickle.list_registry_pickle_by_value()]
    for module in by_value:
        cloudpickle.register_pickle_by_value(module)
    try:
        components = pickled((plan.scenarios, plan.methods))
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
        raise JdebenchError(
            f"A method or simulator cannot be sent to a worker process: {describe_failure(error)}\n"
            "Put it in a file and name it path/file.py:name, or run with workers=0."
        ) from error
    finally:
        for module in by_value:
            cloudpickle.unregister_pickle_by_value(module)
    files = {file: digest for code in plan.fingerprints for file, digest in code.files.items()}
    plugins, folder = [plugin_of(method) for method in plan.methods], str(Path.cwd())
    return WorkerSetup(components, plugins, files, sys.path[:], folder, plan.run.threads, plan.run.timeout)


def on_workers(
    tasks: list[Task],
    setup: WorkerSetup,
    workers: int,
    store: Store,
    done: Callable[[], object] = lambda: None,
    pool: WorkerPool | None = None,
) -> None:
    failures: deque[tuple[float, str, Outcome]] = deque()

    def collect(cell: Cell, outcome: Outcome) -> None:
        if outcome.status == "failed":
            failures.append((time.monotonic(), cell.key, outcome))
        else:
            store.add(cell.key, outcome)
        done()

    def store_failures(older_than: float) -> None:
        while failures and time.monotonic() - failures[0][0] >= older_than:
            store.add(*failures.popleft()[1:])
        store.flush_if_due()

    try:
        supervise(in_rounds(tasks), setup, workers, collect, partial(store_failures, _DOUBT_SECONDS), pool)
        store_failures(0)
    finally:
        store.flush()


def _in_this_process(tasks: list[Task], plan: Plan, store: Store, done: Callable[[], object]) -> None:
    replicator = Replicator(plan.scenarios, plan.methods, plan.run.threads)
    for plugin in dict.fromkeys(map(plugin_of, plan.methods)):
        replicator.load(plugin)
    try:
        for task in in_rounds(tasks):
            for cell, outcome in zip(task.cells, filter(None, replicator.run(task)), strict=True):
                store.add(cell.key, outcome)
                store.flush_if_due()
                done()
    finally:
        store.flush()


def execute(
    tasks: list[Task], plan: Plan, store: Store, folder: Path, *, quiet: bool, pool: WorkerPool | None = None
) -> str:
    """Returns why some of the work may be missing, if that is known."""
    if plan.launcher:
        from .launchers import launch

        return launch(tasks, plan, store, folder, quiet=quiet)
    with scoring_bar(tasks, quiet=quiet) as bar:
        if workers := default_workers(plan):
            on_workers(tasks, worker_setup(plan), workers, store, bar.update, pool)
        else:
            _in_this_process(tasks, plan, store, bar.update)
    return ""
