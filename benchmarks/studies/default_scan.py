"""What the default scan of a whole genome costs, over data sets that need more or fewer permutations."""

import argparse

import numpy as np

import jdebench

from ..measuring import floor, noise, timed
from ..ratios import LARGE

_FACTORS = 12
#: Whether genes are correlated, how many pairs are planted, and how many genes are shifted.
KINDS = {
    "noise": (False, 0, 0),
    "noise, 30 planted pairs": (False, 30, 0),
    "correlated genes": (True, 0, 0),
    "correlated genes, 30 planted pairs": (True, 30, 0),
    "correlated genes, 300 shifted": (True, 0, 300),
}


def simulate(is_correlated: bool, planted: int, shifted: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Equal classes. The planted correlations change sign, and range from too weak to find to obvious."""
    (samples, genes), rng = LARGE, np.random.default_rng(seed)
    X, y = rng.normal(size=LARGE), np.arange(samples) % 2
    if is_correlated:
        strengths = rng.exponential(0.4, genes) / np.sqrt(np.arange(1, _FACTORS + 1))[:, None]
        X += rng.normal(size=(samples, _FACTORS)) @ (rng.normal(size=strengths.shape) * strengths)
    slopes = np.linspace(0.3, 0.8, planted) * (1 - 2 * y[:, None])
    X[:, 1 : 2 * planted : 2] += slopes * X[:, : 2 * planted : 2]
    X[:, genes - shifted :] += y[:, None] * rng.normal(0, 0.8, shifted)
    return X, y


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(101, 111))
    seeds, settings = parser.parse_args().seeds, {"threads": 1, "progress": False}
    jdebench.scan(*noise(200, 500), **settings)
    print("data | permutations | discoveries | times the floor | their median | scans within 40")
    for name, kind in KINDS.items():
        rows = []
        for seed in seeds:
            data = simulate(*kind, seed)
            took = timed(lambda data=data, seed=seed: jdebench.scan(*data, seed=seed, **settings), budget=0)
            rows.append((took.result.permutations, took.result.passing, round(took.cpu / floor(LARGE))))
        used, found, ratios = np.array(rows).T
        print(name, used, found, ratios, np.median(ratios), (ratios <= 40).sum(), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
