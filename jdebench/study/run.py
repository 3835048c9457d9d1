"""Computing what the store lacks of a plan, and gathering the study's record."""

import sys
import time
from pathlib import Path
from typing import NamedTuple

from .execution.store import Store, new_run_id
from .execution.tasks import count_evaluations, execute, missing_tasks, read_cells
from .gather import gather
from .machine import environment
from .plan import Plan
from .record import StudyRecord


class ComputedStudy(NamedTuple):
    record: StudyRecord
    #: Evaluations (one method on one replicate) computed by this run, and taken from the store.
    computed: int
    reused: int


def compute_study(plan: Plan, folder: Path, command: str, *, quiet: bool) -> ComputedStudy:
    def tell(line: str) -> None:
        if not quiet:
            print(line, file=sys.stderr, flush=True)

    created = time.strftime("%Y-%m-%d %H:%M:%S %Z")
    store = Store(plan.run.outputs / "store", new_run_id(), reuse=plan.run.reuse)
    stored = read_cells(store, plan.cells)
    tasks = missing_tasks(plan.cells, stored)
    computed = count_evaluations(tasks)
    # Two names for one method share a key, and their work counts once.
    wanted = {(cell.key, replicate) for cell in plan.cells for replicate in range(cell.replicates)}
    reused = len(wanted) - computed
    for note in plan.notes:
        tell(note)
    if plan.cells:
        tell(f"Evaluations: {computed:,} to compute, {reused:,} already stored.")
    excuse = ""
    if tasks:
        excuse = execute(tasks, plan, store, folder, quiet=quiet)
        store = Store(plan.run.outputs / "store", store.run, reuse=plan.run.reuse)
        stored = read_cells(store, plan.cells)
    record = gather(plan, stored, store, excuse, command=command, created=created, environment=environment())
    return ComputedStudy(record, computed, reused)
