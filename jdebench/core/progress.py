"""Progress on standard error, shown only once work has proved long."""

import sys
import time

from tqdm import tqdm

QUIET_SECONDS = 2.0
_SAMPLE_SECONDS = 1.0


class _Bar(tqdm):
    """Announces how long `work` will take as soon as that can be told, ahead of the bar itself."""

    work = ""

    def update(self, n: float | None = 1) -> bool | None:
        if self.work and not self.disable and (elapsed := time.time() - self.start_t) > _SAMPLE_SECONDS:
            work, self.work = self.work, ""
            announce_estimate(work, elapsed * self.total / (self.n + (n or 1)))
        return super().update(n)


def progress_bar(
    total: int, description: str, *, unit: str = "it", show: bool = True, work: str = ""
) -> tqdm:
    """Make a progress bar that appears only if the work proves long.

    Args:
        total: The number of steps.
        description: The text before the bar.
        unit: What a step is called.
        show: False never shows it. Pass on the `progress` that your method is given.
        work: A name for the job, if its steps are even; a time estimate is then announced first.

    Returns:
        A tqdm bar.

    Examples:
        >>> with kernels.progress_bar(100, "trees") as bar:
        ...     _ = bar.update(10)
    """
    # A log file keeps every redraw, so it gets few.
    interval = 0.2 if sys.stderr.isatty() else 10.0
    bar = _Bar(
        total=total,
        desc=description,
        unit=unit,
        disable=not show,
        delay=QUIET_SECONDS,
        mininterval=interval,
        maxinterval=3 * interval,
        smoothing=0.05,
    )
    bar.work = work
    return bar


def announce_estimate(work: str, seconds: float, *, show: bool = True) -> None:
    """Print how long the work ahead will take, if that is worth knowing."""
    if not show or seconds < 2 * QUIET_SECONDS:
        return
    amount, unit = (seconds, "s") if seconds < 120 else (seconds / 60, "min")
    if seconds >= 7200:
        amount, unit = seconds / 3600, "h"
    print(f"{work}: about {amount:.0f} {unit}.", file=sys.stderr, flush=True)
