import json
import re
import subprocess
import sys
import urllib.request

import psutil

from jdebench.cli.main import main
from jdebench.report.study.bundle import publish
from tests.report.records import make_record


def test_without_a_store_it_says_how_to_make_one(tmp_path, capsys):
    assert main(["ui", "--outputs", str(tmp_path)]) == 2
    assert "jdebench report" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
    (tmp_path / "mlflow.db").write_text("not a database, though long enough to have a header")
    assert main(["ui", "--outputs", str(tmp_path)]) == 2
    assert "cannot be read" in capsys.readouterr().err


def test_a_server_of_the_users_is_named_and_not_started(monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "http://me:secret@127.0.0.1:1")
    assert main(["ui"]) == 0
    assert capsys.readouterr().out.endswith(" http://127.0.0.1:1\n")


def test_it_serves_on_loopback_takes_a_study_and_leaves_no_process(tmp_path, monkeypatch):
    assert publish(make_record(), tmp_path / "a", outputs=tmp_path, figures=False).ok
    command = [sys.executable, "-m", "jdebench", "ui", "--outputs", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui:
        try:
            address = re.search(r"http://[^/]+", ui.stdout.readline())[0]
            servers = psutil.Process(ui.pid).children(recursive=True)
            sockets = [s for server in servers for s in server.net_connections() if s.status == "LISTEN"]
            assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
            monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
            monkeypatch.setenv("NO_PROXY", "127.0.0.1")
            assert publish(make_record(), tmp_path / "b", figures=False).problems == []
            search = f"{address}/api/2.0/mlflow/runs/search"
            request = urllib.request.Request(
                search, b'{"experiment_ids": ["1"]}', {"Content-Type": "application/json"}
            )
            with urllib.request.urlopen(request, timeout=60) as answer:
                runs = json.load(answer)["runs"]
            assert len(runs) == 2 * (1 + 3)
            parent = min((run["info"] for run in runs), key=lambda info: info["start_time"])["run_id"]
            with urllib.request.urlopen(
                f"{address}/get-artifact?path=summary.csv&run_uuid={parent}"
            ) as answer:
                assert answer.read() == (tmp_path / "a" / "summary.csv").read_bytes()
        finally:
            ui.terminate()
    assert ui.returncode == 0
    alive = psutil.wait_procs(servers, timeout=5)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
