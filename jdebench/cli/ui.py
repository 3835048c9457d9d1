"""`jdebench ui`: serve MLflow's UI on this machine alone."""

import argparse
import contextlib
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO
from urllib.parse import quote

from jdebench.core.errors import JdebenchError
from jdebench.core.processes import child_process
from jdebench.report.mlflow.runs import STUDIES
from jdebench.report.mlflow.store import Store, without_passwords

HOST = "127.0.0.1"
USUAL_PORT = 5000
#: MLflow's job runners take gigabytes and outlive the server, and nothing here needs its gateway.
_LEAN = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "MLFLOW_ENABLE_AI_GATEWAY": "false"}


def _free_port(wanted: int | None) -> int:
    if wanted is not None and not 0 < wanted < 65536:
        raise JdebenchError(f"--port is {wanted}, but should be from 1 to 65535.")
    for port in [wanted] if wanted else [USUAL_PORT, 0]:
        with contextlib.suppress(OSError), socket.create_server((HOST, port)) as probe:
            return probe.getsockname()[1]
    raise JdebenchError(f"Port {wanted} is in use or not allowed. Choose another, or leave --port out.")


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _serve(store: Store, port: int, page: str, log: IO[str]) -> None:
    """Returns if the server ends by itself."""
    command = [sys.executable, "-P", "-m", "mlflow", "server"]
    command += ["--host", HOST, "--port", str(port), "--workers", "1", "--no-serve-artifacts"]
    command += ["--uvicorn-opts", "--log-level warning"]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = store.artifacts.parent if store.artifacts else None
    # In the environment, since other users of the machine can read a password in the command.
    environment = store.environment | _LEAN | {"MLFLOW_BACKEND_STORE_URI": store.uri}
    with child_process(command, cwd=folder, environment=environment, stdout=log, stderr=log) as server:
        while server.poll() is None and not _listening(port):
            time.sleep(0.1)
        if server.poll() is None:
            address = f"http://{HOST}:{port}/{page}"
            print(f"MLflow is at {address}")
            if page:
                # The list loads 100 runs, so one large study would hide all the earlier ones.
                print(f"To compare studies: {address}&compareRunsMode=CHART&searchFilter={quote(STUDIES)}")
            print("Ctrl-C stops it.", flush=True)
        server.wait()


def _runs_page(store: Store) -> str:
    if not store.artifacts:
        return ""
    if (database := store.database) and not database.is_file():
        raise JdebenchError(
            f"There is no MLflow store at {database}. Run a study here first, build the store with "
            "`jdebench report DIR`, or name its folder with --outputs."
        )
    with child_process(
        store.writer_command,
        environment=store.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as writer:
        answer = writer.communicate()[0].strip().rpartition("\n")[2]
    if writer.returncode:
        advice = (
            "Move it away, and rebuild it with `jdebench report DIR`."
            if database
            else "Check MLFLOW_TRACKING_URI."
        )
        raise JdebenchError(f"{store.address} cannot be read: {without_passwords(answer):.200}. {advice}")
    return f"#/experiments/{answer}/runs?workflowType=machine_learning" if answer else ""


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="jdebench ui", description="Serve MLflow's UI on this machine alone."
    )
    parser.add_argument(
        "--outputs", type=Path, metavar="DIR", help="the folder of mlflow.db (default: outputs)"
    )
    parser.add_argument("--port", type=int, help=f"default: {USUAL_PORT}, or any free port if that is taken")
    options = parser.parse_args(arguments)
    store = Store.configured(options.outputs or Path("outputs"))
    is_database_server = store.artifacts and not store.database
    if options.outputs and (not is_database_server or (options.outputs / "mlflow.db").is_file()):
        store = Store.in_folder(options.outputs)
    if store.uri.startswith(("http://", "https://")):
        print(f"MLFLOW_TRACKING_URI names a server with its own UI: {store.address}")
        return 0
    page = _runs_page(store)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            _serve(store, _free_port(options.port), page, log)
        except KeyboardInterrupt:
            return 0
        log.seek(0)
        said = without_passwords("".join(log.readlines()[-5:]))
        raise JdebenchError(f"MLflow's server stopped. Its last messages:\n{said}")
