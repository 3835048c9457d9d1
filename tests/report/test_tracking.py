import json
import logging
import os
import shutil
import socket
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

import matplotlib
import pytest

from jdebench.report.mlflow import store as mlflow_store
from jdebench.report.mlflow.connection import chosen_experiment, experiment_to_show
from jdebench.report.mlflow.store import Store
from jdebench.report.mlflow.tracking import describe_runs, start_tracking
from jdebench.report.study.bundle import publish
from jdebench.report.study.view import StudyView
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record, method_row

os.environ.update(mlflow_store.PRIVATE)

NAME = "my.py:score (a=[1,2])"


CURVE = "my.py_score a _12_ - gap - pair_power/by effect x1000"


def study(seed=0):
    record = make_record(
        grid(effect=[0.1, 0.3]),
        {NAME: 4, "broken": 4},
        methods=[method_row(NAME, **{"odd@key(%)": 1.5}), method_row("broken")],
        lost=lambda _, variant, __: ("failed", "boom") if variant == "broken" else None,
        extra=lambda _, rng: {"my_metric": rng.normal()},
        seed=seed,
    )
    config = record.config | {"name": "Pilot", "tags": {"paper": "figure 2"}}
    return replace(record, name="Pilot", config=config)


def log(record, outputs, name):
    (outputs / name).mkdir(parents=True, exist_ok=True)
    return publish(record, outputs / name, outputs=outputs, figures=False)


