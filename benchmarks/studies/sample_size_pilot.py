"""How well does a small pilot predict the sample size that planting into the whole matrix gives?"""

import argparse
from dataclasses import replace

import numpy as np

from jdebench.contracts.catalog import load_method, load_simulator
from jdebench.experiments.sample_size.pilot import Pilot
from jdebench.experiments.sample_size.question import Question, simulator_and_conditions
from jdebench.experiments.sample_size.search import find_size
from jdebench.simulation.conditions import Conditions
from jdebench.simulation.real_matrix import read_real_matrix, tied_shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrix")
    parser.add_argument("--methods", nargs="+", default=["synergy", "fisher_z"])
    parser.add_argument("--genes", type=int, default=240)
    parser.add_argument("--samples", type=int, default=60, help="of each pilot")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5], help="one for each pilot")
    options = parser.parse_args()
    keys = {"effect": 0.4, "genes": options.genes, "plant_into": options.matrix}
    simulator, conditions = simulator_and_conditions(load_simulator("onoff"), keys)
    whole = Question(simulator=simulator, conditions=conditions)
    questions = {"whole matrix": whole, "normal genes": replace(whole, conditions=Conditions())}
    X = read_real_matrix(conditions.plant_into, "plant").X
    for seed in options.seeds:
        rows = np.random.default_rng(seed).permutation(X)[: options.samples]
        pilot = Pilot.fit("pilot", rows, np.zeros(len(rows)), tied_shares(rows), conditions.plant_max_tied)
        questions[f"pilot {seed}"] = replace(whole, conditions=Conditions(), pilot=pilot, seed=seed)
    print("method | genes from | samples per class for 80% power | error")
    for name in options.methods:
        truth = None
        for source, question in questions.items():
            # The whole matrix's answer is in every error, so it gets more replicates.
            effort = {"most": whole.largest_class, "replicates": 32 if question is whole else 8}
            answer = find_size(question, load_method(name), target=0.8, **effort)
            truth = truth or answer.n
            size = f"{answer.n:.0f} ({answer.low:.0f} to {answer.high:.0f})"
            print(name, source, size, f"{answer.n / truth - 1:+.0%}", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
