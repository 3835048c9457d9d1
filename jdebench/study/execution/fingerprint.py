"""A hash of everything that a method or a simulator runs. Stored work is reused only while it is unchanged.

Two views are joined. The files: the component's own, and all that it or the framework code around it can
import. And the live objects: its bytecode, defaults, captured values and the globals that it names. A
function from a notebook has only the second; so has a value read from a file or the environment at import.
"""

import copyreg
import dataclasses
import dis
import hashlib
import os
import random
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
import psutil

from jdebench.core.seeds import derive_seed
from jdebench.kernels.cache import nested_codes

from .sources import NUMERICAL_LIBRARIES, Sources, in_library, is_framework, library_version, named_sources

_ATOMS = (type(None), bool, int, float, complex, str, bytes, range, type(...))
#: Libraries open these from C, where `inputs` cannot see it. So a file counts if the code spells its name.
_OPENED_UNSEEN = (
    *(".h5", ".h5ad", ".hdf5", ".loom", ".nc"),
    *(".arrow", ".feather", ".parquet", ".db", ".duckdb", ".sqlite", ".sqlite3"),
)


class Fingerprint(NamedTuple):
    digest: str
    #: Each source file with the digest of its content.
    files: dict[str, str | None]
    user_files: frozenset[str]
    #: The user's modules that the live objects come from.
    modules: frozenset[str]

    @property
    def owners(self) -> frozenset[str]:
        return self.user_files | self.modules


def _imports(code: CodeType) -> Iterator[tuple[str, tuple[str, ...]]]:
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            yield "." * level.argval + step.argval, names.argval or ()


