"""Numba's disk cache, made to notice edits to helpers and constants in other files.

By itself it watches only the file that defines a kernel, and would go on serving the old machine code.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache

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


class HelperAwareCache(FunctionCache):
    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        helpers = hashlib.sha256(b"\0".join(_compiled_in(self._py_func, [], set())))
        # Loading cached code imports its module by name, and two plugins name a shared helper differently.
        return (*super()._index_key(signature, codegen), helpers.hexdigest(), self._py_func.__module__)
