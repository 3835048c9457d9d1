"""Studies in other processes: failures become rows, and no number depends on who computed it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from pandas.testing import assert_series_equal

import jdebench
from jdebench.study.config.load import load_config
from jdebench.study.execution.replicate import Task
from jdebench.study.execution.store import Outcome, Store
from jdebench.study.execution.supervisor import _staggered
from jdebench.study.execution.tasks import never_stored_tasks
from jdebench.study.planning.plan import make_plan
from tests.study.running import numbers, study, write

COMMAND = [sys.executable, "-m", "jdebench", "run", "report=false", "workers=1"]
SCALED = """
@jdebench.gene_score
def scaled(X, y, power=1.0):
    import helper
    print('a line that must not disturb the worker')
    return abs(y @ X) ** power + helper.NOISE * np.random.rand(X.shape[1])
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_every_kind_of_failure_is_a_row_and_the_rest_finishes():
    write(
        "my.py",
        """
        import os, signal, sys, time

        @jdebench.gene_score
        def faulty(X, y, how="none"):
            if how == "raises":
                return 1 / 0
            if how == "exits":
                sys.exit(3)
            if how == "crashes":
                os.kill(os.getpid(), 9)
            if how == "hangs":
                time.sleep(600)
            if how == "declines":
                raise jdebench.Unsuitable("Too few samples.")
            return abs(y @ X) * (np.nan if how == "undefined" else 1)
        """,
    )
    ways = "params.faulty.how=raises,exits,crashes,hangs,declines,undefined,none"
    result = study("methods=[my.py:faulty]", ways, replicates=1, workers=1, timeout=1)
    causes = {row.variant[12:-1]: f"{row.status}: {row.cause}" for row in result.failures.itertuples()}
    assert list(causes) == ["raises", "exits", "crashes", "hangs", "declines", "undefined"]
    assert "my.py, line 9" in causes["raises"] and "return 1 / 0" in causes["raises"]
    assert "study" not in causes["raises"].replace(str(Path.cwd()), "")
    assert "failed: SystemExit: 3" in causes["exits"]
    assert causes["crashes"].startswith("failed: The worker process crashed")
    assert causes["hangs"] == "failed: Timed out after 1 s."
    assert causes["declines"] == "skipped: Too few samples."
    assert "returned NaN" in causes["undefined"]
    assert not result.ok
    assert list(result.summary.query("metric == 'auroc'")["failed"]) == [1, 1, 1, 1, 0, 1, 0]
    # The survivor ran after two restarts, on the data of a clean run.
    clean = study("methods=[my.py:faulty]", replicates=1, reuse=False)
    assert list(numbers(result)) == list(numbers(clean))


def test_a_failure_is_tried_again_and_a_skip_is_not():
    write(
        "my.py", "import os\n@jdebench.gene_score\ndef mine(X): return X[0] + float(os.path.getsize('flag'))"
    )
    first = study("methods=[my.py:mine,qda_block]")
    assert dict(first.failures["status"].value_counts()) == {"failed": 3, "skipped": 3}
    Path("flag").touch()
    second = study("methods=[my.py:mine,qda_block]")
    assert (second.computed, second.ok) == (3, True)
    assert not study("methods=[qda_block]").ok


def test_a_failing_simulator_fails_every_method_and_is_never_redrawn():
    @jdebench.simulator
    def unlucky(rng):
        if rng.random() < 0.5:
            raise RuntimeError("bad draw")
        return jdebench.Dataset(rng.normal(size=(20, 8)), np.arange(20) % 2, true_pairs=[(0, 1)])

    result = study(simulator=unlucky, methods=["synergy", "wilcoxon"], replicates=8)
    failed = result.failures.groupby("variant")["replicate"].agg(set)
    assert failed["synergy"] == failed["wilcoxon"] == set(range(8)) - set(result.record.results["replicate"])
    assert result.failures["cause"].str.startswith("Simulating: unlucky failed: RuntimeError: bad draw").all()


