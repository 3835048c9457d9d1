"""The adapter, with small Python scripts as the outside program."""

import itertools
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import jdebench
from jdebench.engine.resources import Resources
from jdebench.evaluation.evaluate import evaluate
from jdebench.kernels.cohort import Cohort
from jdebench.programs import clock, program
from tests.engine.helpers import pair_run, scan_genes

PRELUDE = """
import array, csv, itertools, os, subprocess, sys, time
folder = sys.argv[-1] + "/"
def read(name, kind):
    return array.array(kind, open(folder + name, "rb").read())
def write(name, values):
    open(folder + name, "wb").write(array.array("d", values).tobytes())
y = [int(line) for line in open(folder + "y.txt")]
X = read("X.bin", "d")
genes = [X[start : start + len(y)] for start in range(0, len(X), len(y))]
if os.path.exists(folder + "pairs.bin"):
    numbers = read("pairs.bin", "i")
    pairs = [(a - 1, b - 1) for a, b in zip(numbers[::2], numbers[1::2])]
else:
    pairs = list(itertools.combinations(range(len(genes)), 2))
"""
PRODUCTS = """
print(len(pairs), file=open(os.environ["LAUNCH_LOG"], "a"))
write("scores.bin", [sum(u * v * c for u, v, c in zip(genes[a], genes[b], y)) for a, b in pairs])
"""
SPAWNS_AND_WAITS = """
child = subprocess.Popen(["sleep", "60"])
print("still fitting", file=sys.stderr, flush=True)
open(os.environ["LAUNCH_LOG"], "w").write(f"{os.getpid()} {child.pid}\\n")
time.sleep(60)
"""
ONE_THREAD = Resources(threads=1, tile=4)


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setenv("LAUNCH_LOG", str(tmp_path / "log"))
    return tmp_path / "log"


@pytest.fixture
def script(tmp_path):
    return tmp_path / "a score; of $(mine).py"


@pytest.fixture
def declare(script, log):
    def build(body, **options):
        script.write_text(PRELUDE + body)
        return jdebench.program_score([sys.executable, "-IS", script], "outside", **options)

    return build


@pytest.fixture
def cohort():
    return Cohort.of(np.random.default_rng(0).standard_normal((12, 11)), np.arange(12) % 2)


def products(cohort):
    return cohort.X.T @ (cohort.X * cohort.y[:, None])


