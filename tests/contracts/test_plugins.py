"""A plugin changes neither the host process nor another plugin."""

import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import numpy as np
import pytest
import scipy.linalg
from pandas.testing import assert_frame_equal, assert_series_equal

import jdebench
from jdebench.contracts.plugins import import_object, pickled
from tests.engine.helpers import noise
from tests.study.running import numbers, study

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
