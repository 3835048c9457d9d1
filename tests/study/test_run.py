"""A study's record, its analyses, and joining several."""

import json
import re
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal, assert_series_equal

import jdebench
from jdebench.contracts import catalog
from jdebench.study.merge import merge_records
from jdebench.study.record import StudyRecord
from tests.study.running import numbers, study, write


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_python_gets_tables_and_figures_and_the_published_aurocs():
    @jdebench.pair_score
    def constant(a, b, y):
        return 0.0

    result = study(methods=["corscor_gap", constant], replicates=10, report={"mlflow": False})
    rows = result.summary.set_index(["method", "metric"])
    # Independent code gives 0.926 on the gap pattern at effect 0.3.
    assert (
        abs(rows["estimate"]["corscor_gap", "auroc"] - 0.926)
        < 4 * rows["mcse"]["corscor_gap", "auroc"]
        < 0.04
    )
    assert rows["estimate"]["constant", "power"] == pytest.approx(0.05)
    assert result.figures and all(isinstance(figure, Figure) for figure in result.figures.values())
    assert (result.folder / "report.html").is_file()


def test_quick_gives_every_method_a_power_on_every_simulator():
    result = study("experiment=quick", "permutations=0", replicates=1)
    power = result.summary.query("metric == 'power' and level == 'gene'")
    assert not len(result.failures)
    simulators = set(catalog.names("simulator")) - {"recorded"}
    assert power["estimate"].count() == len(catalog.names("method")) * len(simulators)


def test_the_guides_experiment_and_python_example_run():
    page = (Path(__file__).parents[2] / "docs" / "studies.md").read_text()
    Path("my_study.yaml").write_text(re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[0])
    write("my.py", "@jdebench.correlation_score\ndef score(r0, r1): return abs(r0 - r1)")
    result = study("experiment=my_study.yaml", "permutations=3", replicates=1)
    assert result.ok and len(result.record.cells) == 5 * 3
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    notebook = {"__name__": "__main__"}
    exec(example.replace("replicates=10,", "replicates=1, workers=0, report=False,"), notebook)
    assert len(notebook["power"]) == 4


def test_pair_methods_show_their_gene_level_only_where_it_is_compared():
    def levels(*overrides):
        return set(study(*overrides, replicates=1).record.results.query("variant == 'synergy'")["level"])

    assert levels("methods=[synergy]") == {"pair"}
    assert levels("methods=[synergy,wilcoxon]") == {"pair", "gene"}
    assert levels("methods=[synergy]", "simulator=simu1", "simulator.genes=120") == {"pair", "gene"}


def test_variants_are_labelled_by_what_tells_them_apart():
    record = study(
        "methods=[corscor_gap]", "params.corscor_gap.alpha=1,2", "permutations=0,9", replicates=1
    ).record
    assert list(record.methods["variant"]) == [
        f"corscor_gap (alpha={alpha}, permutations={count})" for alpha in (1, 2) for count in (0, 9)
    ]
    assert list(record.swept_methods()["params.corscor_gap.alpha"]) == [1, 1, 2, 2]


def test_a_condition_swept_from_its_default_has_its_column():
    summary = study("methods=[synergy]", "simulator.outliers=0,2", replicates=1).summary
    assert list(summary.query("metric == 'auroc'")["simulator.outliers"]) == [0, 2]


def test_a_moved_record_loads_as_it_was_and_another_format_is_refused():
    result = study("methods=[synergy,qda_block]", "simulator.n0=10,20")
    loaded = StudyRecord.load(shutil.move(result.folder, "moved"))
    for name in ("scenarios", "methods", "cells", "results", "failures"):
        assert_frame_equal(getattr(loaded, name), getattr(result.record, name))
    assert list(loaded.swept_scenarios()["simulator.n0"]) == [10, 20]
    Path("moved/study.json").write_text(json.dumps({"format": 0}))
    with pytest.raises(jdebench.JdebenchError, match="its format is 0"):
        StudyRecord.load("moved")


def test_results_are_never_overwritten():
    first, second = study(replicates=1), study(replicates=1)
    assert first.folder != second.folder
    before = (first.folder / "study.json").read_bytes()
    with pytest.raises(jdebench.JdebenchError, match="never overwritten"):
        study(out=first.folder)
    assert (first.folder / "study.json").read_bytes() == before


def test_a_failed_analysis_spares_the_study_and_the_other_analyses():
    write(
        "my.py",
        """
        from jdebench.report.section import Section
        from jdebench.study.planning.variants import configured_methods

        def broken(record):
            return record.absent

        def names(record, prefix: str):
            return [Section(prefix + ",".join(configured_methods(record.config)))]
        """,
    )
    analyses = {"a": {"_target_": "my.py:broken"}, "b": {"_target_": "my.py:names", "prefix": "${data}"}}
    result = study("data=a (b).tsv", "add_methods=[wilcoxon]", methods=["synergy"], analyses=analyses)
    assert result.sections[1].title == "a (b).tsvsynergy,wilcoxon"
    assert "return record.absent" in result.problems[0]
    assert not result.ok and len(result.summary)


def test_joined_studies_count_shared_replicates_once():
    parts = [
        study("methods=[corscor_gap]", "params.corscor_gap.alpha=1", replicates=2),
        study("methods=[corscor_gap]", "params.corscor_gap.alpha=1,2", replicates=4),
        study("methods=[corscor_gap]", "params.corscor_gap.alpha=2", replicates=3),
    ]
    joined = merge_records([part.record for part in parts])
    assert_series_equal(numbers(joined), numbers(parts[1]))
    assert list(joined.cells["replicates"]) == [4, 4]
    assert len(joined.roc) == 8


def test_joined_studies_pool_neither_different_code_nor_different_machines():
    records = []
    for threads, body in enumerate(["X[0]", "X[1]"], 1):
        write("my.py", f"@jdebench.gene_score\ndef mine(X): return {body}")
        records.append(study("methods=[my.py:mine]", threads=threads).record)
    joined = merge_records(records)
    assert joined.methods["variant"].str.startswith("mine (code=").sum() == 2
    assert joined.results.query("metric == 'seconds'")["variant"].nunique() == 1
    assert "left out" in joined.notes[0]
