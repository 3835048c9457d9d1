import subprocess
import sys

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
