"""Telling a hang from a busy machine, and saying where it is."""

import linecache
import re
import traceback
from contextlib import suppress

import psutil

from jdebench.core.errors import describe_frames, users_own

#: A process that only waits uses no CPU. Its time counts for this much.
_WEIGHT_OF_WAITING = 1 / 6


class Effort:
    """The CPU time of a process and its children. Unlike wall time, it does not grow on a busy machine."""

    def __init__(self, pid: int) -> None:
        self._pid, self._total = pid, 0.0
        self._last: dict[int, float] | None = None

    def _cpu_seconds(self) -> dict[int, float]:
        seconds = {}
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            for process in (root, *root.children(recursive=True)):
                seconds[process.pid] = sum(process.cpu_times()[:2])
        return seconds

    def after(self, seconds: float) -> float:
        """The effort since the first call, now that these seconds have passed since the last."""
        now = self._cpu_seconds()
        if self._last is not None:
            used = sum(max(0.0, cpu - self._last.get(pid, 0.0)) for pid, cpu in now.items())
            self._total += used or _WEIGHT_OF_WAITING * seconds
        self._last = now
        return self._total


def users_lines(stack: str) -> list[str]:
    """The user's innermost lines in a stack that `faulthandler` wrote."""
    linecache.checkcache()
    places = re.findall(r'^  File "(.*)", line (\d+) in (.*)$', stack, re.MULTILINE)
    frames = [traceback.FrameSummary(file, int(line), name) for file, line, name in reversed(places)]
    return describe_frames(users_own(frames))
