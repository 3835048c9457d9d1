"""Making sure that a plugin named by file runs as it is on disk now, and not as it once was imported."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path

from .sources import in_library, named_sources

_imported: dict[str, str | None] = {}


def drop_bytecode(files: Iterable[str]) -> None:
    """Python trusts its bytecode while a file keeps its size and the second of its last change."""
    for file in files:
        if file.endswith(".py") and not in_library(file):
            with suppress(OSError):
                Path(cache_from_source(file)).unlink()


def forget_if_edited(reference: str) -> None:
    """In a long session, unload a plugin and its helpers if any of them changed since its last study."""
    sources = named_sources(reference)
    current = {file: sources.files[file] for file in sources.user_files}
    drop_bytecode(current)
    if any(_imported.get(file, digest) != digest for file, digest in current.items()):
        invalidate_caches()
        for name, module in list(sys.modules.items()):
            if name != "__main__" and getattr(module, "__dict__", {}).get("__file__") in current:
                del sys.modules[name]
    _imported.update(current)
