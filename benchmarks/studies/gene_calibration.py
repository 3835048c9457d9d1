"""Mean false selections at pfer = 1 where no gene's correlations changed.

python -m benchmarks.studies.gene_calibration [--replicates 200] [--only rewiring]
"""

import argparse

import numpy as np
import pandas as pd

import jdebench
from jdebench.core.estimates import Estimate
from jdebench.core.seeds import generator

from .pair_calibration import KINDS, LABELS, SHAPE

VARIANTS = {
    "nstat": {"method": "nstat"},
    "nstat, resamples": {"method": "nstat", "vectors": "resamples"},
    "nstat, as in the paper": {"method": "nstat", "order": "given", "standardize": "within"},
    "rewiring": {"method": "rewiring"},
}
#: (shift, scale) of a third of the genes in class 1.
MARGINS = {"shifted by 3 SD": (3, 1), "SD doubled": (0, 2)}
#: With this many, a p-value can equal pfer / genes, so the expected count is pfer itself.
PERMUTATIONS = 2 * SHAPE[1] - 1


def false_selections(kind: str, replicate: int, options: dict) -> int:
    rng = generator("gene calibration", kind, replicate)
    X, y = KINDS.get(kind, KINDS["normal"])(rng), rng.permutation(LABELS)
    shift, scale = MARGINS.get(kind, (0, 1))
    changed = np.ix_(y == 1, range(SHAPE[1] // 3))
    X[changed] = X[changed] * scale + shift
    return jdebench.scan(X, y, permutations=PERMUTATIONS, seed=replicate, threads=1, **options).passing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--only", choices=VARIANTS)
    asked = parser.parse_args()
    replicates = range(asked.replicates)
    table = {}
    for name, options in VARIANTS.items():
        if asked.only not in (None, name):
            continue
        counts = {
            kind: Estimate.mean_of(false_selections(kind, r, options) for r in replicates)
            for kind in KINDS | MARGINS
        }
        table[name] = {kind: f"{found.value:.2f} ({found.error:.2f})" for kind, found in counts.items()}
    print(pd.DataFrame(table).to_string())


if __name__ == "__main__":
    main()
