"""A real Dask cluster of processes on loopback."""

import os
import signal
import socket

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench.engine import Resources, distribute
from tests.engine.helpers import noise

distributed = pytest.importorskip("distributed")

PLUGIN = """
import jdebench

@jdebench.correlation_score
def mine(r0, r1):
    import helper
    return helper.score(r0, r1)
"""


def test_a_cluster_gives_identical_results_even_when_a_worker_is_killed(tmp_path):
    X, y = noise(210)
    X[:, 1] += 3 * y * X[:, 0]
    armed, test_process, observed = tmp_path / "armed", os.getpid(), y.copy()

    def kill_one_worker(y):
        if os.getpid() != test_process and np.any(y != observed) and armed.exists():
            armed.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return {}

    @jdebench.correlation_score(per_gene=kill_one_worker)
    def change(r0, r1):
        return abs(r0 - r1)

    jobs = [
        {"method": change, "permutations": 49, "tile": 12},
        {"method": "synergy", "permutations": 0, "tile": 12},
        {"method": "nstat", "permutations": 250},
    ]
    for folder, correlation in (("old", "r0"), ("new", "r1")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "helper.py").write_text(f"def score(r0, r1): return {correlation}")
        (tmp_path / folder / "my.py").write_text(PLUGIN)
        jobs.append({"method": f"{tmp_path / folder}/my.py:mine", "permutations": 0, "tile": 64})
    options = {"host": "127.0.0.1", "scheduler_port": 0, "processes": True, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        armed.touch()
        for job in jobs:
            here = jdebench.scan(X, y, **job).table
            there = jdebench.scan(X, y, scheduler=cluster.scheduler_address, **job).table
            pd.testing.assert_frame_equal(here, there, check_exact=True)
    assert not armed.exists()


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(distribute, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(jdebench.JdebenchError, match=f"No Dask scheduler answered at {address}"):
            jdebench.scan(*noise(5), scheduler=address)


def test_a_cluster_that_lacks_a_package_or_is_lost_is_named(monkeypatch):
    class NeedsAbsentPackage:
        def __reduce__(self):
            return __import__, ("absent_package",)

    monkeypatch.setattr(distribute, "CONNECT_SECONDS", 1)
    options = {"host": "127.0.0.1", "scheduler_port": 0, "processes": True, "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        resources = Resources(scheduler=cluster.scheduler_address)
        with pytest.raises(jdebench.JdebenchError, match="No module named 'absent_package'"):
            distribute.distribute(NeedsAbsentPackage(), [1], print, resources)
        with pytest.raises(jdebench.JdebenchError, match="was lost"):
            distribute.distribute(abs, range(50), lambda *_: cluster.close(), resources)
