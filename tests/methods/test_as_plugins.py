"""Built-ins have no privileges: they import what a user's plugin may, and work without the catalogue."""

import ast
import os
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import jdebench
from jdebench.contracts import catalog

ROOT = Path(__file__).parents[2]
SOURCES = sorted(path for folder in ("methods", "simulators") for path in (ROOT / folder).rglob("*.py"))


def test_they_import_only_the_public_names():
    private = []
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            private += [(path.name, module) for module in modules if module.startswith("jdebench.")]
    public = {"jdebench.kernels", "jdebench.kernels.lanes", "jdebench.kernels.vector_math"}
    assert {module for _, module in private} <= public, private


@pytest.mark.parametrize("kind", ["method", "simulator"])
def test_an_imported_one_has_its_name_and_all_its_defaults(kind):
    for name in catalog.names(kind):
        module, attribute = catalog.entry(kind, name)["_target_"].rsplit(".", 1)
        imported = getattr(import_module(module), attribute)
        assert imported.name == name
        assert imported.settings.keys() == imported.parameters.keys()


SCAN_ALL = """
import numpy as np, jdebench
from jdebench.contracts import catalog
rng, y = np.random.default_rng(0), np.repeat([0, 1], 12)
X, found = rng.standard_normal((24, 8)), {}
for name in catalog.names("method"):
    settings = {"block_size": 2} if name == "qda_block" else {}
    table = jdebench.scan(X, y, name, top=3, permutations=1, threads=1, progress=False, **settings).table
    found[name] = table["score"].to_numpy()
wide = jdebench.scan(rng.standard_normal((24, 70)), y, top=3, permutations=2, threads=1, progress=False)
found["tiles"] = wide.table["p_fwer"].to_numpy() + wide.table["score"].to_numpy()
"""


def test_every_method_gives_the_same_scores_with_the_jit_off(tmp_path):
    code = f"{SCAN_ALL}\nimport pickle; pickle.dump(found, open('found', 'wb'))"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-W", "error", "-c", code], cwd=tmp_path, env=environment, check=True)
    exec(SCAN_ALL, compiled := {"jdebench": jdebench})
    for name, scores in pickle.loads((tmp_path / "found").read_bytes()).items():
        np.testing.assert_allclose(scores, compiled["found"][name], rtol=1e-4, err_msg=name)
