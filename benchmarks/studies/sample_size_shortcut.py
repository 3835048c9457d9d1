"""Do real default scans have the power that `experiment=sample_size` promises, at the size that it gives?"""

import argparse

from jdebench.contracts.catalog import load_method, load_simulator
from jdebench.experiments.sample_size.power import SCANS, FullScans
from jdebench.experiments.sample_size.question import Question, simulator_and_conditions
from jdebench.experiments.sample_size.search import find_size

#: The method, the simulator with its keys, and the number of real scans.
CASES = {
    "one": ("synergy", "onoff", {"effect": 0.4, "planted": 1}, 200),
    "ten": ("synergy", "onoff", {"effect": 0.4, "planted": 10}, 50),
    "background": ("synergy", "onoff", {"effect": 0.6, "planted": 3, "background": 0.4}, 75),
    "outliers": ("fisher_z", "onoff", {"effect": 0.6, "planted": 3, "outliers": 2}, 75),
    "shift": ("hotelling", "gap", {"planted": 1}, 100),
    "real": ("synergy", "onoff", {"effect": 0.4, "planted": 3, "plant_into": None}, 75),
    "real_fisher": ("fisher_z", "onoff", {"effect": 0.4, "planted": 3, "plant_into": None}, 75),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrix", help="a real matrix to plant into")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--genes", type=int, default=240)
    options = parser.parse_args()
    print("case | samples per class for 80% power | real scans | their power (standard error)")
    for case in options.cases:
        name, source, keys, scans = CASES[case]
        keys = {key: options.matrix if value is None else value for key, value in keys.items()}
        simulator, conditions = simulator_and_conditions(
            load_simulator(source), keys | {"genes": options.genes}
        )
        question, method = Question(simulator=simulator, conditions=conditions), load_method(name)
        answer = find_size(question, method, target=0.8, most=min(1000, question.largest_class), replicates=8)
        n = int(answer.n) if answer.n > 0 else max(answer.curve)
        real = FullScans(question, method).at(n, scans // SCANS)
        size = f"{answer.n:.0f} ({answer.low:.0f} to {answer.high:.0f})"
        size = size if answer.n > 0 else f"not reached: {answer.nearest.power.value:.3f} at {n}"
        print(case, size, scans, f"{real.value:.3f} ({real.error:.3f})", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
