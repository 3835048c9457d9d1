import errno
import importlib.util
import subprocess
import sys

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

KERNEL = """
from helper import shifted
from jdebench.kernels.jit import kernel

@kernel
def doubled(x):
    return 2 * shifted(x)

print(doubled(1), sum(doubled.stats.cache_hits.values()))
"""
HELPER = "from jdebench.kernels.jit import kernel\n@kernel\ndef shifted(x):\n    return x + {}\n"


def test_a_kernel_is_compiled_once_and_again_when_a_helper_in_another_file_changes(tmp_path):
    (tmp_path / "main.py").write_text(KERNEL)

    def value_and_cache_hits():
        done = subprocess.run(
            [sys.executable, "-B", "main.py"], cwd=tmp_path, capture_output=True, check=True
        )
        return list(map(int, done.stdout.split()))

    (tmp_path / "helper.py").write_text(HELPER.format(1))
    assert value_and_cache_hits() == [4, 0]
    assert value_and_cache_hits() == [4, 1]
    (tmp_path / "helper.py").write_text(HELPER.format(5))
    assert value_and_cache_hits() == [12, 0]


@pytest.fixture
def fresh_kernel(tmp_path, monkeypatch):
    """Imports a kernel anew, as another process would, and returns its value and its cache hits."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def call(shift):
        file = tmp_path / "shifting.py"
        if not file.exists() or file.read_text() != HELPER.format(shift):
            file.write_text(HELPER.format(shift))
        module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("shifting", file))
        monkeypatch.setitem(sys.modules, "shifting", module)
        exec(compile(file.read_text(), file, "exec"), vars(module))
        return module.shifted(1), sum(module.shifted.stats.cache_hits.values())

    return call


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", ["emptied", "halved", "zeroed inside"])
def test_a_damaged_cache_is_compiled_again_and_mended(fresh_kernel, tmp_path, suffix, damage):
    assert fresh_kernel(1) == (2, 0)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    whole = file.read_bytes()
    kept = {"emptied": b"", "halved": whole[: len(whole) // 2]}
    file.write_bytes(kept.get(damage, whole[:100] + bytes(200) + whole[300:]))
    assert [fresh_kernel(1), fresh_kernel(1)] == [(2, 0), (2, 1)]


def test_a_full_cache_neither_stops_a_kernel_nor_serves_its_old_code(fresh_kernel, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert fresh_kernel(1) == (2, 0)
    monkeypatch.setattr(IndexDataCacheFile, "_save_data", full)
    assert [fresh_kernel(50), fresh_kernel(50)] == [(51, 0), (51, 0)]
