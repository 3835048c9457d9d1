import io
import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from jdebench.report.mlflow import store as mlflow_store
from jdebench.report.mlflow import writer as mlflow_writer
from jdebench.report.mlflow.tracking import describe_runs
from jdebench.report.study.bundle import publish
from jdebench.report.study.view import StudyView
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record, method_row

os.environ.update(mlflow_store.PRIVATE)

NAME = "my.py:score (a=[1,2])"


def study(seed=0):
    return make_record(
        grid(effect=[0.1, 0.3]),
        {NAME: 4, "broken": 4},
        methods=[method_row(NAME, **{"odd@key(%)": 1.5}), method_row("broken")],
        lost=lambda _, variant, __: ("failed", "boom") if variant == "broken" else None,
        seed=seed,
    )


def log(record, outputs, name):
    (outputs / name).mkdir(parents=True, exist_ok=True)
    return publish(record, outputs / name, outputs=outputs, figures=False)


def read(outputs):
    from mlflow import MlflowClient

    client = MlflowClient(mlflow_store.tracking_uri(outputs))
    runs = client.search_runs([experiment.experiment_id for experiment in client.search_experiments()])
    children = [run for run in runs if "mlflow.parentRunId" in run.data.tags]
    return client, [run for run in runs if run not in children], children


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Two studies that found no store, and logged at once."""
    folder = tmp_path_factory.mktemp("tracking") / "50% of my results? #1"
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
    good, bad = runs[f"gap effect=0.3 | {NAME}"], runs["gap effect=0.3 | broken"]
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


def test_children_inserted_in_bulk_serve_like_the_clients_own(outputs, tmp_path):
    client, _, (child, *_) = read(shutil.copytree(outputs, tmp_path / "copy"))
    run_id = child.info.run_id
    assert run_id in child.info.artifact_uri
    assert (
        len(client.search_runs([child.info.experiment_id], "metrics.failed > 0 AND params.effect = '0.1'"))
        == 2
    )
    client.log_metric(run_id, "failed", 99, step=1)
    assert [metric.step for metric in client.get_metric_history(run_id, "failed")] == [0, 1]


def test_a_moved_store_is_mended_and_a_rebuild_adds_no_copy(outputs, tmp_path):
    moved = shutil.copytree(outputs, tmp_path / "moved")
    before = {run.info.run_id for run in read(moved)[2]}
    assert log(study(), moved, "a").ok
    _, parents, children = read(moved)
    assert {run.info.run_id for run in children} == before
    assert all(run.info.artifact_uri.startswith(moved.as_uri()) for run in parents)
    assert log(study(seed=1), moved, "a").ok
    after = {run.info.run_id for run in read(moved)[2]}
    assert (len(after), len(after & before)) == (8, 4)


def test_a_deleted_experiment_neither_blocks_nor_returns(outputs, tmp_path):
    copy = shutil.copytree(outputs, tmp_path / "copy")
    client, parents, _ = read(copy)
    client.delete_experiment(parents[0].info.experiment_id)
    assert log(study(), copy, "c").ok
    assert [len(runs) for runs in read(copy)[1:]] == [1, 4]


def test_an_unreachable_server_fails_fast_and_loses_nothing(tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}")
        start = time.monotonic()
        published = log(study(), tmp_path, "a")
    assert time.monotonic() - start < 60
    (problem,) = published.problems
    assert "jdebench report" in problem and "refused" in problem and "secret" not in problem
    assert (tmp_path / "a" / "report.html").is_file()
    assert not (tmp_path / "mlflow.db").exists()


def test_another_version_of_mlflow_gets_the_same_runs_through_its_client(outputs, tmp_path, monkeypatch):
    def children(folder):
        return {
            run.info.run_name: (run.info.status, run.data.params, run.data.metrics) for run in read(folder)[2]
        }

    copy = shutil.copytree(outputs, tmp_path / "copy")
    client, parents, _ = read(copy)
    client.delete_experiment(parents[0].info.experiment_id)
    monkeypatch.setattr(mlflow_writer, "BULK_VERSIONS", ("0.",))
    monkeypatch.setattr(mlflow_writer, "_insert_children", None)
    monkeypatch.setattr("sys.stdin", io.StringIO("[]\n"))
    runs = describe_runs(StudyView(study(), summarise(study()))) | {"id": "abc"}
    mlflow_writer.write(mlflow_store.tracking_uri(copy), runs)
    assert children(copy) == children(outputs)
