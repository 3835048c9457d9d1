"""What a study ran on."""

import os
import platform
import re
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from jdebench import __version__
from jdebench.core.cores import available_threads

#: Every result may depend on their versions.
NUMERICAL_LIBRARIES = ("llvmlite", "numba", "numpy", "pandas", "scikit-learn", "scipy")


@cache
def processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text()):
            return " ".join(found[1].split())
    return platform.processor() or platform.machine()


def timing_label(threads: int) -> str:
    """Timings are comparable where this is equal. It names no host, so a cluster's like nodes agree."""
    cores = os.cpu_count() or 1
    noun = "thread" if threads == 1 else "threads"
    return f"{processor()} ({cores} cores, {platform.system()}), {threads} {noun}"


def environment() -> dict[str, Any]:
    import psutil

    libraries = (*NUMERICAL_LIBRARIES, "hydra-core", "matplotlib", "mlflow")
    return {
        "python": platform.python_version(),
        "platform": platform.platform(),
        "cpu": processor(),
        "cores": available_threads(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30, 1),
        "versions": {"jdebench": __version__} | {name: metadata.version(name) for name in libraries},
    }
