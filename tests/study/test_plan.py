"""What a request expands to, and what is refused before any work."""

from pathlib import Path

import pytest

from jdebench import JdebenchError
from jdebench.contracts import catalog
from jdebench.study.config.load import load_config
from jdebench.study.planning.plan import make_plan
from tests.study.running import study, write

PRESET = """
simulator: {name: gap, n0: 30}
methods: [corscor_gap, steep]
params:
  steep: {_method_: corscor_gap, alpha: 2}
sweep:
  simulator.effect: [0.1, 0.2]
grids:
  - {name: listed, sweep: {simulator: [gap, onoff]}}
  - {name: module, simulator: {name: simu1, changed: 7, effect: 0.4}, methods: [nstat], permutations: 50}
"""

#: `recorded` needs files.
SIMULATORS = set(catalog.names("simulator")) - {"recorded"}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan_of(*overrides, yaml=None):
    if yaml:
        Path("mine.yaml").write_text(yaml)
    return make_plan(load_config("mine.yaml" if yaml else None, overrides))


def scenarios(plan, *keys):
    return [(one.name, *(one.settings.get(key) for key in keys)) for one in plan.scenarios]


@pytest.mark.parametrize(
    ("overrides", "effects"),
    [([], []), (["effects=0.1"], [0.1]), (["effects=[0.1,0.2]"], [0.1, 0.2]), (["effects=[]"], [])],
)
def test_a_sweep_takes_its_list_from_a_key(overrides, effects):
    yaml = 'effects: null\ngrids: [{simulator: xor}, {sweep: {simulator.effect: "${effects}"}}]'
    found = scenarios(plan_of(*overrides, yaml=yaml), "effect")
    assert found == [("xor", 1), *(("gap", effect) for effect in effects)]


def test_a_method_sweep_adds_no_scenario_and_repeats_no_other_method():
    plan = plan_of(
        "simulator=gap,xor",
        "simulator.effect=1,1.0,0.5",
        "methods=[corscor_gap,synergy]",
        "params.corscor_gap.alpha=range(1,3)",
    )
    assert scenarios(plan, "effect") == [("gap", 1), ("gap", 0.5), ("xor", 1), ("xor", 0.5)]
    assert len(plan.cells) == 4 * 3


def test_each_grid_has_its_own_methods_and_permutations():
    plan = plan_of(yaml=PRESET)
    assert scenarios(plan, "effect", "n0") == [
        *[(name, effect, 30) for effect in (0.1, 0.2) for name in ("gap", "onoff")],
        ("simu1", 0.4, 30),
    ]
    assert [(one.name, one.settings.get("alpha")) for one in plan.methods][:2] == [
        ("corscor_gap", 1.5),
        ("steep", 2),
    ]
    assert [cell.permutations for cell in plan.cells] == [0] * 8 + [50]


def test_overrides_win_over_every_grid_and_sweep():
    overrides = "simulator.effect=0.3", "permutations=9", "simulator.changed=5", "add_methods=[tsp]"
    plan = plan_of(*overrides, yaml=PRESET)
    assert scenarios(plan, "effect", "changed") == [
        ("gap", 0.3, None),
        ("onoff", 0.3, None),
        ("simu1", 0.3, 5),
    ]
    assert {cell.permutations for cell in plan.cells} == {9}
    assert sum(plan.methods[cell.method].name == "tsp" for cell in plan.cells) == 3
    assert plan.notes == ["simulator.changed does not apply to gap, onoff."]


def test_naming_one_of_an_experiments_simulators_keeps_its_scenarios():
    assert scenarios(plan_of("simulator=onoff", yaml=PRESET), "effect") == [("onoff", 0.1), ("onoff", 0.2)]


def test_keys_move_together_by_interpolation_or_as_dicts():
    expected = [("gap", 10, 10), ("gap", 20, 20)]
    assert scenarios(plan_of("simulator.n0=10,20", "simulator.n1=${simulator.n0}"), "n0", "n1") == expected
    assert (
        scenarios(plan_of(yaml="sweep: {simulator: [{n0: 10, n1: 10}, {n0: 20, n1: 20}]}"), "n0", "n1")
        == expected
    )
    own_key = "n: 5\nsimulator: {n0: '${n}', n1: '${n}'}"
    assert scenarios(plan_of("n=10,20", yaml=own_key), "n0", "n1") == expected


