"""Waiting for all the jobs of a submitit launch. Hydra would give up at the first that is lost."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

_POLL_SECONDS = 0.5
#: How often Slurm's queue is asked. Clusters ask their users to do so sparingly.
_QUEUE_SECONDS = 30.0


def _has_left_the_queue(array: str) -> bool:
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["squeue", "--noheader", f"--jobs={array}"]
        listed = subprocess.run(command, capture_output=True, timeout=60, check=False)
        return not listed.stdout.strip() if listed.returncode == 0 else b"Invalid job id" in listed.stderr
    return False


def _wait(jobs: list[Any], *, on_slurm: bool) -> None:
    asked = time.monotonic()
    while not all(job.done() for job in jobs):
        time.sleep(_POLL_SECONDS)
        # Without accounting, submitit never learns of a job that was killed outright.
        if on_slurm and time.monotonic() - asked > _QUEUE_SECONDS:
            asked = time.monotonic()
            is_over = _has_left_the_queue(jobs[0].job_id.partition("_")[0])
            if is_over and (lost := [job.job_id for job in jobs if not job.done()]):
                raise RuntimeError(f"Slurm ended job {', '.join(lost)} without a result.")


@contextmanager
def waiting_for_every_job(launcher: dict[str, Any]) -> Iterator[None]:
    """Hydra keeps the jobs to itself, so its launcher is handed an executor that does the waiting."""
    if "submitit_folder" not in launcher:
        yield
        return
    import submitit

    original = submitit.AutoExecutor

    class WaitingExecutor(submitit.AutoExecutor):
        def map_array(self, *arguments: Any) -> list[Any]:
            _wait(jobs := super().map_array(*arguments), on_slurm=self.cluster == "slurm")
            return jobs

    submitit.AutoExecutor = WaitingExecutor  # type: ignore[misc]
    try:
        yield
    finally:
        submitit.AutoExecutor = original  # type: ignore[misc]
