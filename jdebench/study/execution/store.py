"""Finished work, kept so that nothing is computed twice.

A key (scenario, seed, method, settings, code) is a folder of small files, each renamed into place whole and
never changed. So a kill leaves no half-written result, and any number of studies may share one store.
"""

import base64
import json
import shlex
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError

from .sources import file_digest

FORMAT = 1
#: The most finished work that a kill can cost.
FLUSH_SECONDS = 0.5


class Outcome(NamedTuple):
    """One method on one replicate."""

    replicate: int
    status: Literal["ok", "skipped", "failed"]
    cause: str = ""
    #: By level, then by name.
    metrics: dict[str, dict[str, float]] | None = None
    #: By level: the packed curve, and the counts of planted and of null units.
    roc: dict[str, tuple[str, int, int]] | None = None
    #: The data set's mode, sizes and notes.
    facts: dict[str, Any] | None = None
    #: Files read, with their digests.
    inputs: dict[str, str | None] | None = None
    machine: str = ""
    #: The invocation that computed it. Later ones sort later.
    run: str = ""
    #: What a pair method's gene-level power needs, should a later study ask for it.
    awaiting_null: list[list[float]] | None = None


def pack(curve: np.ndarray) -> str:
    return base64.b64encode(curve.astype("<f4").tobytes()).decode()


def unpack(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<f4")


def new_run_id() -> str:
    return f"{time.time_ns():020d}-{uuid.uuid4().hex[:8]}"


class Store:
    """The store as one invocation sees it: its own outcomes, and earlier ones that are still valid."""

    def __init__(self, folder: Path, run: str, *, reuse: bool = True) -> None:
        self.folder, self.run, self.reuse = folder / f"v{FORMAT}", run, reuse
        self._digest = cache(file_digest)
        self._waiting: dict[str, list[Outcome]] = defaultdict(list)
        self._flushed = time.monotonic()

    def changed_inputs(self, outcome: Outcome) -> list[str]:
        return [path for path, digest in (outcome.inputs or {}).items() if self._digest(path) != digest]

    def _outcomes(self, key: str) -> Iterable[Outcome]:
        for file in (self.folder / key[:2] / key).glob("*.json"):
            # A power cut can leave an empty file. Its work is simply done again.
            with suppress(ValueError, TypeError, OSError):
                yield from [Outcome(*fields) for fields in json.loads(file.read_bytes())]

    def read(self, key: str) -> dict[int, Outcome]:
        """By replicate. A failure counts only for the run that met it: the next one tries again."""
        usable = [
            outcome
            for outcome in self._outcomes(key)
            if outcome.run == self.run
            or (self.reuse and outcome.status != "failed" and not self.changed_inputs(outcome))
        ]
        usable.sort(key=lambda outcome: (outcome.run == self.run, outcome.status != "failed", outcome.run))
        return {outcome.replicate: outcome for outcome in usable}

    def add(self, key: str, outcome: Outcome) -> None:
        self._waiting[key].append(outcome._replace(run=self.run))

    def flush_if_due(self) -> None:
        if time.monotonic() - self._flushed >= FLUSH_SECONDS:
            self.flush()

    def _write(self, folder: Path) -> None:
        for key in list(self._waiting):
            file = folder / key[:2] / key / f"{uuid.uuid4().hex}.json"
            draft = file.with_suffix(".part")
            file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_text(json.dumps(self._waiting[key]), encoding="utf-8")
            draft.replace(file)
            del self._waiting[key]

    def flush(self) -> None:
        """If the disk is full, the study stops here: computing what cannot be kept would waste the time."""
        try:
            self._write(self.folder)
        except OSError as error:
            rescue = ""
            with suppress(OSError):
                self._write(spare := Path(tempfile.mkdtemp(prefix="jdebench-store-")))
                command = shlex.join(["cp", "-r", f"{spare}/.", str(self.folder)])
                rescue = f" The last results went elsewhere; to keep them, first run: {command}"
            self._waiting.clear()
            raise JdebenchError(
                f"Cannot write to the store {self.folder.parent}: {error.strerror}. What was stored is safe. "
                f"Mend that and repeat the command to resume, or set outputs=DIR.{rescue}"
            ) from error
        self._flushed = time.monotonic()
