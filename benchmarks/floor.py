"""The correlation scores against the hardware's limit: CPU time on one thread, through `jdebench.scan`."""

import sys
from collections.abc import Iterator

import numpy as np

import jdebench
from jdebench.contracts import catalog
from jdebench.contracts.correlation import CorrelationMethod

from .measuring import (
    JDEBENCH,
    Setting,
    floor,
    noise,
    timed,
    timed_command,
    timed_scan,
    with_signal,
    write_files,
)
from .ratios import LARGE, Row, named, within

COHORT = 5000, 5000


@jdebench.correlation_score
def squared_gap(r0: np.ndarray, r1: np.ndarray) -> np.ndarray:
    return abs(r0**2 - r1**2)


def one_pass(setting: Setting, limit: float) -> Iterator[Row]:
    X, y = noise(*LARGE)
    corscor = timed_scan(X, y, "corscor_gap", budget=3).cpu
    yield within("one pass of corscor_gap", corscor, "the floor", limit, 1.4)
    yield within("one pass of synergy", timed_scan(X, y, "synergy", budget=4).cpu, "the floor", limit, 1.6)
    for method in [*map(catalog.load_method, catalog.names("method")), squared_gap]:
        if isinstance(method, CorrelationMethod) and method.name not in ("corscor_gap", "synergy"):
            yield within(
                f"one pass of {method.name}",
                timed_scan(X, y, method, budget=3).cpu,
                "corscor_gap",
                corscor,
                2,
            )
    if setting.counts:
        data = jdebench.load_expression(*setting.counts)
        job, seconds = (
            named("one pass of synergy on counts", data.X.shape),
            timed_scan(data, None, "synergy").cpu,
        )
        yield within(job, seconds, "the floor", floor(data.X.shape), 2)


def further_permutation(limit: float) -> Iterator[Row]:
    """With equal classes, the worst case, and in a whole batch."""
    X, y = with_signal(*LARGE)
    for method, target in (("synergy", 1), ("fisher_z", 1), (squared_gap, 1.5)):
        few, more = (timed_scan(X, y, method, permutations=count).cpu for count in (10, 30))
        name = catalog.load_method(method).name
        yield within(f"a further permutation of {name}", (more - few) / 20, "the floor", limit, target)
    X, y = with_signal(*COHORT)
    few, more = (timed_scan(X, y, "synergy", permutations=count).cpu for count in (10, 30))
    job = named("a further permutation of synergy", COHORT)
    yield within(job, (more - few) / 20, "the floor", floor(COHORT), 1)


def default_scan(setting: Setting, limit: float) -> Iterator[Row]:
    jobs = [("noise", noise(*LARGE), limit), ("ten planted pairs", with_signal(*LARGE), limit)]
    if setting.counts:
        counts = jdebench.load_expression(*setting.counts)
        jobs.append((named("counts", counts.X.shape), (counts,), floor(counts.X.shape)))
    for kind, data, its_floor in jobs:
        ours = timed(lambda data=data: jdebench.scan(*data, threads=1, progress=False))
        job = f"the default scan, {kind} ({ours.result.permutations} permutations)"
        yield within(job, ours.cpu, "the floor", its_floor, 40)


def whole_process(setting: Setting) -> Iterator[Row]:
    code = f"from benchmarks.measuring import *; scan(*noise{LARGE}, 'corscor_gap')"
    peak = timed_command([sys.executable, "-c", code], setting.scratch, PYTHONPATH=sys.path[0]).megabytes
    yield within("one pass of corscor_gap, peak MB", peak, "600 MB", 600, 1)
    matrix, sheet = write_files(*with_signal(*LARGE), setting.scratch / "large")
    command = timed_command([*JDEBENCH, "scan", matrix, "--samples", sheet, "--threads", 2], setting.scratch)
    job = "the default `jdebench scan` with its report, two threads"
    yield within(f"{job}, wall time", command.wall, "30 s", 30, 1)
    yield within(f"{job}, peak MB", command.megabytes, "1,000 MB", 1000, 1)


def run(setting: Setting) -> Iterator[Row]:
    limit = floor(LARGE)
    yield from one_pass(setting, limit)
    yield from further_permutation(limit)
    yield from default_scan(setting, limit)
    yield from whole_process(setting)
