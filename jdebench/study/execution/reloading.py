"""Making sure that a plugin named by file runs as it is on disk now, and not as it once was imported."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, Literal

from jdebench.contracts.catalog import load_method, load_simulator

from .inputs import Inputs, forget_changed_reads
from .sources import in_library, named_sources
from .user_kernels import compiled_afresh

_imported: dict[str, str | None] = {}


def _drop_bytecode(files: Iterable[str]) -> None:
    """Python trusts its bytecode while a file keeps its size and the second of its last change."""
    for file in files:
        if file.endswith(".py") and not in_library(file):
            with suppress(OSError):
                Path(cache_from_source(file)).unlink()


def load_fresh(kind: Literal["method", "simulator"], source: Any) -> Any:
    """Load a plugin anew if it, a helper or a file that it read has changed since this process last did."""
    load = load_method if kind == "method" else load_simulator
    if not isinstance(source, str) or ":" not in source:
        return load(source)
    sources = named_sources(source)
    current = {file: sources.files[file] for file in sources.user_files}
    _drop_bytecode(current)
    edited = any(_imported.get(file, digest) != digest for file, digest in current.items())
    if forget_changed_reads(current) or edited:
        invalidate_caches()
        for name, module in list(sys.modules.items()):
            if name != "__main__" and getattr(module, "__dict__", {}).get("__file__") in current:
                del sys.modules[name]
    _imported.update(current)
    with Inputs(current, {}, ignored=sources.files).watching(), compiled_afresh():
        return load(source)
