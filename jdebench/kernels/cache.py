"""Numba's disk cache, made to notice edits to helpers and constants in other files.

By itself it watches only the file that defines a kernel, and would go on serving the old machine code.
A cache that is full or damaged costs only a compilation.
"""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile

_LIBRARIES = ("numba", "numpy", "llvmlite", "math")


def nested_codes(code: CodeType) -> list[CodeType]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [code, *(nested for part in inner for nested in nested_codes(part))]


def _compiled_in(value: Any, names: list[str], seen: set[int]) -> Iterator[bytes]:
    """What Numba freezes into a kernel that uses `value`. `names` are the attributes that it may take."""
    value = getattr(value, "py_func", None) or getattr(value, "__wrapped__", value)
    if isinstance(value, int | float | complex | str | np.generic):
        yield repr(value).encode()
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, tuple):
        for item in value:
            yield from _compiled_in(item, names, seen)
    elif isinstance(value, ModuleType) and value.__name__.partition(".")[0] not in _LIBRARIES:
        for name in names:
            if name in vars(value):
                yield from _compiled_in(vars(value)[name], [other for other in names if other != name], seen)
    elif isinstance(value, FunctionType) and id(value) not in seen:
        seen.add(id(value))
        if (value.__module__ or "").partition(".")[0] in _LIBRARIES:
            return
        codes, file = nested_codes(value.__code__), Path(value.__code__.co_filename)
        names = [name for code in codes for name in code.co_names]
        yield from (code.co_code for code in codes)
        yield file.read_bytes() if file.is_file() else b""
        used = [value.__globals__.get(name) for name in names] + [code.co_consts for code in codes]
        used += [cell.cell_contents for cell in value.__closure__ or ()]
        yield from _compiled_in(tuple(used), names, seen)


class _CheckedFiles(IndexDataCacheFile):
    """Each entry has a checksum, since damaged machine code would crash or give wrong numbers.

    It also holds its key: Numba writes the index first, so after a failed write, or a race between two
    processes, the index points at another entry's code.
    """

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):  # A damaged pickle can raise anything.
            return dict(super()._load_index())
        return {}

    def save(self, key: Any, data: Any) -> None:
        entry = self._dump((key, data))
        super().save(key, (hashlib.sha256(entry).digest(), entry))

    def load(self, key: Any) -> Any:
        with suppress(Exception):
            checksum, entry = super().load(key)
            if hashlib.sha256(entry).digest() == checksum:
                saved_key, data = pickle.loads(entry)
                return data if saved_key == key else None
        return None


class HelperAwareCache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        helpers = hashlib.sha256(b"\0".join(_compiled_in(self._py_func, [], set())))
        # Loading cached code imports its module by name, and two plugins name a shared helper differently.
        return (*super()._index_key(signature, codegen), helpers.hexdigest(), self._py_func.__module__)