def test_an_experiment_may_extend_a_built_in_one_and_choose_a_launcher():
    plan = plan_of(yaml="defaults: [quick, {override hydra/launcher: joblib}, _self_]\nreplicates: 2")
    assert len(plan.scenarios) == len(SIMULATORS)
    assert "Joblib" in plan.launcher["_target_"]


def test_permutations_may_depend_on_the_level():
    plan = plan_of("methods=[synergy,nstat]", "permutations.gene=999")
    assert [cell.permutations for cell in plan.cells] == [0, 999]


def test_an_experiment_finds_the_plugins_beside_it():
    Path("sub").mkdir()
    write("sub/my.py", "@jdebench.correlation_score\ndef mine(r, power=1.0): return r**power")
    Path("sub/study.yaml").write_text("methods: [my.py:mine]\nparams: {mine: {power: 2}}")
    (method,) = plan_of("experiment=sub/study.yaml").methods
    assert (method.source, method.settings["power"]) == ("sub/my.py:mine", 2)


def test_hydras_own_way_to_write_a_sweep_works():
    plan = plan_of(yaml="hydra: {mode: MULTIRUN, sweeper: {params: {simulator.effect: '0.1,0.2'}}}")
    assert scenarios(plan, "effect") == [("gap", 0.1), ("gap", 0.2)]


def test_quick_runs_every_method_on_every_simulator():
    plan = make_plan(load_config("quick"))
    cells = {(plan.scenarios[cell.scenario].name, plan.methods[cell.method].name) for cell in plan.cells}
    assert cells == {(one, other) for one in SIMULATORS for other in catalog.names("method")}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("replicats=3", "Did you mean 'replicates'"),
        ("+effect=0.2", "simulator.effect"),
        ("experiment=quik", "Did you mean 'quick'"),
        ("experiment=absent.yaml", "no experiment file"),
        ("simulator=gap,xr", "Did you mean 'xor'"),
        ("simulator.efect=0.2", "Did you mean 'effect'"),
        ("simulator.n0=20,-1", "n0 is -1"),
        ("simulator.null=margin", "'matched' or 'margins'"),
        ("methods=[synergi]", "Did you mean 'synergy'"),
        ("methods=[]", "methods is empty"),
        ("methods=[absent.py:x]", "There is no file"),
        ("methods=[synergy", "Cannot read"),
        ("params.corscor_gap.alfa=1", "Did you mean 'alpha'"),
        ("params.corscor_gap.alpha=1,high", "alpha is 'high'"),
        ("params.corscor_gp.alpha=1", "Did you mean 'corscor_gap'"),
        ("params.tsp.max_tied=1", "Only a method in `methods`"),
        ("params.alpha=1", "params.NAME.KEY"),
        ("params.my.py:x.alpha=1", "without its file"),
        ("replicates=0", "greater than or equal to 1"),
        ("replicates=true", "not a switch"),
        ("replicates.x=1", "valid integer"),
        ("permutations=many", "'auto'"),
        ("threads=1,2", "cannot be swept"),
        ("seed=range(1000000000)", "more than 100,000"),
        ("seed=interval(0,1)", "Cannot read"),
        ("hydra/launcher=jobib", "jobib"),
        ("hydra.job.chdir=true", "cannot apply"),
        ("analyses.table.top=3", "no _target_"),
        ("quick", "KEY=VALUE"),
        ("data=expression.tsv", "jdebench scan"),
    ],
)
def test_a_bad_override_is_refused_before_any_work(override, message):
    with pytest.raises(JdebenchError) as refusal:
        study(override)
    assert message in str(refusal.value)
    assert not Path("outputs").exists()


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("simulator: {null: margins}", '"null": margins'),
        ("replicate: 3", "Did you mean 'replicates'"),
        ("sweep: {effect: [1]}", "simulator.KEY"),
        ("sweep: {simulator.effect: 0.1}", "must be a list"),
        ("grids: [{method: [tsp]}]", "Did you mean 'methods'"),
        ("grids: {a: 1}", "grids must be a list"),
        ("params: {synergi: {max_tied: 1}}", "Did you mean 'synergy'"),
        ("methods: [tsp", "Cannot read"),
        ("- tsp", "Cannot read"),
        ("defaults: [{override /simulator: xor}]", "simulator: NAME"),
        ("data: ???\nsimulator: {name: simu3, base: '${data}'}", "Add data=PATH"),
        ("simulator: null", "nothing to run"),
        ("analyses: {a: {_target_: textwrap.indent, prefx: x}}", "Did you mean 'prefix'"),
    ],
)
def test_a_bad_experiment_file_is_refused(yaml, message):
    with pytest.raises(JdebenchError) as refusal:
        plan_of(yaml=yaml)
    assert message in str(refusal.value)


