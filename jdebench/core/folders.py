"""A new folder for each invocation. Earlier results are never overwritten."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from .errors import JdebenchError

#: Marks a folder whose run has not finished. Such a folder may be taken again, to resume.
UNFINISHED = ".unfinished"


def _new_folder(outputs: Path, name: str) -> Path:
    stem = time.strftime("%Y-%m-%d_%H-%M-%S_") + re.sub(r"[^\w.-]+", "_", name)
    outputs.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        with suppress(FileExistsError):
            (folder := outputs / (stem if attempt == 1 else f"{stem}_{attempt}")).mkdir()
            break
    return folder


@contextmanager
def claimed_folder(out: Path | None, outputs: Path, name: str) -> Iterator[Path]:
    """`out` if it is free, else an error; without `out`, a new folder under `outputs`."""
    folder = out or _new_folder(outputs, name)
    marker = folder / UNFINISHED
    if folder.exists() and not marker.exists() and (folder.is_file() or any(folder.iterdir())):
        raise JdebenchError(f"{folder} is not empty, and results are never overwritten. Choose a new folder.")
    marker.mkdir(parents=True, exist_ok=True)
    lock = FileLock(marker / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise JdebenchError(f"Another run is writing to {folder}. Choose a new folder.") from None
    finished = False
    try:
        yield folder
        finished = True
    finally:
        # First, since NFS and FUSE keep a deleted file that is open, and Windows refuses to delete it.
        lock.release()
        unused = not finished and all(path == marker for path in folder.iterdir())
        if finished or unused:
            _unmark(marker)
        if unused and out is None:
            folder.rmdir()


def _unmark(marker: Path) -> None:
    (marker / "lock").unlink(missing_ok=True)
    # FUSE closes a file a moment after `close` returns, and keeps a hidden copy until then.
    for _ in range(200):
        if not any(marker.iterdir()):
            break
        time.sleep(0.01)
    marker.rmdir()
