"""Progress on standard error, shown only once work has proved long.

The time that is left is told only from a steady pace, since start-up and compilation say nothing about it.
"""

import sys
import threading
import time
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 2.0
#: A pace rests on at least this much work, whose two halves differ in speed by at most this factor.
_TIMED_SECONDS, _STEADY = 1.0, 2.0
#: The timed work is marked in about this many places.
_MARKS = 50
_LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {n:,}/{total:,} {unit}s [{elapsed}{postfix}]"


class Pace:
    """The seconds that a step takes, from the later half of the steps so far, once that half is steady."""

    def __init__(self, warm_up: int = 1) -> None:
        """The first `warm_up` steps are never timed, and at least as many more are."""
        self.warm_up, self.done = warm_up, 0.0
        self.seconds: float | None = None
        self._steps: list[float] = []
        self._times: list[float] = []

    def advance(self, count: float, now: float) -> None:
        self.done += count
        steps, times = self._steps, self._times
        if not count or self.done < self.warm_up or (steps and self.done - steps[-1] < steps[-1] / _MARKS):
            return
        steps.append(self.done)
        times.append(now)
        first = bisect_right(steps, self.done / 2) - 1
        if first < 0 or len(steps) - first < 3 or now - times[first] < _TIMED_SECONDS:
            return
        middle = max(first + 1, bisect_right(steps, (steps[first] + self.done) / 2) - 1)
        earlier, later, whole = (
            (times[end] - times[start]) / (steps[end] - steps[start])
            for start, end in ((first, middle), (middle, -1), (first, -1))
        )
        # A pause, as for a late compilation, falls in one half and leaves the last steady pace in force.
        if max(earlier, later) / _STEADY <= min(earlier, later):
            self.seconds = whole


def duration_text(seconds: float) -> str:
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"


class _Bar(tqdm):
    def __init__(
        self, work: str, warm_up: int, steps_left: Callable[[], float] | None, **options: Any
    ) -> None:
        self.work, self.pace, self.steps_left = work, Pace(warm_up), steps_left
        self._advancing = threading.Lock()
        super().__init__(**options)

    def update(self, n: float | None = 1) -> bool | None:
        if self.disable:
            return None
        with self._advancing:
            self.pace.advance(n or 0, time.monotonic())
            if self.pace.seconds is not None:
                steps = self.steps_left() if self.steps_left else self.total - self.n - (n or 0)
                self._tell(self.pace.seconds * steps)
            else:
                self.postfix = "starting up" if self.pace.done < self.pace.warm_up else ""
            return super().update(n)

    def _tell(self, seconds: float) -> None:
        self.postfix = f"{'up to' if self.steps_left else 'about'} {duration_text(seconds)} left"
        if self.work and seconds >= 2 * QUIET_SECONDS:
            if self.last_print_t > self.start_t:
                self.clear()
            print(f"{self.work}: about {duration_text(seconds)} left.", file=sys.stderr, flush=True)
        self.work = ""

    def close(self) -> None:
        self.postfix = ""
        super().close()


def progress_bar(
    total: int,
    description: str,
    *,
    unit: str = "step",
    show: bool = True,
    work: str = "",
    done: int = 0,
    warm_up: int = 1,
    steps_left: Callable[[], float] | None = None,
) -> tqdm:
    """Make a progress bar that appears only if the work proves long.

    Args:
        total: The number of steps.
        description: The text before the bar.
        unit: What a step is called.
        show: False never shows it. Pass on the `progress` that your method is given.
        work: A name for the job, if its steps are even; a time estimate is then announced first.
        done: The steps that an earlier run finished.
        warm_up: The first steps, which pay for start-up and so are not timed.
        steps_left: For work that may end early or get cheaper: what is left, in steps of the present cost.

    Returns:
        A tqdm bar.

    Examples:
        >>> with kernels.progress_bar(100, "trees") as bar:
        ...     _ = bar.update(10)
    """
    # A log file keeps every redraw, so it gets few.
    interval = 0.2 if sys.stderr.isatty() else 15.0
    return _Bar(
        work,
        warm_up,
        steps_left,
        total=total,
        initial=done,
        desc=description,
        unit=unit,
        bar_format=_LAYOUT,
        disable=not show,
        delay=QUIET_SECONDS,
        mininterval=interval,
        maxinterval=3 * interval,
        miniters=1,
    )
