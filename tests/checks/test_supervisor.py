import os
import threading
from pathlib import Path

import psutil
import pytest

import jdebench
from jdebench.checks import hangs, supervisor
from tests.checks import broken

FAULTY = """
import ctypes, os, re
import numpy as np
import jdebench
from jdebench.checks import subject

if os.getpid() != int(os.environ["TEST_PROCESS"]):
    subject.TIME_LIMIT_SECONDS = 0.2


def separated(X, y):
    return X[y == 0, 0].max() < X[y == 1, 0].min()


@jdebench.gene_score
def never_returns(X, y):
    if separated(X, y):
        sum(range(10**15))  # compiled code that holds the interpreter, and sees no signal
    return X[y == 0].mean(axis=0)


@jdebench.gene_score
def crashes(X, y):
    if separated(X, y):
        ctypes.string_at(0)
    return X[y == 0].mean(axis=0)
"""


@pytest.fixture
def faulty(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEST_PROCESS", str(os.getpid()))
    Path("faulty.py").write_text(FAULTY)


def test_a_hang_in_compiled_code_is_stopped_at_its_line(faulty):
    report = jdebench.check("faulty.py:never_returns", only=["runs", "separation", "signal"])
    assert [outcome.status for outcome in report.outcomes] == ["ok", "FAILED", "not run"]
    assert "had not returned" in report.failures[0].message
    assert os.name == "nt" or "sum(range(10**15))" in report.failures[0].message
    assert report.failures[0].cases[0].name == "separation"


@pytest.mark.skipif(os.name == "nt", reason="ctypes turns the crash into an exception there")
def test_a_crash_fails_a_baseline_at_its_line_and_writes_nothing(faulty):
    (failure,) = jdebench.check_baseline("faulty.py:crashes", "b.yaml", update=True).failures
    assert "SIGSEGV" in failure.message
    assert "ctypes.string_at(0)" in failure.message
    assert not Path("b.yaml").exists()


def test_time_without_the_processor_counts_little(monkeypatch):
    readings = iter([{1: 5.0}, {1: 5.01}, {1: 5.02, 2: 0.5}, {1: 5.02}])
    monkeypatch.setattr(hangs.Effort, "_cpu_seconds", lambda self: next(readings))
    effort = hangs.Effort(1)
    assert [effort.after(60) for _ in range(4)] == pytest.approx([0, 0.01, 0.52, 10.52])


WEIGHT = 0.0


@jdebench.pair_score
def tilted(a, b, y):
    return abs(a @ b) + WEIGHT * a.std()


def test_a_function_is_checked_as_it_is_now_from_any_thread(monkeypatch):
    reports = [jdebench.check(tilted, only="symmetric")]
    monkeypatch.setitem(globals(), "WEIGHT", 1.0)
    thread = threading.Thread(target=lambda: reports.append(jdebench.check(tilted, only="symmetric")))
    thread.start()
    thread.join()
    assert [[outcome.status for outcome in report.outcomes] for report in reports] == [["ok"], ["FAILED"]]


def test_a_method_that_cannot_travel_is_checked_here_with_a_note():
    lock = threading.Lock()
    locked = jdebench.gene_score(lambda X, y: broken.z_scores(X, y) + lock.locked())
    note, outcome = jdebench.check(locked, only="runs").outcomes
    assert "a hang is not stopped" in note.message
    assert outcome.status == "ok"


def test_a_worker_is_used_again_unless_it_holds_a_module_that_may_be_edited():
    assert jdebench.check("synergy", only="runs")
    (worker,) = supervisor._idle
    assert jdebench.check("synergy", only="runs")
    assert list(supervisor._idle) == [worker]
    assert jdebench.check(jdebench.gene_score(lambda X, y: broken.z_scores(X, y)), only="runs")
    assert not supervisor._idle
    assert not psutil.pid_exists(worker.process.pid)
