"""A plugin changes neither the host process nor another plugin."""

import os
import pickle
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
import scipy.linalg
from pandas.testing import assert_frame_equal, assert_series_equal
from threadpoolctl import threadpool_info, threadpool_limits

import jdebench
from jdebench.contracts.user_code.plugins import import_object, pickled
from tests.engine.helpers import noise
from tests.study.running import numbers, study, write

WAYS = {
    "at import": ("helper.py", "import helper\ndef f(): return helper.N"),
    "in the function": ("helper.py", "def f():\n    from helper import N\n    return N"),
    "package": ("helper/inner.py", "def f():\n    import helper.inner\n    return helper.inner.N"),
    "relative": ("helper/inner.py", "def f():\n    from helper import outer\n    return outer.N"),
    "importlib": ("helper.py", "import importlib\nN = importlib.import_module('helper').N\nf = lambda: N"),
    "own search path": (
        "lib/helper.py",
        "import sys\nsys.path.insert(0, __file__[:-5] + 'lib')\n"
        "def f():\n    import helper\n    return helper.N",
    ),
    "numba's cache": (
        "helper.py",
        "import numba\nfrom helper import N\n@numba.njit('i8()', cache=True)\ndef f(): return N",
    ),
}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)


@pytest.mark.parametrize("way", WAYS)
def test_each_plugin_gets_its_own_helper_as_it_is_now_and_the_host_stays_as_it_was(way):
    def write(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (1e9, 1e9))

    helper, source = WAYS[way]
    for folder, value in (("old", 1), ("new", 2)):
        write(Path(folder, "my.py"), source)
        write(Path(folder, helper), f"N = {value}")
        if way == "relative":
            write(Path(folder, "helper/__init__.py"), "")
            write(Path(folder, "helper/outer.py"), "from .inner import *")
    search_path, njit, files = sys.path[:], numba.njit, set(Path().rglob("*"))
    both = [import_object(f"{folder}/my.py:f") for folder in ("old", "new")]
    sent = pickled(both)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda f: f(), both * 4)) == [1, 2] * 4
    assert [f() for f in pickle.loads(sent)] == [1, 2]
    write(Path("new", helper), "N = 3")
    assert import_object("new/my.py:f")() == 3
    assert (sys.path, numba.njit, set(Path().rglob("*"))) == (search_path, njit, files)
    assert "helper" not in sys.modules


def test_a_plugin_named_like_a_library_can_import_it_and_a_missing_import_is_named():
    Path("scipy.py").write_text("from scipy import special\nf = special.expit")
    assert import_object("scipy.py:f")(0) == 0.5
    Path("helper").mkdir()
    Path("helper/inner.py").write_text("import not_installed")
    Path("my.py").write_text("from helper import inner")
    with pytest.raises(jdebench.JdebenchError, match="No module named 'not_installed'"):
        import_object("my:f")


SETTINGS = """
import os, warnings, threadpoolctl

def change():
    os.environ["JDEBENCH_TEST"] = "changed"
    os.chdir(os.path.dirname(__file__))
    warnings.simplefilter("error")
    threadpoolctl.threadpool_limits(1)

{at_import}

@jdebench.gene_score
def mine(X):
    {at_call}
    return X[0] * np.loadtxt("one.txt") * len(os.environ["JDEBENCH_TEST"])
"""


@pytest.mark.parametrize("when", ["at_import", "at_call"])
def test_a_plugins_changes_to_the_process_hold_only_while_it_runs(when):
    def settings():
        threads = [pool["num_threads"] for pool in threadpool_info()]
        return os.environ.get("JDEBENCH_TEST"), Path.cwd(), warnings.filters[:], threads

    Path("sub").mkdir()
    Path("sub/one.txt").write_text("1")
    write("sub/my.py", SETTINGS.format(**{"at_import": "", "at_call": "", when: "change()"}))
    seen, next_method = [], jdebench.gene_score(lambda X: seen.append(settings()[:3]) or X[0], name="next")
    study(methods=["wilcoxon"], replicates=1)  # Libraries add warning filters when they are first imported.
    with threadpool_limits(2):
        before = settings()
        assert study(methods=["sub/my.py:mine", next_method]).ok
        assert settings() == before
    # A study adds a filter of its own, to count a method's warnings.
    assert seen and all(found[:2] == before[:2] for found in seen)
    assert not any(("error", None, Warning, None, 0) in filters for *_, filters in seen)


