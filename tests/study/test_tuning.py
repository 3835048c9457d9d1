"""Tuning on some seeds and reporting on others, by a grid and by Hydra's sweepers."""

import logging
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from hydra.core.plugins import Plugins
from hydra.plugins.sweeper import Sweeper

import jdebench
from jdebench import JdebenchError
from jdebench.cli.main import main
from jdebench.study.execution import supervisor
from tests.study.running import study, write

ALPHA = "params.corscor_gap.alpha"
SMALL = ["methods=[corscor_gap]", "simulator.effect=0.15", "tune.metric=auroc"]
OPTUNA = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=4"]
needs_optuna = pytest.mark.skipif(not find_spec("optuna"), reason="the optuna extra is not installed")
FUSSY = """
@jdebench.correlation_score
def fussy(r, r0, r1, *, weight: float = 1.0):
    if weight > 1.6:
        raise ValueError("too heavy")
    return np.abs(r0 + r1 - weight * r)
"""


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def aurocs(*overrides, **keys):
    """Of a plain study, which knows nothing of tuning."""
    return study(*SMALL[:2], *overrides, **keys).summary.query("metric == 'auroc'")


def test_a_grid_chooses_on_its_seeds_and_reports_what_a_plain_study_finds_on_the_fresh_ones():
    grid = [f"{ALPHA}=0.5,1.8,3", "simulator.effect=0.1,0.2", "seed=3,4"]
    plain = aurocs(*grid).groupby(ALPHA)
    result = study(*SMALL, *grid, "add_methods=[fisher_z]", "tune.fresh_seed=8,9", "tune.fresh_replicates=2")
    (tuned,) = result.record.tuning
    assert [trial["estimate"] for trial in tuned["trials"]] == pytest.approx(list(plain["estimate"].mean()))
    errors = plain["mcse"].agg(lambda both: np.hypot(*both) / 2)
    assert [trial["mcse"] for trial in tuned["trials"]] == pytest.approx(list(errors))
    assert tuned["trials"][tuned["best"]]["settings"] == {"alpha": plain["estimate"].mean().idxmax()}
    assert (result.reused, set(result.record.scenarios["seed"])) == (3 * 2 * 2 * 3, {8, 9})

    fresh = aurocs(f"{ALPHA}=1.5,1.8", grid[1], "seed=8,9", replicates=2, reuse=False)
    default, best = fresh.groupby(ALPHA)["estimate"].mean()
    assert [(row["variant"], row["role"]) for row in tuned["fresh"]] == [
        ("corscor_gap (alpha=1.8)", "tuned"),
        ("corscor_gap (alpha=1.5)", "default"),
        ("fisher_z", "other"),
    ]
    assert [row["estimate"] for row in tuned["fresh"][:2]] == pytest.approx([best, default])
    assert tuned["fresh"][1]["difference"] == pytest.approx(best - default)
    assert result.text.index(f"{best:.3f}") < result.text.index("selected")


def test_the_fresh_figure_is_free_of_the_selection_that_inflates_the_tuned_one():
    noise = "@jdebench.gene_score\ndef noise(X, y, *, k: int = 0): return np.sin(1e3 * (k + 1) * X[0])"
    write("my.py", noise)
    overrides = ["methods=[my.py:noise]", "params.noise.k=range(40)", "simulator.planted=4"]
    (tuned,) = study(*overrides, "tune.metric=auroc", "tune.fresh_replicates=60", replicates=2).record.tuning
    fresh = tuned["fresh"][0]
    assert abs(fresh["estimate"] - 0.5) < 3 * fresh["mcse"] < tuned["trials"][tuned["best"]]["estimate"] - 0.5


def test_a_grid_tunes_each_swept_method_and_never_chooses_a_setting_that_failed():
    write("my.py", FUSSY)
    result = study(*SMALL, "add_methods=[my.py:fussy]", f"{ALPHA}=1,1.8", "params.fussy.weight=0.5,1.5,1.8")
    best = [one["trials"][one["best"]]["settings"] for one in result.record.tuning]
    assert best == [{"alpha": 1.8}, {"weight": 1.5}]
    assert "too heavy" in result.sections[1].text


