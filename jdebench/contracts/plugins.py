"""Importing the object named `path/file.py:name` or `module:name`."""

import hashlib
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from jdebench.core.errors import JdebenchError, UserCodeError, describe_failure, unknown_name


def _import_file(path: Path) -> ModuleType:
    import cloudpickle

    if not path.is_file():
        raise JdebenchError(f"There is no file {path}. Give the path from the current folder.")
    source = path.read_bytes()
    # Named by content, so that an edited file is read again and never shadows another module.
    name = f"{path.stem}_{hashlib.blake2b(bytes(path) + source, digest_size=6).hexdigest()}"
    if name not in sys.modules:
        module = ModuleType(name)
        module.__file__ = str(path)
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # for the helpers beside it
        sys.modules[name] = module
        try:
            # Not through the import system: its bytecode cache misses an edit within the same second.
            exec(compile(source, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        cloudpickle.register_pickle_by_value(module)
    return sys.modules[name]


def _import_module(name: str) -> ModuleType:
    if not name.startswith("jdebench.") and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return importlib.import_module(name)


def import_object(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    if not (place and name):
        raise JdebenchError(f"{reference!r} is incomplete. Write path/file.py:name or module:name.")
    try:
        module = (
            _import_file(Path(place).expanduser().resolve())
            if place.endswith(".py")
            else _import_module(place)
        )
    except JdebenchError:
        raise
    except (Exception, SystemExit) as error:
        raise UserCodeError(f"Could not import {place}: {describe_failure(error)}") from error
    if not hasattr(module, name):
        public = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        raise unknown_name(f"name in {place}:", name, public)
    return getattr(module, name)
