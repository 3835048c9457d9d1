"""Child processes that leave nothing behind: each ends with all that it started, even if we are killed."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import psutil

_THREAD_LIMITS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"),
)

if sys.platform == "win32":
    import ctypes

    def _start(command: Sequence[Any], cleanup: ExitStack, **options: Any) -> subprocess.Popen:
        """Windows ends every process of a job object when our handle to it closes."""
        windows = ctypes.WinDLL("kernel32")
        job = windows.CreateJobObjectW(None, None)
        cleanup.callback(windows.CloseHandle, job)
        limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, which is class 9
        limits[4] = 0x2000  # JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        windows.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        process = subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP, **options)
        windows.AssignProcessToJobObject(job, int(process._handle))
        return process

else:
    _WATCHDOG = (sys.executable, "-I", "-S", "-c", "import os; os.read(0, 1); os.killpg(0, 9)")

    def _start(command: Sequence[Any], cleanup: ExitStack, **options: Any) -> subprocess.Popen:
        """A watchdog leads a new process group, and ends the group when our pipe to it closes."""
        watchdog = cleanup.enter_context(subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0))

        @cleanup.callback
        def end_group() -> None:
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has ended
                os.killpg(watchdog.pid, signal.SIGKILL)

        return subprocess.Popen(command, process_group=watchdog.pid, **options)


def kill_tree(process: subprocess.Popen) -> None:
    """Kill a running process and its descendants, including those that left its group."""
    descendants = []
    if process.poll() is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()


@contextmanager
def child_process(
    command: Sequence[Any], *, environment: dict[str, str] | None = None, **options: Any
) -> Iterator[subprocess.Popen]:
    """Run `command` without a shell, for no longer than the block lasts. Ctrl-C reaches only the caller.

    `environment` is added to ours. `options` are those of `subprocess.Popen`; standard input is empty.
    """
    options = {"stdin": subprocess.DEVNULL, "env": os.environ | (environment or {})} | options
    with ExitStack() as cleanup:
        process = _start(command, cleanup, **options)
        try:
            yield process
        finally:
            kill_tree(process)
            with suppress(OSError), process:  # Closes its pipes, which may hold input that it never read.
                pass
            process.wait()


def command_line(*words: object) -> str:
    """A command as a user would type it here. Both of Windows' shells take double quotes."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    texts = (str(word).replace('"', '\\"') for word in words)
    return " ".join(text if re.fullmatch(r"[\w=:./\\-]+", text) else f'"{text}"' for text in texts)


def thread_limits(threads: int) -> dict[str, str]:
    """The environment that holds a child's numerical libraries to this many threads."""
    return dict.fromkeys(_THREAD_LIMITS, str(threads))


def _signal_name(status: int) -> str:
    return next((known.name for known in signal.Signals if known == -status), "unknown")


def was_told_to_stop(status: int) -> bool:
    """Whether a process ended by a signal that a scheduler or a person sends, and no fault raises."""
    return _signal_name(status) in ("SIGTERM", "SIGINT", "SIGHUP", "SIGUSR1", "SIGUSR2")


def describe_exit(status: int) -> str:
    """How a process ended, as the rest of a sentence that begins with its name."""
    if status >= 0xC0000000:  # Windows reports a crash so.
        return f"ended with the error code 0x{status:X}."
    if status >= 0:
        return f"ended with exit status {status}."
    name = _signal_name(status)
    hint = " The system may have run out of memory." if name == "SIGKILL" else ""
    return f"died of signal {-status} ({name}).{hint}"