def test_a_metric_for_which_less_is_better_is_minimised():
    small = ["mode=all", "simulator.genes=30", "simulator.planted=3", "simulator.effect=0.4"]
    (tuned,) = study(*SMALL, *small, f"{ALPHA}=1.9,0.2", "tune.metric=rank").record.tuning
    assert tuned["best"] == 1 and tuned["trials"][1]["estimate"] < tuned["trials"][0]["estimate"]


@needs_optuna
def test_optuna_starts_one_worker_for_all_trials_and_a_repeat_computes_nothing(monkeypatch):
    started, start = [], supervisor.child_process
    monkeypatch.setattr(supervisor, "child_process", lambda *a, **k: started.append(1) or start(*a, **k))
    search = [*SMALL, *OPTUNA, f"{ALPHA}=tag(log,interval(0.5,3))"]
    result = study(*search, workers=1)
    assert (len(started), result.computed) == (1, (4 + 2) * 3)
    (tuned,) = result.record.tuning
    best = max(tuned["trials"], key=lambda trial: trial["estimate"])
    optuna = yaml.safe_load((result.folder / "optimization_results.yaml").read_text())
    assert (optuna["best_params"], optuna["best_value"]) == (
        {ALPHA: best["settings"]["alpha"]},
        best["estimate"],
    )
    alone = aurocs(f"{ALPHA}={best['settings']['alpha']}", "seed=0,1000", reuse=False, replicates=3)
    assert alone["estimate"].item() == pytest.approx((best["estimate"] + tuned["fresh"][0]["estimate"]) / 2)
    assert study(*search).computed == 0
    assert logging.getLogger("hydra_plugins").level == logging.NOTSET


@needs_optuna
def test_optuna_in_an_experiment_file_with_its_own_sampler_and_direction(capsys):
    Path("mine.yaml").write_text(
        """# @package _global_
defaults: [{override /hydra/sweeper: optuna}, {override /hydra/sweeper/sampler: random}, _self_]
top: 3
budget: 3
hydra:
  sweeper:
    direction: minimize
    n_trials: ${budget}
    params:
      params.corscor_gap.alpha: interval(0, ${top})
      params.corscor_gap.correlation: choice(pearson, spearman)
      simulator.effect: 0.1,0.2
"""
    )
    quickly = ["workers=0", "replicates=2", "report.figures=false", "report.mlflow=false"]
    assert main(["run", "-m", "experiment=mine.yaml", SMALL[0], "top=2.0", "out=a", *quickly]) == 0
    assert "chose the worst setting" in capsys.readouterr().out
    trials, table = (pd.read_csv(f"a/tables/{name}.csv") for name in ("trials", "tuning"))
    assert len(trials) == 3 and trials[ALPHA].between(0, 2).all()
    assert set(trials["params.corscor_gap.correlation"]) <= {"pearson", "spearman"}
    assert table["tuning_estimate"][0] == trials["estimate"].min()
    assert "none of which enters the results" in Path("a/methods.txt").read_text()
    Path("a/report.html").unlink()
    assert main(["report", "a", "--no-figures", "--no-mlflow"]) == 0
    page = Path("a/report.html").read_text()
    assert "Report this figure" in page.split("<h2")[1]


@needs_optuna
def test_a_failed_trial_stops_optuna_unless_failures_are_allowed():
    write("my.py", FUSSY)
    search = ["methods=[my.py:fussy]", *OPTUNA, "hydra/sweeper/sampler=grid", "params.fussy.weight=1,2"]
    with pytest.raises(JdebenchError, match=r"(?s)too heavy.*max_failure_rate"):
        study(*search)
    (tuned,) = study(*search, "hydra.sweeper.max_failure_rate=1").record.tuning
    assert tuned["trials"][tuned["best"]]["settings"] == {"weight": 1}


