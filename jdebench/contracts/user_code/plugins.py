"""Importing the object named `path/file.py:name` or `module:name`, and sending it to another process."""

import importlib
import io
import sys
from multiprocessing.reduction import ForkingPickler
from operator import attrgetter
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from jdebench.core.errors import JdebenchError, UserCodeError, describe_failure, unknown_name

from .imports import PREFIX, PluginImports, imports_behind
from .process_state import restored_settings

_loaded: dict[str, PluginImports] = {}


def forget_plugins() -> None:
    """Have every plugin run again when it is next named, so that it reads its data files again too."""
    _loaded.clear()


def imports_of(place: str) -> PluginImports:
    """The modules of the plugin in this file or module. After an edit to any of them, all start afresh."""
    if place.endswith(".py"):
        file = Path(place).expanduser().resolve()
        key, folder = str(file), file.parent
    else:
        key, folder = str(Path.cwd() / place.partition(".")[0]), Path.cwd()
    sources = list(_loaded[key].sources.items()) if key in _loaded else []
    if not sources or not all(path.is_file() and path.read_bytes() == was for path, was in sources):
        _loaded[key] = PluginImports(key, [str(folder)])
    return _loaded[key]


def _plugin_member(imports: tuple[str, list[str]], module: str, name: str) -> Any:
    ForkingPickler.reducer_override = _reduce_for_a_pool  # type: ignore[method-assign]
    if module not in sys.modules:
        place, inside = imports[0], module.partition(".")[2]
        plugin = _loaded[place] = _loaded.get(place) or PluginImports(*imports)
        plugin.load_file(Path(place)) if inside == "__plugin__" else plugin.import_module(inside)
    return attrgetter(name)(sys.modules[module])


def _reduce_for_a_pool(pickler: object, value: Any) -> Any:
    """A spawned process, the default on Windows and macOS, cannot import a plugin's module by its name."""
    module = getattr(value, "__module__", None) if isinstance(value, FunctionType | type) else None
    if not str(module).startswith(PREFIX) or "<" in value.__qualname__:
        return NotImplemented
    if not (imports := imports_behind(sys.modules.get(str(module)))):
        return NotImplemented
    return _plugin_member, ((imports.place, imports.folders), module, value.__qualname__)


def _import(place: str) -> ModuleType:
    if place.startswith("jdebench."):
        return importlib.import_module(place)
    import numpy as np
    from threadpoolctl import threadpool_limits

    imports = imports_of(place)
    ForkingPickler.reducer_override = _reduce_for_a_pool  # type: ignore[method-assign]
    # Without limits, the last only puts the libraries' thread counts back.
    with restored_settings(imports.settings), np.errstate(), threadpool_limits():
        if not place.endswith(".py"):
            return imports.import_module(place)
        if not (path := Path(imports.place)).is_file():
            raise JdebenchError(f"There is no file {path}. Give the path from the current folder.")
        return imports.load_file(path)


def import_object(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    if not (place and name):
        raise JdebenchError(f"{reference!r} is incomplete. Write path/file.py:name or module:name.")
    try:
        module = _import(place)
    except JdebenchError:
        raise
    except (Exception, SystemExit) as error:
        raise UserCodeError(f"Could not import {place}: {describe_failure(error)}") from error
    if not hasattr(module, name):
        public = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        raise unknown_name(f"name in {place}:", name, public)
    return getattr(module, name)


def _plugin_function(imports: PluginImports, code: Any, namespace: dict, *rest: Any) -> FunctionType:
    namespace["__builtins__"] = imports.builtins
    return FunctionType(code, namespace, *rest)


class _Pickler(cloudpickle.Pickler):
    """Keeps the `import` statements inside a plugin's functions pointed at the plugin's own helpers."""

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        imports = isinstance(value, FunctionType) and imports_behind(value)
        if imports and reduced is not NotImplemented:
            return _plugin_function, (imports, *reduced[1]), *reduced[2:]
        return reduced


def pickled(value: Any) -> bytes:
    """As `cloudpickle.dumps`. A plugin's code travels with it."""
    _Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()