class _Walk:
    """Describes live objects as nested JSON-like values, and notes the modules met on the way."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.user_modules: set[str] = set()
        self.file_names: set[str] = set()
        #: Whether some object keeps state that cannot be read.
        self.opaque = False
        self._seen: dict[int, tuple[int, Any]] = {}

    def _is_users(self, name: str | None) -> bool:
        module, name = sys.modules.get(name or ""), name or ""
        file = getattr(module, "__file__", None)
        if name.partition(".")[0] in sys.stdlib_module_names and name != "__main__":
            return False
        if is_framework(name) or (name != "__main__" and file and (in_library(file) or file[-3:] != ".py")):
            self.sources.add_module(name)
            return False
        self.user_modules.add(name)
        return True

    def whole(self, value: Any) -> Any:
        try:
            return derive_seed(self.describe(value))
        except RecursionError:
            return uuid.uuid4().hex

    def describe(self, value: Any) -> Any:
        if isinstance(value, str | PurePath) and str(value).lower().endswith(_OPENED_UNSEEN):
            self.file_names.add(str(value))
        if type(value) in _ATOMS:
            return repr(value)
        if type(value) is tuple:
            return [self.describe(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(derive_seed(self.describe(item)) for item in sorted(value, key=repr))
        if id(value) in self._seen:
            return ["again", self._seen[id(value)][0]]
        self._seen[id(value)] = len(self._seen), value
        return self._describe_once(value)

    def _describe_once(self, value: Any) -> Any:
        if type(value) is list:
            return ["list", self.describe(tuple(value))]
        if type(value) is dict:
            return ["dict", self.describe(tuple(value.items()))]
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, CodeType):
            parts = ("co_code", "co_exceptiontable", "co_consts", "co_names", "co_varnames", "co_argcount")
            return self.describe(tuple(getattr(value, part) for part in parts))
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            return self._members(value) if self._is_users(value.__name__) else value.__name__
        if isinstance(value, type):
            if self._is_users(value.__module__):
                return [self.describe(value.__bases__), self._members(value)]
            return f"{value.__module__}.{value.__qualname__}"
        if isinstance(value, property):
            return self.describe((value.fget, value.fset))
        if is_framework(type(value).__module__) and dataclasses.is_dataclass(value):
            # Its other attributes are caches.
            return self.describe((type(value), *(getattr(value, f.name) for f in dataclasses.fields(value))))
        if type(value).__module__.startswith(("numba.", "functools", "builtins")):
            # Compiled and cached functions pickle as a name or a random id, which says nothing of their code.
            compiled = getattr(value, "_dispatcher", value)
            if inner := getattr(compiled, "py_func", None) or getattr(value, "__wrapped__", None):
                bound = getattr(value, "args", None), getattr(value, "keywords", None)
                return self.describe((type(value), inner, getattr(compiled, "targetoptions", None), *bound))
        return self._instance(value)

    def _members(self, owner: Any) -> Any:
        skipped = ("_abc_impl", "__builtins__", "__dict__", "__weakref__")
        members = [(k, v) for k, v in vars(owner).items() if k[:2] != "__" or isinstance(v, FunctionType)]
        return self.describe(tuple(member for member in members if member[0] not in skipped))

    def _function(self, function: FunctionType) -> Any:
        captured = []
        for cell in function.__closure__ or ():
            try:
                captured.append(cell.cell_contents)
            except ValueError:
                captured.append(None)
        home = function.__globals__
        if not self._is_users(home.get("__name__")):
            # A library's wrapper may have captured the user's function or values.
            return [f"{function.__module__}.{function.__qualname__}", self.describe(tuple(captured))]
        codes = nested_codes(function.__code__)
        names = dict.fromkeys(name for code in codes for name in code.co_names)
        used = [(name, home[name]) for name in names if name in home and name != "__name__"]
        if any(value is sys.modules["jdebench"] for _, value in used):
            package = sys.modules["jdebench"]
            used += [(name, getattr(package, name)) for name in names if name in package.__all__]
        for code in codes:
            for module, taken in _imports(code):
                self.sources.add_import(module, taken, home.get("__package__") or "")
        own = (function.__code__, function.__defaults__, function.__kwdefaults__, vars(function))
        return self.describe((*own, *captured, *used))

    def _instance(self, value: Any) -> Any:
        if value is np.random.mtrand._rand or value is random._inst:
            return "the global generator, which each replicate seeds"
        if isinstance(value, np.ufunc):
            # One made by `frompyfunc` hides its Python function.
            self.opaque |= "O" * value.nin + "->" + "O" * value.nout == "".join(value.types)
            return value.__name__
        try:
            special = copyreg.dispatch_table.get(type(value))
            reduced = special(value) if special else value.__reduce_ex__(4)
        except Exception:
            # Locks, open files and the like. Descriptors of a class hold no state of their own.
            self.opaque |= not hasattr(value, "__get__")
            return [self.describe(type(value)), self.describe(getattr(value, "__dict__", None))]
        if isinstance(reduced, str):
            return reduced
        return self.describe(tuple(tuple(part) if isinstance(part, Iterator) else part for part in reduced))


def digest(*parts: Any) -> str:
    return f"{derive_seed(*parts):016x}"


def value_digest(value: Any) -> str:
    """A hash of settings, which from Python may hold arrays, functions or other objects."""
    walk = _Walk(Sources())
    return digest(walk.whole(value), uuid.uuid4().hex if walk.opaque else None)


def _outdated_process(sources: Sources) -> float | None:
    """A mark of this process if jdebench was edited after it began, since it may still run the old code."""
    began = psutil.Process().create_time()
    edited = (Path(file).stat().st_mtime > began for file in sources.files.keys() - sources.user_files)
    return began if any(edited) else None


def fingerprint(component: Any, source: Any, runner: str, *, in_this_process: bool = False) -> Fingerprint:
    """`source` is the name that loads the component, or the object; `runner` is the module that calls it."""
    by_name = isinstance(source, str)
    sources = named_sources(source) if by_name else Sources()
    sources.add_module(runner)
    for file in component.depends_on():
        sources.add_file(file)
    walk = _Walk(sources)
    live = walk.whole(dataclasses.replace(component, chosen={}))
    if by_name:
        for name in sorted(walk.user_modules):
            if file := getattr(sys.modules.get(name), "__file__", None):
                sources.add_file(file, sys.modules[name].__package__ or "")
    folders = {Path.cwd(), *(Path(file).parent for file in sources.user_files)}
    for path in {folder / os.path.expanduser(name) for folder in folders for name in walk.file_names}:  # noqa: PTH111
        if os.path.isfile(path):  # noqa: PTH113 (neither ever raises)
            sources.add_file(path)
    versions = {name: library_version(name) for name in NUMERICAL_LIBRARIES} | sources.libraries
    # A worker loads a named component afresh, so state that we cannot read is not in play there.
    unknown_state = uuid.uuid4().hex if walk.opaque and not by_name else None
    outdated = _outdated_process(sources) if in_this_process else None
    contents = sorted(content or "" for content in sources.files.values())
    return Fingerprint(
        digest(live, contents, versions, sys.version_info[:2], unknown_state, outdated),
        sources.files,
        frozenset(sources.user_files),
        frozenset(walk.user_modules),
    )
