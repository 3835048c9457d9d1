"""Other tools on the same data, each in an environment of its own, with the answers compared."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from uv import find_uv_bin

from .measuring import Setting, noise, timed_command, timed_scan
from .ratios import COLON, LARGE, Row, faster, named

PROGRAMS = Path(__file__).with_name("peer_programs")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _python_with(requirement: str, scratch: Path) -> Path:
    python = scratch / requirement / "bin" / "python"
    subprocess.run(
        [find_uv_bin(), "venv", "--quiet", "--python", sys.executable, python.parents[1]], check=True
    )
    subprocess.run([find_uv_bin(), "pip", "install", "--quiet", "--python", python, requirement], check=True)
    return python


def _race(peer: str, command: list, shape: tuple[int, int], target: float, scratch: Path, **ours: Any) -> Row:
    X, y = noise(*shape)
    np.savetxt(scratch / "X.txt", X)
    np.savetxt(scratch / "y.txt", y)
    count = ours.get("permutations", 0)
    output = timed_command([*command, "X.txt", "y.txt", count], scratch, **ONE_THREAD).result
    seconds, *scores = map(float, [line for line in output if line][-1].split())
    mine = timed_scan(X, y, budget=3, **ours)
    best = mine.result["score"].to_numpy()
    # By value, so that a peer that is approximate, or rounds to float32, can be compared too.
    shared = np.sum(np.array(scores) >= best[-1] * (1 - 1e-5))
    np.testing.assert_allclose(scores[:10], best[:10], rtol=1e-4)
    return faster(named(ours["method"], shape, count), mine.cpu, peer, seconds, target) | {
        "of our top 1,000": shared
    }


def run(setting: Setting) -> Iterator[Row]:
    scratch = setting.scratch
    corals = [_python_with("corals==0.1.7", scratch), PROGRAMS / "run_corals.py"]
    for shape, count in ((COLON, 0), (COLON, 39), (LARGE, 0)):
        yield _race(
            "CorALS 0.1.7",
            corals,
            shape,
            2,
            scratch,
            method="corscor_onoff",
            correlation="pearson",
            permutations=count,
        )
    # DCoNA holds a row for every pair, which rules out the large size.
    dcona = [_python_with("dcona==0.3.0", scratch), PROGRAMS / "run_dcona.py"]
    for count in (0, 39):
        yield _race("DCoNA 0.3.0", dcona, COLON, 2, scratch, method="fisher_z", permutations=count)
    if not shutil.which("Rscript"):
        print("Rscript is not installed, so R's cor() is left out.", file=sys.stderr)
        return
    for shape in (COLON, (200, 10_000)):
        yield _race("R's cor()", ["Rscript", PROGRAMS / "run_cor.R"], shape, 2, scratch, method="corscor_gap")
