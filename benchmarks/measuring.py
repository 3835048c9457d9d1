"""Clocks and data for the timing suite."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import jdebench

JDEBENCH = [sys.executable, "-m", "jdebench"]


@dataclass(frozen=True)
class Setting:
    #: A scratch folder, and the working folder of every command.
    scratch: Path
    #: A real matrix and its sample sheet, if the user gave them.
    real: tuple[Path, Path] | None
    #: The same for a large matrix of counts.
    counts: tuple[Path, Path] | None = None


class Timed(NamedTuple):
    cpu: float
    wall: float
    result: Any = None
    megabytes: float = float("nan")


def timed(job: Callable[[], Any], budget: float = 1.5) -> Timed:
    """The best of as many runs as fit in `budget` seconds; at least one. Warm the kernels first."""
    runs, end = [], time.perf_counter() + budget
    while not runs or time.perf_counter() + runs[-1][1] < end:
        cpu, wall = time.process_time(), time.perf_counter()
        result = job()
        runs.append((time.process_time() - cpu, time.perf_counter() - wall))
    return Timed(*np.min(runs, axis=0), result)


def floor(shape: tuple[int, int]) -> float:
    """Seconds for samples x genes^2 flops at this machine's float32 matrix-product rate."""
    first, second = np.random.default_rng(0).random((2, 2048, 2048), np.float32)
    return shape[0] * shape[1] ** 2 * timed(lambda: first @ second).cpu / (2 * 2048**3)


def timed_command(command: list[Any], folder: Path, **environment: str) -> Timed:
    """One run of a program: its output, its times with its children's, and its peak memory."""
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        # A child inherits its parent's memory peak, so a small process of ours starts it and reports.
        reporter = Path(__file__).with_name("usage.py")
        arguments = [sys.executable, "-S", reporter, *map(str, command)]
        options = {"cwd": folder, "env": os.environ | environment, "stdout": output, "stderr": output}
        status = subprocess.run(arguments, **options).returncode
        wall = time.perf_counter() - started
        output.seek(0)
        *lines, usage = output.read().splitlines()
    if status:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n" + "\n".join(lines[-20:]))
    cpu, megabytes = map(float, usage.split())
    return Timed(cpu, wall, lines, megabytes)


def noise(samples: int, genes: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Independent genes, with the classes in the colon data's proportion."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(samples) >= round(samples * 22 / 62)).astype(int)
    return rng.normal(size=(samples, genes)), y


def with_signal(samples: int, genes: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Two equal classes, and ten pairs whose correlation of 0.55 changes sign."""
    X, y = noise(samples, genes, seed)[0], np.arange(samples) % 2
    X[:, 1:20:2] += 0.66 * (1 - 2 * y[:, None]) * X[:, :20:2]
    return X, y


def scan(X: Any, y: Any, method: Any, **options: Any) -> pd.DataFrame:
    """What a user calls, by default on one thread and without permutations."""
    options = {"permutations": 0, "threads": 1, "progress": False} | options
    return jdebench.scan(X, y, method=method, **options).table


def timed_scan(X: Any, y: Any, method: Any, budget: float = 1.5, **options: Any) -> Timed:
    scan(*noise(62, 420), method, permutations=2 if options.get("permutations", 0) != 0 else 0)
    return timed(lambda: scan(X, y, method, **options), budget)


def as_tables(X: np.ndarray, y: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A matrix with genes in rows, and its sample sheet."""
    samples = pd.Index([f"s{sample}" for sample in range(len(y))], name="sample")
    genes = pd.Index([f"g{gene}" for gene in range(X.shape[1])], name="gene")
    return pd.DataFrame(X.T.round(4), genes, samples), pd.DataFrame({"class": y}, samples)


def write_files(X: np.ndarray, y: np.ndarray, stem: Path) -> tuple[Path, Path]:
    paths = stem.with_suffix(".tsv"), stem.with_suffix(".samples.tsv")
    for table, path in zip(as_tables(X, y), paths, strict=True):
        table.to_csv(path, sep="\t")
    return paths
