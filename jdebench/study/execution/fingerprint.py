"""What can be known of a method or a simulator without running it. It is part of each stored result's key.

It need not be complete, since a user's code is also rechecked on a stored replicate. It is there for what
one replicate can miss, such as an edit to a branch that is rarely taken.
"""

import ast
import dataclasses
import inspect
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from jdebench.contracts.component import Component
from jdebench.contracts.plugins import imports_of
from jdebench.study.machine import NUMERICAL_LIBRARIES

from .digests import ValueDigest, digest, file_digest

#: The parts of jdebench that any result depends on. File readers count through the data that they return.
_COMPUTING = (
    *("core", "kernels", "contracts", "engine", "programs", "simulation", "evaluation"),
    *("preprocess.scale", "study.execution.replicate"),
)


class Fingerprint(NamedTuple):
    digest: str
    #: Each source file with the digest of its content.
    files: dict[str, str | None]
    #: The user's modules that its live objects come from.
    modules: set[str]
    #: Paths that its code spells out, and that may be input files.
    paths: frozenset[str]


def existing_paths(names: Iterable[str]) -> frozenset[str]:
    # These two functions never raise, whatever the text.
    return frozenset(filter(os.path.exists, map(os.path.expanduser, names)))


def _source_files(spec: Any) -> list[Path]:
    folders = spec.submodule_search_locations
    return [file for one in folders for file in Path(one).rglob("*.py")] if folders else [Path(spec.origin)]


@cache
def _own_files(module: str) -> dict[str, str | None]:
    """Read once, since this process goes on running the code that it first imported."""
    return {str(file): file_digest(file) for file in _source_files(find_spec(f"jdebench.{module}"))}


@cache
def library_version(name: str) -> str:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(name)
    return ""


def _imported_names(file: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _plugin_sources(place: str) -> tuple[set[Path], set[str]]:
    """The plugin's files and the libraries that they import, including imports inside functions."""
    imports = imports_of(place)
    files, names, waiting = set[Path](), set[str](), set(imports.sources)
    while waiting:
        files.add(file := waiting.pop())
        for name in set(_imported_names(file)) - names:
            names.add(name)
            if spec := imports.find(name):
                waiting |= set(_source_files(spec)) - files
    return files, names - sys.stdlib_module_names - {"jdebench"}


def fingerprint(component: Component, source: Any, kind: str) -> Fingerprint:
    """`source` is the name that loads the component, or the object; `kind` is "method" or "simulator"."""
    files, libraries = set(component.depends_on()), set(NUMERICAL_LIBRARIES)
    if isinstance(source, str) and ":" in source:
        own, imported = _plugin_sources(source.rpartition(":")[0])
        files |= own or {Path(inspect.unwrap(component.function).__code__.co_filename)}
        libraries |= imported
    digests = {str(file): file_digest(file) for file in files}
    for module in (*_COMPUTING, f"{kind}s"):
        digests |= _own_files(module)
    live = ValueDigest(dataclasses.replace(component, chosen={}))
    beside = [str(folder / text) for folder in {file.parent for file in files} for text in live.texts]
    versions = {name: library_version(name) for name in libraries}
    contents = sorted(content or "" for content in digests.values())
    return Fingerprint(
        digest(live.digest, contents, versions, sys.version_info[:2]),
        digests,
        live.modules,
        frozenset() if component.is_built_in else existing_paths([*live.texts, *beside]),
    )