@pytest.mark.parametrize("how", ["workers=2", "hydra/launcher=joblib", "hydra/launcher=submitit_local"])
def test_a_users_swept_method_gives_the_same_numbers_under_any_launcher(how):
    write("my.py", SCALED)
    write("helper.py", "NOISE = 1")
    overrides = "methods=[my.py:scaled,synergy]", "params.scaled.power=1,0.5", "simulator=gap,onoff"
    extra = ["hydra.launcher.n_jobs=2"] if "joblib" in how else ["jobs=1"]
    there = study(*overrides, how, *extra, outputs="there", workers=None)
    assert there.ok and there.computed == 18
    assert_series_equal(numbers(there), numbers(study(*overrides)), check_exact=True)
    if "submitit" in how:
        again = study(*overrides, how, *extra, outputs="there", workers=None, replicates=4)
        assert (again.computed, again.reused, again.rechecked, again.ok) == (6, 18, 4, True)


def test_work_that_a_launcher_loses_is_launched_again_or_reported(monkeypatch):
    def one_job_then_an_error(job, *_):
        job(0)
        raise RuntimeError("node lost")

    monkeypatch.setattr("jdebench.study.execution.launchers.launch_jobs", one_job_then_an_error)
    assert study("hydra/launcher=joblib", "methods=[wilcoxon]", jobs=2, replicates=2).ok
    monkeypatch.setattr("jdebench.study.execution.launchers.launch_jobs", lambda *_: 1 / 0)
    failures = study("hydra/launcher=joblib", "methods=[wilcoxon]", replicates=3).failures
    assert list(failures["replicate"]) == [2]
    assert failures["cause"][0].startswith("Not finished. The launcher reported: ZeroDivisionError")


def test_new_work_shares_a_launch_with_the_recheck(monkeypatch):
    def launch_here(job, count, *_):
        launches.append([job(number) for number in range(count)])

    launches = []
    monkeypatch.setattr("jdebench.study.execution.launchers.launch_jobs", launch_here)
    write("my.py", "@jdebench.gene_score\ndef mine(X): return X[0]")
    study("methods=[my.py:mine]")
    wider = study("methods=[my.py:mine]", "hydra/launcher=joblib", jobs=1, replicates=5)
    assert (len(launches), wider.computed, wider.reused, wider.rechecked) == (1, 2, 3, 1)


def test_new_work_that_goes_with_a_recheck_includes_the_gene_level(tmp_path):
    plan = make_plan(load_config(None, ["methods=[synergy,wilcoxon]", "mode=all", "replicates=1"]))
    (task,) = never_stored_tasks(plan.cells, Store(tmp_path, "run"))
    assert [cell.genes for cell in task.cells] == [True, True]


def test_a_launch_waits_for_the_other_jobs_when_one_is_lost(monkeypatch):
    submitit = pytest.importorskip("submitit")

    class Job:
        def __init__(self, polls):
            self.polls = polls

        def done(self):
            self.polls -= 1
            return self.polls < 0

        def results(self):
            raise submitit.core.utils.UncompletedJobError("node lost")

    def submit(*_):
        assert all(job.polls < 0 for job in jobs), "launched again while a job ran"
        jobs.extend([Job(0), Job(3)])
        return jobs[-2:]

    jobs = []
    monkeypatch.setattr(submitit.AutoExecutor, "map_array", submit)
    monkeypatch.setattr("jdebench.study.execution.submitit_jobs._POLL_SECONDS", 0)
    failures = study("hydra/launcher=submitit_local", "methods=[wilcoxon]", jobs=2).failures
    assert len(jobs) == 4 and failures["cause"].str.contains("node lost").all()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_a_schedulers_signal_is_not_the_methods_crash(monkeypatch):
    write(
        "my.py",
        """
        import os, signal

        def once(name):
            if not os.path.exists(name + ".sent"):
                open(name + ".sent", "w").close()
                os.kill(os.getpid(), getattr(signal, name))

        if os.getpid() != int(os.environ["HOST"]):
            once("SIGUSR2")

        @jdebench.gene_score
        def mine(X):
            once("SIGTERM")
            return X[0]
        """,
    )
    monkeypatch.setenv("HOST", str(os.getpid()))
    assert study("methods=[my.py:mine]", workers=1).ok
    assert len(list(Path().glob("*.sent"))) == 2