@pytest.mark.parametrize("override", ["seed=1,2", "simulator.n0=9", "replicates=0"])
def test_an_experiment_without_scenarios_ignores_no_override(override):
    with pytest.raises(JdebenchError, match=override.partition("=")[0]):
        plan_of(override, yaml="simulator: null\nanalyses: {a: {_target_: textwrap.dedent}}")


def test_a_users_method_may_not_pass_for_another():
    write("my.py", "@jdebench.correlation_score\ndef synergy(r): return r")
    with pytest.raises(JdebenchError, match="Two methods are named synergy"):
        plan_of("methods=[synergy,my.py:synergy]")
    plan = plan_of("methods=[synergy,mine]", "params.mine._method_=my.py:synergy")
    assert [one.name for one in plan.methods] == ["synergy", "mine"]


def test_setting_one_part_of_a_key_keeps_the_other():
    plan = plan_of("methods=[synergy,nstat]", "permutations.gene=999", yaml="permutations: 99")
    assert [cell.permutations for cell in plan.cells] == [99, 999]
    assert plan_of("report=false", "report.figures=true").report == {"figures": True, "mlflow": False}
    assert plan_of("report=true", "report.figures=false").report == {"figures": False, "mlflow": True}


def test_mode_and_null_need_no_prefix():
    plan = plan_of("simulator=gap,simu1", "mode=all", "null=matched,margins")
    expected = [("gap", "all", "matched"), ("gap", "all", "margins"), ("simu1", None, None)]
    assert scenarios(plan, "mode", "null") == expected
    assert plan.notes == ["simulator.null does not apply to simu1."]
    assert scenarios(plan_of("simulator=simu1", "mode=all")) == [("simu1",)]


@pytest.mark.parametrize(
    ("override", "says"),
    [
        ("simulator.effect=range(0.5,0.1)", "sweeps over nothing"),
        ("simulator=[gap,xor]", "simulator=A,B"),
        ("analyses.x._target_=3", "should name a function"),
        ("analyses.x._target_=os.sep", "should name a function"),
        ("analyses.x._target_=nope", "should name a function"),
        ("outputs=null", "name of a folder"),
        ("out=", "name of a folder"),
    ],
)
def test_a_value_that_names_nothing_is_refused(override, says):
    with pytest.raises(JdebenchError, match=says):
        plan_of(override)


@pytest.mark.parametrize("simulator", ["onoff", {"name": "onoff", "n1": 9}])
def test_a_simulator_keeps_its_name_under_a_sweep_of_dicts(simulator):
    keys = {"simulator": simulator, "sweep": {"simulator": [{"n0": 20}, {"n0": 40}]}}
    assert scenarios(make_plan(load_config(keys=keys)), "n0") == [("onoff", 20), ("onoff", 40)]


def test_of_two_overrides_of_one_key_the_later_wins():
    assert scenarios(plan_of("simulator=gap,onoff", "seed=1,2", "simulator=xor", "seed=3")) == [("xor",)]