def read(outputs):
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{quote(str(outputs))}/mlflow.db")
    runs = client.search_runs([experiment.experiment_id for experiment in client.search_experiments()])
    children = [run for run in runs if "mlflow.parentRunId" in run.data.tags]
    return client, [run for run in runs if run not in children], children


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Two studies that found no store, and logged at once."""
    folder = tmp_path_factory.mktemp("tracking") / "50% of my résults? #1"
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        assert [done.problems for done in pool.map(lambda name: log(study(), folder, name), "ab")] == [[], []]
    return folder


def test_a_parent_holds_the_files_and_a_child_each_scenario_and_method(outputs):
    client, parents, children = read(outputs)
    assert (len(parents), len(children)) == (2, 8)
    assert {"summary.csv", "report.html", "tables"} <= {
        file.path for file in client.list_artifacts(parents[0].info.run_id)
    }
    runs = {run.info.run_name: run for run in children}
    good, bad = runs[f"gap (effect=0.3) | {NAME}"], runs["gap (effect=0.3) | broken"]
    (expected,) = (
        summarise(study()).query("effect == 0.3 and method == @NAME and metric == 'auroc'").itertuples()
    )
    assert (good.data.metrics["pair_auroc"], good.data.metrics["pair_auroc_mcse"]) == (
        expected.estimate,
        expected.mcse,
    )
    assert (
        good.data.params.items() >= {"simulator": "gap", "effect": "0.3", "method.odd_key___": "1.5"}.items()
    )
    assert (good.info.status, bad.info.status, bad.data.metrics["failed"]) == ("FINISHED", "FAILED", 8)


def curve(client, run):
    return [(point.step, point.value) for point in client.get_metric_history(run.info.run_id, CURVE)]


def test_a_study_has_its_name_its_tags_its_curves_and_the_users_metric(outputs):
    client, (parent, _), children = read(outputs)
    assert parent.info.run_name == "Pilot"
    assert {(run.data.tags["paper"], run.data.tags["jdebench.name"]) for run in [parent, *children]} == {
        ("figure 2", "Pilot")
    }
    rows = summarise(study()).query("method == @NAME").set_index("metric")["estimate"]
    assert curve(client, parent) == list(zip([100, 300], rows["power"], strict=True))
    assert parent.data.metrics[CURVE.replace("pair_power", "pair_my_metric")] == rows["my_metric"].iloc[-1]
    assert {run.data.metrics.get("pair_my_metric") for run in children} == {None, *rows["my_metric"]}
    assert parent.data.metrics["my.py_score a _12_ - mean pair_power/over scenarios"] == pytest.approx(
        rows["power"].mean()
    )
    assert parent.data.params["simulator.effect"] == "0.1, 0.3"


def test_each_numeric_key_of_a_scenario_or_a_method_gives_curves():
    sizes = [row for row in grid(effect=[0.1, 0.3], n0=[10, 20], n1=[10, 20]) if row["n0"] == row["n1"]]
    methods = [method_row(f"m{alpha}", "m", alpha=alpha) for alpha in (1e-4, 2e-4)]
    record = make_record(sizes, {row["variant"]: 4 for row in methods}, methods=methods, replicates=2)
    series = describe_runs(StudyView(record, summarise(record)))["parent"]["series"]
    steps = {key.partition("/")[2]: [step for step, _ in points] for key, points in series.items()}
    assert steps == {
        "by effect x1000": [100, 300],
        "by n0": [10, 20],
        "by alpha x1000000": [100, 200],
    }
    assert len(series) == 3 * 4


def test_an_experiment_is_chosen_by_its_id(outputs, tmp_path, monkeypatch):
    client, store = read(shutil.copytree(outputs, tmp_path / "copy"))[0], Store.in_folder(tmp_path / "copy")
    monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", mine := client.create_experiment("mine"))
    assert chosen_experiment(client, store) == experiment_to_show(client, store) == mine
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "other")
    with pytest.raises(ValueError, match="Unset one"):
        chosen_experiment(client, store)
    client.delete_experiment(mine)
    for identifier in (mine, "999", "abc"):
        monkeypatch.setenv("MLFLOW_EXPERIMENT_ID", identifier)
        with pytest.raises(ValueError, match="missing or deleted"):
            chosen_experiment(client, store)


def test_with_a_database_server_each_folder_keeps_its_own_files(outputs, tmp_path, monkeypatch):
    client = read(shutil.copytree(outputs, tmp_path / "stands for the server"))[0]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "postgresql+psycopg://me@127.0.0.1:1/mlflow")
    found = [
        client.get_experiment(chosen_experiment(client, Store.configured(tmp_path / name))) for name in "aba"
    ]
    assert [one.name for one in found] == ["jdebench-2", "jdebench-3", "jdebench-2"]
    assert found[1].artifact_location == (tmp_path / "b" / "mlartifacts").as_uri()


def test_children_can_be_searched_and_added_to(outputs, tmp_path):
    client, _, (child, *_) = read(shutil.copytree(outputs, tmp_path / "copy"))
    run_id = child.info.run_id
    assert run_id in child.info.artifact_uri
    assert (
        len(client.search_runs([child.info.experiment_id], "metrics.failed > 0 AND params.effect = '0.1'"))
        == 2
    )
    client.log_metric(run_id, "failed", 99, step=1)
    assert [metric.step for metric in client.get_metric_history(run_id, "failed")] == [0, 1]


def contents(runs):
    return sorted(
        repr((r.info.run_name, r.info.status, sorted(r.data.params.items()), sorted(r.data.metrics.items())))
        for r in runs
    )


def test_a_moved_store_is_mended_and_a_rebuild_adds_no_copy(outputs, tmp_path):
    moved = shutil.copytree(outputs, tmp_path / "moved")
    assert log(study(), moved, "a").ok
    # The store is left as one file, which any file system can hold.
    assert [path.name for path in moved.glob("mlflow.db*")] == ["mlflow.db"]
    with closing(sqlite3.connect(moved / "mlflow.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    client, parents, children = read(moved)
    assert contents(children) == contents(read(outputs)[2])
    assert {run.data.tags["mlflow.parentRunId"] for run in children} == {run.info.run_id for run in parents}
    for run in parents:
        assert run.info.artifact_uri.startswith(moved.as_uri())
        assert [step for step, _ in curve(client, run)] == [100, 300]
        assert "summary.csv" in {file.path for file in client.list_artifacts(run.info.run_id)}
    before = {run.info.run_id for run in children}
    assert log(study(seed=1), moved, "a").ok
    after = {run.info.run_id for run in read(moved)[2]}
    assert (len(after), len(after & before)) == (8, 4)


def test_a_rebuild_keeps_the_users_runs_and_notes_and_drops_an_interrupted_copy(outputs, tmp_path):
    shutil.copy(outputs / "mlflow.db", tmp_path)  # Creating a store takes seconds.
    client, parents, _ = read(tmp_path)
    client.delete_experiment(parents[0].info.experiment_id)
    (tmp_path / "interrupted").mkdir()
    with start_tracking(StudyView(study(), summarise(study())), tmp_path / "interrupted", tmp_path):
        while len(read(tmp_path)[2]) < 2:
            time.sleep(0.2)
    assert log(study(), tmp_path, "a").ok
    client, (parent,), children = read(tmp_path)
    assert len(children) == 4
    mine = client.create_run(parent.info.experiment_id, tags={"mlflow.parentRunId": parent.info.run_id})
    client.set_tag(children[0].info.run_id, "mlflow.note.content", "Figure 2 of the paper")
    users = {run.info.run_id for run in (parent, mine, children[0])}
    for seed, counts in ((0, [1, 5]), (1, [2, 6])):
        assert log(study(seed), tmp_path, "a").ok
        _, parents, children = read(tmp_path)
        assert [len(parents), len(children)] == counts
        assert len({run.data.tags["mlflow.runColor"] for run in parents}) == len(parents)
        assert users <= {run.info.run_id for run in parents + children}


def test_a_deleted_experiment_neither_blocks_nor_returns(outputs, tmp_path):
    copy = shutil.copytree(outputs, tmp_path / "copy")
    client, parents, _ = read(copy)
    client.delete_experiment(parents[0].info.experiment_id)
    new = client.get_experiment(chosen_experiment(client, Store.in_folder(copy)))
    assert (new.name, new.lifecycle_stage) == ("jdebench-2", "active")
    assert read(copy)[1:] == ([], [])


def test_an_unreachable_server_fails_fast_and_loses_nothing(tmp_path, monkeypatch):
    defaults = Store.configured(tmp_path).environment
    retries, pause = (
        int(defaults[f"MLFLOW_HTTP_REQUEST_{key}"]) for key in ("MAX_RETRIES", "BACKOFF_FACTOR")
    )
    assert pause * 2**retries < int(defaults[mlflow_store.TIMEOUT]) == 10
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR", "0")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}")
        published = log(study(), tmp_path, "a")
    (problem,) = published.problems
    assert "jdebench report" in problem and "refused" in problem and "secret" not in problem
    assert (tmp_path / "a" / "report.html").is_file()
    assert not (tmp_path / "mlflow.db").exists()


@contextmanager
def mock_server(monkeypatch, folder, status_of):
    """`status_of(n)` is the status of request n, or None for no answer. Yields the paths requested."""
    paths, ending = [], threading.Event()
    run = {
        "info": {"run_id": "a" * 32, "experiment_id": "1", "start_time": 1, "artifact_uri": folder.as_uri()}
    }
    body = json.dumps(
        {"experiment": {"experiment_id": "1", "lifecycle_stage": "active"}, "run": run}
    ).encode()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            paths.append(self.path)
            if (status := status_of(len(paths))) is None:
                ending.wait()
                return
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        try:
            yield paths
        finally:
            ending.set()
            server.shutdown()


def test_too_many_requests_are_sent_again(tmp_path, monkeypatch):
    with mock_server(monkeypatch, tmp_path / "files", lambda n: 429 if n in (1, 5) else 200) as paths:
        assert log(study(), tmp_path, "a").problems == []
    assert paths[0] == paths[1]
    assert (tmp_path / "files" / "summary.csv").is_file()


def test_a_server_that_stalls_after_its_first_answer_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setenv(mlflow_store.TIMEOUT, "1")
    with mock_server(monkeypatch, tmp_path / "files", lambda n: 200 if n == 1 else None):
        (problem,) = log(study(), tmp_path, "a").problems
    assert "no answer within 1 s" in problem


def test_publishing_leaves_the_host_as_it_was(tmp_path, monkeypatch):
    def state():
        root = logging.getLogger()
        return dict(os.environ), Path.cwd(), matplotlib.rcParams.copy(), root.level, list(root.handlers)

    for name in mlflow_store.PRIVATE:
        monkeypatch.delenv(name)
    with mock_server(monkeypatch, tmp_path / "files", lambda _: 200):
        before = state()
        assert publish(make_record(), tmp_path / "a").ok
        assert state() == before
