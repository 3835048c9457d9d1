"""Progress on standard error, shown only once work has proved long."""

import sys

from tqdm import tqdm

QUIET_SECONDS = 2.0


def progress_bar(total: int, description: str, *, unit: str = "it", show: bool = True) -> tqdm:
    # A log file keeps every redraw, so it gets few.
    interval = 0.2 if sys.stderr.isatty() else 10.0
    return tqdm(
        total=total,
        desc=description,
        unit=unit,
        disable=not show,
        delay=QUIET_SECONDS,
        mininterval=interval,
        maxinterval=3 * interval,
        smoothing=0.05,
    )


def announce_estimate(work: str, seconds: float, *, show: bool = True) -> None:
    """Print how long the work ahead will take, if that is worth knowing."""
    if not show or seconds < 2 * QUIET_SECONDS:
        return
    amount, unit = (seconds, "s") if seconds < 120 else (seconds / 60, "min")
    if seconds >= 7200:
        amount, unit = seconds / 3600, "h"
    print(f"{work}: about {amount:.0f} {unit}.", file=sys.stderr, flush=True)
