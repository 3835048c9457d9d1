"""How often leave-one-out misses a pair's lowest score when it rescores only the most influential samples.

For the best pairs of each method, that shortcut is compared with leaving out every sample. Then it is timed
on large cohorts.

    python -m benchmarks.studies.leave_one_out MATRIX SHEET [--contrast A B] [--genes 300] [--top 100]
"""

import argparse
import time
from unittest.mock import patch

import numpy as np
import pandas as pd

import jdebench
from jdebench.scanning import leave_one_out

METHODS = ("synergy", "omnibus", "fisher_z", "corscor_gap", "corscor_onoff", "hotelling", "logistic_onoff")
METHODS += ("tsp", "qda_pairs")
QUIETLY = {"permutations": 0, "threads": 1, "progress": False}


def misses(data: object, method: str, genes: list[str], top: int) -> dict[str, float]:
    shares = []
    for exhaustive in (10**18, 0):
        with patch.object(leave_one_out, "_EXHAUSTIVE_VALUES", exhaustive):
            shares.append(
                jdebench.scan(data, method=method, genes=genes, top=top, **QUIETLY).hits["loo_share"]
            )
    exact, short = shares
    return {
        "minimum missed": (short - exact > 1e-9).mean(),
        "largest excess of loo_share": (short - exact).max(),
        "under a half": (exact < 0.5).sum(),
        "of those, missed": ((exact < 0.5) & (short >= 0.5)).sum(),
    }


def seconds(samples: int) -> dict[str, float]:
    X, y = np.random.default_rng(0).normal(size=(samples, 500)), np.arange(samples) % 2
    result, started = jdebench.scan(X, y, **QUIETLY), time.process_time()
    covered = result.hits["loo_score"].count()
    return {"pairs covered": covered, "CPU seconds": time.process_time() - started}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("matrix")
    parser.add_argument("sheet")
    parser.add_argument("--contrast", nargs=2)
    parser.add_argument("--genes", type=int, default=300)
    parser.add_argument("--top", type=int, default=100)
    parser.add_argument("--samples", type=int, nargs="*", default=[200, 1000, 10_000, 40_000])
    options = parser.parse_args()
    data = jdebench.load_expression(options.matrix, options.sheet, contrast=options.contrast)
    genes = list(np.random.default_rng(0).permutation(data.X.columns)[: options.genes])
    print(pd.DataFrame({name: misses(data, name, genes, options.top) for name in METHODS}).T.to_string())
    print(pd.DataFrame({samples: seconds(samples) for samples in options.samples}).T.to_string())


if __name__ == "__main__":
    main()
