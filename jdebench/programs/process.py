"""Running a program with a time limit, and saying why it failed."""

import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from jdebench.core.errors import UserCodeError
from jdebench.core.processes import child_process, describe_exit, kill_tree, thread_limits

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
    environment = thread_limits(threads) | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(scratch))
    if Path(command[0]).name != command[0]:  # Windows would look for ./program in our folder.
        command = [str(folder / command[0]), *command[1:]]
    with ExitStack() as stack:
        streams = {key: stack.enter_context((scratch / key).open("wb")) for key in ("stdout", "stderr")}
        start = time.perf_counter()
        try:
            program = stack.enter_context(
                child_process(command, cwd=folder, environment=environment, **streams)
            )
        except OSError as error:
            raise UserCodeError(
                f"{name} could not start {command[0]}: {error.strerror}. "
                "Install it, put it on the PATH, or give its full path."
            ) from None
        # A wait with a timeout polls, which would add up to 50 ms to each launch.
        timer = threading.Timer(min(time_limit, threading.TIMEOUT_MAX), kill_tree, [program])
        timer.start()
        stack.callback(timer.cancel)
        status = program.wait()
        elapsed = time.perf_counter() - start
    if not status:
        return elapsed
    ending = describe_exit(status)
    if elapsed >= time_limit:
        ending = f"was stopped at its time limit of {time_limit:g} s. Raise its parameter time_limit."
    raise UserCodeError(f"{name} {ending}{last_words(scratch)}")
