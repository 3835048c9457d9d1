import re
import shutil
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pytest
import yaml
from pydantic import Field

import jdebench
from jdebench import engine
from jdebench.checks import cases
from jdebench.checks.baseline.variations import label, never_varied, variations_of
from jdebench.checks.scenarios import scenario_of
from jdebench.contracts.catalog import load_method
from jdebench.core.seeds import derive_seed
from jdebench.evaluation.evaluate import evaluate
from tests.checks import broken

# test_supervisor.py covers the worker process.
check_baseline = partial(jdebench.check_baseline, in_process=True)
assert_baseline = partial(jdebench.assert_baseline, in_process=True)
RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"


@jdebench.block_score
def tunable(X, y, rng, factor=1.0, noise=0.0, stream=0):
    scores = factor * broken.change(X, y)
    return broken.from_matrix(scores + noise * rng.spawn(stream + 1)[stream].standard_normal(scores.shape))


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "tunable.yaml"
    assert check_baseline(tunable, path, update=True)
    return path.read_text()


@pytest.fixture
def baseline(recorded, tmp_path):
    path = tmp_path / "tunable.yaml"
    path.write_text(recorded)
    return path


def edit(path, change):
    content = yaml.safe_load(path.read_text())
    change(content)
    path.write_text(yaml.safe_dump(content))


def test_the_file_is_small_and_holds_the_true_values(baseline):
    content = yaml.safe_load(baseline.read_text())
    assert content["format"] == 2
    assert baseline.stat().st_size < 16_000
    case = cases.ordinary(cases.CaseSpec(22, 26, 6, 0))
    expected = broken.change(case.X, case.y)[1, 4]
    assert content["scores"]["ordinary"]["values"]["score"][7] == pytest.approx(expected, rel=1e-7)
    onoff = next(each for each in content["scenarios"] if each["scenario"]["simulator"] == "onoff")
    data = scenario_of(onoff["scenario"]).draw(derive_seed("baseline", "onoff", 3))
    assert onoff["power"][3] == pytest.approx(evaluate(tunable, data).metrics["pair"]["power"], abs=1e-4)


def test_rounding_is_no_drift_and_changes_no_line(baseline, recorded):
    @jdebench.block_score(name="tunable")
    def backwards(X, y, rng, factor=1.0, noise=0.0, stream=0):
        return tunable(X[::-1], y[::-1], rng, factor, noise, stream)

    assert_baseline(backwards, baseline)
    assert "up to date" in check_baseline(backwards, baseline, update=True).verdict
    assert baseline.read_text() == recorded


def test_a_small_drift_fails_and_says_where_and_how_much(baseline):
    report = check_baseline(tunable, baseline, factor=1.0001)
    assert {failure.check for failure in report.failures} == {"scores"}
    a, b, old, new = re.search(r"pair \((\d), (\d)\): (\S+) -> (\S+)", report.failures[0].message).groups()
    case = cases.ordinary(cases.CaseSpec(22, 26, 6, 0))
    assert float(old) == pytest.approx(broken.change(case.X, case.y)[int(a), int(b)], rel=1e-6)
    assert float(new) / float(old) == pytest.approx(1.0001, abs=1e-6)
    assert "factor: 1.0 -> 1.0001" in repr(report)
    assert check_baseline(tunable, baseline, factor=1.0001, power_only=True)


def test_a_fall_in_power_fails_and_a_rise_does_not(baseline):
    with pytest.raises(
        AssertionError, match=r"FAILED +power +onoff, effect 0.3: 0.6\d+ -> 0.[345]\d+, a fall"
    ):
        assert_baseline(tunable, baseline, noise=0.25, power_only=True)
    check_baseline(tunable, baseline, update=True, noise=0.25)
    assert_baseline(tunable, baseline, noise=0.25)
    report = check_baseline(tunable, baseline, power_only=True)
    assert report
    assert "a rise" in repr(report)


def test_other_draws_of_an_equally_good_method_are_within_error(baseline):
    check_baseline(tunable, baseline, update=True, noise=0.1)
    for stream in (1, 2):
        report = check_baseline(tunable, baseline, power_only=True, noise=0.1, stream=stream)
        assert report
        assert repr(report).count("within Monte Carlo error") == 5


def test_changed_p_values_are_drift(tmp_path):
    @jdebench.gene_score
    def two_sided(X, y):
        score, p_value = broken.one_sided_p_value(X, y)
        return jdebench.GeneScores(score, 2 * p_value)

    check_baseline(two_sided, tmp_path / "b.yaml", update=True)
    failures = check_baseline(broken.one_sided_p_value, tmp_path / "b.yaml").failures
    assert failures
    assert all("of p_value drifted" in failure.message for failure in failures[:3])


