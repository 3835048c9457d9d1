import numpy as np
import pytest

import jdebench
from jdebench.simulation.conditions import CONDITION_NAMES, SWITCHES
from jdebench.study.config.load import load_config
from jdebench.study.planning.plan import make_plan


def scenarios(*overrides, **keys):
    return make_plan(load_config(None, overrides, {"methods": ["fisher_z"]} | keys)).scenarios


@jdebench.simulator(switches={"height": "spike"})
def spiked(rng, spike=False, height=3.0):
    return jdebench.Dataset(rng.normal(size=(20, 5)) + spike * height, np.arange(20) % 2, [(0, 1)])


def test_every_condition_is_a_switch_or_has_one():
    switches = {switch for found in SWITCHES.values() for switch in found}
    assert CONDITION_NAMES - set(SWITCHES) - switches == {"heavy_tails"}


@pytest.mark.parametrize(
    ("simulator", "key", "value", "switch"),
    [
        ("gap", "outlier_scale", 9, "outliers"),
        ("gap", "batch_confounding", 0, "batch_shift or batch_correlation"),
        ("gap", "count_dispersion", 1, "counts"),
        ("simu3", "base_floor", 10, "base"),
        ("simu3", "base_classes", ["A", "B"], "base"),
        ("network", "hubs", 2, "change=knockdown"),
        (spiked, "height", 1, "spike"),
    ],
)
def test_a_setting_without_its_switch_is_refused(simulator, key, value, switch):
    message = f"{key}=.* does nothing without {switch}\\."
    with pytest.raises(jdebench.JdebenchError, match=message):
        jdebench.simulate(simulator, **{key: value})
    with pytest.raises(jdebench.JdebenchError, match=message):
        scenarios(simulator={"name": simulator, key: value})


def test_one_sweep_may_turn_the_switch_on_and_off():
    off, *on = scenarios("simulator.outliers=0,2", "simulator.outlier_scale=3,9")
    assert off.id == scenarios()[0].id
    assert [one.settings["outlier_scale"] for one in on] == [3, 9]
    assert len(scenarios("simulator.spike=false,true", "simulator.height=1,2", simulator=spiked)) == 3


def test_a_switch_in_one_grid_does_not_excuse_a_sweep_in_another():
    grids = [
        {"simulator": {"outliers": 2, "outlier_scale": 3}},
        {"sweep": {"simulator.outlier_scale": [3, 9]}},
    ]
    with pytest.raises(jdebench.JdebenchError, match=r"outlier_scale=9\.0 does nothing"):
        scenarios(grids=grids)
