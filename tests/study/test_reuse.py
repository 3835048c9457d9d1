"""Nothing is computed twice, and nothing stale is served."""

import errno
import os
import shutil
import sqlite3
import subprocess
import sys
import types
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_series_equal

import jdebench
from jdebench.contracts.catalog import load_method
from jdebench.study.execution import fingerprint as fingerprints
from jdebench.study.merge import merge_records
from tests.study.running import numbers, study, write


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def auroc(result, method):
    return result.summary.query("metric == 'auroc' and method == @method")["estimate"].item()


def test_only_what_is_missing_is_computed_and_it_equals_a_clean_run():
    assert study("methods=[synergy]").computed == 3
    assert study("methods=[synergy]").computed == 0
    assert study("methods=[corscor_gap,synergy]").computed == 3
    wider = "methods=[corscor_gap,synergy]", "replicates=5", "simulator.effect=0.1,0.3"
    resumed = study(*wider)
    assert (resumed.computed, resumed.reused) == (14, 6)
    clean = study(*wider, reuse=False)
    assert clean.computed == 20
    assert_series_equal(numbers(resumed), numbers(clean), check_exact=True)


def test_a_gene_method_joins_stored_pair_results_and_gets_its_comparison():
    study("methods=[synergy]")
    assert study("methods=[synergy,wilcoxon]").computed == 3


def test_in_mode_all_a_gene_method_adds_only_the_scan_of_the_null_genes(monkeypatch):
    haystack = "methods=[synergy]", "mode=all", "simulator.genes=110", "simulator.decoys=2"
    first = study(*haystack)
    with monkeypatch.context() as patch:
        patch.setattr(
            "jdebench.evaluation.evaluate.evaluate_all_pairs", lambda *_: pytest.fail("scored again")
        )
        joined = study(*haystack, "add_methods=[wilcoxon]")
    assert {"power", "decoy_shift", "rank"} <= set(
        numbers(joined)[:, "synergy", 0, "gene"].index.unique("metric")
    )
    assert study(*haystack, "add_methods=[wilcoxon]").computed == 0
    assert study(*haystack).summary.equals(first.summary)
    assert_series_equal(numbers(joined), numbers(study(*haystack, "add_methods=[wilcoxon]", reuse=False)))


@pytest.mark.parametrize(
    "change",
    ["seed=1", "params.corscor_gap.alpha=2", "simulator.n0=23", "simulator.heavy_tails=5", "permutations=9"],
)
def test_any_setting_is_part_of_the_key(change):
    before, after = study("methods=[corscor_gap]"), study("methods=[corscor_gap]", change)
    assert after.computed == 3
    assert list(numbers(before)) != list(numbers(after))


SIGN_FROM = {
    "own file": ("SIGN = {sign:2}", "SIGN"),
    "imported value": ("from helper import SIGN", "SIGN"),
    "helper's helper": ("import helper_outer", "helper_outer.sign()"),
    "import at call": ("def sign():\n    import helper\n    return helper.SIGN", "sign()"),
    "file read at import": ("SIGN = np.loadtxt('sign.txt')", "SIGN"),
    "file read at call": ("", "np.loadtxt('sign.txt')"),
    "file in a setting": ("", "np.loadtxt(path)"),
    "environment": ("import os", "int(os.environ['SIGN'])"),
    "a path that is built": ("", "np.loadtxt('.'.join(['sign', 'txt']))"),
    "a file that appears": ("import glob", "(-1 if glob.glob('*.flag') else 1)"),
    "another process": ("import subprocess", "int(subprocess.check_output('cat sign.*', shell=True))"),
    "a pool": (
        "import multiprocessing\ndef sign():\n    with multiprocessing.Pool(1) as pool:\n"
        "        return pool.apply(np.loadtxt, ['.'.join(['sign', 'txt'])])",
        "sign()",
    ),
    "pyarrow": (
        "from pyarrow import OSFile",
        "int(OSFile('.'.join(['sign', 'txt'])).read())",
    ),
    "file kept in memory": ("import functools\nread = functools.cache(np.loadtxt)", "read('sign.txt')"),
}


@pytest.mark.parametrize("way", SIGN_FROM)
def test_an_edit_recomputes_what_depends_on_it_and_nothing_else(way, monkeypatch):
    def run(sign):
        head, value = (part.format(sign=sign) for part in SIGN_FROM[way])
        setting = ", path='sign.txt'" if "setting" in way else ""
        write(
            "my.py",
            f"{head}\n@jdebench.gene_score\ndef mine(X, y{setting}):\n    return {value} * abs(y @ X)",
        )
        write("helper.py", f"SIGN = {sign:2}")
        write("helper_outer.py", "import helper\ndef sign(): return helper.SIGN")
        Path("sign.txt").write_text(f"{sign:2}")
        monkeypatch.setenv("SIGN", str(sign))
        if sign < 0:
            Path("negative.flag").touch()
        for file in Path().glob("*.*"):
            os.utime(file, (1e9, 1e9))  # Neither size nor time tells of the edit.
        return study("methods=[my.py:mine,synergy]")

    first = run(1)
    again = run(1)
    # synergy shared a process with the plugin, so it is rechecked too.
    assert (again.computed, again.reused, again.rechecked) == (0, 6, 2)
    assert again.summary.equals(first.summary)
    edited = run(-1)
    assert (edited.computed, edited.reused) == (3, 3)
    assert auroc(edited, "mine") == pytest.approx(1 - auroc(first, "mine"))
    assert auroc(first, "mine") > 0.6


