import pickle
from dataclasses import replace

import numpy as np
import pytest

import jdebench
from jdebench import Dataset, JdebenchError
from jdebench.contracts import catalog
from jdebench.simulation.simulate import resolve_scenario


@pytest.mark.parametrize("name", sorted(set(catalog.names("simulator")) - {"recorded"}))
def test_a_seed_fixes_the_data_in_any_process(name):
    scenario = resolve_scenario(name, outliers=1)
    first = scenario.draw(3)
    np.testing.assert_array_equal(first.X, pickle.loads(pickle.dumps(scenario)).draw(3).X)
    assert not np.isin(first.X, scenario.draw(4).X).any()


def test_one_scenario_has_one_identity():
    plain = resolve_scenario("xor")
    spelt_out = resolve_scenario("xor", effect=1, planted=100, genes="400", outliers=0, background=0)
    assert plain.seed_coordinates == spelt_out.seed_coordinates and plain.settings == spelt_out.settings
    heavy = resolve_scenario("xor", heavy_tails=5)
    assert heavy.seed_coordinates == plain.seed_coordinates | {"heavy_tails": 5.0}
    assert plain.conditions.heavy_tails is None and "heavy_tails" not in plain.settings


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("gapp", {}, "Did you mean 'gap'"),
        ("gap", {"heavy_tail": 5}, "Did you mean 'heavy_tails'"),
        ("gap", {"effect": -0.1}, "greater than or equal to 0"),
        ("gap", {"effect": float("nan")}, "finite"),
        ("onoff", {"effect": 1}, "less than 1"),
        ("gap", {"mode": "some"}, "'listed' or 'all'"),
        ("gap", {"nulls": 20}, "100"),
        ("gap", {"genes": 200}, "pairs alone take 400"),
        ("gap", {"planted": 10**9}, "past the limit"),
        ("gap", {"decoys": 10**9}, "past the limit"),
        ("gap", {"heavy_tails": 2}, "greater than 2"),
        ("gap", {"outliers": 31}, "below half"),
        ("gap", {"plant_into": "missing.tsv"}, "no file"),
        ("simu1", {"plant_into": __file__}, "use simu3"),
        ("simu1", {"genes": 100}, "leaves none unchanged"),
        ("simu1", {"genes": 10**6, "n0": 1000}, "past the limit"),
        ("simu2", {"effect": 0.5}, "below 0.5"),
    ],
)
def test_bad_settings_are_refused_before_any_draw(name, parameters, message):
    with pytest.raises(JdebenchError, match=message):
        resolve_scenario(name, **parameters)


GOOD = Dataset(np.arange(24).reshape(6, 4), [0, 0, 0, 1, 1, 1], [(2, 0)])


def returning(data):
    return jdebench.simulator(lambda rng: data)


def test_a_users_lists_become_arrays_and_genes_follow_from_pairs():
    data = jdebench.simulate(returning(GOOD))
    assert (data.X.dtype, data.y.dtype, data.null_pairs.shape) == (np.float64, np.int64, (0, 2))
    assert (data.true_pairs.tolist(), data.true_genes.tolist(), data.level) == ([[0, 2]], [0, 2], "pair")
    assert jdebench.simulate(returning(replace(GOOD, true_pairs=[], true_genes=[1]))).level == "gene"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"X": GOOD.X.T}, "samples x genes"),
        ({"X": np.ones(6)}, "samples x genes"),
        ({"X": np.where(GOOD.X == 6, np.nan, 1)}, r"X\[1, 2\] is nan"),
        ({"X": GOOD.X.astype(str)}, "real numbers"),
        ({"y": [1, 1, 1, 2, 2, 2]}, "0 and 1"),
        ({"y": [1] * 6}, "both"),
        ({"true_pairs": [(0, 4)]}, "columns 0 to 3"),
        ({"true_pairs": [(0, -1)]}, "columns 0 to 3"),
        ({"true_pairs": [(1, 1)]}, "with itself"),
        ({"true_pairs": [0, 1]}, "list of pairs"),
        ({"true_pairs": []}, "no truth"),
        ({"true_genes": [True, False, True, False]}, "indices"),
        ({"null_pairs": [(0, 2)]}, "twice"),
        ({"mode": "listed"}, "Give both"),
        ({"mode": "some"}, "listed or all"),
        ({"batch": [0, 1]}, "6 samples"),
        ({"matched_null": GOOD}, "must have null_pairs"),
    ],
)
def test_unusable_data_is_refused(fault, message):
    with pytest.raises(JdebenchError, match=message):
        jdebench.simulate(returning(replace(GOOD, **fault)))


def test_a_tuple_is_refused_with_what_to_return():
    with pytest.raises(JdebenchError, match=r"Return jdebench\.Dataset"):
        jdebench.simulate(returning((GOOD.X, GOOD.y)))


def test_a_users_pair_pattern_gets_the_layout_and_the_conditions(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import jdebench\n"
        "@jdebench.pair_pattern\n"
        "def lifted(rng, y, count, effect=100.0):\n"
        "    return rng.normal(size=(len(y), count, 2)) + effect * y[:, None, None]\n"
        "@jdebench.pair_pattern\n"
        "def flat(rng, y, count, effect=1.0):\n"
        "    return rng.normal(size=(len(y), 2))\n"
    )
    data = jdebench.simulate(f"{tmp_path}/mine.py:lifted", mode="all", planted=3, decoys=1)
    assert np.flatnonzero(data.X.mean(axis=0) > 25).tolist() == data.true_genes.tolist()
    assert data.X.shape == (80, 206) and data.matched_null.X.max() < 10
    with pytest.raises(JdebenchError, match=r"here \(80, 100, 2\)"):
        jdebench.simulate(f"{tmp_path}/mine.py:flat")


def test_a_simulators_own_parameter_hides_the_condition_of_that_name():
    own = jdebench.simulator(lambda rng, counts=1: replace(GOOD, X=GOOD.X * counts))
    np.testing.assert_array_equal(jdebench.simulate(own, counts=2).X, 2 * GOOD.X)
    assert resolve_scenario(own, counts=2).settings["counts"] == 2
