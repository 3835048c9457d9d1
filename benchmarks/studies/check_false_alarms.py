"""How often `jdebench check` accuses a sound method or lets a useless one through, and how long it takes.

python -m benchmarks.studies.check_false_alarms [SEEDS]
"""

import os
import shutil
import sys
import time
from collections import Counter
from functools import partial

import jdebench
from jdebench.contracts import catalog

# In this process, so that its CPU time can be read.
check = partial(jdebench.check, in_process=True)


@jdebench.gene_score
def noise(X, rng):
    return rng.random(X.shape[1])


@jdebench.correlation_score
def blind_to_labels(r):
    return -abs(r)


@jdebench.pair_score
def twenty_milliseconds_a_pair(a, b, y):
    time.sleep(0.02)
    return abs((a - b)[y == 0].std() - (a - b)[y == 1].std())


def time_checks() -> None:
    in_r = ["jdebench.programs.example:box_m"] if shutil.which("Rscript") else []
    for method in [*catalog.names("method"), twenty_milliseconds_a_pair, *in_r]:
        before = os.times()
        verdict = check(method).verdict
        *cpu, wall = (now - then for now, then in zip(os.times(), before, strict=True))
        print(f"{verdict} {wall:.1f} s, {sum(cpu):.1f} s of CPU")


def main(seeds: int) -> None:
    names = catalog.names("method")
    alarms = Counter(
        (name, failure.check)
        for name in names
        for seed in range(1, seeds + 1)
        for failure in check(name, seed=seed).failures
    )
    print(
        f"{alarms.total()} failed checks in {len(names) * seeds} runs of the built-in methods", dict(alarms)
    )
    for method in (noise, blind_to_labels):
        passes = sum(bool(check(method, only="signal", seed=seed)) for seed in range(1, seeds + 1))
        print(f"{method.name} passes the signal check in {passes} of {seeds} runs")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
    time_checks()
