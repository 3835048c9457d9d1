"""Whether a scan recognises the samples that chose its candidates, and only those.

A random half of a real matrix's samples chooses 100 pairs. They are tested on the other half, in which some
samples are replaced by the first half's. Both halves name their samples s0, s1, ..., and shared samples keep
their names. The second matrix is rounded to about three significant digits.

    python -m benchmarks.studies.reused_samples FOLDER... [--splits 10]

Each folder holds expression.tsv.gz and samples.tsv. The two largest classes are compared.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import jdebench
from jdebench.core.seeds import generator

GENES, SHARED = 600, (0, 0.1, 0.5, 1)
QUIETLY = {"permutations": 0, "threads": 1, "progress": False, "unit": "none"}


def withheld(X: pd.DataFrame, y: np.ndarray, rng: np.random.Generator) -> dict[tuple[str, float], bool]:
    X = X.iloc[:, np.sort(rng.permutation(X.shape[1])[:GENES])]
    order = np.lexsort([rng.random(len(y)), y])[: len(y) // 2 * 2]
    first, second, names = order[::2], order[1::2], [f"s{i}" for i in range(len(y) // 2)]
    hits, old = (
        jdebench.scan(X.iloc[first].set_axis(names), y[first], top=100, robust=robust, **QUIETLY).hits
        for robust in (True, False)
    )
    tables = {"hits.csv": hits, "as of 0.1.0": old.drop(columns="sample_fingerprint")}
    mantissa, exponent = np.frexp(X.to_numpy())
    rounded, found = pd.DataFrame(np.ldexp(mantissa.round(3), exponent), columns=X.columns), {}
    for share in SHARED:
        rows = np.where(rng.permutation(len(names)) < share * len(names), first, second)
        for kind, table in tables.items():
            result = jdebench.scan(rounded.iloc[rows].set_axis(names), y[rows], pairs=table, **QUIETLY)
            found[kind, share] = bool(result.origin.overlap)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--splits", type=int, default=10)
    options, counts = parser.parse_args(), {}
    for folder in options.folders:
        data = jdebench.load_expression(
            folder / "expression.tsv.gz", folder / "samples.tsv", two_classes=False
        )
        kept = data.labels.isin(data.labels.value_counts().index[:2]).to_numpy()
        X, y = data.X[kept], pd.factorize(data.labels[kept])[0]
        splits = (withheld(X, y, generator("reused", split)) for split in range(options.splits))
        counts[folder.name] = pd.DataFrame(splits).sum()
    print(f"Of {options.splits} splits, those without error rates, by the share of samples that are shared:")
    print(pd.DataFrame(counts).T.to_string())


if __name__ == "__main__":
    main()
