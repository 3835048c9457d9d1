"""What users of Hydra type without thinking."""

import re
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from jdebench import JdebenchError
from jdebench.cli.main import main
from jdebench.contracts import catalog
from jdebench.study.config.load import load_config
from jdebench.study.planning.plan import make_plan
from tests.study.running import write

QUICKLY = ["methods=[wilcoxon]", "replicates=1", "workers=0", "report=false"]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(**files):
    for name, text in files.items():
        (path := Path(name.replace("__", "/") + ".yaml")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def plan_of(*overrides, yaml=None, **options):
    if yaml:
        save(mine=yaml)
    return make_plan(load_config("mine.yaml" if yaml else None, overrides, **options))


def test_cfg_prints_a_configuration_that_runs_as_the_same_study(capsys):
    words = ["experiment=quick", "simulator.n0=10,20", "simulator.n1=${simulator.n0}", "methods=[tsp]"]
    assert main(["run", *words, "--cfg", "job"]) == 0
    again = plan_of(yaml=capsys.readouterr().out)
    assert {cell.key for cell in again.cells} == {cell.key for cell in plan_of(*words).cells}
    assert main(["run", "simulator.n0=9", words[2], "-c", "job", "--resolve", "-p", "simulator"]) == 0
    assert yaml.safe_load(capsys.readouterr().out) == {"name": "gap", "n0": 9, "n1": 9}
    assert main(["run", "hydra/launcher=joblib", "hydra.launcher.n_jobs=3", "--cfg", "all"]) == 0
    shown = yaml.safe_load(capsys.readouterr().out)
    assert (shown["hydra"]["launcher"]["n_jobs"], shown["replicates"]) == (3, 20)
    assert main(["run", "replicats=3", "--cfg", "job"]) == 2
    assert not Path("outputs").exists()


def test_hydras_folders_name_the_results_folder():
    assert main(["run", "hydra.run.dir=résumé [1]/${simulator.name}", *QUICKLY]) == 0
    assert "hydra.run.dir" not in Path("résumé [1]/gap/study.json").read_text()
    both, file = ["hydra.run.dir=one", "hydra.sweep.dir=many"], "hydra: {run: {dir: a}, sweep: {dir: b}}"
    assert plan_of(*both).run.out.name == "one"
    assert plan_of(*both, multirun=True).run.out.name == plan_of(both[1]).run.out.name == "many"
    assert [plan_of(yaml=file, multirun=flag).run.out.name for flag in (False, True)] == ["a", "b"]
    assert plan_of("out=c", yaml=file).run.out.name == "c"
    assert plan_of(both[0], yaml="out: d").run.out.name == "one"


def test_the_time_and_hydras_own_values_can_be_referred_to():
    folder = "${hydra:runtime.cwd}/${hydra.job.name}/${hydra:job.override_dirname}/${now:%Y %f}"
    plan = plan_of(
        "seed=2",
        "fdr=0.05",
        yaml=f"hydra: {{job: {{name: pilot}}, run: {{dir: '{folder}'}}}}\ntags: {{at: '${{now:%Y %f}}'}}",
    )
    assert plan.run.out == Path.cwd() / "pilot" / "fdr=0.05,seed=2" / plan.config["tags"]["at"]
    assert plan.name == "pilot" and int(plan.run.out.name[:4]) == pytest.approx(datetime.now().year, abs=1)
    assert plan_of("outputs=${hydra:runtime.cwd}/here").run.outputs == Path.cwd() / "here"


def test_a_launchers_settings_may_use_the_experiments_keys():
    pytest.importorskip("submitit")
    file = """
defaults: [{override hydra/launcher: submitit_slurm}, _self_]
queue: short
hydra: {launcher: {partition: '${queue}', cpus_per_task: '${threads}', comment: 'n=${replicates}'}}
"""
    launcher = plan_of("queue=long", "threads=4", "name=pilot", yaml=file).launcher
    assert [launcher[key] for key in ("partition", "cpus_per_task", "comment", "name")] == [
        "long",
        4,
        "n=20",
        "pilot",
    ]
    assert launcher["submitit_folder"].startswith("${hydra.sweep.dir}")
    with pytest.raises(JdebenchError, match="replicates, which is swept"):
        plan_of("replicates=1,2", yaml=file)


@pytest.mark.parametrize("form", ['={simulator.effect:"0.1,0.2"}', ".simulator.effect='0.1,0.2'"])
def test_a_sweepers_params_may_be_given_on_the_command_line(form):
    assert [one.settings["effect"] for one in plan_of(f"+hydra.sweeper.params{form}").scenarios] == [0.1, 0.2]


def test_glob_chooses_simulators_and_methods():
    plan = plan_of("simulator=glob(*)", "methods=glob([corscor*,t*],exclude=*onoff)")
    assert {one.name for one in plan.scenarios} == set(catalog.names("simulator")) - {"recorded"}
    assert [one.name for one in plan.methods] == ["corscor_gap", "tsp"]
    assert "leaves out the simulator recorded" in plan.notes[0]
    plan = plan_of(yaml="hydra: {sweeper: {params: {simulator: glob(simu*)}}}")
    assert [one.name for one in plan.scenarios] == ["simu1", "simu2", "simu3"]


def test_a_config_folder_holds_experiments_methods_simulators_launchers_and_other_groups(capsys):
    save(
        conf__config="defaults: [_self_, {experiment: null}, {size: small}]\nseed: 7",
        conf__experiment__pilot="# @package _global_\nsimulator: faint\nmethods: [steep, mine]",
        conf__method__steep="_target_: corscor_gap\nalpha: 2",
        conf__method__mine="_target_: my.py:score",
        conf__simulator__faint="_target_: onoff\neffect: 0.05\nn0: 11",
        conf__size__small="# @package _global_\nreplicates: 2",
        conf__size__large="# @package _global_\nreplicates: 200",
        conf__hydra__launcher__laptop="defaults: [joblib]\nn_jobs: 3",
    )
    write("conf/my.py", "@jdebench.correlation_score\ndef score(r): return r")
    own = {"config_dir": Path("conf")}
    plan = plan_of("+experiment=pilot", "+size=large", "hydra/launcher=laptop", "params.steep.alpha=3", **own)
    assert [(one.name, one.settings.get("alpha")) for one in plan.methods] == [("steep", 3), ("mine", None)]
    assert (plan.scenarios[0].name, plan.cells[0].replicates, plan.launcher["n_jobs"]) == ("onoff", 200, 3)
    plan = plan_of("simulator.n0=12", "simulator=gap,faint", "methods=glob(ste*)", **own)
    assert [(one.name, one.settings["n0"]) for one in plan.scenarios] == [("gap", 12), ("onoff", 12)]
    assert (plan.scenarios[1].settings["effect"], plan.methods[0].settings["alpha"]) == (0.05, 2)
    assert main(["run", "--config-path", "conf", "experiment=pilot", "--cfg", "job"]) == 0
    shown = yaml.safe_load(capsys.readouterr().out)
    assert (shown["seed"], shown["replicates"], shown["simulator"]["n0"]) == (7, 2, 11)
    save(conf__method__tsp="_target_: synergy")
    with pytest.raises(JdebenchError, match="named like a built-in"):
        plan_of("methods=[tsp]", **own)


@pytest.mark.parametrize(
    "setting",
    [
        "job.chdir=true",
        "job.env_set.A=b",
        "sweep.subdir=x",
        "verbose=true",
        "job_logging.root.level=DEBUG",
        "callbacks.log._target_=a.b",
        "sweeper.max_batch_size=2",
        "sweeper.n_trials=3",
    ],
)
def test_a_setting_that_cannot_apply_is_refused_wherever_it_is_written(setting):
    key, _, value = f"hydra.{setting}".partition("=")
    nested = "".join(f"{{{part}: " for part in key.split(".")) + value + "}" * (key.count(".") + 1)
    save(base=nested)
    says = re.escape(key)
    with pytest.raises(JdebenchError, match=says):
        plan_of(f"++hydra.{setting}")
    with pytest.raises(JdebenchError, match=says):
        plan_of(yaml="defaults: [base, _self_]")


@pytest.mark.parametrize(
    ("overrides", "file", "says"),
    [
        ("", "hydra.run.dir: x", "cannot stand there"),
        ("", "sweep: {hydra.launcher.n_jobs: [1, 2]}", "cannot be swept"),
        ("", "grids: [{hydra: {run: {dir: x}}}]", "key of a grid"),
        ("", "out: a\nhydra: {run: {dir: b}}", "Keep one"),
        ("out=a hydra.sweep.dir=b", None, "Keep one"),
        ("hydra.runtime.cwd=x", None, "cannot apply"),
        ("hydra/launcher=joblib,basic", None, "cannot be swept"),
        ("out=${hydra:job.num}", None, "job.num is not known"),
        ("out=${now:%Y} now=3", None, "Unknown key"),
        ("simulator=glob(z*)", None, "matches none"),
        ("seed=glob(*)", None, "applies to simulator"),
        ("experiment=glob(*)", None, "one experiment at a time"),
        ("tags.mlflow.user=me", None, "neither mlflow"),
    ],
)
def test_other_habits_that_cannot_work_are_explained(overrides, file, says):
    with pytest.raises(JdebenchError, match=says):
        plan_of(*overrides.split(), yaml=file)


def test_settings_that_ask_for_what_happens_anyway_pass():
    harmless = ["hydra.job.chdir=false", "hydra.output_subdir=null", "hydra/job_logging=disabled"]
    assert plan_of(*harmless, "hydra.mode=MULTIRUN", "hydra/sweeper=basic").cells


def test_the_search_path_adds_a_folder_for_defaults_lists():
    save(shared__lab="replicates: 7")
    plan = plan_of(yaml="defaults: [lab, _self_]\nhydra: {searchpath: ['file://shared']}")
    assert plan.cells[0].replicates == 7
