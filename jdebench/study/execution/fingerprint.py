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
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any, NamedTuple

from jdebench.contracts.component import Component
from jdebench.contracts.user_code.plugins import imports_of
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


def _imported_names(file: Path, package: str = "") -> Iterator[str]:
    """Every dotted name that the file imports. Relative ones count if its `package` is given."""
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def _built_in_module(name: str) -> tuple[dict[str, str | None], set[str]]:
    """Its file's digest, and the names that it imports; nothing if this names no module."""
    with suppress(ImportError):
        if (spec := find_spec(name)) and spec.origin:
            names = set(_imported_names(Path(spec.origin), spec.parent or ""))
            return {spec.origin: file_digest(spec.origin)}, names
    return {}, set()


def _built_in_files(names: Iterable[str]) -> dict[str, str | None]:
    """The files in methods/ and simulators/ that these names lead to. An edit to another changes nothing."""
    digests, seen, waiting = {}, set(), set(names)
    while waiting:
        seen.add(name := waiting.pop())
        if name.startswith(("jdebench.methods", "jdebench.simulators")):
            file, imported = _built_in_module(name)
            digests.update(file)
            waiting |= {name.rpartition(".")[0], *imported} - seen
    return digests


def _plugin_sources(place: str) -> tuple[set[Path], set[str]]:
    """The plugin's files and the names that they import, including imports inside functions."""
    imports = imports_of(place)
    files, names, waiting = set[Path](), set[str](), set(imports.sources)
    while waiting:
        files.add(file := waiting.pop())
        for name in set(_imported_names(file)) - names:
            names.add(name)
            if spec := imports.find(name.partition(".")[0]):
                waiting |= set(_source_files(spec)) - files
    return files, names


def fingerprint(component: Component, source: Any) -> Fingerprint:
    """`source` is the name that loads the component, or the object."""
    function = inspect.unwrap(component.function)
    files, imported = set(component.depends_on()), set[str]()
    if isinstance(source, str) and ":" in source:
        own, imported = _plugin_sources(source.rpartition(":")[0])
        files |= own or {Path(function.__code__.co_filename)}
    libraries = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names - {"jdebench"}
    libraries.update(NUMERICAL_LIBRARIES)
    digests = {str(file): file_digest(file) for file in files}
    digests |= _built_in_files([function.__module__ or "", *imported])
    for module in _COMPUTING:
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
