"""How often a scan finds false hits when a batch goes with the class, and what adjusting does about it.

The class has no effect. Four in five samples of class 1, and one in five of class 0, are in the second
batch, which shifts every gene, or makes a third of them correlated, or both. A last scenario has no batch,
but an age that goes with the class and moves every gene.

    python -m benchmarks.studies.confounding [--replicates 200] [--method synergy]
"""

import argparse

import numpy as np
import pandas as pd

import jdebench
from jdebench.core.seeds import generator

GENES, CLASS_SIZE, PERMUTATIONS = 60, 40, 99
SCENARIOS = ("shift", "covariance", "shift and covariance", "age")


def confounded(scenario: str, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """X, y and the confounder."""
    y = np.repeat([0, 1], CLASS_SIZE)
    X = rng.normal(size=(len(y), GENES))
    if scenario == "age":
        age = rng.normal(size=len(y)) + 1.5 * y
        return X + np.outer(age, rng.normal(size=GENES)), y, 55 + 8 * age
    batch = np.where(np.arange(len(y)) % 5 == 0, 1 - y, y)
    if "covariance" in scenario:
        common = rng.normal(size=(batch.sum(), 1))
        X[batch == 1, : GENES // 3] = np.sqrt(0.2) * X[batch == 1, : GENES // 3] + np.sqrt(0.8) * common
    if "shift" in scenario:
        X += np.outer(batch, rng.normal(scale=2, size=GENES))
    return X, y, batch


def any_hit(scenario: str, replicate: int, method: str) -> dict[str, bool]:
    X, y, confounder = confounded(scenario, generator("confounding", scenario, replicate))
    designs = {"unadjusted": (X, {}), "covariates": (X, {"covariates": confounder})}
    if scenario != "age":
        residuals = X - np.array([X[confounder == level].mean(axis=0) for level in (0, 1)])[confounder]
        designs |= {"regressed out alone": (residuals, {}), "strata": (X, {"strata": confounder})}
    options = {"top": 1, "permutations": PERMUTATIONS, "seed": replicate, "threads": 1, "progress": False}
    return {
        name: jdebench.scan(values, y, method, **options, **design).passing > 0
        for name, (values, design) in designs.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--method", default="synergy")
    options = parser.parse_args()
    shares = {
        scenario: pd.DataFrame(any_hit(scenario, i, options.method) for i in range(options.replicates)).mean()
        for scenario in SCENARIOS
    }
    print(f"Share of {options.replicates} null data sets with any hit at FDR 0.05 ({options.method}):")
    print(pd.DataFrame(shares).T[["unadjusted", "regressed out alone", "strata", "covariates"]].to_string())


if __name__ == "__main__":
    main()
