"""The process that writes to MLflow. Its arguments are the `database` and `artifacts` of a Store, or empty.

Given a JSON file of a study's runs as well, it logs them; standard input then lists the files to attach,
once they are drawn. Without one, it only follows a move, and prints the id of the experiment to show.
"""

import gc
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .connection import chosen_experiment, connect, experiment_to_show
from .journal import start_write_ahead
from .runs import (
    COLOR_TAG,
    PARENT_TAG,
    RUN_COLORS,
    STUDIES,
    STUDY_TAG,
    WRITER_TAG,
    all_runs,
    is_abandoned,
    retire,
    writer_name,
)
from .store import Store

#: Set once all the children are logged.
CONTENT_TAG = "jdebench.content"


def _start_run(client: Any, experiment: str, run: dict[str, Any], tags: dict[str, str]) -> str:
    from mlflow.entities import Metric, Param

    started = client.create_run(experiment, tags=run["tags"] | tags, run_name=run["name"]).info
    series = {key: [(0, value)] for key, value in run["metrics"].items()} | run.get("series", {})
    client.log_batch(
        started.run_id,
        metrics=[
            Metric(key, value, started.start_time, step)
            for key, points in series.items()
            for step, value in points
        ],
        params=[Param(key, value) for key, value in run["params"].items()],
    )
    return started.run_id


def _next_color(parents: list[Any]) -> str:
    """The one that was used longest ago. The parents come newest first."""
    used = [parent.data.tags.get(COLOR_TAG) for parent in parents]
    return max(RUN_COLORS, key=lambda color: used.index(color) if color in used else len(used))


def _log_study(client: Any, experiment: str, study: dict[str, Any], color: str, threads: int) -> str:
    tags = {STUDY_TAG: study["id"], WRITER_TAG: writer_name(), COLOR_TAG: color}
    parent = _start_run(client, experiment, study["parent"], tags)

    def log_child(child: dict[str, Any]) -> None:
        client.set_terminated(_start_run(client, experiment, child, {PARENT_TAG: parent}), child["status"])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(log_child, study["children"]))
    client.set_tag(parent, CONTENT_TAG, study["content"])
    return parent


def _logged_already(client: Any, parents: list[Any], study: dict[str, Any]) -> str | None:
    """The study's parent run, if that is whole and current. Its other copies, and abandoned ones, retire."""
    current = None
    for parent in parents:
        same_study = parent.data.tags[STUDY_TAG] == study["id"]
        if same_study and not current and parent.data.tags.get(CONTENT_TAG) == study["content"]:
            current = parent.info.run_id
        elif same_study or is_abandoned(parent):
            retire(client, parent)
    return current


def write(store: Store, study: dict[str, Any]) -> None:
    client = connect(store)
    if store.database:
        start_write_ahead(store.database)
    experiment = chosen_experiment(client, store)
    # A server's cost is the wait for each answer. SQLite takes one writer at a time.
    threads = 1 if store.database else 4
    parents = all_runs(client, experiment, STUDIES)
    parent = _logged_already(client, parents, study)
    parent = parent or _log_study(client, experiment, study, _next_color(parents), threads)
    for path in json.loads(sys.stdin.readline()):
        client.log_artifact(parent, path)
    client.set_terminated(parent, study["parent"]["status"])


def main(database: str, artifacts: str, runs: str | None = None) -> None:
    # Garbage collection during MLflow's import, and the clean-up at exit, would double a short run's time.
    gc.set_threshold(500_000)
    store = Store(
        os.environ["MLFLOW_TRACKING_URI"], *(Path(path) if path else None for path in (database, artifacts))
    )
    try:
        if runs:
            write(store, json.loads(Path(runs).read_bytes()))
        else:
            print(experiment_to_show(connect(store), store), flush=True)
    except Exception as error:
        root: BaseException = error
        while cause := root.__cause__ or root.__context__:
            root = cause
        reported = root if isinstance(root, OSError) else error
        print(" ".join(str(reported).split()) or type(reported).__name__, flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
