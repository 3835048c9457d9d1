from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from jdebench.contracts import catalog
from jdebench.experiments.leaderboard.analysis import leaderboard
from jdebench.experiments.leaderboard.estimates import condition_name
from jdebench.study.config.load import load_config
from jdebench.study.planning.plan import make_plan
from jdebench.study.record import StudyRecord, table
from tests.study.running import study, write

CONDITIONS = {"clean", "heavy tails", "outliers", "background", "counts", "batch"}


def made_up(scenarios, values, replicates=40):
    """`values(grid, simulator, settings, method)` gives each pair-level metric's value in each replicate."""
    rows, cells, results = [], [], []
    for number, (grid, simulator, settings) in enumerate(scenarios):
        row = {"scenario": str(number), "grid": grid, "simulator": simulator, "settings": settings}
        rows.append(row | {"effect": float(grid != "no signal"), "mode": "all"})
        for method in ("eager", "sound"):
            cells.append((str(number), method, replicates, 0, False, 0.05))
            for metric, found in values(grid, simulator, settings, method).items():
                where = str(number), method
                results += [(*where, r, "pair", "all", metric, value) for r, value in enumerate(found)]
    methods = [(name, name, "pair", name, {}, "") for name in ("eager", "sound")]
    parts = {"scenarios": rows, "methods": methods, "cells": cells, "results": results}
    return StudyRecord(**{name: table(name, part) for name, part in parts.items()})


@pytest.fixture(scope="module")
def record():
    settings = [{}, {"outliers": 2}, {"batch_shift": 1}]
    scenarios = [("no signal", "onoff", one) for one in settings]
    scenarios += [("patterns", name, one) for name in ("gap", "xor") for one in settings]
    wobble = np.tile([-0.01, 0.01], 20)

    def values(grid, simulator, settings, method):
        if grid == "no signal":
            hits = 40 if "batch_shift" in settings else 20 if method == "eager" else 2
            # Half of the hits are the pair that is planted, at effect 0: they are false too.
            hit = (np.arange(40) < hits) * 1.0
            return {"false_positives": 3 * hit * (wobble > 0), "true_positives": hit * (wobble < 0)}
        if method == "eager":
            return {"power": wobble + (0.2 if (simulator, settings) == ("xor", {"outliers": 2}) else 0.8)}
        return {"power": 0.5 - wobble}

    return made_up(scenarios, values)


def test_calibration_ranks_before_power_and_losses_are_named(record):
    (section,) = leaderboard(record)
    (board,) = section.tables
    error = f"{0.01 / np.sqrt(39):.3f}"
    assert board.shown.to_dict("list") == {
        "method": ["sound", "eager"],
        "False alarms": ["0.050 (0.035)", "0.500 (0.080)!"],
        "Power": [f"0.500 ({error})", f"0.700 ({error})"],
        "Worst pattern": [f"0.500 ({error}) gap", f"0.600 ({error}) xor"],
        "Largest loss": ["0.30 to eager (gap, clean)", "0.30 to sound (xor, outliers)"],
    }
    assert board.bold == {(1, 2)}
    assert "ranked last: eager." in section.text
    null = board.frame[board.frame["measure"] == "Null data with a hit"]
    assert list(null.loc[null["marked"] & (null["method"] == "sound"), "column"]) == ["batch"]


@pytest.mark.parametrize(("conditions", "marked"), [(1, True), (4, False)])
def test_above_nominal_allows_for_a_methods_scenarios_as_the_report_does(conditions, marked):
    # 6 hits in 40 are above 5% in one test, but not after Bonferroni over four.
    settings = [{}, {"outliers": 2}, {"counts": 1}, {"heavy_tails": 3}][:conditions]
    hits = {"false_positives": (np.arange(40) < 6) * 1.0}
    record = made_up([("no signal", "onoff", one) for one in settings], lambda *_: hits)
    assert set(leaderboard(record)[0].tables[0].frame["marked"]) == {marked}


def test_a_method_that_lacks_a_scenario_gets_no_mean_from_the_rest(record):
    results = record.results
    hardest = (results["variant"] == "eager") & (results["metric"] == "power") & (results["value"] < 0.3)
    shown = leaderboard(replace(record, results=results[~hardest]))[0].tables[0].shown.set_index("method")
    assert list(shown.loc["eager", ["Power", "Worst pattern"]]) == ["", ""]


def test_every_method_meets_every_simulator_and_condition(tmp_path):
    matrix = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 80))).add_prefix("s").add_prefix("g", axis=0)
    )
    matrix.to_csv(tmp_path / "real.tsv", sep="\t", index_label="gene")
    plan = make_plan(load_config("leaderboard", [f"data={tmp_path / 'real.tsv'}"]))
    met = {}
    for cell in plan.cells:
        scenario = plan.scenarios[cell.scenario]
        if scenario.grid in ("needles", "modules"):
            key = plan.methods[cell.method].name, scenario.name
            met.setdefault(key, set()).add(condition_name(scenario.settings, False))
    assert met == {
        (method, simulator): CONDITIONS
        | ({"real matrix"} if simulator not in ("simu1", "simu2", "hub_loss") else set())
        for method in catalog.names("method")
        for simulator in set(catalog.names("simulator")) - {"network", "recorded"}
    }


def test_a_users_method_joins_a_toy_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("my.py", "@jdebench.correlation_score\ndef change(r0, r1):\n    return abs(r0 - r1)\n")
    # A seed on the command line gives the stratified grids the scenarios of the plain ones.
    toy = ["simulator=onoff,simu1", "methods=[wilcoxon]", "add_methods=[my.py:change]", "seed=3"]
    result = study(*toy, experiment="leaderboard", replicates=2, report={"figures": False, "mlflow": False})
    assert result.ok
    board = pd.read_csv(result.folder / "tables" / "leaderboard.csv").fillna({"column": ""})
    cells = board.set_index(["measure", "method", "column"])["estimate"].sort_index()
    assert set(board["method"]) == {"change", "wilcoxon"}
    assert set(cells["Null data with a hit", "change"].index) == CONDITIONS | {"batch, strata"}
    power = result.summary.query("grid == 'patterns' and level == 'pair' and metric == 'power'")["estimate"]
    assert len(power) == len(CONDITIONS)
    assert cells["Power", "change", ""] == pytest.approx(power.mean())
    assert cells["Power, clean", "change", "onoff"] > 0.6
    page = (result.folder / "report.html").read_text()
    assert page.index("Leaderboard") < page.index("Error rates")
