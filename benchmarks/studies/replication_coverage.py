"""Whether the intervals of `experiment=replication` cover the mean over many simulated cohorts.

python -m benchmarks.studies.replication_coverage [--cohorts 100]
"""

import argparse

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.core.seeds import generator
from jdebench.experiments.replication.comparison import compare
from jdebench.experiments.replication.schemes import Halves, TwoCohorts
from jdebench.kernels import Cohort

GENES, CLASS_SIZE, TOP, REPLICATES, PERMUTATIONS = 60, 50, 20, 5, 19
#: In class 1, the genes of each module share a factor: (modules, genes in each, their correlation).
SIGNALS = {"none": (0, 2, 0.0), "20 pairs": (20, 2, 0.7), "one module": (1, 15, 0.5)}
SHOWN = ["replicated", "auc_gain"]


def cohort(signal: str, rng: np.random.Generator) -> Cohort:
    modules, size, r = SIGNALS[signal]
    X = rng.standard_normal((2 * CLASS_SIZE, GENES))
    shared = np.repeat(rng.standard_normal((CLASS_SIZE, modules)), size, axis=1)
    changed = X[CLASS_SIZE:, : modules * size]
    changed[:] = np.sqrt(1 - r) * changed + np.sqrt(r) * shared
    return Cohort.of(X, np.repeat([0, 1], CLASS_SIZE))


def one_study(kind: type[Halves | TwoCohorts], signal: str, seed: int) -> pd.DataFrame:
    rng = generator("replication coverage", signal, seed)
    cohorts = tuple(cohort(signal, rng) for _ in range(1 if kind is Halves else 2))
    scheme = kind(cohorts, REPLICATES, engine.Options(seed, resources=engine.Resources(threads=1)))
    found = compare({"fisher_z": load_method("fisher_z")}, scheme, top=TOP, permutations=PERMUTATIONS)
    # What the error would be if the trials were independent.
    naive = found.trials.groupby("measure")["value"].sem()
    return found.estimates.assign(naive=found.estimates["measure"].map(naive))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohorts", type=int, default=100)
    seeds = range(parser.parse_args().cohorts)
    for kind in (Halves, TwoCohorts):
        for signal in SIGNALS:
            studies = pd.concat(one_study(kind, signal, seed) for seed in seeds)
            for measure in SHOWN:
                rows = studies[studies["measure"] == measure]
                mean, spread = rows["estimate"].agg(["mean", "std"])
                covered = ((rows["low"] <= mean) & (mean <= rows["high"])).mean()
                stated, naive = np.sqrt((rows[["se", "naive"]] ** 2).mean()) / spread
                print(
                    f"{kind.name:12}{signal:11}{measure:11}mean {mean:6.3f}  covered {covered:.2f}  "
                    f"stated / true error {stated:.2f}  (as if independent {naive:.2f})",
                    flush=True,
                )


if __name__ == "__main__":
    main()
