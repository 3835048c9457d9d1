"""The process that writes one study to MLflow. `tracking.py` starts it and describes the runs.

Its argument is a JSON file of the runs. Standard input lists the files to attach, once they are drawn.
"""

import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from time import time
from typing import Any

from . import mlflow_store

CONNECT_SECONDS = 10
#: MLflow refuses longer values.
_LONGEST = 5000
STUDY_TAG, CONTENT_TAG = "jdebench.study", "jdebench.content"


def _experiment(client: Any, database: Path | None) -> str:
    base = os.environ.get("MLFLOW_EXPERIMENT_NAME") or "jdebench"
    # A deleted experiment keeps its name, and restoring it would bring back runs that the user removed.
    for attempt in count(1):
        name = base if attempt == 1 else f"{base}-{attempt}"
        found = client.get_experiment_by_name(name)
        if found is None or found.lifecycle_stage == "active":
            break
    if found:
        return found.experiment_id
    tags = {"mlflow.experimentKind": "custom_model_development"}
    if database:
        tags[mlflow_store.BESIDE_TAG] = "true"
    try:
        return client.create_experiment(name, database and mlflow_store.artifact_root(database), tags)
    except Exception:
        # Another study may have reached the same server first.
        if found := client.get_experiment_by_name(name):
            return found.experiment_id
        raise


def _give_up() -> None:
    print(f"no answer within {CONNECT_SECONDS} s", flush=True)
    os._exit(1)


def _connect(uri: str) -> tuple[Any, str]:
    from mlflow import MlflowClient

    if database := mlflow_store.database_of(uri):
        with mlflow_store.lock(database):
            if not database.exists():
                mlflow_store.create(database)
            client = MlflowClient(uri)
            mlflow_store.follow_move(database)
            return client, _experiment(client, database)
    # By default MLflow retries a dead server for minutes.
    retries = os.environ.get("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
    deadline = threading.Timer(CONNECT_SECONDS, _give_up)
    deadline.start()
    try:
        client = MlflowClient(uri)
        return client, _experiment(client, None)
    finally:
        deadline.cancel()
        os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = retries


def _start_run(client: Any, experiment: str, run: dict[str, Any], tags: dict[str, str]) -> str:
    from mlflow.entities import Metric, Param

    tags = {key: value[:_LONGEST] for key, value in (run["tags"] | tags).items()}
    run_id = client.create_run(experiment, tags=tags, run_name=run["name"][:250]).info.run_id
    now = int(1000 * time())
    client.log_batch(
        run_id,
        metrics=[Metric(key, value, now, 0) for key, value in run["metrics"].items()],
        params=[Param(key, value[:_LONGEST]) for key, value in run["params"].items()],
    )
    return run_id


def _runs_with(client: Any, experiment: str, condition: str) -> list[Any]:
    page = client.search_runs([experiment], condition)
    runs = list(page)
    while page.token:
        page = client.search_runs([experiment], condition, page_token=page.token)
        runs += page
    return runs


def _logged_already(client: Any, experiment: str, study: dict[str, Any]) -> str | None:
    """The study's parent run, if that is whole and current. Any other goes to MLflow's bin."""
    kept = None
    for parent in _runs_with(client, experiment, f"tags.`{STUDY_TAG}` = '{study['id']}'"):
        run_id = parent.info.run_id
        children = _runs_with(client, experiment, f"tags.`mlflow.parentRunId` = '{run_id}'")
        current = parent.data.tags.get(CONTENT_TAG) == study["content"]
        if not kept and current and len(children) == len(study["children"]):
            kept = run_id
            continue
        for run in [*children, parent]:
            client.delete_run(run.info.run_id)
    return kept


def write(uri: str, study: dict[str, Any]) -> None:
    client, experiment = _connect(uri)
    parent = _logged_already(client, experiment, study)
    if parent is None:
        parent = _start_run(client, experiment, study["parent"], {STUDY_TAG: study["id"]})

        def log_child(child: dict[str, Any]) -> None:
            run_id = _start_run(client, experiment, child, {"mlflow.parentRunId": str(parent)})
            client.set_terminated(run_id, child["status"])

        # SQLite takes one writer; a server's cost is the wait for each answer.
        with ThreadPoolExecutor(1 if mlflow_store.database_of(uri) else 4) as pool:
            list(pool.map(log_child, study["children"]))
        client.set_tag(parent, CONTENT_TAG, study["content"])
    for path in json.loads(sys.stdin.readline()):
        client.log_artifact(parent, path)
    client.set_terminated(parent, study["parent"]["status"])


if __name__ == "__main__":
    try:
        write(os.environ["MLFLOW_TRACKING_URI"], json.loads(Path(sys.argv[1]).read_bytes()))
    except Exception as error:
        print(" ".join(f"{error}".split()) or type(error).__name__)
        sys.exit(1)
