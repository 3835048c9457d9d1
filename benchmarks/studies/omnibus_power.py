"""omnibus against the best single pair method, at the effect where that one has power 0.8.

python -m benchmarks.studies.omnibus_power

The effect and the best method are chosen on one set of data, and the powers are measured on another.
Neither set was used to choose omnibus's constants.
"""

import numpy as np
import pandas as pd

from jdebench.contracts import catalog
from jdebench.core.estimates import Estimate
from jdebench.core.seeds import derive_seed
from jdebench.evaluation.replicate import Replicate
from jdebench.simulation.simulate import resolve_scenario

PATTERNS = ["gap", "substitution", "onoff", "linear", "xor", "circular", "vshape"]
_LOADED = {name: catalog.load_method(name) for name in catalog.names("method")}
METHODS = {name: method for name, method in _LOADED.items() if method.level == "pair" and not method.search}
RIVALS = [name for name in METHODS if name != "omnibus"]


def measure(pattern: str, stage: str, names: list[str], replicates: int, **settings: object) -> pd.DataFrame:
    """One row a replicate; columns are (metric, method)."""
    scenario = resolve_scenario(pattern, planted=300, nulls=1000, **settings)
    rows = []
    for replicate in range(replicates):
        seed = derive_seed("omnibus report", stage, pattern, replicate)
        drawn = Replicate.draw(scenario, seed)
        found = {name: drawn.evaluate(METHODS[name], seed=seed).metrics["pair"] for name in names}
        rows.append({(metric, name): value for name in names for metric, value in found[name].items()})
    table = pd.DataFrame(rows)
    return table.set_axis(pd.MultiIndex.from_tuples(table.columns), axis=1)


def effect_of_power_80(pattern: str) -> tuple[float, str]:
    low, high, contenders = 0.0, 0.8, RIVALS
    for step in range(8):
        effect = (low + high) / 2
        power = measure(pattern, "search", contenders, 3 if step < 4 else 20, effect=effect)["power"].mean()
        low, high = (effect, high) if power.max() < 0.8 else (low, effect)
        if step == 3:
            contenders = list(power.nlargest(4).index)
    return round((low + high) / 2, 3), str(power.idxmax())


def main() -> None:
    powers, rows = {}, {}
    for pattern in PATTERNS:
        effect, best = effect_of_power_80(pattern)
        found = measure(pattern, "report", list(METHODS), 50, effect=effect, decoys=100)
        power = found["power"]
        ratio = power["omnibus"].mean() / power[best].mean()
        error = Estimate.mean_of(power["omnibus"] - ratio * power[best]).error / power[best].mean()
        margins = measure(pattern, "margins", ["omnibus", best], 50, effect=effect, null="margins")["power"]
        powers[pattern] = power.mean()
        rows[pattern] = {
            "effect": effect,
            "best": best,
            "its power": power[best].mean(),
            "omnibus": power["omnibus"].mean(),
            "ratio": ratio,
            "SE": error,
            "margins: best": margins[best].mean(),
            "margins: omnibus": margins["omnibus"].mean(),
            **{kind: found[kind, "omnibus"].mean() for kind in found.columns.levels[0] if "decoy" in kind},
        }
    print(pd.DataFrame.from_dict(rows, orient="index").round(3).to_string(), end="\n\n")
    table = pd.DataFrame(powers)
    print(table.assign(worst=np.min(table, axis=1)).round(3).to_string())


if __name__ == "__main__":
    main()
