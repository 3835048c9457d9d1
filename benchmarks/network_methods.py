"""CPU time of the network methods beside their plain NumPy versions, on one thread.

python -m benchmarks.network_methods [--genes 4000] [--samples 200]
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.kernels.cohort import Cohort
from tests.methods import network_references

from .measuring import noise, scan, timed

METHODS = ("bicor", "partial_correlation", "binned_information", "connectivity")
TOP, PERMUTATIONS = 1000, 10_000


def plain_best(name: str, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    scores = getattr(network_references, name)(X, y)
    if scores.ndim == 2:
        scores = scores[~np.tri(len(scores), dtype=bool)]
        scores = np.partition(scores, -TOP)[-TOP:]
    return np.sort(scores)[::-1][:TOP]


def our_best(name: str, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    options = engine.Options(resources=engine.Resources(threads=1))
    return engine.run(load_method(name), Cohort.of(X, y), options).top(TOP).score


def our_test(X: np.ndarray, y: np.ndarray) -> None:
    scan(X, y, "connectivity", permutations=PERMUTATIONS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--genes", type=int, default=4000)
    parser.add_argument("--samples", type=int, default=200)
    size = parser.parse_args()
    X, y = noise(size.samples, size.genes)
    X += 0.5 * np.random.default_rng(1).normal(size=(size.samples, 1))
    rows = {}
    with threadpool_limits(1):
        for name in METHODS:
            our_best(name, X[:, :100], y)
            ours, plain = (timed(partial(best, name, X, y)) for best in (our_best, plain_best))
            np.testing.assert_allclose(ours.result, plain.result, rtol=1e-6)
            rows[name] = {"seconds": ours.cpu, "plain NumPy": plain.cpu, "ratio": plain.cpu / ours.cpu}
        # A gene method's time is in its permutations. The plain version needs one pass for each.
        tested, passes = (
            timed(partial(our_test, X, y)),
            rows["connectivity"]["plain NumPy"] * (PERMUTATIONS + 1),
        )
    rows["connectivity, tested"] = {
        "seconds": tested.cpu,
        "plain NumPy": passes,
        "ratio": passes / tested.cpu,
    }
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main()
