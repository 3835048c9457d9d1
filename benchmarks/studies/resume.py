"""A sweep of 200 scenarios x 5 methods, killed twice, against a clean run; and the framework's own cost.

python -m benchmarks.studies.resume [KEY=VALUE ...]
"""

import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from jdebench.study.record import TIMINGS, StudyRecord

SCENARIOS = 200
SWEEP = [
    *(sys.executable, "-m", "jdebench", "run", "-m"),
    "simulator=gap,substitution,onoff,linear,xor",
    "simulator.effect=range(0.05,0.51,0.05)",
    "simulator.n0=10,20,30,40",
    "methods=[corscor_gap,corscor_onoff,synergy,fisher_z,tsp]",
]


def same_numbers(first: Path, second: Path) -> int:
    """Raises unless two studies agree to the last bit, timings apart. Returns how many values they hold."""
    results = [StudyRecord.load(folder).results for folder in (first, second)]
    untimed = [rows[~rows["metric"].isin(TIMINGS)].reset_index(drop=True) for rows in results]
    pd.testing.assert_frame_equal(*untimed, check_exact=True)
    return len(untimed[0])


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def finish(label: str, command: list[str], folder: Path) -> int:
    """Run to the end, print what it cost, and return how many evaluations it computed."""
    cpu, start = _cpu_seconds(), time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    cpu, wall = _cpu_seconds() - cpu, time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    computed = int(re.findall(r"([\d,]+) to compute", done.stderr)[0].replace(",", ""))
    print(f"{label:<34}{computed:>10,}{wall:>9.1f}{cpu:>9.1f}{cpu / SCENARIOS:>18.3f}", flush=True)
    return computed


def kill_once_stored(cells: int, command: list[str], folder: Path) -> None:
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        while len(list(folder.glob("outputs/store/*/*/*"))) < cells and process.poll() is None:
            time.sleep(0.2)
        assert process.poll() is None, "the sweep ended before it could be killed"
        process.kill()


def main() -> None:
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    command = [*SWEEP, *sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        clean, killed = Path(scratch, "clean"), Path(scratch, "killed")
        clean.mkdir()
        killed.mkdir()
        print(f"{'run':<34}{'computed':>10}{'wall s':>9}{'CPU s':>9}{'CPU s a scenario':>18}")
        total = finish("clean", [*command, "out=first"], clean)
        assert len(StudyRecord.load(clean / "first").scenarios) == SCENARIOS
        assert finish("unchanged rerun", [*command, "out=again"], clean) == 0
        assert finish("the same, without report or MLflow", [*command, "report=false"], clean) == 0
        for cells in (250, 650):
            kill_once_stored(cells, [*command, "out=first"], killed)
        assert 0 < finish("after kill -9, twice", [*command, "out=first"], killed) < total
        same_numbers(clean / "first", clean / "again")
        print(f"All {same_numbers(clean / 'first', killed / 'first'):,} values equal the clean run's.")


if __name__ == "__main__":
    main()
