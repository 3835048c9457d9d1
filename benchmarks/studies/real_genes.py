"""How many pairs planted among real genes does a scan find, and how often does it call a null data set?

Each data set takes up to 140 samples and 750 genes of a matrix, split into two classes at random. Ten pairs
are planted by rearranging the own values of 20 untied genes to follow the ranks of a normal pair. `noise`
is 80 samples of normal genes; in `normal`, the planted pairs are exactly normal too.
All pairs are scanned with 39 permutations, at FDR 0.05.
"""

import argparse
from pathlib import Path

import numpy as np

import jdebench
from jdebench.core.seeds import generator

#: The correlation in each class, and how far the two means move, in opposite directions.
PATTERNS = {
    "on/off": (0.55, -0.55, 0.0),
    "gap": (0.8, 0.8, 0.5),
    "tight gap": (0.95, 0.95, 0.25),
    "0.98 to 0.8": (0.98, 0.8, 0.0),
}
METHODS = {
    "synergy": {"method": "synergy"},
    "plain": {"method": "synergy", "robust": False},
    "omnibus": {"method": "omnibus"},
}
PLANTED = 10


def largest_tie(X: np.ndarray) -> np.ndarray:
    return np.array([np.unique(gene, return_counts=True)[1].max() for gene in X.T]) / len(X)


def read(folder: Path) -> np.ndarray:
    """The genes that a scan could rank under most splits."""
    X = jdebench.load_expression(
        folder / "expression.tsv.gz", two_classes=False, standardize="none"
    ).X.to_numpy()
    X = X[:, np.isfinite(X).all(axis=0)]
    return X[:, largest_tie(X) <= 0.4]


def draw(
    real: np.ndarray | None, exact: bool, pattern: str | None, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, set]:
    if real is None:
        X = rng.standard_normal((80, 750))
    else:
        X = real[np.ix_(rng.permutation(len(real))[:140], rng.permutation(real.shape[1])[:750])]
    y = np.arange(len(X)) % 2
    if pattern is None:
        return X, y, set()
    r0, r1, move = PATTERNS[pattern]
    pairs = np.argsort(largest_tie(X), kind="stable")[: 2 * PLANTED].reshape(PLANTED, 2)
    for pair in pairs:
        r, (first, own) = np.where(y, r1, r0), rng.standard_normal((2, len(y)))
        normal = first + move * y, r * first + np.sqrt(1 - r**2) * own - move * y
        for gene, values in zip(pair, normal, strict=True):
            X[np.argsort(values), gene] = np.sort(values if exact else X[:, gene])
    return X, y, {frozenset(pair) for pair in pairs.tolist()}


def outcome(X: np.ndarray, y: np.ndarray, planted: set, settings: dict) -> float:
    """The share of the planted pairs that is found; without any, whether anything is."""
    result = jdebench.scan(X, y, top=100, permutations=39, threads=1, progress=False, **settings)
    hits = {
        frozenset(pair)
        for pair in result.table.query("fdr <= 0.05")[["gene_a", "gene_b"]].to_numpy().tolist()
    }
    return len(hits & planted) / PLANTED if planted else float(result.passing > 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "matrices", nargs="+", help="folders that hold expression.tsv.gz, or noise, or normal"
    )
    parser.add_argument("--patterns", nargs="+", choices=[*PATTERNS, "null"], default=["on/off", "gap"])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--replicates", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("matrix | pattern |", " | ".join(f"{name} (standard error)" for name in options.methods))
    for matrix in map(Path, options.matrices):
        real = None if matrix.name in ("noise", "normal") else read(matrix)
        for pattern in options.patterns:
            found = []
            for replicate in range(options.replicates):
                rng = generator(options.seed, matrix.name, pattern, replicate)
                data = draw(real, matrix.name == "normal", None if pattern == "null" else pattern, rng)
                found.append([outcome(*data, METHODS[name]) for name in options.methods])
            means, errors = np.mean(found, axis=0), np.std(found, axis=0, ddof=1) / np.sqrt(len(found))
            cells = (f"{mean:.3f} ({error:.3f})" for mean, error in zip(means, errors, strict=True))
            print(matrix.name, pattern, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
