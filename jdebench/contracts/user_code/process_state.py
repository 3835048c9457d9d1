"""The settings that a whole process shares: environment variables, working folder, warnings and `sys.path`.

What a plugin changes of them holds while that plugin runs, and at no other time.
"""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

#: By name, a setting's value. An environment variable goes by its own name, and is None if it is unset.
Settings = dict[Any, Any]

_FOLDER, _WARNINGS, _SEARCH_PATH = range(3)
_lock = threading.Lock()
#: The settings as each running call of a plugin found them. The first are the host's.
_saved: list[Settings] = []


def _current() -> Settings:
    # Decoding the variables would cost more than a small tile does.
    settings: Settings = os.environ._data.copy()  # type: ignore[attr-defined]
    settings[_WARNINGS], settings[_SEARCH_PATH] = list(warnings.filters), sys.path[:]
    with suppress(OSError):  # The folder may have been deleted.
        settings[_FOLDER] = os.getcwd()  # noqa: PTH109
    return settings


def _differences(old: Settings, new: Settings) -> Settings:
    return {name: new.get(name) for name in old.keys() | new.keys() if old.get(name) != new.get(name)}


def _apply(settings: Settings) -> None:
    for name, value in settings.items():
        if name == _FOLDER:
            with suppress(OSError, TypeError):
                os.chdir(value)
        elif name == _WARNINGS:
            warnings.filters[:] = value  # type: ignore[index]
        elif name == _SEARCH_PATH:
            sys.path[:] = value
        elif value is None:
            os.environ.pop(os.fsdecode(name), None)
        else:
            os.environ[os.fsdecode(name)] = os.fsdecode(value)


def hosts_search_path() -> list[str]:
    """`sys.path` without what running plugins have added."""
    return next((settings[_SEARCH_PATH] for settings in _saved), sys.path)


@contextmanager
def restored_settings(own: Settings | None = None) -> Iterator[None]:
    """Undo a plugin's changes once the last of several overlapping calls ends.

    `own` holds the changes that the plugin made earlier. They are made again, and the new ones are added.
    """
    with _lock:
        _saved.append(_current())
        if own and len(_saved) == 1:
            _apply(own)
    try:
        yield
    finally:
        with _lock:
            before = _saved.pop()
            if not _saved and (after := _current()) != before:
                _apply(_differences(after, before))
                if own is not None:
                    own.clear()
                    own.update(_differences(before, after))
                    own.pop(_SEARCH_PATH, None)  # The plugin's own imports keep those folders.
