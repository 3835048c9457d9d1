"""How each method's time and memory grow with genes and samples: the analysis of `experiment=runtime`."""

import contextlib
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Any

import numpy as np
import pandas as pd
import psutil
from pydantic import Field
from threadpoolctl import threadpool_limits

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import check_size
from jdebench.core.errors import Unsuitable, describe_failure
from jdebench.core.progress import progress_bar
from jdebench.core.seeds import generator
from jdebench.evaluation.stopwatch import Stopwatch
from jdebench.kernels.cohort import Cohort
from jdebench.report.section import Section
from jdebench.study.machine import timing_label
from jdebench.study.planning.variants import configured_methods
from jdebench.study.record import StudyRecord

from .sections import growth_sections

#: Exponents are fitted to this many of the largest sizes, since fixed costs flatten the small ones.
FITTED_SIZES = 3
COLUMNS = ["method", "level", "against", "genes", "samples", "seconds", "megabytes", "status", "cause"]

Size = Annotated[int, Field(ge=4)]
Sizes = Annotated[list[Size], Field(min_length=2)]


def _score(method: Method, X: np.ndarray, top: int, threads: int) -> None:
    cohort, resources = Cohort.of(X, np.arange(len(X)) % 2), engine.Resources(threads=threads)
    engine.run(method, cohort, engine.Options(resources=resources)).top(top)


def peak_megabytes(job: Callable[[], object]) -> float:
    """The most that `job` holds at once through Python, NumPy and Numba, plus the programs that it starts.

    The process's resident size would not do: freed memory stays resident, and hides the next job's.
    """
    process, done, outside = psutil.Process(), threading.Event(), [0]
    earlier = set(process.children(recursive=True))

    def watch_programs() -> None:
        while not done.wait(0.02):
            with contextlib.suppress(psutil.Error):
                started = set(process.children(recursive=True)) - earlier
                outside.append(sum(child.memory_info().rss for child in started))

    watcher = threading.Thread(target=watch_programs)
    watcher.start()
    tracemalloc.start()
    try:
        job()
        return (tracemalloc.get_traced_memory()[1] + max(outside)) / 1e6
    finally:
        tracemalloc.stop()
        done.set()
        watcher.join()


def _seconds(job: Callable[[], object]) -> float:
    with Stopwatch() as clock:
        job()
    return clock.seconds


def _series(
    job_of: Callable[[int], Callable[[], object]], sizes: list[int], repeats: int, max_seconds: float
) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """Rows for each size, smallest first, until the next would take too long."""
    last: tuple[int, float] | None = None
    for size in sizes:
        # Assume the square: exact for genes, and cautious for samples.
        if last and (expected := last[1] * (size / last[0]) ** 2) > max_seconds:
            cause = f"it could take {expected:,.1f} s, and max_seconds is {max_seconds:g}"
            yield size, [{"status": "skipped", "cause": cause}]
            continue
        try:
            job = job_of(size)
            if last is None:
                job()  # Compiles.
            megabytes = peak_megabytes(job)
            times = [_seconds(job) for _ in range(repeats)]
        except Exception as error:
            status = "skipped" if isinstance(error, Unsuitable) else "failed"
            yield size, [{"status": status, "cause": describe_failure(error)}]
        else:
            last = size, min(times)
            yield size, [{"status": "done", "seconds": time, "megabytes": megabytes} for time in times]


def growth_exponent(sizes: pd.Series, values: pd.Series) -> tuple[float, float]:
    """The least-squares slope of log value on log size, and its standard error."""
    if sizes.nunique() < 2:
        return np.nan, np.nan
    x, y = np.log(sizes.to_numpy(float)), np.log(np.maximum(values.to_numpy(float), 1e-9))
    if len(x) == 2:
        return float((y[1] - y[0]) / (x[1] - x[0])), np.nan
    (slope, _), covariance = np.polyfit(x, y, 1, cov=True)
    return float(slope), float(np.sqrt(covariance[0, 0]))


def exponents(measured: pd.DataFrame) -> pd.DataFrame:
    """A row per method and direction of growth."""
    rows = []
    for (method, against), series in measured.groupby(["method", "against"], sort=False):
        done = series[series["status"] == "done"]
        done = done[done[against].isin(sorted(set(done[against]))[-FITTED_SIZES:])]
        once = done.drop_duplicates(against)
        fitted = f"{done[against].min():,} to {done[against].max():,}" if len(once) > 1 else "too few sizes"
        time = growth_exponent(done[against], done["seconds"])
        rows.append((method, against, fitted, *time, *growth_exponent(once[against], once["megabytes"])))
    columns = ["method", "against", "fitted from", "time", "time_se", "memory", "memory_se"]
    return pd.DataFrame(rows, columns=columns)


def growth(
    record: StudyRecord,
    *,
    genes: Sizes,
    samples: Sizes,
    at_genes: Size,
    at_samples: Size,
    top: Annotated[int, Field(ge=1)],
    max_seconds: Annotated[float, Field(gt=0)],
) -> list[Section]:
    """Time every method on normal noise: against `genes` at `at_samples`, and `samples` at `at_genes`."""
    config, methods = record.config, configured_methods(record.config)
    check_size(at_samples, max(genes))
    check_size(max(samples), at_genes)
    fixed = {"genes": at_genes, "samples": at_samples}
    sweeps = {"genes": sorted(set(genes)), "samples": sorted(set(samples))}

    def job_of(method: Method, against: str, size: int) -> Callable[[], object]:
        shape = fixed | {against: size}
        X = generator(config["seed"], "runtime").standard_normal((shape["samples"], shape["genes"]))
        return partial(_score, method, X, top, config["threads"])

    rows = []
    total = len(methods) * sum(map(len, sweeps.values()))
    with progress_bar(total, "Timing", unit="size") as bar, threadpool_limits(config["threads"]):
        for name, method in methods.items():
            for against, sizes in sweeps.items():
                jobs = partial(job_of, method, against)
                for size, found in _series(jobs, sizes, config["replicates"], max_seconds):
                    place = {"method": name, "level": method.level, "against": against} | fixed
                    rows += [place | {against: size} | row for row in found]
                    bar.update()
    measured = pd.DataFrame(rows, columns=COLUMNS)
    return growth_sections(measured, exponents(measured), top=top, timed_on=timing_label(config["threads"]))
