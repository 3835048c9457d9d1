"""Where MLflow keeps its runs, and how a local store is made and mended. Importing this loads no MLflow."""

import os
import re
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import quote, unquote

from filelock import FileLock

#: MLflow phones home unless these are set before it is imported.
PRIVATE = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
#: Marks the experiments whose files lie beside the database, and so move with it.
BESIDE_TAG = "jdebench.artifacts_beside_store"

_SQLITE = "sqlite:///"


def sqlite_uri(database: Path) -> str:
    return _SQLITE + quote(str(database.resolve()), safe="/:\\")


def tracking_uri(outputs: Path) -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or sqlite_uri(outputs / "mlflow.db")


def database_of(uri: str) -> Path | None:
    """The file behind a SQLite address; None for a server."""
    if not uri.startswith(_SQLITE):
        return None
    return Path(unquote(uri.removeprefix(_SQLITE).partition("?")[0])).resolve()


def without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def artifact_root(database: Path) -> str:
    return (database.parent / "mlartifacts").as_uri()


def lock(database: Path) -> FileLock:
    database.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(database.with_name(f".{database.name}.lock"))


def create(database: Path) -> None:
    """Build under a temporary name: a store whose creation is cut short can never be opened again."""
    from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

    with tempfile.TemporaryDirectory(dir=database.parent, prefix=".mlflow-") as folder:
        unfinished = Path(folder) / database.name
        SqlAlchemyStore(sqlite_uri(unfinished), artifact_root(database)).engine.dispose()
        unfinished.replace(database)


def follow_move(database: Path) -> None:
    """MLflow records absolute paths. Point ours at the folder where the store lies now."""
    root = artifact_root(database)
    with closing(sqlite3.connect(database, timeout=20)) as connection, connection:
        moved = connection.execute(
            "SELECT experiment_id, artifact_location FROM experiments JOIN experiment_tags "
            "USING (experiment_id) WHERE key = ? AND artifact_location != ?",
            (BESIDE_TAG, root),
        ).fetchall()
        for experiment, old_root in moved:
            connection.execute(
                "UPDATE runs SET artifact_uri = replace(artifact_uri, ?, ?) WHERE experiment_id = ?",
                (old_root, root, experiment),
            )
            connection.execute(
                "UPDATE experiments SET artifact_location = ? WHERE experiment_id = ?", (root, experiment)
            )


def latest_experiment(database: Path) -> int | None:
    with closing(sqlite3.connect(database, timeout=20)) as connection:
        return connection.execute(
            "SELECT max(experiment_id) FROM experiments JOIN experiment_tags USING (experiment_id) "
            "WHERE key = ? AND lifecycle_stage = 'active'",
            (BESIDE_TAG,),
        ).fetchone()[0]
