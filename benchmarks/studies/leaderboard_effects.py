"""The leaderboard's effects for the gene modules: where the best rival of our methods has power 0.8.

python -m benchmarks.studies.leaderboard_effects

omnibus_power finds those of the pair patterns by the same rule. The leaderboard runs on other seeds.
"""

import pandas as pd

from jdebench.contracts import catalog
from jdebench.core.seeds import derive_seed
from jdebench.evaluation.replicate import Replicate
from jdebench.simulation.simulate import resolve_scenario

CHANGED = {"simu1": 30, "simu2": 30, "simu3": 60, "hub_loss": 10}
LARGEST_EFFECT = {"simu1": 0.48, "simu2": 0.48, "simu3": 0.8, "hub_loss": 0.8}
OUR_OWN = ("omnibus", "rewiring")
RIVALS = {name: catalog.load_method(name) for name in catalog.names("method") if name not in OUR_OWN}


def mean_power(simulator: str, effect: float, names: list[str], replicates: int) -> pd.Series:
    scenario = resolve_scenario(simulator, effect=effect, genes=200, changed=CHANGED[simulator])
    rows = []
    for replicate in range(replicates):
        seed = derive_seed("leaderboard effects", simulator, replicate)
        drawn = Replicate.draw(scenario, seed)
        row = {}
        for name in names:
            permutations = 99 if RIVALS[name].level == "gene" else 0
            found = drawn.evaluate(RIVALS[name], seed=seed, permutations=permutations)
            row[name] = found.metrics["gene"]["power"]
        rows.append(row)
    return pd.DataFrame(rows).mean()


def main() -> None:
    for simulator, high in LARGEST_EFFECT.items():
        low, contenders = 0.0, list(RIVALS)
        for step in range(6):
            effect = (low + high) / 2
            power = mean_power(simulator, effect, contenders, 4 if step == 0 else 20)
            low, high = (effect, high) if power.max() < 0.8 else (low, effect)
            contenders = list(power.nlargest(5 if step == 0 else 3).index)
        print(f"{simulator}: {(low + high) / 2:.2f}; at {effect:.3f}, {power.round(2).to_dict()}", flush=True)


if __name__ == "__main__":
    main()
