"""Hashes of files, and of live values such as settings, data and a notebook's functions."""

import copyreg
import dataclasses
import hashlib
import os
import random
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from jdebench.contracts.user_code.imports import in_library
from jdebench.core.seeds import derive_seed
from jdebench.kernels.cache import nested_codes

_ATOMS = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_CODE_PARTS = ("co_code", "co_exceptiontable", "co_consts", "co_names", "co_varnames", "co_argcount")


def digest(*parts: Any) -> str:
    return f"{derive_seed(*parts):016x}"


@lru_cache(maxsize=4096)
def _content_digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


def file_digest(name: str | Path) -> str | None:
    """A hash of the file's content, or None if there is no such file to read."""
    with suppress(OSError):
        if (path := Path(name).absolute()).is_file():
            status = path.stat()
            return _content_digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None


class ValueDigest:
    """A hash of a value. For a user's function, it covers the code and every value that the code names."""

    def __init__(self, value: Any) -> None:
        #: The user's modules, and the texts and paths, that the value leads to.
        self.modules: set[str] = set()
        self.texts: set[str] = set()
        self._seen: dict[int, tuple[int, Any]] = {}
        try:
            self.digest = digest(self._describe(value))
        except RecursionError:
            self.digest = uuid.uuid4().hex

    def _is_users(self, name: str | None) -> bool:
        name = name or ""
        file = getattr(sys.modules.get(name), "__file__", None)
        is_known = name.partition(".")[0] in {"jdebench", *sys.stdlib_module_names}
        if name != "__main__" and (is_known or (file and (in_library(file) or not file.endswith(".py")))):
            return False
        self.modules.add(name)
        return True

    def _describe(self, value: Any) -> Any:
        """The value as nested lists of text, the same in every process."""
        if isinstance(value, str | PurePath):
            self.texts.add(os.fspath(value))
        if type(value) in _ATOMS:
            return repr(value)
        if type(value) is tuple:
            return [self._describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(digest(self._describe(item)) for item in sorted(value, key=repr))
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if id(value) in self._seen:
            return ["again", self._seen[id(value)][0]]
        self._seen[id(value)] = len(self._seen), value
        return self._describe(self._parts(value))

    def _parts(self, value: Any) -> Any:
        if type(value) in (list, dict):
            return type(value).__name__, *(value.items() if type(value) is dict else value)
        if isinstance(value, CodeType):
            return tuple(getattr(value, part) for part in _CODE_PARTS)
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, ModuleType | type):
            module = value.__module__ if isinstance(value, type) else value.__name__
            if not self._is_users(module):
                return f"{module}.{value.__name__}"
            members = [(k, v) for k, v in vars(value).items() if k[:2] != "__" or isinstance(v, FunctionType)]
            return getattr(value, "__bases__", ()), *members
        if isinstance(value, property):
            return value.fget, value.fset
        if type(value).__module__.startswith("jdebench.") and dataclasses.is_dataclass(value):
            # Its other attributes are caches.
            return type(value), *(getattr(value, field.name) for field in dataclasses.fields(value))
        if type(value).__module__.startswith(("numba.", "functools", "builtins")):
            # Compiled and cached functions pickle as a name or a random id, which says nothing of their code.
            inner = getattr(value, "py_func", None) or getattr(value, "__wrapped__", None)
            if inner:
                return inner, *(getattr(value, name, None) for name in ("targetoptions", "args", "keywords"))
        if value is np.random.mtrand._rand or value is random._inst:
            return "a global generator, which each replicate seeds"
        try:
            special = copyreg.dispatch_table.get(type(value))
            reduced = special(value) if special else value.__reduce_ex__(4)
        except Exception:  # A lock, an open file or the like. Rechecking a replicate covers its state.
            return type(value), getattr(value, "__dict__", None)
        if isinstance(reduced, str):
            return reduced
        return tuple(tuple(part) if isinstance(part, Iterator) else part for part in reduced)

    def _function_parts(self, function: FunctionType) -> tuple[Any, ...]:
        captured = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):
                captured.append(cell.cell_contents)
        home = function.__globals__
        if not self._is_users(home.get("__name__")):
            # A library's wrapper may have captured the user's function or values.
            return f"{function.__module__}.{function.__qualname__}", *captured
        names = dict.fromkeys(name for code in nested_codes(function.__code__) for name in code.co_names)
        used = [(name, home[name]) for name in names if name in home and name[:2] != "__"]
        own = function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
        return *own, *captured, *used


def value_digest(value: Any) -> str:
    return ValueDigest(value).digest
