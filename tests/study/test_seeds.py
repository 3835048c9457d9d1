"""A study's seeds follow from the parameters that were changed, so a simulator can gain new ones."""

import json
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_series_equal

import jdebench
from jdebench.contracts.component import Parameter
from jdebench.contracts.pair_pattern import PairPattern
from jdebench.evaluation.replicate import replicate_seed
from jdebench.simulation.simulate import resolve_scenario
from jdebench.study.record import StudyRecord
from jdebench.study.replay import find_replicate
from tests.study.running import numbers, study, write

COUPLED = """
@jdebench.pair_pattern({traits})
def coupled(rng, y, count, effect=0.5, weight=1.0{more}):
    pairs = rng.standard_normal((len(y), count, 2))
    pairs[y == 1, :, 1] += effect * weight * pairs[y == 1, :, 0]
    return pairs
"""
#: Printed by version 0.1.0: the seed of replicate 0 at root seed 0, with every parameter at its default.
RELEASED_SEEDS = {
    "circular": 9054341074459552002,
    "gap": 5130044488234362491,
    "hub_loss": 8126871887223242130,
    "linear": 7489902536679799898,
    "onoff": 3631151944089679828,
    "simu1": 8147447712436763493,
    "simu2": 6435456212638646418,
    "simu3": 4189292817202447119,
    "substitution": 7569535882062959070,
    "vshape": 5230729960610595892,
    "xor": 5309020044247751621,
}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def coupled_study(*overrides, file="mine.py", traits="", more="", **keys):
    write(file, COUPLED.format(traits=traits, more=more))
    return study(*overrides, simulator=f"{file}:coupled", methods=["fisher_z"], replicates=2, **keys)


def first_seed(simulator, **parameters):
    scenario = resolve_scenario(simulator, **parameters)
    return replicate_seed(0, scenario.name, scenario.seed_coordinates, 0)


@pytest.mark.parametrize("name", RELEASED_SEEDS)
def test_the_built_ins_keep_the_seeds_of_version_0_1_0(name):
    assert first_seed(name) == RELEASED_SEEDS[name]


def test_a_new_parameter_changes_seeds_and_ids_only_where_it_is_set():
    before = numbers(coupled_study("simulator.effect=0.2,0.5"))
    gained = {"file": "later.py", "more": ", width=None, shift=0", "traits": "resolve=lambda: {'width': 3}"}
    after = coupled_study("simulator.effect=0.2,0.5", "simulator.shift=0.0", **gained)
    assert after.record.scenarios["settings"][0]["width"] == 3
    assert_series_equal(numbers(after), before, check_exact=True)
    shifted = numbers(coupled_study("simulator.effect=0.2,0.5", "simulator.shift=1", **gained))
    assert not shifted.index.isin(before.index).any() and not np.array_equal(shifted, before)


def test_a_new_option_of_all_pair_patterns_changes_seeds_only_where_it_is_set(monkeypatch):
    monkeypatch.setattr(PairPattern, "OPTIONS", {**PairPattern.OPTIONS, "hubs": Parameter(int, 0)})
    gap = resolve_scenario("gap").simulator.configure(effect=0.3)
    assert gap.resolved["hubs"] == 0
    assert first_seed(gap) == first_seed(gap, hubs=0, outliers=0) == RELEASED_SEEDS["gap"]
    assert len({first_seed(gap), first_seed(gap, hubs=1), first_seed(gap, outliers=1)}) == 3


def test_an_unknown_name_in_always_in_seed_is_refused():
    with pytest.raises(jdebench.JdebenchError, match="Did you mean 'weight'"):
        coupled_study(traits="always_in_seed=['wieght']")


def test_a_format_1_record_replays_on_its_own_data_after_its_simulator_has_changed():
    # Listing every parameter gives the draws of version 0.1.0, whose record is this one less a column.
    record = coupled_study(traits="always_in_seed=['effect', 'weight']", out="old").record
    assert find_replicate(record).seed == 6839924651804851731
    manifest = json.loads(Path("old/study.json").read_text()) | {"format": 1}
    del manifest["scenarios"][0]["seed_coordinates"]
    Path("old/study.json").write_text(json.dumps(manifest))

    write("mine.py", COUPLED.format(traits="", more=", width=2"))
    replay = find_replicate(StudyRecord.load("old"), replicate=1)
    recorded = record.results.query("replicate == 1 and metric == 'auroc'")["value"].item()
    assert replay.evaluate(replay.draw()).metrics["pair"]["auroc"] == recorded
