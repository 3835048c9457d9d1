"""How many cores this process may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

#: The files that hold a quota and its period, in versions 2 and 1 of Linux's control groups.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def _control_groups(root: Path) -> Iterator[Path]:
    """The folders of this process's control groups, and those above them, whose limits also hold."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            group = Path(name.lstrip("/"))
            yield from (root / "sys/fs/cgroup" / controllers / part for part in (group, *group.parents))


@cache
def cpu_quota(root: Path = Path("/")) -> float:
    """The cores' worth of CPU time that a container or a scheduler allows."""
    cores = math.inf
    for folder in _control_groups(root):
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):  # No limit is written as "max", or as -1.
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    cores = min(cores, quota / period)
    return cores


def available_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, cpu_quota()))
