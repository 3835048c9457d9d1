from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError
from jdebench.experiments.leaderboard.analysis import leaderboard
from jdebench.study.config.load import load_config
from jdebench.study.planning.plan import make_plan
from jdebench.study.record import StudyRecord, table
from tests.report.legibility import faults
from tests.study.running import study, write

WOBBLE = np.tile([-0.01, 0.01], 20)


def made_up(scenarios, values, replicates=40):
    """`values(grid, simulator, settings, method)` gives each pair-level metric's value in each replicate."""
    rows, cells, results = [], [], []
    for number, (grid, simulator, settings) in enumerate(scenarios):
        row = {"scenario": str(number), "grid": grid, "simulator": simulator, "settings": settings}
        rows.append(row | {"effect": float(grid != "no signal"), "mode": "all", "planted_pairs": 10})
        for method in ("eager", "sound"):
            cells.append((str(number), method, replicates, 39, False, 0.05, True))
            for metric, found in values(grid, simulator, settings, method).items():
                where = str(number), method
                results += [(*where, r, "pair", "all", metric, value) for r, value in enumerate(found)]
    methods = [(name, name, "pair", name, {}, "") for name in ("eager", "sound")]
    parts = {"scenarios": rows, "methods": methods, "cells": cells, "results": results}
    return StudyRecord(**{name: table(name, part) for name, part in parts.items()})


def cells_of(section):
    return section.tables[0].frame.set_index(["measure", "column", "method"]).sort_index()


@pytest.fixture(scope="module")
def record():
    real = [{"plant_into": "/data/first.tsv.gz"}, {"plant_into": "/data/second.csv"}]
    scenarios = [("no signal", "onoff", one) for one in ({}, {"outliers": 2}, {"batch_shift": 1})]
    scenarios += [("planted", "gap", one) for one in ({}, *real)] + [("planted", "vshape", {})]
    scenarios += [("recorded", "recorded", {"data": name}) for name in "ab"]

    def values(grid, simulator, settings, method):
        if grid == "no signal":
            hits = 40 if "batch_shift" in settings else 20 if method == "eager" else 2
            # Half of the hits are the pair that is planted, at effect 0: they are false too.
            hit = (np.arange(40) < hits) * 1.0
            return {"false_positives": 3 * hit * (WOBBLE > 0), "true_positives": hit * (WOBBLE < 0)}
        if grid == "recorded":
            true, false = (10, 20) if settings["data"] == "a" else (2, 0)
            return {"true_positives": [true], "false_positives": [false]}
        if method == "sound":
            return {"selected_recall": 0.5 - WOBBLE, "fdr": 0.04 + WOBBLE}
        share = 0.2 if simulator == "vshape" else 0.6 if settings == real[1] else 0.8
        return {"selected_recall": share + WOBBLE, "fdr": (0.2 if settings else 0.9) + WOBBLE}

    return made_up(scenarios, values)


def test_calibration_ranks_before_discovery_and_marginal_patterns_stand_apart(record):
    (section,) = leaderboard(record)
    (board,) = section.tables
    one, two = (f"({0.01 / np.sqrt(count - 1):.3f})" for count in (40, 80))
    assert board.shown.to_dict("list") == {
        "method": ["sound", "eager"],
        "Null data with a hit": ["0.050 (0.025)", "0.500 (0.056)!"],
        "Gap, real genes": [f"0.500 {two}", f"0.700 ({np.hypot(0.1, 0.01) / np.sqrt(79):.3f})"],
        "Joint, normal genes": [f"0.500 {one}", f"0.800 {one}!"],
        "Marginal, normal genes": [f"0.500 {one}", f"0.200 {one}!"],
    }
    assert board.bold == {(1, 2), (0, 3), (0, 4)}
    assert "ranked last: eager." in section.text


def test_the_figure_has_each_matrix_the_fdr_with_signal_and_a_pooled_f1(record):
    (section,) = leaderboard(record)
    cells = cells_of(section)
    real = cells.loc["Gap, distorted and real genes", :, "eager"]["estimate"]
    assert real.to_dict() == pytest.approx({"first": 0.8, "second": 0.6})
    assert cells.loc["FDR with signal", "gap"]["marked"].to_dict() == {"eager": True, "sound": False}
    null = cells.loc["Null: a hit", :, "sound"]
    assert null["marked"].to_dict() == {"ignored batch": True, "no signal": False}
    assert null["replicates"].to_dict() == {"ignored batch": 40, "no signal": 80}
    assert cells.loc["F1", "recorded", "sound"]["estimate"] == pytest.approx(2 * 12 / (12 + 20 + 20))
    assert not [
        fault for fault in faults(section.figures[0].figure) if fault.startswith(("small", "clipped"))
    ]


