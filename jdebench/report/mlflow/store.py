"""Where MLflow keeps its runs, and how a process that uses it is set up. Importing this loads no MLflow."""

import os
import re
import sys
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote

#: MLflow phones home unless these are set before it is imported.
PRIVATE = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
_QUIET = {"MLFLOW_LOGGING_LEVEL": "ERROR", "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true"}
#: The seconds allowed for an answer, its retries included.
TIMEOUT = "MLFLOW_HTTP_REQUEST_TIMEOUT"
#: By default MLflow retries a dead server for minutes. These retries come after 0, 2 and 4 seconds.
_RETRIES = {
    TIMEOUT: "10",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "3",
    "MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR": "1",
    "MLFLOW_HTTP_REQUEST_BACKOFF_JITTER": "0",
}
ARTIFACTS = "mlartifacts"
SQLITE = "sqlite:///"


def without_passwords(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


class Store(NamedTuple):
    """A tracking server, a database server, or a SQLite file.

    A process opens a file by its name alone, from the file's folder. SQLAlchemy 2.1 decodes the path in a
    URI and 2.0 does not, so no spelling of a whole path suits both.
    """

    uri: str
    #: None for a server.
    database: Path | None = None
    #: Where the runs' files go. None for a tracking server, which has its own place for them.
    artifacts: Path | None = None

    @classmethod
    def in_folder(cls, outputs: Path) -> Self:
        return cls(f"{SQLITE}mlflow.db", outputs.resolve() / "mlflow.db", outputs.resolve() / ARTIFACTS)

    @classmethod
    def configured(cls, outputs: Path) -> Self:
        """The store that MLFLOW_TRACKING_URI names, or else the one in `outputs`."""
        uri = os.environ.get("MLFLOW_TRACKING_URI")
        if not uri:
            return cls.in_folder(outputs)
        if not uri.startswith(SQLITE):
            is_database = re.match(r"(postgresql|mysql|mssql)\b", uri)
            return cls(uri, None, outputs.resolve() / ARTIFACTS if is_database else None)
        path, separator, query = uri.removeprefix(SQLITE).partition("?")
        database = Path(unquote(path)).absolute()
        return cls(SQLITE + Path(path).name + separator + query, database, database.parent / ARTIFACTS)

    @property
    def address(self) -> str:
        """For messages."""
        return str(self.database or without_passwords(self.uri))

    @property
    def writer_command(self) -> list[str]:
        return [
            sys.executable,
            "-P",
            "-m",
            f"{__package__}.writer",
            str(self.database or ""),
            str(self.artifacts or ""),
        ]

    @property
    def environment(self) -> dict[str, str]:
        """For a process that uses this store."""
        ours = {"MLFLOW_TRACKING_URI": self.uri, "PYTHONIOENCODING": "utf-8:backslashreplace"}
        return _RETRIES | dict(os.environ) | PRIVATE | _QUIET | ours