def write_method(body):
    head = "import os\n@jdebench.gene_score\ndef mine(X, y, permutation):\n    score = abs(y @ X)\n"
    write("my.py", f"{head}    k = int(os.environ.get('K', 1))\n    {body}")


@pytest.mark.parametrize("body", ["return k * score", "return score * (k if permutation else 1)"])
def test_a_change_that_leaves_the_ranking_as_it_was_is_seen(body, monkeypatch):
    write_method(body)
    study("methods=[my.py:mine]", permutations=19)
    monkeypatch.setenv("K", "2")
    assert study("methods=[my.py:mine]", permutations=19).computed == 3


def test_a_stale_result_does_not_return_once_a_shorter_study_has_replaced_the_first(monkeypatch):
    write_method("return k * score")
    first = study("methods=[my.py:mine]", replicates=4)
    monkeypatch.setenv("K", "-1")
    second = study("methods=[my.py:mine]", replicates=2)
    assert (second.computed, study("methods=[my.py:mine]", replicates=4).computed) == (2, 2)
    with pytest.raises(jdebench.JdebenchError, match="different results on the same replicate"):
        merge_records([first.record, second.record])


def test_a_change_that_shows_in_one_scenario_recomputes_the_others(monkeypatch):
    write_method("return score * (k if len(y) > 70 else 1)")
    sweep = "methods=[my.py:mine,synergy]", "simulator.n0=20,50"
    study(*sweep)
    monkeypatch.setenv("K", "2")
    assert [study(*sweep).computed for _ in range(2)] == [6, 0]


def test_reruns_recheck_each_replicate_in_turn_and_a_refuted_run_never_returns(monkeypatch):
    write_method("return score * (k if f'{X[0, 0]:.6f}' == os.environ.get('ONLY') else 1)")
    drawn = []
    study(methods=[jdebench.gene_score(lambda X: drawn.append(X[0, 0]) or X[0], name="first")])
    study("methods=[my.py:mine]")
    monkeypatch.setenv("ONLY", f"{drawn[-1]:.6f}")
    monkeypatch.setenv("K", "-1")
    reruns = [study("methods=[my.py:mine]") for _ in range(7)]
    assert [(one.computed, one.rechecked) for one in reruns] == [(0, 1), (0, 1), (3, 0), *[(0, 1)] * 4]
    assert_series_equal(numbers(reruns[-1]), numbers(study("methods=[my.py:mine]", reuse=False)))


def test_a_library_that_changes_at_the_same_version_is_seen(monkeypatch):
    library = types.ModuleType("installed_library")
    monkeypatch.setitem(sys.modules, "installed_library", library)
    write_method("return score * __import__('sys').modules['installed_library'].SIGN")
    for library.SIGN in (1, -1):
        assert study("methods=[my.py:mine]").computed == 3


@pytest.mark.parametrize("file", ["helper.py", "rare.txt"])
def test_an_edit_behind_a_branch_that_the_rechecked_replicate_does_not_take_is_seen(file):
    write_method("if len(y) == 1:\n        import helper\n        open('rare.txt')\n    return score")
    for value in (1, 2):
        Path(file).write_text(f"N = {value}")
        assert study("methods=[my.py:mine]").computed == 3


def test_a_simulators_input_file_counts_too():
    write(
        "my.py",
        """
        @jdebench.simulator
        def mine(rng, path="shift.txt"):
            X, y = rng.normal(size=(20, 30)), np.arange(20) % 2
            X[:, :5] += np.loadtxt(path) * y[:, None]
            return jdebench.Dataset(X, y, true_genes=range(5))
        """,
    )
    found = []
    for shift in (0, 9, 0):
        Path("shift.txt").write_text(str(shift))
        found.append(study("simulator=my.py:mine", "methods=[wilcoxon]"))
    assert [result.computed for result in found] == [3, 3, 0]
    assert auroc(found[1], "wilcoxon") == 1 > auroc(found[0], "wilcoxon") == auroc(found[2], "wilcoxon")


def test_an_optional_file_that_appears_is_an_edit():
    write(
        "my.py",
        """
        @jdebench.gene_score
        def mine(X):
            try:
                return X[len(open("row.txt").read())]
            except FileNotFoundError:
                return X[0]
        """,
    )
    assert [study("methods=[my.py:mine]").computed for _ in range(2)] == [3, 0]
    Path("row.txt").write_text("x")
    assert study("methods=[my.py:mine]").computed == 3


def test_a_file_that_a_method_writes_is_no_input():
    write(
        "my.py",
        """
        @jdebench.gene_score
        def mine(X, log="calls.txt"):
            with open(log, "a") as file:
                file.write("x")
            return X[0]
        """,
    )
    assert [study("methods=[my.py:mine]").computed for _ in range(3)] == [3, 0, 0]


