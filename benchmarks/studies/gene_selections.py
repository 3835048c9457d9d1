"""True and false selections at pfer = 1, and how well the scores rank the genes, where some genes changed.

python -m benchmarks.studies.gene_selections modules|networks|real|hub_loss [--replicates 100] [--base FILE]
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import jdebench
from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.core.estimates import Estimate
from jdebench.kernels import Cohort

SMALL_HUB_LOSS = {"simulator": "hub_loss", "genes": 200, "changed": 10}
#: By study: its scenarios, and its methods.
STUDIES: dict[str, tuple[dict[str, dict], dict[str, dict]]] = {
    "modules": (
        {
            "simu1, effect 0.2": {"simulator": "simu1", "effect": 0.2},
            "simu1, effect 0.4": {"simulator": "simu1", "effect": 0.4},
            "the same, 40 + 22 samples": {"simulator": "simu1", "effect": 0.4, "n0": 40, "n1": 22},
            "simu2, effect 0.1": {"simulator": "simu2", "effect": 0.1},
            "simu2, effect 0.2": {"simulator": "simu2", "effect": 0.2},
            "hub_loss": {"simulator": "hub_loss"},
        },
        {"rewiring": {}},
    ),
    "networks": (
        {
            "rewire": {"simulator": "network"},
            "rewire, 30 + 30 samples": {"simulator": "network", "n0": 30, "n1": 30, "correlation": 0.75},
            "knockdown, effect 0.5": {"simulator": "network", "change": "knockdown", "effect": 0.5},
        },
        {"rewiring": {}, "rewiring, partners=0": {"partners": 0}, "connectivity": {}, "fisher_z": {}},
    ),
    "real": (
        {
            f"simu3, effect {effect}": {"simulator": "simu3", "effect": effect, "genes": 1000, "changed": 120}
            for effect in (0.25, 0.5)
        },
        {"rewiring": {}, "rewiring, partners=0": {"partners": 0}},
    ),
    "hub_loss": (
        {
            "as simulated": SMALL_HUB_LOSS,
            "effect 0": SMALL_HUB_LOSS | {"effect": 0},
            "hubs removed": SMALL_HUB_LOSS | {"without_true_genes": True},
        },
        {"nstat": {}},
    ),
}


def outcome(method: Any, seed: int, without_true_genes: bool = False, **scenario: Any) -> dict[str, float]:
    data = jdebench.simulate(scenario.pop("simulator"), seed=seed, **scenario)
    X, truth = data.X, np.isin(np.arange(data.X.shape[1]), data.true_genes)
    if without_true_genes:
        X, truth = X[:, ~truth], truth[~truth]
    run = engine.run(method, Cohort.of(X, data.y), engine.Options(seed, resources=engine.Resources(1)))
    found = {"AUROC": roc_auc_score(truth, run.gene_best())} if truth.any() else {}
    if method.level == "gene":
        # With this many, a p-value can equal pfer / genes.
        selected = run.test(run.all_candidates(), 2 * len(truth) - 1).selected
        found |= {"true": selected[truth].sum(), "false": selected[~truth].sum()}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--replicates", type=int, default=100)
    parser.add_argument("--base", help="for the study `real`: an expression matrix, which is not transformed")
    options = parser.parse_args()
    scenarios, methods = STUDIES[options.study]
    base = {"base": options.base, "base_transform": "none"} if options.study == "real" else {}
    for label, scenario in scenarios.items():
        for name, settings in methods.items():
            method = load_method(name.partition(",")[0], **settings)
            rows = pd.DataFrame(
                outcome(method, seed, **scenario, **base) for seed in range(options.replicates)
            )
            means = {column: Estimate.mean_of(values) for column, values in rows.items()}
            texts = (f"{column} {mean.value:.3f} ({mean.error:.3f})" for column, mean in means.items())
            print(f"{label:28}{name:22}", *texts, flush=True)


if __name__ == "__main__":
    main()
