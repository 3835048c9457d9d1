"""How often a scan of null data reports any pair at FDR 0.05, for five kinds of data.

python -m benchmarks.studies.pair_calibration [METHOD ...]
"""

import argparse

import numpy as np
import pandas as pd
from scipy.stats import binomtest

import jdebench
from jdebench.core.seeds import generator

SHAPE = (62, 120)
LABELS = np.repeat([0, 1], [22, 40])
KINDS = {
    "normal": lambda rng: rng.normal(size=SHAPE),
    "t5": lambda rng: rng.standard_t(5, size=SHAPE),
    "log-normal": lambda rng: rng.lognormal(size=SHAPE),
    "one array scaled": lambda rng: rng.normal(size=SHAPE) * np.where(np.arange(62) == 0, 5, 1)[:, None],
    "correlated": lambda rng: rng.normal(size=SHAPE) + 3 * rng.normal(size=(62, 1)),
}


def any_hit(method: str, kind: str, replicate: int, permutations: int | None) -> tuple[bool, int]:
    rng = generator("pair calibration", kind, replicate)
    X, y = KINDS[kind](rng), rng.permutation(LABELS)
    options = {"top": 1, "permutations": permutations, "seed": replicate, "threads": 1, "progress": False}
    result = jdebench.scan(X, y, method=method, **options)
    return result.passing > 0, result.permutations


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=["synergy"])
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--permutations", type=int, help="(default: as many as the answer needs)")
    arguments = parser.parse_args()
    rows = {}
    for method in arguments.methods:
        replicates = range(arguments.replicates)
        found = np.array(
            [[any_hit(method, kind, r, arguments.permutations) for r in replicates] for kind in KINDS]
        )
        hits = dict(zip(KINDS, found[..., 0].sum(axis=1).tolist(), strict=True))
        pooled = binomtest(sum(hits.values()), len(KINDS) * arguments.replicates)
        rows[method] = {kind: f"{count / arguments.replicates:.1%}" for kind, count in hits.items()}
        rows[method]["all (95% interval)"] = "{:.1%} ({:.1%} to {:.1%})".format(
            pooled.statistic, *pooled.proportion_ci()
        )
        rows[method]["mean permutations"] = f"{found[..., 1].mean():.0f}"
    print(pd.DataFrame(rows).T.to_string())


if __name__ == "__main__":
    main()
