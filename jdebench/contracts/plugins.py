"""Importing the object named `path/file.py:name` or `module:name`, and sending it to another process."""

import importlib
import io
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from jdebench.core.errors import JdebenchError, UserCodeError, describe_failure, unknown_name

from .imports import PluginImports, restored_search_path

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


def _import(place: str) -> ModuleType:
    if place.startswith("jdebench."):
        return importlib.import_module(place)
    import numpy as np

    imports = imports_of(place)
    with restored_search_path(), np.errstate():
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
        imports = isinstance(value, FunctionType) and getattr(value, "__builtins__", {}).get("__plugin__")
        if imports and reduced is not NotImplemented:
            return _plugin_function, (imports, *reduced[1]), *reduced[2:]
        return reduced


def pickled(value: Any) -> bytes:
    """As `cloudpickle.dumps`. A plugin's code travels with it."""
    _Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()
