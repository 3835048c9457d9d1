"""Ranges, awkward paths, files that include themselves, and settings that would change nothing."""

from pathlib import Path

import pytest

from jdebench import JdebenchError
from jdebench.study.config.load import load_config
from jdebench.study.config.overrides import parse_override
from jdebench.study.planning.plan import make_plan
from tests.study.running import write


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("sweep", "values"),
    [
        ("range(0.1,0.4,0.1)", [0.1, 0.2, 0.3]),
        ("range(0,0.9,0.3)", [0.0, 0.3, 0.6]),
        ("range(0.3,-0.1,-0.1)", [0.3, 0.2, 0.1, 0.0]),
        ("sort(range(0.1,0.4,0.1),reverse=true)", [0.3, 0.2, 0.1]),
        ("range(1e-3,4e-3,1e-3)", [0.001, 0.002, 0.003]),
        ("range(2,7,2)", [2, 4, 6]),
    ],
)
def test_a_range_holds_the_decimals_that_it_names(sweep, values):
    assert repr(parse_override(f"simulator.effect={sweep}")[1]) == repr(values)


@pytest.mark.parametrize("sweep", ["range(0,1,0)", "range(0,1,0.0)", "range(0,nan,1)", "range(0,1,inf)"])
def test_a_range_that_never_ends_is_refused(sweep):
    with pytest.raises(JdebenchError, match="a step other than 0"):
        parse_override(f"seed={sweep}")


def test_data_in_brackets_is_a_list_unless_a_file_has_that_name():
    assert parse_override("data=[a.tsv,b.tsv]") == ("data", [["a.tsv", "b.tsv"]])
    Path("[a.tsv,b.tsv]").touch()
    assert parse_override("data=[a.tsv,b.tsv]") == ("data", ["[a.tsv,b.tsv]"])


@pytest.mark.parametrize("folder", ["méthodes", "alpha=2", "run[1]", "My Files (2)", "a,b", "it's 基因"])
def test_a_plugins_path_may_hold_any_character(folder):
    Path(folder).mkdir()
    write(f"{folder}/my.py", "@jdebench.correlation_score\ndef écart(r, power=1.0): return r**power")
    name = f"{folder}/my.py:écart"
    assert parse_override(f"simulator=gap,{name}")[1] == ["gap", name]
    assert parse_override(f"methods=[{name}, tsp],[{name}]")[1] == [[name, "tsp"], [name]]
    assert parse_override(f'methods=["{name}"]')[1] == [[name]]
    assert parse_override(f"simulator.base={folder}/my.py")[1] == [f"{folder}/my.py"]
    Path(folder, f"{folder}.yaml").write_text("methods: [my.py:écart]", encoding="utf-8")
    for chosen in (f"methods=[{name}]", f"experiment={folder}/{folder}.yaml"):
        (method,) = make_plan(load_config(None, [chosen, "params.écart.power=2"])).methods
        assert (method.source, method.settings["power"]) == (name, 2)


@pytest.mark.parametrize(
    ("yaml", "says"),
    [
        ("defaults: [mine, _self_]", "includes itself"),
        ("defaults: [other, _self_]", "includes itself"),
        ("methods: &all [*all]", "itself|recursive"),
        ("seed: ${replicates}\nreplicates: ${seed}", "Cannot resolve"),
        ("simulator: {n0: '${simulator}'}", "Cannot resolve"),
        ("params: {a: {b: '${grids}'}}\ngrids: [{params: '${params}'}]", "Cannot resolve"),
        ("strata: true", "permutations is 0"),
    ],
)
def test_a_circular_or_idle_experiment_is_refused(yaml, says):
    Path("mine.yaml").write_text(yaml)
    Path("other.yaml").write_text("defaults: [mine, _self_]")
    with pytest.raises(JdebenchError, match=says):
        make_plan(load_config("mine.yaml"))


@pytest.mark.parametrize(
    ("overrides", "says"),
    [
        ("strata=true,false", "permutations is 0"),
        ("permutations.gene=99,999", "this study has none"),
        ("+hydra.launcher.n_jobs=4", "needs a launcher"),
        ("experiment=runtime analyses.grwth=null", "Unknown analysis"),
        ("experiment=runtime data=mine.tsv", "does not read data"),
        pytest.param("seed=" + "[" * 500 + "]" * 500, "nested brackets", id="nested"),
    ],
)
def test_an_override_that_would_change_nothing_is_refused(overrides, says):
    with pytest.raises(JdebenchError, match=says):
        make_plan(load_config(None, overrides.split()))


def test_idle_settings_of_how_to_run_are_noted():
    assert "only to a launcher" in make_plan(load_config(None, ["jobs=4"])).notes[0]
    assert "under a launcher" in make_plan(load_config(None, ["workers=4", "hydra/launcher=joblib"])).notes[0]
    assert make_plan(load_config(None, ["strata=true", "permutations=0,9", "workers=4"])).notes == []
