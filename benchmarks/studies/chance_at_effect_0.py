"""AUROC and power at effect 0 among all pairs, for methods whose scores depend on the other genes.

python -m benchmarks.studies.chance_at_effect_0 [REPLICATES]
"""

import sys
import tempfile

import jdebench

METHODS = ["corscor_gap", "partial_correlation", "nstat", "connectivity"]
SCENARIOS = [
    {"name": "linear", "mode": "all", "planted": 10, "genes": 40},
    {"name": "linear", "mode": "all", "planted": 10, "genes": 400},
    {"name": "network", "genes": 60, "edges": 10, "n0": 40, "n1": 40},
]


def main(replicates: int = 100) -> None:
    with tempfile.TemporaryDirectory() as outputs:
        summary = jdebench.run_study(
            sweep={"simulator": [scenario | {"effect": 0} for scenario in SCENARIOS]},
            methods=METHODS,
            replicates=replicates,
            workers=0,
            report=False,
            outputs=outputs,
            quiet=True,
        ).summary
    keys = ["simulator", "simulator.genes", "method", "level"]
    rows = summary[summary["metric"].isin(["auroc", "power"])]
    print(rows.pivot(index=keys, columns="metric", values=["estimate", "mcse"]).round(3).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
