"""Opening a store through MLflow's client: creating it, following a move, and finding our experiment.

This changes the working directory and may end the process, so it runs only in the writer's process.
"""

import os
import socket
import threading
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock

from jdebench.core.files import written_whole

from .runs import all_runs, copy_runs, is_ours
from .store import SQLITE, TIMEOUT, Store

#: Marks the experiments whose files lie beside the database, and so move with it.
BESIDE_TAG = "jdebench.artifacts_beside_store"
#: Ends the name of an experiment whose runs have been copied to follow a move.
_MOVED = " before move "
_SQL_PORTS = {"postgresql": 5432, "mysql": 3306}


class _WithDeadline:
    """A client that ends the process if a call, with its retries, gets no answer in time."""

    def __init__(self, client: Any) -> None:
        self._client = client
        # A large upload may rightly take longer. It has MLflow's own timeout.
        self.log_artifact = client.log_artifact

    @staticmethod
    def _give_up() -> None:
        print(f"no answer within {os.environ[TIMEOUT]} s", flush=True)
        os._exit(1)

    def __getattr__(self, name: str) -> Any:
        def call(*args: Any, **kwargs: Any) -> Any:
            deadline = threading.Timer(float(os.environ[TIMEOUT]), self._give_up)
            deadline.start()
            try:
                return getattr(self._client, name)(*args, **kwargs)
            finally:
                deadline.cancel()

        return call


def _has_files_elsewhere(experiment: Any, artifacts: Path | None) -> bool:
    """Whether its files go to another folder. Shared storage, such as S3, suits every folder."""
    is_folder = len(scheme := urlsplit(experiment.artifact_location).scheme) < 2 or scheme == "file"
    return bool(artifacts and is_folder and experiment.artifact_location != artifacts.as_uri())


def experiment_named(client: Any, base: str, artifacts: Path | None, *, shared: bool = False) -> str:
    """In a `shared` database, another folder's studies may have taken the name, with its place for files."""
    # A deleted experiment keeps its name, and restoring it would bring back runs that the user removed.
    for attempt in count(1):
        name = base if attempt == 1 else f"{base}-{attempt}"
        found = client.get_experiment_by_name(name)
        is_taken = found and shared and _has_files_elsewhere(found, artifacts)
        if found is None or (found.lifecycle_stage == "active" and not is_taken):
            break
    if found:
        return found.experiment_id
    tags = {"mlflow.experimentKind": "custom_model_development"}
    if artifacts:
        tags[BESIDE_TAG] = "true"
    try:
        return client.create_experiment(name, artifacts and artifacts.as_uri(), tags)
    except Exception:
        # Another study may have reached the same store first.
        if found := client.get_experiment_by_name(name):
            return found.experiment_id
        raise


def _experiment_by_id(client: Any, identifier: str) -> str:
    from mlflow.exceptions import MlflowException

    try:
        found = client.get_experiment(identifier)
    except MlflowException as error:
        if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
            raise
        found = None
    if found is None or found.lifecycle_stage != "active":
        raise ValueError(
            f"MLFLOW_EXPERIMENT_ID is {identifier}, but that experiment is missing or deleted. "
            "Change or unset it."
        )
    if (name := os.environ.get("MLFLOW_EXPERIMENT_NAME")) and name != found.name:
        raise ValueError(
            f"MLFLOW_EXPERIMENT_ID names {found.name!r}, and MLFLOW_EXPERIMENT_NAME {name!r}. Unset one."
        )
    return found.experiment_id


def chosen_experiment(client: Any, store: Store) -> str:
    """An experiment that the user names keeps its own place for files."""
    if identifier := os.environ.get("MLFLOW_EXPERIMENT_ID"):
        return _experiment_by_id(client, identifier)
    name = os.environ.get("MLFLOW_EXPERIMENT_NAME")
    return experiment_named(client, name or "jdebench", store.artifacts, shared=not (name or store.database))


def experiment_to_show(client: Any, store: Store) -> str:
    """The one that the environment names, or else this folder's newest. Empty if there is none."""
    if identifier := os.environ.get("MLFLOW_EXPERIMENT_ID"):
        return identifier
    if (name := os.environ.get("MLFLOW_EXPERIMENT_NAME")) and (found := client.get_experiment_by_name(name)):
        return found.experiment_id
    own = (one for one in local_experiments(client) if not _has_files_elsewhere(one, store.artifacts))
    return next((one.experiment_id for one in own), "")


def local_experiments(client: Any) -> list[Any]:
    """Newest first."""
    return client.search_experiments(filter_string=f"tags.`{BESIDE_TAG}` = 'true'")


def _follow_move(client: Any, artifacts: Path) -> None:
    """MLflow records absolute paths and cannot change them, so the runs are copied to a new experiment."""
    for old in local_experiments(client):
        if old.artifact_location == artifacts.as_uri() and _MOVED not in old.name:
            continue
        name, runs = old.name.partition(_MOVED)[0], all_runs(client, old.experiment_id)
        client.rename_experiment(old.experiment_id, f"{name}{_MOVED}{old.experiment_id}")
        copy_runs(client, runs, experiment_named(client, name, artifacts), artifacts)
        if all(map(is_ours, runs)):
            client.delete_experiment(old.experiment_id)
        else:
            # A user's run may have models, data sets or traces, which a copy lacks.
            client.set_experiment_tag(old.experiment_id, BESIDE_TAG, "false")


def connect(store: Store) -> Any:
    from mlflow import MlflowClient

    if store.artifacts:
        # MLflow takes its default place for files from the working directory.
        store.artifacts.parent.mkdir(parents=True, exist_ok=True)
        os.chdir(store.artifacts.parent)
    if not store.database:
        # The client may have tables to create and must finish that, so only the connection has a deadline.
        url = urlsplit(store.uri)
        if (port := _SQL_PORTS.get(url.scheme.partition("+")[0])) and url.hostname and not url.query:
            socket.create_connection((url.hostname, url.port or port), float(os.environ[TIMEOUT])).close()
        return _WithDeadline(MlflowClient(store.uri))
    assert store.artifacts
    with FileLock(f".{store.database.name}.lock"):
        if not store.database.exists():
            # A store whose creation is cut short can never be opened again.
            with written_whole(store.database) as draft:
                # Without a pool the draft is closed, as Windows requires for renaming it.
                os.environ["MLFLOW_SQLALCHEMYSTORE_POOLCLASS"] = "NullPool"
                MlflowClient(SQLITE + draft.name).search_experiments()
                del os.environ["MLFLOW_SQLALCHEMYSTORE_POOLCLASS"]
        client = MlflowClient(store.uri)
        _follow_move(client, store.artifacts)
    return client
