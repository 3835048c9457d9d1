"""The process that writes to MLflow. Its argument is the SQLite file, or empty for a server.

Given a JSON file of a study's runs as well, it logs them; standard input then lists the files to attach,
once they are drawn. Without one, it only follows a move, and prints the id of the newest experiment.
"""

import gc
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .connection import artifact_folder, connect, experiment_named, local_experiments
from .journal import start_write_ahead
from .runs import PARENT_TAG, STUDY_TAG, WRITER_TAG, all_runs, is_abandoned, retire, writer_name
from .store import Store

#: Set once all the children are logged.
CONTENT_TAG = "jdebench.content"


def _start_run(client: Any, experiment: str, run: dict[str, Any], tags: dict[str, str]) -> str:
    from mlflow.entities import Metric, Param

    started = client.create_run(experiment, tags=run["tags"] | tags, run_name=run["name"]).info
    client.log_batch(
        started.run_id,
        metrics=[Metric(key, value, started.start_time, 0) for key, value in run["metrics"].items()],
        params=[Param(key, value) for key, value in run["params"].items()],
    )
    return started.run_id


def _log_study(client: Any, experiment: str, study: dict[str, Any], threads: int) -> str:
    tags = {STUDY_TAG: study["id"], WRITER_TAG: writer_name()}
    parent = _start_run(client, experiment, study["parent"], tags)

    def log_child(child: dict[str, Any]) -> None:
        client.set_terminated(_start_run(client, experiment, child, {PARENT_TAG: parent}), child["status"])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(log_child, study["children"]))
    client.set_tag(parent, CONTENT_TAG, study["content"])
    return parent


def _logged_already(client: Any, experiment: str, study: dict[str, Any]) -> str | None:
    """The study's parent run, if that is whole and current. Its other copies, and abandoned ones, retire."""
    current = None
    for parent in all_runs(client, experiment, f"tags.`{STUDY_TAG}` != ''"):
        same_study = parent.data.tags[STUDY_TAG] == study["id"]
        if same_study and not current and parent.data.tags.get(CONTENT_TAG) == study["content"]:
            current = parent.info.run_id
        elif same_study or is_abandoned(parent):
            retire(client, parent)
    return current


def write(store: Store, study: dict[str, Any]) -> None:
    client, name = connect(store), os.environ.get("MLFLOW_EXPERIMENT_NAME") or "jdebench"
    if store.database:
        start_write_ahead(store.database)
    experiment = experiment_named(client, name, artifact_folder(store))
    # A server's cost is the wait for each answer. SQLite takes one writer at a time.
    threads = 1 if store.database else 4
    parent = _logged_already(client, experiment, study) or _log_study(client, experiment, study, threads)
    for path in json.loads(sys.stdin.readline()):
        client.log_artifact(parent, path)
    client.set_terminated(parent, study["parent"]["status"])


def main(database: str, runs: str | None = None) -> None:
    # Garbage collection during MLflow's import, and the clean-up at exit, would double a short run's time.
    gc.set_threshold(500_000)
    store = Store(os.environ["MLFLOW_TRACKING_URI"], Path(database) if database else None)
    try:
        if runs:
            write(store, json.loads(Path(runs).read_bytes()))
        elif experiments := local_experiments(connect(store)):
            print(experiments[0].experiment_id, flush=True)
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
