"""Computing what the store lacks of a plan, and gathering the study's record."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

from jdebench.study.machine import environment
from jdebench.study.planning.plan import Plan
from jdebench.study.record import StudyRecord

from .gather import gather
from .replicate import Task
from .store import Store, new_run_id
from .supervisor import WorkerPool
from .tasks import (
    count_evaluations,
    distrust_changed_methods,
    execute,
    missing_tasks,
    never_stored_tasks,
    read_cells,
    recheck_tasks,
)


class ComputedStudy(NamedTuple):
    record: StudyRecord
    #: Evaluations (one method on one replicate) computed by this run, and taken from the store.
    computed: int
    reused: int
    #: Those of the reused ones that were also computed again, and came out the same.
    rechecked: int


def _evaluations(tasks: list[Task]) -> set[tuple[str, int]]:
    return {(cell.key, task.replicate) for task in tasks for cell in task.cells}


def compute_study(
    plan: Plan, folder: Path, command: str, *, quiet: bool, pool: WorkerPool | None = None
) -> ComputedStudy:
    def tell(line: str) -> None:
        if not quiet:
            print(line, file=sys.stderr, flush=True)

    created = time.strftime("%Y-%m-%d %H:%M:%S %Z")
    store = Store(plan.run.outputs / "store", new_run_id(), reuse=plan.run.reuse)
    for note in plan.notes:
        tell(note)
    if rechecks := recheck_tasks(plan.cells, store):
        tell(f"Rechecking {count_evaluations(rechecks):,} stored evaluations of your code or files.")
        # Each launch may wait in a cluster's queue, so the new work goes with the rechecks.
        new = never_stored_tasks(plan.cells, store) if plan.launcher else []
        execute(rechecks + new, plan, store, folder, quiet=quiet, pool=pool)
        distrust_changed_methods(plan, store)
    stored = read_cells(store, plan.cells)
    tasks = missing_tasks(plan.cells, stored)
    # Two names for one method share a key, and their work counts once.
    wanted = {(cell.key, replicate) for cell in plan.cells for replicate in range(cell.replicates)}
    served = wanted - _evaluations(tasks)
    reused = {(key, replicate) for key, replicate in served if stored[key][replicate].run != store.run}
    if plan.cells:
        tell(f"Evaluations: {len(wanted - reused):,} to compute, {len(reused):,} already stored.")
    excuse = ""
    if tasks:
        excuse = execute(tasks, plan, store, folder, quiet=quiet, pool=pool)
        stored = read_cells(store, plan.cells)
    record = gather(plan, stored, store, excuse, command=command, created=created, environment=environment())
    return ComputedStudy(record, len(wanted - reused), len(reused), len(reused & _evaluations(rechecks)))
