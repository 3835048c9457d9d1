"""A plugin's own imports, kept apart from the host's and from every other plugin's.

The plugin's modules run with an `__import__` of their own. It loads the user's source files under a prefix
that only this plugin has, without bytecode files, and leaves installed libraries to Python.
"""

import builtins
import hashlib
import importlib
import sys
import sysconfig
import threading
from collections.abc import Callable, Sequence
from functools import partial
from importlib import machinery
from importlib.util import module_from_spec, resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from .process_state import Settings, hosts_search_path, restored_settings

PREFIX = "jdebench_plugin_"
_LIBRARY_FOLDERS = {sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")}
_NUMBA_DECORATORS = ("jit", "njit", "vectorize", "guvectorize", "cfunc")


def in_library(path: str | Path) -> bool:
    path = Path(path)
    installed = {"site-packages", "dist-packages"}.intersection(path.parts)
    return bool(installed) or any(map(path.is_relative_to, _LIBRARY_FOLDERS))


def _find(name: str, folders: Sequence[str]) -> machinery.ModuleSpec | None:
    """Python's own finders remember a folder's listing, and would miss a new file."""
    sources = machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES
    compiled = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
    specs = filter(None, (machinery.FileFinder(one, compiled, sources).find_spec(name) for one in folders))
    # A folder without __init__.py is a package only if nothing else has its name.
    return min(specs, key=lambda spec: spec.origin is None, default=None)


def _has_compiled_parts(spec: machinery.ModuleSpec) -> bool:
    pattern = "*" + machinery.EXTENSION_SUFFIXES[-1]
    return any(any(Path(folder).rglob(pattern)) for folder in spec.submodule_search_locations or ())


def _without_cache(decorator: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    """Numba's disk cache misses edits to a helper or a constant in another file."""
    return decorator(*args, **options | {"cache": False})


def _with_replacements(module: ModuleType, **replacements: Any) -> ModuleType:
    view = ModuleType(module.__name__)
    vars(view).update(replacements, __spec__=module.__spec__, __getattr__=partial(getattr, module))
    return view


class PluginImports:
    """The modules of one plugin. `place` names the plugin, and its helpers are in `folders`."""

    def __init__(self, place: str, folders: Sequence[str]) -> None:
        self.place, self.folders = place, list(folders)
        # The same in every process, since the cache of `jdebench.kernels.kernel` records a module's name.
        self.prefix = PREFIX + hashlib.blake2b(place.encode(errors="replace"), digest_size=6).hexdigest()
        self.builtins = vars(builtins) | {"__import__": self._import_statement, "__plugin__": self}
        #: The source files that have run, with their content.
        self.sources: dict[Path, bytes] = {}
        #: What the plugin has changed of the process's settings, such as the working folder.
        self.settings: Settings = {}
        self._modules: dict[str, ModuleType] = {}
        self._lock = threading.RLock()
        self._modules[""] = sys.modules[self.prefix] = root = ModuleType(self.prefix)
        cloudpickle.register_pickle_by_value(root)

    def __reduce__(self) -> tuple[Any, ...]:
        return PluginImports, (self.place, self.folders), {"settings": self.settings}

    def _adopt_added_folders(self) -> list[str]:
        """Keep the folders that the plugin has put on `sys.path`, and return the host's own."""
        hosts = hosts_search_path()
        added = [str(Path(entry).resolve()) for entry in sys.path if entry not in hosts]
        self.folders[:0] = [folder for folder in added if folder not in self.folders]
        return hosts

    def find(self, name: str) -> machinery.ModuleSpec | None:
        """The user's module of this name; None for an installed library, or if there is no such module."""
        parent, _, last = name.rpartition(".")
        if parent:
            package = self.find(parent)
            return package and _find(f"{self.prefix}.{name}", package.submodule_search_locations or ())
        if last == "jdebench" or last in sys.stdlib_module_names:
            return None
        hosts = self._adopt_added_folders()
        libraries = [str(entry) for entry in hosts if in_library(entry)]
        # The plugin's own folder comes after the libraries, so that dcor.py may import dcor.
        own = [*self.folders[:-1], *libraries, self.folders[-1]]
        spec = _find(f"{self.prefix}.{name}", [*own, *(str(Path(entry).resolve()) for entry in hosts)])
        if spec is None or in_library(spec.origin or "") or _has_compiled_parts(spec):
            return None
        if spec.origin:
            return spec
        # A plain folder gives way to an installed package, an editable one too.
        others = (finder for finder in sys.meta_path if finder is not machinery.PathFinder)
        return None if _find(name, libraries) or any(one.find_spec(name, None) for one in others) else spec

    def _run(self, name: str, spec: machinery.ModuleSpec) -> ModuleType:
        module = self._modules[name] = sys.modules[spec.name] = module_from_spec(spec)
        vars(module)["__builtins__"] = self.builtins
        try:
            if spec.origin and spec.origin.endswith(".py"):
                source = self.sources[Path(spec.origin)] = Path(spec.origin).read_bytes()
                exec(compile(source, spec.origin, "exec"), vars(module))
                self._adopt_added_folders()
            elif spec.loader:
                spec.loader.exec_module(module)
        except BaseException:
            del self._modules[name], sys.modules[spec.name]
            raise
        return module

    def load_file(self, path: Path) -> ModuleType:
        with self._lock:
            name = "__plugin__"
            spec = spec_from_file_location(f"{self.prefix}.{name}", path)
            return self._modules.get(name) or self._run(name, spec)  # type: ignore[arg-type]

    def import_module(self, name: str, package: str | None = None) -> ModuleType:
        """As `importlib.import_module`."""
        name = resolve_name(name, package)
        name = "" if name == self.prefix else name.removeprefix(f"{self.prefix}.")
        parent, _, last = name.rpartition(".")
        with self._lock:
            is_own = not parent or self.import_module(parent).__name__.startswith(self.prefix)
            if name in self._modules:
                return self._modules[name]
            if is_own and (spec := self.find(name)):
                setattr(self._modules[parent], last, self._run(name, spec))
                return self._modules[name]
        if is_own and parent:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return self._modules.setdefault(name, self._import_library(name))

    def _import_library(self, name: str) -> ModuleType:
        with restored_settings():
            if name not in sys.modules and _find(name, self.folders):
                sys.path.extend(self.folders)  # A package with compiled parts needs its true name.
            module = importlib.import_module(name)
        if name == "importlib":
            return _with_replacements(module, import_module=self.import_module)
        if name == "numba":
            uncached = {key: partial(_without_cache, getattr(module, key)) for key in _NUMBA_DECORATORS}
            return _with_replacements(module, **uncached)
        return module

    def _import_statement(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if fromlist == [] and globals is locals is not None:
            # Compiled code, such as pickle's, calls so, and then looks the name up in `sys.modules`.
            return builtins.__import__(name)
        module = self.import_module("." * level + name, globals["__package__"] if level else None)
        if not fromlist:
            return self.import_module(name.partition(".")[0])
        for member in getattr(module, "__all__", ()) if "*" in fromlist else fromlist:
            try:
                if not hasattr(module, member):
                    self.import_module(f"{module.__name__}.{member}")
            except ModuleNotFoundError as error:
                # If the member itself is missing, the statement goes on to say so.
                if (error.name or "").rpartition(".")[2] != member:
                    raise
        return module


def imports_behind(defined: object) -> PluginImports | None:
    """The plugin that a function or a module belongs to, if any."""
    return getattr(defined, "__builtins__", {}).get("__plugin__")
