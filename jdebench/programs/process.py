"""Running a program with a time limit, without a shell, and leaving none of its processes behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from jdebench.core.errors import UserCodeError

# Leads the program's process group, and ends the group if jdebench dies without the chance to do so.
_WATCHDOG = (sys.executable, "-I", "-S", "-c", "import os; os.read(0, 1); os.killpg(0, 9)")
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_QUOTED_BYTES = 3000


def last_words(scratch: Path) -> str:
    """The end of the program's standard error, or of its standard output if it used only that."""
    for name in ("stderr", "stdout"):
        with (scratch / name).open("rb") as stream:
            stream.seek(max(0, (scratch / name).stat().st_size - _QUOTED_BYTES))
            if text := stream.read().decode(errors="replace").strip():
                return f" It said:\n{text}"
    return ""


def run_process(
    name: str, command: Sequence[str], *, folder: Path, scratch: Path, time_limit: float, threads: int
) -> float:
    """Run `command` in `folder` and return its wall time. Its output goes to files in `scratch`."""
    environment = os.environ | dict.fromkeys(_THREAD_LIMITS, str(threads)) | {"TMPDIR": str(scratch)}
    with (
        subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0) as watchdog,
        (scratch / "stdout").open("wb") as stdout,
        (scratch / "stderr").open("wb") as stderr,
    ):
        start = time.perf_counter()
        try:
            program = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                process_group=watchdog.pid,
            )
        except OSError as error:
            raise UserCodeError(
                f"{name} could not start {command[0]}: {error.strerror}. "
                "Install it, put it on the PATH, or give its full path."
            ) from None

        def end_all() -> None:
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has ended
                os.killpg(watchdog.pid, signal.SIGKILL)
            program.kill()  # it may have left the group

        timer = threading.Timer(time_limit, end_all)
        timer.start()
        try:
            status = program.wait()
            elapsed = time.perf_counter() - start
        finally:
            timer.cancel()
            timer.join()
            end_all()
            program.wait()

    if status == -signal.SIGKILL and elapsed >= time_limit:
        ending = f"was stopped at its time limit of {time_limit:g} s. Raise its parameter time_limit."
    elif status < 0:
        ending = f"died of signal {-status} ({signal.strsignal(-status)})."
    elif status:
        ending = f"ended with exit status {status}."
    else:
        return elapsed
    raise UserCodeError(f"{name} {ending}{last_words(scratch)}")
