"""The source files that a module can reach through its imports, found without running them."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

#: Every result may depend on these. Other libraries count only for the code that imports them.
NUMERICAL_LIBRARIES = ("llvmlite", "numba", "numpy", "pandas", "scikit-learn", "scipy")
#: No result depends on these, though code that computes may import them.
_PRESENTATION = ("jdebench.report.", "jdebench.cli.")
_LIBRARY_FOLDERS = tuple(
    {sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")}
)


def file_digest(path: str | Path) -> str | None:
    """A hash of the file's content, or None if it cannot be read."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:24]
    except OSError:
        return None


def in_library(path: str | Path) -> bool:
    path = Path(path)
    return "site-packages" in path.parts or any(path.is_relative_to(folder) for folder in _LIBRARY_FOLDERS)


def is_framework(module: str) -> bool:
    return module.partition(".")[0] == "jdebench"


@cache
def library_version(package: str) -> str:
    """The version of the distribution behind an importable top-level name."""
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return ",".join(metadata.version(name) for name in _distributions().get(package, ()))


_distributions = cache(metadata.packages_distributions)


def _spec(module: str) -> ModuleSpec | None:
    parent = module.rpartition(".")[0]
    if not parent or is_framework(module):
        try:
            return find_spec(module)
        except (ImportError, ValueError, AttributeError):
            return None
    # `find_spec` would run the parent package.
    folders = getattr(_spec(parent), "submodule_search_locations", None)
    return PathFinder.find_spec(module.rpartition(".")[2], list(folders)) if folders else None


def _statements(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in body:
        yield node
        if not (isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")):
            for part in ("body", "orelse", "finalbody", "handlers", "cases"):
                yield from _statements(getattr(node, part, ()))


@lru_cache(maxsize=1024)
def _imports(source: bytes) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each import as (module, names taken from it), those inside functions too."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return ()
    found: list[tuple[str, tuple[str, ...]]] = []
    for node in _statements(tree.body):
        if isinstance(node, ast.Import):
            found += [(alias.name, ()) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found.append(("." * node.level + (node.module or ""), tuple(alias.name for alias in node.names)))
    return tuple(found)


class Sources:
    """Gathers files with their digests, and the versions of the installed libraries that they import."""

    def __init__(self, own_package: str = "") -> None:
        #: Followed like source, even where it is installed.
        self._followed = ("jdebench", own_package)
        self._modules: dict[str, bool] = {}
        self.files: dict[str, str | None] = {}
        #: Those of `files` that are no part of jdebench.
        self.user_files: set[str] = set()
        self.libraries: dict[str, str] = {}

    def add_file(self, path: str | Path, package: str = "") -> None:
        if (name := str(path)) in self.files:
            return
        self.files[name] = file_digest(path)
        if not is_framework(package):
            self.user_files.add(name)
        if name.endswith(".py") and self.files[name]:
            for module, names in _imports(Path(path).read_bytes()):
                self.add_import(module, names, package)

    def add_import(self, module: str, names: Iterable[str] = (), package: str = "") -> None:
        try:
            module = resolve_name(module, package)
        except ImportError:
            return
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names or not self.add_module(module, from_user=not is_framework(package)):
            return
        for name in names:
            self.add_module(f"{module}.{name}")

    def add_module(self, module: str, *, from_user: bool = True) -> bool:
        """Add a module and the packages above it. Returns whether it is a package of source files."""
        top = module.partition(".")[0]
        if f"{module}.".startswith(_PRESENTATION):
            return False
        if top not in self._followed:
            if not from_user:
                return False
            origin = getattr(_spec(top), "origin", None)
            if origin and (in_library(origin) or origin in ("built-in", "frozen")):
                self.libraries[top] = "" if top in sys.stdlib_module_names else library_version(top)
                return False
        if module not in self._modules:
            spec = _spec(module)
            self._modules[module] = is_package = bool(spec and spec.submodule_search_locations)
            if parent := module.rpartition(".")[0]:
                self.add_module(parent)
            if spec and spec.has_location and spec.origin:
                self.add_file(spec.origin, module if is_package else parent)
        return self._modules[module]


def named_sources(reference: str) -> Sources:
    """The files behind `path/file.py:name` or `module:name`; none for a built-in name."""
    place = reference.rpartition(":")[0]
    sources = Sources(own_package="" if place.endswith(".py") else place.partition(".")[0])
    path = Path(place).expanduser().resolve()
    # Loading a plugin puts its folder on the path, for the helpers beside it.
    folder = str(path.parent if place.endswith(".py") else Path.cwd())
    search_path = sys.path[:]
    sys.path.append(folder)
    try:
        if place.endswith(".py"):
            sources.add_file(path)
        elif place:
            sources.add_module(place)
    finally:
        sys.path[:] = search_path
    return sources