def test_a_plugin_can_hand_its_functions_to_a_spawned_process():
    Path("sub").mkdir()
    Path("sub/helper.py").write_text("class Box:\n    def __init__(self, value): self.value = value")
    Path("sub/my.py").write_text(
        "import multiprocessing\nfrom concurrent.futures import ProcessPoolExecutor\n"
        "def boxed(value):\n    import helper\n    return helper.Box(value + 1)\n"
        "def f():\n    with ProcessPoolExecutor(1, multiprocessing.get_context('spawn')) as pool:\n"
        "        return pool.submit(boxed, 1).result().value"
    )
    assert import_object("sub/my.py:f")() == 2


def test_a_helpers_class_unpickles_once_its_folder_is_on_the_search_path(monkeypatch):
    Path("sub").mkdir()
    Path("sub/saved_model.py").write_text("class Model:\n    weight = 3")
    Path("sub/my.py").write_text("import pickle\nmodel = pickle.loads(b'csaved_model\\nModel\\n)R.')")
    with pytest.raises(jdebench.JdebenchError, match="saved_model"):
        import_object("sub/my.py:model")
    monkeypatch.syspath_prepend(Path("sub").resolve())  # As PYTHONPATH does.
    assert import_object("sub/my.py:model").weight == 3
    del sys.modules["saved_model"]


def overwrite(values):
    """As compiled code does, whatever the read-only flag says."""
    flat = values.ravel("K").view(np.float64)
    scipy.linalg.blas.dscal(0.0, flat)
    assert not values.any()


def gene_method(harm):
    @jdebench.gene_score
    def mine(X, y, cohort, weights=[1.0]):  # noqa: B006
        squares = cohort.shared("squares", lambda: X**2)
        score = abs(y @ X) * weights[0] + cohort.by_gene @ cohort.y + y @ squares
        if harm:
            weights[0] += 1
            for values in (X, y, cohort.X, cohort.y, cohort.by_gene, cohort.design.name_order, squares):
                overwrite(values)
        return score

    return mine


def pair_method(harm):
    @jdebench.pair_score
    def mine(a, b, y):
        score = abs((a * b) @ y)
        for values in (a, b, y) if harm else ():
            overwrite(values)
        return score

    return mine


def formula(harm):
    def per_gene(X, sd0):
        for values in (X, sd0) if harm else ():
            overwrite(values)
        return {}

    return jdebench.correlation_score(lambda r0, sd_a0: r0 * sd_a0, per_gene=per_gene, name="mine")


@pytest.mark.parametrize("method", [gene_method, pair_method, formula])
def test_overwriting_its_inputs_changes_neither_the_callers_data_nor_a_methods_own_permutations(method):
    X, y = noise(8)
    before = X.copy(), y.copy()
    harmful, harmless = (
        jdebench.scan(X, y, method=method(harm), permutations=19, threads=1).table for harm in (True, False)
    )
    assert np.array_equal(X, before[0]) and np.array_equal(y, before[1])
    assert_frame_equal(harmful, harmless, check_exact=True)


def test_overwriting_its_inputs_changes_no_other_method_in_a_study():
    harmful, harmless = (
        numbers(study(methods=[gene_method(harm), "synergy"], permutations=0, reuse=False))
        for harm in (True, False)
    )
    assert_series_equal(harmful, harmless, check_exact=True)