def test_a_job_that_is_stopped_just_after_its_worker_stores_no_failure(monkeypatch):
    def stopped(tasks, setup, count, collect, tick, pool):
        collect(tasks[0].cells[0], Outcome(0, "failed", "died of signal 9"))
        tick()
        sys.exit(-1)  # As submitit does after it has asked for a requeue.

    monkeypatch.setattr("jdebench.study.execution.tasks.supervise", stopped)
    with pytest.raises(SystemExit):
        study("methods=[wilcoxon]", workers=1)
    assert not list(Path("outputs").rglob("*.json"))


def test_a_plugin_that_patches_a_library_changes_no_other_method():
    write("good.py", "@jdebench.gene_score\ndef good(X, y): return np.fabs(y @ X)")
    write(
        "bad.py",
        """
        @jdebench.gene_score
        def bad(X):
            from jdebench.evaluation import replicate
            np.fabs, evaluate = np.negative, replicate.evaluate
            replicate.evaluate = lambda method, *a, **k: evaluate(method, *a, **k) if method is bad else 1 / 0
            return X[0]
        """,
    )
    together = numbers(study("methods=[bad.py:bad,good.py:good,wilcoxon]", workers=1))
    apart = numbers(study("methods=[good.py:good,wilcoxon]", reuse=False))
    assert_series_equal(together.drop("bad", level="variant"), apart, check_exact=True)


def test_functions_defined_on_the_spot_run_in_workers():
    weight = np.array([2.0])

    @jdebench.pair_score
    def spread(a, b, y):
        return abs((a - weight[0] * b)[y == 0].std() - (a - b)[y == 1].std())

    there = study(simulator="onoff", methods=[spread], workers=1, outputs="there")
    assert_series_equal(numbers(there), numbers(study(simulator="onoff", methods=[spread])))


def test_a_users_numba_cache_hides_no_edit_and_compilation_is_not_timed():
    write(
        "my.py",
        """
        import numba
        from helper import SIGN

        @numba.njit(cache=True)
        def sign():
            return SIGN

        @jdebench.gene_score
        def mine(X, y):
            return sign() * abs(y @ X)
        """,
    )
    found = []
    for sign in (1, -1):
        write("helper.py", f"SIGN = {sign}")
        found.append(
            study("methods=[my.py:mine]", workers=int(sign < 0), replicates=1).summary.set_index("metric")[
                "estimate"
            ]
        )
    assert found[1]["auroc"] == pytest.approx(1 - found[0]["auroc"])
    assert min(found[0]["seconds"], found[1]["seconds"]) < 0.02


def test_kill_9_leaves_no_worker_and_the_rerun_ends_with_the_clean_numbers():
    write(
        "my.py",
        """
        import itertools, os, time
        calls = itertools.count()

        @jdebench.gene_score
        def mine(X, y):
            if next(calls) == 3 and "HANG" in os.environ:
                time.sleep(600)
            return abs(y @ X)
        """,
    )
    overrides = ["methods=[my.py:mine]", "replicates=6", "out=run"]
    with subprocess.Popen([*COMMAND, *overrides], env=os.environ | {"HANG": "1"}) as killed:
        try:
            wait_for(lambda: list(Path("outputs/store").rglob("*.json")))
            workers = psutil.Process(killed.pid).children()
            with pytest.raises(jdebench.JdebenchError, match="Another run is writing"):
                study(out="run")
            # A second study at the same time, in the same store.
            assert study("methods=[synergy]").ok
        finally:
            killed.kill()
    wait_for(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in workers))
    resumed = study(*overrides, workers=1)
    assert workers and 0 < resumed.reused <= 3
    assert_series_equal(numbers(resumed), numbers(study(*overrides[:2], reuse=False)), check_exact=True)


def test_workers_start_on_different_built_ins_so_as_not_to_compile_them_twice():
    tasks = [Task(0, tuple("abcd"), {}), Task(1, tuple("a"), {})]
    assert _staggered(tasks, 0) == tasks
    assert [task.cells for task in _staggered(tasks, 0.5)] == [tuple("cdab"), tuple("a")]