def have_ended(pids):
    def is_alive(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 10
    while any(map(is_alive, pids)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not any(map(is_alive, pids))


def test_all_pairs_take_one_launch_for_each_labelling(declare, cohort, log):
    scan = pair_run(declare(PRODUCTS), cohort, resources=ONE_THREAD)
    for each in (scan, scan.permuted(1)):
        pairs, score = each.top(55)
        assert score == pytest.approx(products(each.cohort)[tuple(pairs.T)], rel=1e-11)
    assert log.read_text().split() == ["55", "55"]


def test_only_the_candidates_are_asked_for(declare, cohort, log):
    pairs = np.array([(9, 2), (0, 10), (2, 9), (3, 4)])
    score = pair_run(declare(PRODUCTS), cohort, pairs=pairs, resources=ONE_THREAD).score(pairs)
    assert score == pytest.approx(products(cohort)[tuple(pairs.T)], rel=1e-11)
    assert log.read_text().split() == ["3"]


def test_a_gene_method_with_p_values(declare, cohort):
    body = 'write("scores.bin", [gene[2] for gene in genes]); write("p_values.bin", [0.25] * len(genes))'
    result = scan_genes(declare(body, level="gene"), cohort, resources=ONE_THREAD)
    assert np.array_equal(result.score, cohort.X[2])
    assert (result.p_value == 0.25).all()


def test_parameters_and_the_seed_arrive_as_text(declare, cohort, log):
    body = (
        'print(list(csv.reader(open(folder + "parameters.csv"))), file=open(os.environ["LAUNCH_LOG"], "a"))\n'
    )
    method = declare(
        body + 'write("scores.bin", [0] * len(pairs))', parameters={"note": "", "k": 1, "fast": True}
    )
    for seed in (0, 0, 1):
        pair_run(method.configure(note='a,"b"\n$(c)', k=2.5), cohort, seed)
    first, again, other = log.read_text().splitlines()
    assert (
        str([["note", "text", 'a,"b"\n$(c)'], ["k", "number", "2.5"], ["fast", "logical", "True"]])[1:-1]
        in first
    )
    assert first == again != other


def test_start_up_is_kept_out_of_the_runtime(declare):
    body = 'time.sleep(0.6); write("scores.bin", range(len(genes)))\n'
    body += 'open(folder + "seconds.txt", "w").write("0.1")'
    started = time.perf_counter()
    found = evaluate(declare(body, level="gene"), jdebench.simulate("gap", planted=2))
    assert found.startup_seconds >= 0.5
    assert 0.1 <= found.seconds <= time.perf_counter() - started - 0.5


def test_a_program_that_reports_no_time_is_charged_for_all_of_it(declare):
    method = declare('time.sleep(0.2); write("scores.bin", range(len(genes)))', level="gene")
    assert evaluate(method, jdebench.simulate("gap", planted=2)).seconds >= 0.2


def test_launches_side_by_side_count_their_wall_time_once():
    before, started = clock.startup_seconds(), time.perf_counter()
    with clock.timed_launch() as first, clock.timed_launch() as second:
        first.working_seconds = second.working_seconds = 0.0
        time.sleep(0.05)
    assert 0.05 <= clock.startup_seconds() - before <= time.perf_counter() - started


def test_the_time_limit_ends_the_program_and_its_children(declare, cohort, log):
    with pytest.raises(jdebench.JdebenchError, match=r"(?s)time limit of 2 s.*still fitting"):
        pair_run(declare(SPAWNS_AND_WAITS, time_limit=2), cohort)
    assert have_ended(log.read_text().split())


def test_nothing_outlives_a_killed_jdebench(script, log, tmp_path):
    script.write_text(PRELUDE + SPAWNS_AND_WAITS)
    (tmp_path / "y.txt").write_text("0\n")
    (tmp_path / "X.bin").touch()
    code = (
        "import sys, pathlib; from jdebench.programs.process import run_process; here = pathlib.Path.cwd(); "
        "run_process('x', [sys.executable, sys.argv[1], str(here)], "
        "folder=here, scratch=here, time_limit=60, threads=1)"
    )
    with subprocess.Popen([sys.executable, "-c", code, script], cwd=tmp_path) as parent:
        while parent.poll() is None and not (log.exists() and log.read_text()):
            time.sleep(0.02)
        parent.send_signal(signal.SIGKILL)
    assert have_ended(log.read_text().split())


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('sys.exit("no convergence")', r"exit status 1. It said:\nno convergence"),
        ("os.kill(os.getpid(), 9)", "died of signal 9"),
        ('print("x" * 10**6, "done")', r"wrote no scores.bin.*\nx{100,3000} done"),
        ('write("scores.bin", [1, 2])', "wrote 2 values of 8 bytes to scores.bin, but there are 55 pairs"),
        (
            'write("scores.bin", [1] * 55); open(folder + "seconds.txt", "w").write("1,5")',
            "'1,5' to seconds.txt",
        ),
    ],
)
def test_a_failure_says_what_happened(declare, cohort, body, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        pair_run(declare(body), cohort)


def test_a_missing_program_is_named(cohort):
    with pytest.raises(jdebench.JdebenchError, match="could not start not-installed-anywhere"):
        pair_run(jdebench.program_score(["not-installed-anywhere"], "absent"), cohort)


def test_too_many_pairs_are_refused_before_the_launch(declare, cohort, log, monkeypatch):
    monkeypatch.setattr(program, "MAX_GENES", 10)
    with pytest.raises(jdebench.Unsuitable, match="at most 10 genes"):
        pair_run(declare(PRODUCTS), cohort)
    assert not log.exists()


@pytest.mark.parametrize(
    ("command", "options", "message"),
    [
        ("python score.py", {}, "list of words"),
        (["x"], {"level": "genes"}, "level is 'genes'"),
        (["x"], {"time_limit": 0}, "greater than 0"),
        (["x"], {"parameters": {"seed": 1}}, "named 'seed'"),
        (["x"], {"parameters": {"p.adjust": 1}}, "named 'p.adjust'"),
        (["x"], {"also_reads": ["absent.txt"]}, "no file"),
    ],
)
def test_a_bad_declaration_is_refused(command, options, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        jdebench.program_score(command, "x", **options)


def test_an_edit_to_any_file_behind_the_program_recomputes_a_study(script, log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script.write_text(PRELUDE + 'exec(open("helper.txt").read())\nif False: import imported')
    Path("helper.txt").write_text("open('weights.txt'); write('scores.bin', range(len(pairs)))")
    for name in ("weights.txt", "declared.txt", "imported.py", "unrelated.txt"):
        Path(name).write_text("1")
    Path("my.py").write_text(
        "import jdebench, sys\n"
        f"outside = jdebench.program_score([sys.executable, '-IS', {script.name!r}], 'outside', "
        "also_reads=['declared.txt'])"
    )

    def computed():
        result = jdebench.run_study(
            methods=["my.py:outside"], replicates=1, workers=0, report=False, quiet=True
        )
        assert result.ok
        return result.computed

    assert computed() == 1
    for name, expected in itertools.zip_longest(
        ["unrelated.txt", script.name, "helper.txt", "weights.txt", "declared.txt", "imported.py"],
        [0],
        fillvalue=1,
    ):
        Path(name).write_text(Path(name).read_text() + "\n")
        assert computed() == expected, name