def test_a_method_that_lacks_a_scenario_gets_no_mean_from_the_rest(record):
    results = record.results
    hardest = (results["variant"] == "eager") & (results["scenario"] == "5")
    (section,) = leaderboard(replace(record, results=results[~hardest]))
    assert section.tables[0].shown.set_index("method").loc["eager", "Gap, real genes"] == "n/a"
    assert "\N{EN DASH}" in [text.get_text() for text in section.figures[0].figure.axes[0].texts]


def test_matrices_of_one_name_stay_apart():
    scenarios = [("planted", "gap", {"plant_into": f"/{name}/expression.tsv"}) for name in "ab"]
    (section,) = leaderboard(
        made_up(scenarios, lambda *_: {"selected_recall": 0.5 + WOBBLE, "fdr": 0 * WOBBLE})
    )
    columns = cells_of(section).loc["Gap, distorted and real genes", :, "sound"].index
    assert list(columns) == ["a", "b"]


def test_replication_results_join_the_figure(record, tmp_path):
    with pytest.raises(JdebenchError, match="experiment=replication"):
        leaderboard(record, tmp_path)
    (tmp_path / "tables").mkdir()
    rows = pd.DataFrame({"method": ["sound", "absent"], "measure": "auc_gain", "estimate": [0.12, 0.5]})
    rows.assign(se=0.01, low=0, high=1, chance=0).to_csv(tmp_path / "tables" / "replication.csv")
    gains = cells_of(leaderboard(record, [tmp_path])[0]).loc["AUC gain (x 100)", tmp_path.name]
    assert gains["estimate"].to_dict() == {"sound": 0.12}


def test_every_method_gets_all_null_data_sets_and_discovery_has_1000_genes(tmp_path):
    paths = [tmp_path / f"{number}.tsv" for number in range(2)]
    values = np.random.default_rng(0).normal(size=(1200, 80)).round(3)
    text = pd.DataFrame(values).add_prefix("s").add_prefix("g", axis=0).to_csv(sep="\t", index_label="gene")
    for path in paths:
        path.write_text(text, encoding="utf-8")
    keys = {"data": str(paths[0]), "small_data": [str(paths[1])]}
    plan = make_plan(load_config("leaderboard", [], keys))
    null, genes = dict.fromkeys(catalog.names("method"), 0), set()
    for cell in plan.cells:
        scenario, name = plan.scenarios[cell.scenario], plan.methods[cell.method].name
        if scenario.grid == "no signal" and (cell.strata or "batch_shift" not in scenario.settings):
            null[name] = null.get(name, 0) + cell.replicates
        if scenario.grid == "planted":
            genes.add((scenario.settings.get("plant_into") in keys["small_data"], scenario.settings["genes"]))
    assert set(null.values()) == {30 * (6 + len(paths))}
    assert genes == {(False, 1000), (True, 400)}


def test_a_users_method_joins_a_toy_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("my.py", "@jdebench.correlation_score\ndef change(r0, r1):\n    return abs(r0 - r1)\n")
    # A seed on the command line gives the stratified grid the scenario of a plain one.
    toy = ["simulator=onoff,simu1", "simulator.genes=40", "methods=[wilcoxon]", "add_methods=[my.py:change]"]
    report = {"figures": False, "mlflow": False}
    result = study(*toy, "seed=3", experiment="leaderboard", replicates=2, report=report)
    assert result.ok
    board = pd.read_csv(result.folder / "tables" / "leaderboard.csv").fillna({"column": ""})
    cells = board.set_index(["measure", "column", "method"]).sort_index()
    assert set(board["method"]) == {"change", "wilcoxon"}
    assert cells.loc["Null: a hit", :, "change"]["replicates"].to_dict() == {
        "ignored batch": 2,
        "no signal": 12,
    }
    found = result.summary.query("grid == 'planted' and level == 'pair' and metric == 'selected_recall'")
    assert found["estimate"].iloc[0] > 0.6
    assert cells.loc["Joint signal", "onoff", "change"]["estimate"] == pytest.approx(
        found["estimate"].iloc[0]
    )
    page = (result.folder / "report.html").read_text(encoding="utf-8")
    assert page.index("Leaderboard") < page.index("Error rates")