@needs_optuna
def test_a_stored_search_goes_on_from_its_best_with_a_method_from_a_notebook():
    @jdebench.correlation_score
    def mine(r, r0, r1, *, weight: float = 1.0):
        return np.abs(r0 + r1 - weight * r)

    stored = ["hydra/sweeper=optuna", "hydra.sweeper.n_trials=1", "hydra.sweeper.study_name=a"]
    stored += ["hydra.sweeper.storage=sqlite:///optuna.db", SMALL[1]]
    for weights, trials in (("1.7,1.8", 1), ("0.1,0.2", 2)):
        (tuned,) = study(*stored, f"params.mine.weight=interval({weights})", methods=[mine]).record.tuning
        assert len(tuned["trials"]) == trials and tuned["trials"][tuned["best"]]["settings"]["weight"] > 1.7


SEEN = []


class Halving(Sweeper):
    def __init__(self, optim):
        SEEN.append(optim.maximize)

    def setup(self, *, hydra_context, task_function, config):
        self.hydra_context, self.config = hydra_context, config
        self.launcher = Plugins.instance().instantiate_launcher(hydra_context, task_function, config)

    def sweep(self, arguments):
        self.validate_batch_is_legal(batch := [[f"{ALPHA}={value}"] for value in (3.6, 1.8)])
        SEEN.extend([arguments, [job.return_value for job in self.launcher.launch(batch, 0)]])


def test_any_sweeper_plugin_is_driven_through_hydras_interface(monkeypatch):
    monkeypatch.setitem(Plugins.instance().class_name_to_class, "hydra_plugins.Halving", Halving)
    Path("conf/hydra/sweeper").mkdir(parents=True)
    Path("conf/hydra/sweeper/halving.yaml").write_text(
        "_target_: hydra_plugins.Halving\noptim: {maximize: false}"
    )
    words = [
        *SMALL,
        "hydra/sweeper=halving",
        f"{ALPHA}=interval(0,4)",
        "workers=0",
        "report=false",
        "replicates=3",
    ]
    assert main(["run", "-cd", "conf", *words]) == 0
    assert [
        True,
        [f"{ALPHA}=interval(0,4)"],
        pytest.approx(list(aurocs(f"{ALPHA}=3.6,1.8")["estimate"])),
    ] == SEEN


@pytest.mark.parametrize(
    ("overrides", "says"),
    [
        ("tune=true", "nothing to tune"),
        ("tune=auroc", "tune.metric=auroc"),
        ("tune.metrik=auroc", "Did you mean 'metric'"),
        (f"{ALPHA}=1,2 tune.metric=aurok", "Did you mean 'auroc'"),
        (f"{ALPHA}=1,2 tune.method=synergy", "no parameter of synergy"),
        (f"{ALPHA}=1,2 seed=1,2 tune.fresh_seed=2", "a tuning seed too"),
        (f"{ALPHA}=interval(0,1)", "hydra/sweeper=optuna"),
        ("grids=[{seed:0},{seed:1,params:{corscor_gap:{alpha:2}}}] tune=true", "same scenarios"),
        *(
            pytest.param(f"hydra/sweeper=optuna {overrides}", says, marks=needs_optuna)
            for overrides, says in [
                ("simulator.effect=interval(0,1)", "a method's parameter"),
                (f"{ALPHA}=interval(-1,1)", "cannot be tried.*greater than"),
                ("methods=[rewiring] params.rewiring.partners=interval(2,9)", "For whole numbers"),
                (f"{ALPHA}=choice(1,high)", "cannot be tried"),
                (f"{ALPHA}=1,2 params.synergy.robust=true,false", "one method"),
                (f"{ALPHA}=1,2 hydra.sweeper.direction=[maximize,minimize]", "one objective"),
                (f"{ALPHA}=1,2 hydra.sweeper.n_jobs=-1", "1 or more"),
            ]
        ),
    ],
)
def test_tuning_that_cannot_work_is_refused_before_any_work(overrides, says):
    with pytest.raises(JdebenchError, match=says):
        study(*overrides.split())
    assert not Path("outputs").exists()


def test_a_metric_that_was_not_measured_is_named_with_those_that_were():
    with pytest.raises(JdebenchError, match=r"no selected_recall .* auroc.*need permutations"):
        study(*SMALL, f"{ALPHA}=1,2", "tune.metric=selected_recall", replicates=1)
