import re
from pathlib import Path

import numpy as np
import pytest
import yaml

import jdebench
from jdebench.checks import cases
from jdebench.checks.scenarios import scenario_of
from jdebench.core.seeds import derive_seed
from jdebench.evaluation.evaluate import evaluate
from tests.checks import broken


@jdebench.block_score
def tunable(X, y, rng, factor=1.0, noise=0.0, stream=0):
    scores = factor * broken.change(X, y)
    return broken.from_matrix(scores + noise * rng.spawn(stream + 1)[stream].standard_normal(scores.shape))


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("baseline") / "tunable.yaml"
    assert jdebench.check_baseline(tunable, path, update=True)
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
    assert content["format"] == 1
    assert baseline.stat().st_size < 4000
    case = cases.ordinary(cases.CaseSpec(22, 26, 6, 0))
    expected = broken.change(case.X, case.y)[1, 4]
    assert content["scores"]["ordinary"]["values"]["pair (1, 4)"] == pytest.approx(expected, rel=1e-7)
    onoff = content["scenarios"][1]
    data = scenario_of(onoff["scenario"]).draw(derive_seed("baseline", "onoff", 3))
    assert onoff["power"][3] == pytest.approx(evaluate(tunable, data).metrics["pair"]["power"], abs=1e-4)


def test_rounding_is_no_drift_and_changes_no_line(baseline, recorded):
    @jdebench.block_score(name="tunable")
    def in_float32(X, y, factor=1.0, noise=0.0, stream=0):
        return broken.from_matrix(broken.change(X.astype(np.float32), y))

    jdebench.assert_baseline(in_float32, baseline)
    assert "up to date" in jdebench.check_baseline(in_float32, baseline, update=True).verdict
    assert baseline.read_text() == recorded


def test_a_small_drift_fails_and_says_where_and_how_much(baseline):
    report = jdebench.check_baseline(tunable, baseline, factor=1.0001)
    assert {failure.check for failure in report.failures} == {"scores"}
    candidate, old, new = re.search(r"(pair \(\d, \d\)): (\S+) -> (\S+)", report.failures[0].message).groups()
    values = yaml.safe_load(baseline.read_text())["scores"]["ordinary"]["values"]
    assert candidate == max(values, key=values.get)
    assert float(new) / float(old) == pytest.approx(1.0001, abs=1e-6)
    assert "factor: 1.0 -> 1.0001" in repr(report)
    assert jdebench.check_baseline(tunable, baseline, factor=1.0001, power_only=True)


def test_a_fall_in_power_fails_and_a_rise_does_not(baseline):
    with pytest.raises(
        AssertionError, match=r"FAILED +power +onoff, effect 0.3: 0.6\d+ -> 0.[45]\d+, a fall"
    ):
        jdebench.assert_baseline(tunable, baseline, noise=0.15, power_only=True)
    jdebench.check_baseline(tunable, baseline, update=True, noise=0.15)
    jdebench.assert_baseline(tunable, baseline, noise=0.15)
    report = jdebench.check_baseline(tunable, baseline, power_only=True)
    assert report
    assert "a rise" in repr(report)


def test_other_draws_of_an_equally_good_method_are_within_error(baseline):
    jdebench.check_baseline(tunable, baseline, update=True, noise=0.1)
    for stream in (1, 2):
        report = jdebench.check_baseline(tunable, baseline, power_only=True, noise=0.1, stream=stream)
        assert report
        assert repr(report).count("within Monte Carlo error") == 3


def test_changed_p_values_are_drift(tmp_path):
    @jdebench.gene_score
    def two_sided(X, y):
        score, p_value = broken.one_sided_p_value(X, y)
        return jdebench.GeneScores(score, 2 * p_value)

    jdebench.check_baseline(two_sided, tmp_path / "b.yaml", update=True)
    failures = jdebench.check_baseline(broken.one_sided_p_value, tmp_path / "b.yaml").failures
    assert len(failures) == 3
    assert all("p-values" in failure.message for failure in failures)


def test_a_new_crash_or_nan_on_an_awkward_case_is_drift(baseline):
    @jdebench.block_score
    def fragile(X, y):
        if (X.round() == X).all():
            raise ZeroDivisionError
        scores = broken.change(X, y)
        scores[0, 1] = np.nan if X[y == 0, 0].max() < X[y == 1, 0].min() else scores[0, 1]
        return broken.from_matrix(scores)

    ties, separation = jdebench.check_baseline(fragile, baseline).failures
    assert "ties: there are none now" in ties.message
    assert re.search(r"pair \(0, 1\): \S+ -> nan", separation.message)


def test_changed_data_is_not_blamed_on_the_method(baseline):
    edit(baseline, lambda content: content["scores"]["ties"].update(data=1.0))
    (failure,) = jdebench.check_baseline(tunable, baseline).failures
    assert "The data itself has changed" in failure.message


def test_a_scenario_added_to_the_file_is_recorded_by_the_next_update(baseline):
    edit(
        baseline, lambda content: content.update(scenarios=[{"scenario": {"simulator": "xor"}}], replicates=3)
    )
    assert "no record" in jdebench.check_baseline(tunable, baseline).failures[0].message
    jdebench.check_baseline(tunable, baseline, update=True)
    assert [len(entry["power"]) for entry in yaml.safe_load(baseline.read_text())["scenarios"]] == [3]
    jdebench.assert_baseline(tunable, baseline)


def test_a_users_simulator_is_found_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(
        "import jdebench\n"
        "@jdebench.pair_pattern\n"
        "def noise(rng, y, count, effect=1):\n"
        "    return rng.standard_normal((len(y), count, 2))\n"
    )
    jdebench.check_baseline(tunable, "tests/b.yaml", update=True, simulator="mine.py:noise")
    monkeypatch.chdir("tests")
    assert "simulator: ../mine.py:noise" in Path("b.yaml").read_text()
    jdebench.assert_baseline(tunable, "b.yaml")


@pytest.mark.parametrize(
    "content",
    [b"import jdebench\n", b"", b"a: [1\n", b"\xff\x00", b"format: 2\n", b"<<<<<<< HEAD\nformat: 1\n"],
)
def test_an_update_never_overwrites_another_file(tmp_path, content):
    path = tmp_path / "my.py"
    path.write_bytes(content)
    with pytest.raises(jdebench.JdebenchError, match="is not a baseline"):
        jdebench.check_baseline(tunable, path, update=True)
    assert path.read_bytes() == content


def test_a_missing_baseline_fails_and_is_not_made(tmp_path):
    with pytest.raises(jdebench.JdebenchError, match="--update"):
        jdebench.assert_baseline(tunable, tmp_path / "absent.yaml")
    assert not list(tmp_path.iterdir())


def test_a_crash_shows_the_users_line_and_keeps_the_file(baseline, recorded):
    with pytest.raises(jdebench.JdebenchError, match=r"np\.absolute_value\(a - b\)"):
        jdebench.check_baseline(broken.misspelt, baseline, update=True)
    assert baseline.read_text() == recorded


def test_a_method_that_declines_small_classes_gets_larger_ones(tmp_path):
    @jdebench.gene_score
    def choosy(X, y):
        if np.bincount(y).min() < 30:
            raise jdebench.Unsuitable("It needs 30 samples in each class.")
        return broken.z_scores(X, y)

    jdebench.check_baseline(choosy, tmp_path / "b.yaml", update=True)
    assert "n0: 66" in (tmp_path / "b.yaml").read_text()