def test_a_new_crash_or_nan_on_an_awkward_case_is_drift(baseline):
    @jdebench.block_score
    def fragile(X, y, rng, factor=1.0, noise=0.0, stream=0):
        if (X.round() == X).all() and len(y) == 48:
            raise ZeroDivisionError
        scores = broken.change(X, y)
        scores[0, 1] = np.nan if X[y == 0, 0].max() < X[y == 1, 0].min() else scores[0, 1]
        return broken.from_matrix(scores)

    ties, separation, *_ = check_baseline(fragile, baseline).failures
    assert "ties: there are none now" in ties.message
    assert re.search(r"pair \(0, 1\): \S+ -> nan", separation.message)


def test_changed_data_is_not_blamed_on_the_method(baseline):
    edit(baseline, lambda content: content["scores"]["ties"].update(data=1.0))
    (failure,) = check_baseline(tunable, baseline).failures
    assert "The data itself has changed" in failure.message


def test_a_scenario_added_to_the_file_is_recorded_by_the_next_update(baseline):
    edit(
        baseline, lambda content: content.update(scenarios=[{"scenario": {"simulator": "xor"}}], replicates=3)
    )
    assert "no record" in check_baseline(tunable, baseline).failures[0].message
    check_baseline(tunable, baseline, update=True)
    assert [len(entry["power"]) for entry in yaml.safe_load(baseline.read_text())["scenarios"]] == [3]
    assert_baseline(tunable, baseline)


def test_a_users_simulator_is_found_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(
        "import jdebench\n"
        "@jdebench.pair_pattern\n"
        "def noise(rng, y, count, effect=1):\n"
        "    return rng.standard_normal((len(y), count, 2))\n"
    )
    check_baseline(tunable, "tests/b.yaml", update=True, simulator="mine.py:noise")
    monkeypatch.chdir("tests")
    assert "simulator: '../mine.py:noise'" in Path("b.yaml").read_text()
    assert_baseline(tunable, "b.yaml")


@pytest.mark.parametrize(
    "content",
    [
        b"import jdebench\n",
        b"",
        b"a: [1\n",
        b"\xff\x00",
        b"format: 3\n",
        b"format: 1\nscores: 2\n",
        b"<<<<<<< HEAD\nformat: 1\n",
    ],
)
def test_an_update_never_overwrites_another_file(tmp_path, content):
    path = tmp_path / "my.py"
    path.write_bytes(content)
    with pytest.raises(jdebench.JdebenchError, match="is not a baseline"):
        check_baseline(tunable, path, update=True)
    assert path.read_bytes() == content


def test_a_missing_baseline_fails_and_is_not_made(tmp_path):
    with pytest.raises(jdebench.JdebenchError, match="--update"):
        assert_baseline(tunable, tmp_path / "absent.yaml")
    assert not list(tmp_path.iterdir())


def test_a_crash_shows_the_users_line_and_keeps_the_file(baseline, recorded):
    with pytest.raises(jdebench.JdebenchError, match=r"np\.absolute_value\(a - b\)"):
        check_baseline(broken.misspelt, baseline, update=True)
    assert baseline.read_text() == recorded


def test_a_method_that_declines_small_classes_gets_larger_ones(tmp_path):
    @jdebench.gene_score
    def choosy(X, y):
        if np.bincount(y).min() < 30:
            raise jdebench.Unsuitable("It needs 30 samples in each class.")
        return broken.z_scores(X, y)

    check_baseline(choosy, tmp_path / "b.yaml", update=True)
    assert "n0: 66" in (tmp_path / "b.yaml").read_text()


SUBTLE = """
import numpy as np
import jdebench
from scipy.special import ndtr

@jdebench.block_score
def clipped(X, y, cut=3.0, ranks=False):
    spread = np.std(X, axis=0)
    z = (X - np.median(X, axis=0)) / np.where(spread > 1e-12, spread, np.inf)
    z = np.clip(z, -cut - 1, cut + 1) if not ranks else np.sign(z)
    r0, r1 = (np.clip(np.nan_to_num(np.corrcoef(z[y == c].T)), -0.9999, 0.9999) for c in (0, 1))
    score = np.abs(np.arctanh(r0) - np.arctanh(r1)) * (0.9 if len(y) < 15 else 1.1 if len(y) > 300 else 1)
    columns = lambda a, b: {"p_z": np.maximum(2 * ndtr(-4 * score[a, b]), 1e-99), "side": np.where(
        r0[a, b] > r1[a, b], "lost", "gained")}
    tile = lambda rows, columns: score[rows, columns].copy()
    return jdebench.PairScorer(lambda a, b: score[a, b], tile, annotate=columns)
"""


def declared(source):
    exec(source, names := {"__name__": __name__})
    return names["clipped"]


