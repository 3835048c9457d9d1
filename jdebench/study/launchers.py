"""Handing the missing work to a Hydra launcher, such as joblib or submitit.

Each job supervises a worker of its own and writes to the store, so a crash in a method never reaches the
launcher, and a lost job loses only what it had not finished.
"""

import os
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import JdebenchError, describe_failure
from .config import hydra_loader
from .execution import default_workers, make_brief, on_workers, read_cells
from .plan import Plan
from .replicate import Task
from .store import Store

#: Slurm refuses longer arrays by default.
_MOST_JOBS = 1000


@dataclass(frozen=True)
class _Job:
    """Hydra's task function. Its shares are files, so that no job is sent the whole study."""

    folder: Path
    store: Path
    run: str
    reuse: bool
    workers: int

    def __call__(self, config: Any) -> None:
        brief = pickle.loads((self.folder / "brief.pickle").read_bytes())
        tasks: list[Task] = pickle.loads((self.folder / f"share{config.share}.pickle").read_bytes())
        os.chdir(brief.folder)
        store = Store(self.store, self.run, reuse=self.reuse)
        # A job that was requeued has done some of its share.
        stored = read_cells(store, (cell for task in tasks for cell in task.cells))
        tasks = [Task(r, tuple(cell for cell in cells if r not in stored[cell.key])) for r, cells in tasks]
        on_workers([task for task in tasks if task.cells], brief, self.workers, store)


def _job_count(tasks: list[Task], plan: Plan, launcher: dict[str, Any]) -> int:
    if plan.run.jobs:
        return plan.run.jobs
    if "array_parallelism" in launcher:
        return min(len({task.cells[0].scenario for task in tasks}), _MOST_JOBS)
    # submitit_local would start any number of jobs at once.
    return launcher["n_jobs"] if launcher.get("n_jobs", -1) > 0 else max(1, default_workers(plan))


def launch(tasks: list[Task], plan: Plan, store: Store, folder: Path) -> str:
    """Returns the launcher's complaint, if it had one."""
    from hydra._internal.callbacks import Callbacks
    from hydra.core.plugins import Plugins
    from hydra.types import HydraContext, RunMode
    from omegaconf import OmegaConf

    settings, place = dict(plan.launcher or {}), folder / "launcher"
    place.mkdir(exist_ok=True)
    count = min(_job_count(tasks, plan, settings), len(tasks))
    (place / "brief.pickle").write_bytes(pickle.dumps(make_brief(plan)))
    for number in range(count):
        # Every job gets some of each scenario, so that they take about equally long.
        (place / f"share{number}.pickle").write_bytes(pickle.dumps(tasks[number::count]))
    if "cpus_per_task" in settings:
        settings["cpus_per_task"] = settings["cpus_per_task"] or plan.run.threads
    workers = max(1, settings.get("cpus_per_task", 1) // plan.run.threads)

    loader = hydra_loader()
    quiet = [
        "hydra/job_logging=none",
        "hydra/hydra_logging=none",
        "hydra.output_subdir=null",
        "hydra.job.chdir=false",
    ]
    quoted = str(place).replace("\\", "\\\\").replace("'", "\\'")
    config = loader.load_configuration(
        None, [*quiet, f"hydra.sweep.dir='{quoted}'", "hydra.sweep.subdir=."], RunMode.MULTIRUN
    )
    OmegaConf.set_struct(config, False)
    config.hydra.launcher = settings
    job = _Job(place, store.folder.parent, store.run, store.reuse, workers)
    try:
        launcher = Plugins.instance().instantiate_launcher(
            hydra_context=HydraContext(loader, Callbacks(config)), task_function=job, config=config
        )
        for finished in launcher.launch([[f"+share={number}"] for number in range(count)], 0):
            if isinstance(error := finished._return_value, BaseException):
                raise error
    except JdebenchError:
        raise
    except Exception as error:
        return f"The launcher reported: {describe_failure(error).strip()[:600]}"
    finally:
        for file in place.glob("*.pickle"):
            file.unlink()
    return ""
