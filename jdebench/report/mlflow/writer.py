"""The process that writes one study to MLflow. `tracking.py` starts it and describes the runs.

Its argument is a JSON file of the runs. Standard input lists the files to attach, once they are drawn.
"""

import gc
import json
import os
import sys
import threading
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import metadata
from itertools import count
from pathlib import Path
from time import time
from typing import Any

from . import store as mlflow_store

CONNECT_SECONDS = 10
#: `_insert_children` knows the tables of these versions alone. Any other gets the public client.
BULK_VERSIONS = ("3.19.",)
STUDY_TAG, CONTENT_TAG, PARENT_TAG = "jdebench.study", "jdebench.content", "mlflow.parentRunId"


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


@contextmanager
def _impatient() -> Iterator[None]:
    """By default MLflow retries a dead server for minutes."""

    def give_up() -> None:
        print(f"no answer within {CONNECT_SECONDS} s", flush=True)
        os._exit(1)

    retries = os.environ.get("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = "0"
    deadline = threading.Timer(CONNECT_SECONDS, give_up)
    deadline.start()
    try:
        yield
    finally:
        deadline.cancel()
        os.environ["MLFLOW_HTTP_REQUEST_MAX_RETRIES"] = retries


def _connect(uri: str) -> tuple[Any, str]:
    from mlflow import MlflowClient

    if database := mlflow_store.database_of(uri):
        with mlflow_store.lock(database):
            if not database.exists():
                mlflow_store.create(database)
            client = MlflowClient(uri)
            mlflow_store.follow_move(database)
            return client, _experiment(client, database)
    if uri.startswith(("postgresql", "mysql", "mssql")):
        import sqlalchemy

        # Only the connection has a deadline: the client may have tables to create, and must finish that.
        with _impatient():
            sqlalchemy.create_engine(uri).connect().close()
    client = MlflowClient(uri)
    with _impatient():
        return client, _experiment(client, None)


def _start_run(client: Any, experiment: str, run: dict[str, Any], tags: dict[str, str]) -> Any:
    from mlflow.entities import Metric, Param

    started = client.create_run(experiment, tags=run["tags"] | tags, run_name=run["name"]).info
    client.log_batch(
        started.run_id,
        metrics=[Metric(key, value, started.start_time, 0) for key, value in run["metrics"].items()],
        params=[Param(key, value) for key, value in run["params"].items()],
    )
    return started


def _insert_children(uri: str, parent: Any, children: list[dict[str, Any]]) -> None:
    """Add runs to a SQLite store in one transaction. MLflow's client would wait for the disk thrice a run."""
    import sqlalchemy
    from mlflow.store.tracking.dbmodels.models import SqlLatestMetric, SqlMetric, SqlParam, SqlRun, SqlTag

    now = int(1000 * time())
    shared = {"experiment_id": int(parent.experiment_id), "user_id": parent.user_id, "source_type": "UNKNOWN"}
    shared |= {"start_time": now, "end_time": now}
    runs, tags, params, metrics = (list[dict[str, Any]]() for _ in range(4))
    for child in children:
        run_id = uuid.uuid4().hex
        artifacts = parent.artifact_uri.replace(parent.run_id, run_id)
        runs.append(
            shared
            | {
                "run_uuid": run_id,
                "name": child["name"],
                "status": child["status"],
                "artifact_uri": artifacts,
            }
        )
        own_tags = child["tags"] | {"mlflow.runName": child["name"], PARENT_TAG: parent.run_id}
        for rows, values in ((tags, own_tags), (params, child["params"]), (metrics, child["metrics"])):
            rows += [{"run_uuid": run_id, "key": key, "value": value} for key, value in values.items()]
    metrics = [row | {"timestamp": now, "step": 0, "is_nan": False} for row in metrics]
    tables = {SqlRun: runs, SqlTag: tags, SqlParam: params, SqlMetric: metrics, SqlLatestMetric: metrics}
    with sqlalchemy.create_engine(uri, connect_args={"timeout": 60}).begin() as connection:
        for table, rows in tables.items():
            if rows:
                connection.execute(sqlalchemy.insert(table), rows)


def _send_children(client: Any, parent: Any, children: list[dict[str, Any]]) -> None:
    def send(child: dict[str, Any]) -> None:
        run = _start_run(client, parent.experiment_id, child, {PARENT_TAG: parent.run_id})
        client.set_terminated(run.run_id, child["status"])

    # A server's cost is the wait for each answer. SQLite takes one writer at a time.
    with ThreadPoolExecutor(1 if mlflow_store.database_of(client.tracking_uri) else 4) as pool:
        list(pool.map(send, children))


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
        children = _runs_with(client, experiment, f"tags.`{PARENT_TAG}` = '{run_id}'")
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
        started = _start_run(client, experiment, study["parent"], {STUDY_TAG: study["id"]})
        if mlflow_store.database_of(uri) and metadata.version("mlflow").startswith(BULK_VERSIONS):
            _insert_children(uri, started, study["children"])
        else:
            _send_children(client, started, study["children"])
        parent = started.run_id
        client.set_tag(parent, CONTENT_TAG, study["content"])
    for path in json.loads(sys.stdin.readline()):
        client.log_artifact(parent, path)
    client.set_terminated(parent, study["parent"]["status"])


def main() -> None:
    # Garbage collection during MLflow's import, and the clean-up at exit, would double a short run's time.
    gc.set_threshold(500_000)
    try:
        write(os.environ["MLFLOW_TRACKING_URI"], json.loads(Path(sys.argv[1]).read_bytes()))
    except Exception as error:
        root: BaseException = error
        while cause := root.__cause__ or root.__context__:
            root = cause
        told = root if isinstance(root, OSError) else error
        print(" ".join(f"{told}".split()) or type(told).__name__, flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main()