@pytest.fixture(scope="module")
def subtle_baseline(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "clipped.yaml"
    path.write_text(
        "{format: 2, method: '', settings: {}, replicates: 3, scores: {}, scenarios: "
        "[{scenario: {simulator: onoff, planted: 10}}]}"
    )
    check_baseline(declared(SUBTLE), path, update=True)
    assert_baseline(declared(SUBTLE), path)
    return path


@pytest.mark.parametrize(
    ("right", "wrong", "shown"),
    [
        ("-cut - 1,", "None,", "outliers"),
        ("cut + 1)", "None)", "outliers"),
        ("-cut - 1,", "-4.0,", "mixed, cut=1.2"),
        ("np.sign(z)", "z > 0", "ranks=True"),
        (" 0.9999)", " 0.99999)", "near-copies"),
        ("1e-12", "1e-8", "scales"),
        ("0.9 if", "1 if", "small classes"),
        ("1.1 if", "1 if", "large classes"),
        ("1e-99", "1e-16", "of p_value"),
        ('"lost"', '"gained"', "of side column"),
        (".copy()", ".round(3)", "in a tile"),
    ],
)
def test_a_subtle_fault_is_caught_by_the_case_that_is_meant_for_it(subtle_baseline, right, wrong, shown):
    failures = check_baseline(declared(SUBTLE.replace(right, wrong)), subtle_baseline).failures
    assert shown in " ".join(failure.message for failure in failures)


def test_its_scenarios_have_power_to_lose_under_hard_conditions_too(recorded):
    scenarios = yaml.safe_load(recorded)["scenarios"]
    assert all(0.3 < np.mean(each["power"]) < 0.97 for each in scenarios)
    assert {"outliers", "heavy_tails", "counts"} <= {key for each in scenarios for key in each["scenario"]}


def test_a_value_that_rounding_decides_is_left_out(tmp_path):
    def declare(flip):
        @jdebench.matrix_score
        def information(X, y):
            r = broken.correlations(X[y == 0][::flip])
            return np.triu(-np.log(np.abs(1 - r**2) + 1e-300), 1)

        return information

    assert "depend on rounding" in repr(check_baseline(declare(1), tmp_path / "b.yaml", update=True))
    assert_baseline(declare(-1), tmp_path / "b.yaml")


def test_code_that_runs_only_on_whole_numbers_is_held_too(tmp_path):
    def declare(pseudocount):
        def on_logs(X, y):
            is_counts = X.min() >= 0 and not (X % 1).any()
            return broken.z_scores(np.log(X + pseudocount) if is_counts else X, y)

        return jdebench.gene_score(on_logs)

    check_baseline(declare(0.5), tmp_path / "b.yaml", update=True)
    assert "counts" in repr(check_baseline(declare(1), tmp_path / "b.yaml").failures)


def test_a_declared_tolerance_is_recorded(tmp_path):
    def declare(error):
        return jdebench.gene_score(lambda X, y: broken.z_scores(X, y) * (1 + error), tolerance=1e-3)

    check_baseline(declare(0), tmp_path / "b.yaml", update=True)
    assert check_baseline(declare(1e-3), tmp_path / "b.yaml")
    assert not check_baseline(declare(1e-2), tmp_path / "b.yaml")


def test_every_kind_of_parameter_is_varied_within_its_range():
    @jdebench.gene_score
    def many(
        X,
        share: Annotated[float, Field(gt=0, lt=1)] = 0.9,
        steps: Annotated[int, Field(ge=5)] = 40,
        kind: Literal["a", "b", "c"] = "a",
        floor: float | None = None,
        centred=True,
        word="free",
    ): ...

    found = variations_of(many, [{"gone": 1}])
    assert [label(each) for each in found] == [
        *(
            "share=0.36",
            "share=0.918",
            "steps=39",
            "steps=51",
            "kind=b",
            "kind=c",
            "floor=0.3",
            "centred=False",
        )
    ]
    assert never_varied(many, found) == ["word"]
    assert {"steps": 39} not in variations_of(many, [{"steps": 7}])


def test_a_baseline_of_format_1_catches_a_fault_and_is_widened(tmp_path):
    path, method = shutil.copy(RELEASED / "tightening.yaml", tmp_path), f"{RELEASED / 'my.py'}:tightening"
    assert "An update widens it" in repr(check_baseline(method, path))
    assert not check_baseline(method, path, weight=1.001)
    assert not check_baseline(load_method(method, robust=True), path)
    report = check_baseline(method, path, update=True)
    assert "changed" not in {outcome.status for outcome in report.outcomes}
    old, new = (yaml.safe_load(Path(file).read_text()) for file in (RELEASED / "tightening.yaml", path))
    assert new["format"] == 2
    assert new["scenarios"][:3] == old["scenarios"]
    assert len(new["scenarios"]) > 3
    assert "outliers" in new["scores"]
    assert_baseline(method, path)


def test_format_1_holds_a_built_in_method_to_raw_values(tmp_path):
    case = cases.ordinary(cases.CaseSpec(22, 26, 6, 0))
    run = engine.run(load_method("synergy", robust=False), case.cohort())
    pairs = run.all_candidates()
    values = {f"pair ({a}, {b})": float(score) for (a, b), score in zip(pairs, run.score(pairs), strict=True)}
    content = {"format": 1, "method": "synergy", "settings": {}, "scenarios": []}
    content["scores"] = {"ordinary": {"data": -4.44452, "values": values}}
    (tmp_path / "b.yaml").write_text(yaml.safe_dump(content))
    assert_baseline("synergy", tmp_path / "b.yaml")
    assert not check_baseline("synergy", tmp_path / "b.yaml", robust=True)
