"""Handing the missing work to a Hydra launcher, such as joblib or submitit.

Each job supervises a worker of its own and writes to the store, so a crash in a method never reaches the
launcher, and a lost job loses only what it had not finished.
"""

import itertools
import os
import pickle
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jdebench.core.errors import JdebenchError, describe_failure
from jdebench.study.config.hydra_internals import launch_jobs
from jdebench.study.planning.plan import Plan

from .replicate import Task
from .store import Store
from .submitit_jobs import waiting_for_every_job
from .tasks import count_evaluations, default_workers, on_workers, scoring_bar, still_missing, worker_setup

#: Slurm refuses longer arrays by default.
_MOST_JOBS = 1000
#: After a job is lost, the rest is launched again up to this often, or until two launches get nothing done.
_MOST_LAUNCHES = 5
_PROGRESS_SECONDS = 2.0


@dataclass(frozen=True)
class _Job:
    """One job of a launcher. Its shares are files, so that no job is sent the whole study."""

    folder: Path
    store: Path
    run: str
    reuse: bool
    workers: int

    def __call__(self, number: int) -> None:
        setup = pickle.loads((self.folder / "setup.pickle").read_bytes())
        share = self.folder / f"share{number}.pickle"
        os.chdir(setup.folder)
        store = Store(self.store, self.run, reuse=self.reuse)
        finished, reported = itertools.count(1), time.monotonic()

        def done() -> None:
            nonlocal reported
            count = next(finished)
            if time.monotonic() - reported > _PROGRESS_SECONDS:
                reported = time.monotonic()
                with suppress(OSError):
                    share.with_suffix(".progress").write_text(str(count))

        # A job that was requeued has done some of its share.
        on_workers(still_missing(pickle.loads(share.read_bytes()), store), setup, self.workers, store, done)


@contextmanager
def _progress(folder: Path, tasks: list[Task], *, quiet: bool) -> Iterator[None]:
    stop = threading.Event()

    def follow() -> None:
        while not stop.wait(_PROGRESS_SECONDS):
            with suppress(OSError, ValueError):
                bar.update(sum(int(file.read_text()) for file in folder.glob("*.progress")) - bar.n)

    with scoring_bar(tasks, quiet=quiet) as bar:
        (follower := threading.Thread(target=follow, daemon=True)).start()
        try:
            yield
        finally:
            stop.set()
            follower.join()


def _job_count(tasks: list[Task], plan: Plan, launcher: dict[str, Any]) -> int:
    if plan.run.jobs:
        return plan.run.jobs
    if "array_parallelism" in launcher:
        return min(len({task.cells[0].scenario for task in tasks}), _MOST_JOBS)
    # submitit_local would start any number of jobs at once.
    return launcher["n_jobs"] if launcher.get("n_jobs", -1) > 0 else max(1, default_workers(plan))


def _launch_once(tasks: list[Task], plan: Plan, store: Store, place: Path, quiet: bool) -> None:
    settings = dict(plan.launcher or {})
    if "cpus_per_task" in settings:
        settings["cpus_per_task"] = settings["cpus_per_task"] or plan.run.threads
    workers = max(1, settings.get("cpus_per_task", 1) // plan.run.threads)
    count = min(_job_count(tasks, plan, settings), len(tasks))
    place.mkdir(parents=True)
    (place / "setup.pickle").write_bytes(pickle.dumps(worker_setup(plan)))
    for number in range(count):
        # Every job gets some of each scenario, so that they take about equally long.
        (place / f"share{number}.pickle").write_bytes(pickle.dumps(tasks[number::count]))
    if not quiet:
        print(f"Jobs for {settings['_target_'].rpartition('.')[2]}: {count}.", file=sys.stderr, flush=True)
    with _progress(place, tasks, quiet=quiet), waiting_for_every_job(settings):
        launch_jobs(_Job(place, store.folder.parent, store.run, store.reuse, workers), count, place, settings)
    # Only now: after an error or Ctrl-C, jobs may still be queued.
    for file in [*place.glob("*.pickle"), *place.glob("*.progress")]:
        file.unlink()
    with suppress(OSError):
        place.rmdir()
        place.parent.rmdir()


def launch(tasks: list[Task], plan: Plan, store: Store, folder: Path, *, quiet: bool) -> str:
    """Returns the launcher's complaint, if work is still missing."""
    fruitless = 0
    for attempt in range(1, _MOST_LAUNCHES + 1):
        try:
            _launch_once(tasks, plan, store, folder / "launcher" / f"{uuid.uuid4().hex[:8]}_{attempt}", quiet)
            return ""
        except JdebenchError:
            raise
        except Exception as error:
            complaint = f"The launcher reported: {describe_failure(error).strip()[:600]}"
        before, tasks = count_evaluations(tasks), still_missing(tasks, store)
        fruitless += count_evaluations(tasks) == before
        if not tasks or fruitless == 2:
            break
    return complaint
