import os
import platform
import subprocess
import sys

import pytest

from jdebench.engine.resources import Resources

PAGE_FAULTS = """
import resource, numpy, jdebench.engine.resources
numpy.ones(1 << 17)
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
for _ in range(100):
    numpy.ones(1 << 17)
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="concerns glibc's allocator")
def test_temporary_arrays_reuse_their_memory_under_a_dask_workers_settings():
    environment = os.environ | {"MALLOC_TRIM_THRESHOLD_": "65536"}
    faults = subprocess.check_output([sys.executable, "-c", PAGE_FAULTS], env=environment)
    assert int(faults) < 2560  # a tenth of faulting every page


def test_only_very_short_steps_give_up_their_threads():
    assert [Resources(threads=8).for_steps_of(seconds).threads for seconds in (1e-4, 1e-2)] == [1, 8]