def test_a_notebook_functions_code_and_captured_values_are_its_key():
    def cell(weights, body="abs(y @ X) * scale()"):
        notebook = {"__name__": "__main__", "jdebench": jdebench, "weights": np.array(weights)}
        exec(
            f"def scale(): return weights.sum()\n@jdebench.gene_score\ndef mine(X, y): return {body}",
            notebook,
        )
        return study(methods=[notebook["mine"]])

    first = cell([1, 1])
    assert cell([1, 1]).computed == 0
    assert auroc(cell([1, -3]), "mine") == pytest.approx(1 - auroc(first, "mine"))
    assert auroc(cell([1, 1], "-abs(y @ X) * scale()"), "mine") == pytest.approx(1 - auroc(first, "mine"))


def test_the_key_covers_engine_evaluation_and_libraries_but_no_report_or_reader(monkeypatch):
    def of(name):
        return fingerprints.fingerprint(load_method(name), name)

    before = of("nstat")
    files = {"/".join(Path(file).parts[-2:]) for file in before.files}
    assert {
        "nstat/score.py",
        "kernels/vector_math.py",
        "engine/gene_run.py",
        "evaluation/metrics.py",
    } <= files
    assert not [file for file in files if file.startswith(("report/", "cli/", "io/", "study/summary"))]
    assert {"lanes/compiled.py", "nstat/__init__.py"} <= files and "methods/synergy.py" not in files
    monkeypatch.setattr(fingerprints, "library_version", lambda name: "another")
    assert of("nstat").digest != before.digest


def test_a_moved_folder_keeps_its_store(tmp_path, monkeypatch):
    Path("here").mkdir()
    monkeypatch.chdir("here")
    Path("sign.txt").write_text("1")
    write("my.py", "@jdebench.gene_score\ndef mine(X): return X[0] * np.loadtxt('sign.txt')")
    study("methods=[my.py:mine]")
    monkeypatch.chdir(shutil.move(tmp_path / "here", tmp_path / "there"))
    assert study("methods=[my.py:mine]").computed == 0


def test_timings_of_another_thread_count_are_left_out_and_the_record_says_so():
    study("methods=[synergy]")
    record = study("methods=[synergy,corscor_gap]", threads=2).record
    assert set(record.results.query("metric == 'seconds'")["variant"]) == {"corscor_gap"}
    assert record.timed_on.endswith("2 threads")
    assert "3 of 6 results" in record.notes[0]
    assert study("methods=[synergy,corscor_gap]", threads=2).record.timed_on == record.timed_on
    stored = study("methods=[synergy]", threads=2).text
    assert "All timings are stored ones" in stored and "reuse=false" in stored


@pytest.mark.parametrize("path", ["'sub/sign.db'", "Path(__file__).with_name('sign.db')", "WHOLE"])
def test_a_file_that_a_c_library_opens_is_an_input(path):
    Path("sub").mkdir()
    write(
        "sub/my.py",
        f"""
        import sqlite3
        from contextlib import closing
        from pathlib import Path
        WHOLE = Path("sub", "sign.db").resolve()

        @jdebench.gene_score
        def mine(X, y):
            with closing(sqlite3.connect({path})) as database:
                (sign,) = database.execute("PRAGMA user_version").fetchone()
            return sign * abs(X[y == 0].mean(0) - X[y == 1].mean(0))
        """,
    )
    found = []
    for sign in (1, -1):
        with closing(sqlite3.connect("sub/sign.db")) as database:
            database.execute(f"PRAGMA user_version = {sign}")
        found.append(auroc(study("methods=[sub/my.py:mine]", replicates=1), "mine"))
    assert found[1] == pytest.approx(1 - found[0]) and found[0] > 0.7
    assert study("methods=[sub/my.py:mine]", replicates=1).computed == 0


def test_a_damaged_store_file_is_computed_again():
    clean = study("methods=[synergy]")
    for file in Path("outputs/store").rglob("*.json"):
        file.write_bytes(file.read_bytes().replace(b'"auroc": 0.', b'"auroc": 0.0'))
    again = study("methods=[synergy]")
    assert again.computed == 3
    assert_series_equal(numbers(again), numbers(clean))


def test_a_full_disk_loses_no_finished_work(monkeypatch, tmp_path):
    study("methods=[synergy]")
    write_text = Path.write_text

    def full(path, *arguments, **options):
        if path.is_relative_to(tmp_path / "outputs"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_text(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_text", full)
        patch.setattr("tempfile.tempdir", str(tmp_path))
        patch.setattr("jdebench.study.execution.store.FLUSH_SECONDS", np.inf)
        with pytest.raises(jdebench.JdebenchError, match="No space left") as refusal:
            study("methods=[synergy]", replicates=5)
        with pytest.raises(jdebench.JdebenchError, match="The finished work is stored"):
            study("methods=[synergy]")
    subprocess.run(str(refusal.value).partition("first run: ")[2], shell=True, check=True)
    assert study("methods=[synergy]", replicates=5).computed == 0
