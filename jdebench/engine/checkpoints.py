"""Keeping a long run's progress on disk, so that the same run can resume. A lost file only costs time."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.core.files import written_whole


class Checkpoint:
    """Arrays under a name that depends on `facts`, so that no other step can pick them up."""

    def __init__(self, folder: Path | None, *facts: Any) -> None:
        self.path = None
        if folder:
            digest = hashlib.sha256()
            for fact in facts:
                is_array = isinstance(fact, np.ndarray)
                digest.update(fact.tobytes() if is_array else json.dumps(fact, default=str).encode())
            self.path = folder / f"{digest.hexdigest()[:24]}.npz"

    def load(self) -> dict[str, np.ndarray]:
        if not (self.path and self.path.is_file()):
            return {}
        try:
            with self.path.open("rb") as file, np.load(file) as arrays:
                return dict(arrays)
        except (ValueError, EOFError, zipfile.BadZipFile):
            return {}

    def save(self, arrays: Mapping[str, Any]) -> None:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with written_whole(self.path) as draft:
                np.savez(draft, **arrays)
