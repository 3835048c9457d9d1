"""The leaderboard's effects: where the best method that is not our own finds about 70% of what was planted.

python -m benchmarks.studies.leaderboard_effects [SIMULATOR ...]

Our own methods are not run, and the leaderboard draws other seeds.
"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.contracts import catalog
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.seeds import derive_seed
from jdebench.evaluation.evaluate import evaluate
from jdebench.kernels.cohort import Cohort
from jdebench.simulation.simulate import simulate

TARGET = 0.7
OUR_OWN = ("synergy", "omnibus", "rewiring")
RIVALS = {name: catalog.load_method(name) for name in catalog.names("method") if name not in OUR_OWN}
#: Each simulator's largest effect, and the modules' changed genes.
PATTERNS = {"gap": 1.0, "linear": 1.0, "onoff": 0.9, "xor": 1.0, "circular": 1.0, "vshape": 1.0}
MODULES = {"simu1": (0.48, 30), "simu2": (0.48, 30), "simu3": (0.8, 60), "hub_loss": (1.0, 10)}
#: The first two cannot score a pair apart from its data set. The third prefers any correlated pair, so among
#: independent genes it tests little more than the planted ones, and would set effects too low for real genes.
NOT_FOR_PATTERNS = ("qda_block", "partial_correlation", "corscor_gap")
#: The rivals of a gene method: all other gene methods, and the best pair of the usual pair test.
MODULE_RIVALS = [name for name, method in RIVALS.items() if method.level == "gene"] + ["fisher_z"]


def draw(simulator: str, number: int, **settings: object) -> Dataset:
    return simulate(simulator, seed=derive_seed("leaderboard effects", simulator, number), **settings)


def run(method: Method, data: Dataset, pairs: np.ndarray | None = None) -> engine.Run:
    return engine.run(method, Cohort.of(data.X, data.y), engine.Options(0, pairs, engine.Resources(1)))


def pattern_shares(pattern: str) -> Callable[[float], pd.Series]:
    """Seven discoveries at FDR 0.05 allow about one null pair in three data sets: that is the threshold."""
    sizes = {"n0": 40, "n1": 40}
    nulls = [draw(pattern, k, effect=0, mode="all", genes=1000, planted=10, **sizes) for k in range(3)]
    thresholds = {
        name: max(np.nanmax(run(method, data).gene_best()) for data in nulls)
        for name, method in RIVALS.items()
        if method.level == "pair" and name not in NOT_FOR_PATTERNS
    }

    def shares(effect: float) -> pd.Series:
        data = draw(pattern, 3, effect=effect, planted=400, **sizes)
        scores = {
            name: run(RIVALS[name], data, data.true_pairs).score(data.true_pairs) for name in thresholds
        }
        return pd.Series({name: np.mean(scores[name] > thresholds[name]) for name in thresholds})

    return shares


def module_shares(simulator: str, changed: int) -> Callable[[float], pd.Series]:
    """The share of the changed genes that are among as many best genes."""

    def recall(method: Method, data: Dataset) -> float:
        permutations = 39 if method.level == "gene" else 0
        return evaluate(method, data, permutations=permutations).metrics["gene"]["recall"]

    def shares(effect: float) -> pd.Series:
        sets = [draw(simulator, k, effect=effect, genes=200, changed=changed) for k in range(5)]
        return pd.Series({name: np.mean([recall(RIVALS[name], d) for d in sets]) for name in MODULE_RIVALS})

    return shares


def report(simulator: str, shares: Callable[[float], pd.Series], high: float, steps: int) -> None:
    low = 0.0
    for _ in range(steps):
        found = shares(effect := (low + high) / 2)
        low, high = (effect, high) if found.max() < TARGET else (low, effect)
    best = found.nlargest(3).round(2).to_dict()
    print(f"{simulator}: {(low + high) / 2:.2f}; at {effect:.3f}, {best}", flush=True)


def main() -> None:
    for name in sys.argv[1:] or [*PATTERNS, *MODULES]:
        if name in PATTERNS:
            report(name, pattern_shares(name), PATTERNS[name], steps=8)
        else:
            largest, changed = MODULES[name]
            report(name, module_shares(name, changed), largest, steps=5)


if __name__ == "__main__":
    main()
