"""The data files that a method or a simulator depends on: those that it opens, and those its settings name.

Each stored result lists them with their digests, and is reused only while they are unchanged.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from .sources import file_digest, in_library

_NOT_DATA = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/lib", "/usr/share/")
#: Its code is in the key already.
_FRAMEWORK = str(Path(__file__).parents[2]) + os.sep

#: For each module of plugin code, what has been read on its behalf. It may have kept any of it in memory.
_read: dict[str, dict[str, str | None]] = defaultdict(dict)
#: Files that some setting names. They count only for the settings that name them.
_named: set[str] = set()
#: Files and folders that plugin code made: logs and temporary files are no inputs.
_made: set[str] = set()
_watching: list["Inputs | None"] = [None]


def setting_values(settings: Any) -> Iterator[Any]:
    """Every text or path among the settings: any of them may name a file."""
    if isinstance(settings, str | os.PathLike):
        yield settings
    elif isinstance(settings, Mapping | list | tuple):
        for value in settings.values() if isinstance(settings, Mapping) else settings:
            yield from setting_values(value)


def _absolute(path: Any) -> str:
    return os.path.abspath(os.path.expanduser(os.fsdecode(path)))  # noqa: PTH100, PTH111 (they never raise)


def _is_scratch(path: str) -> bool:
    return path in _made or any(str(folder) in _made for folder in Path(path).parents)


@lru_cache(maxsize=4096)
def _digest_of_version(path: str, *version: int) -> str | None:
    return file_digest(path)


def _current_digest(path: str) -> str | None:
    if not os.path.isfile(path):  # noqa: PTH113
        return None
    status = Path(path).stat()
    return _digest_of_version(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def forget_changed_reads(owners: Collection[str]) -> bool:
    """Whether a file read on behalf of these modules has changed since. If so, they must be loaded anew."""
    changed = any(_current_digest(path) != known for owner in owners for path, known in _read[owner].items())
    if changed:
        for owner in owners:
            _read[owner].clear()
    return changed


class Inputs:
    """The inputs of one method or simulator with its settings. `owners` are the modules of its code."""

    def __init__(self, owners: Collection[str], settings: Any, ignored: Collection[str] = ()) -> None:
        self._owners, self._ignored = owners, ignored
        named = {path: _current_digest(path) for path in map(_absolute, setting_values(settings))}
        self._named = {path: digest for path, digest in named.items() if digest}
        _named.update(self._named)
        self._seen: dict[str, str | None] = {}

    def _note(self, path: str, *, even_if_absent: bool = False) -> None:
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = source_from_cache(path)
        if (
            path.endswith((".nbi", ".nbc"))
            or path.startswith(_NOT_DATA)
            or in_library(path)
            or _is_scratch(path)
        ):
            return
        if path in self._ignored or (path.startswith(_FRAMEWORK) and path.endswith(".py")):
            return
        _watching.append(None)  # The digest opens the file too.
        try:
            digest = _current_digest(path)
        finally:
            _watching.pop()
        if digest or even_if_absent:
            self._seen[path] = digest
            for owner in self._owners:
                _read[owner][path] = digest

    @contextmanager
    def watching(self) -> Iterator[None]:
        _install()
        _watching.append(self)
        try:
            yield
        finally:
            _watching.pop()

    def digests(self) -> dict[str, str | None]:
        """By path, relative where it can be, so that a moved folder keeps its store."""
        found = {path: d for owner in self._owners for path, d in _read[owner].items() if path not in _named}
        found = self._named | self._seen | found
        here = str(Path.cwd()) + os.sep if found else ""
        return {path.removeprefix(here): d for path, d in found.items() if not _is_scratch(path)}


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if (inputs := _watching[-1]) is None:
        return
    if event == "open" and not isinstance(arguments[0], int):
        if arguments[2] & (os.O_WRONLY | os.O_APPEND | os.O_TRUNC | os.O_EXCL):
            _made.add(_absolute(arguments[0]))
        else:
            inputs._note(_absolute(arguments[0]), even_if_absent=True)
    elif event == "tempfile.mkdtemp":
        _made.add(_absolute(arguments[0]))
    elif event == "subprocess.Popen":
        for word in map(os.fsdecode, setting_values(arguments[1])):
            for part in {word, *word.split()} - {sys.executable}:
                inputs._note(_absolute(part))


@cache
def _install() -> None:
    sys.addaudithook(_audit)
