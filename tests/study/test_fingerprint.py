import os
import subprocess
import sys

import numpy as np
import pytest

from jdebench.study.execution.digests import value_digest

CAPTURED = """
import collections, functools, logging, random, re
import numba, numpy as np
from scipy.special import expit
from jdebench.study.execution.digests import value_digest

class Weights:
    def __init__(self): self.values = {"a", "b", "c"}
    def total(self): return len(self.values)

values = [
    logging.getLogger("x"), re.compile("a"), functools.partial(np.multiply, 0.5), expit, np.random.normal,
    random.random, Weights(), collections.namedtuple("N", "a")(1), numba.njit(lambda x: x),
    numba.vectorize(lambda x: x), np.vectorize(lambda x: x), np.corrcoef,
]
print(*map(value_digest, values))
"""


def test_what_notebooks_capture_has_the_same_digest_in_every_process():
    first, second = (
        subprocess.check_output([sys.executable, "-c", CAPTURED], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first.split() == second.split()


def defined(source):
    notebook = {"__name__": "__main__", "np": np}
    exec(source, notebook)
    return notebook["f"]


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return N",
        "def f(x=N): return x",
        "def f(*, x=N): return x",
        "def f(): return [k * N for k in range(3)]",
        "def g(): return N\ndef f(): return g()",
        "def make(k): return lambda: k\nf = make(N)",
        "w = np.zeros(5000); w[2500] = N\ndef f(): return w",
        "d = {'a': [N]}\ndef f(): return d",
        "class C:\n    k = N\ndef f(): return C.k",
        "class C:\n    def __call__(self): return N\nc = C()\ndef f(): return c()",
        "class C:\n    @property\n    def k(self): return N\nc = C()\ndef f(): return c.k",
        "class C:\n    @staticmethod\n    def k(): return N\ndef f(): return C.k()",
        "class C:\n    def k(self): return self.v\nc = C(); c.v = N; g = c.k\ndef f(): return g()",
        "import functools\n@functools.cache\ndef g(): return N\ndef f(): return g()",
        "import functools\ng = functools.partial(max, N)\ndef f(): return g(0)",
        "import functools\nclass C:\n    def __init__(self, g, k): functools.update_wrapper(self, g); "
        "self.k = k\nc = C(max, N)\ndef f(): return c.k",
        "import dataclasses\n@dataclasses.dataclass\nclass C:\n    a: int\n"
        "c = C(1); c.b = N\ndef f(): return c.b",
        "g = np.vectorize(lambda x: N)\ndef f(): return g(0)",
    ],
)
def test_any_value_that_a_function_can_reach_changes_its_digest(source):
    one, again, other = (value_digest(defined(source.replace("N", value))) for value in "112")
    assert one == again != other
