"""Finished work, kept so that nothing is computed twice.

A key (scenario, seed, method, settings, code) is a folder of small files, each named by its checksum and
never changed. So a kill or a bad disk leaves no wrong result, and any number of studies may share one store.

No key can hold all that a user's code depends on. So what an earlier run stored of such code is reused only
after this run has computed one of those replicates again, and found the same data and scores. Each run
chooses a replicate that has been rechecked least often.
"""

import base64
import json
import os
import tempfile
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text
from jdebench.core.processes import command_line

from .digests import digest, file_digest

FORMAT = 2
#: The most finished work that a kill can cost.
FLUSH_SECONDS = 0.5


class Outcome(NamedTuple):
    """One method on one replicate."""

    replicate: int
    status: Literal["ok", "skipped", "failed"]
    cause: str = ""
    #: By level, then by name.
    metrics: dict[str, dict[str, float]] | None = None
    #: By level: the packed curve, and the counts of planted and of null scores.
    roc: dict[str, tuple[str, int, int]] | None = None
    #: The data set's mode, sizes and notes.
    facts: dict[str, Any] | None = None
    #: The files that its settings or its code name, with their digests.
    inputs: dict[str, str | None] | None = None
    machine: str = ""
    #: The invocation that computed it. Later ones sort later.
    run: str = ""
    #: Whether a pair method's gene-level power is still to be measured, should a later study ask for it.
    awaiting_null: bool = False
    #: Of the data and the raw scores. Empty where only built-in code and no input file is involved.
    checksum: str = ""
    #: Whether it was computed to be compared with a stored one.
    recheck: bool = False
    #: By level, then by name: the other packed curves.
    curves: dict[str, dict[str, str]] | None = None
    #: How many warnings the method gave.
    warnings: int = 0
    first_warning: str = ""


def pack(curve: np.ndarray) -> str:
    return base64.b64encode(curve.astype("<f4").tobytes()).decode()


def unpack(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), "<f4")


def new_run_id() -> str:
    return f"{time.time_ns():020d}-{uuid.uuid4().hex[:8]}"


def _read_files(folder: Path) -> Iterable[Outcome]:
    """The work in a damaged file is simply done again."""
    for file in folder.glob("*.json"):
        with suppress(ValueError, TypeError, OSError):
            if digest(text := file.read_text(encoding="utf-8")) == file.stem:
                yield from [Outcome(*fields) for fields in json.loads(text)]


def _agreement(stored: list[Outcome], fresh: list[Outcome]) -> set[bool]:
    """For the replicates that have a checksum in both lists, whether it is the same."""
    now = {one.replicate: one.checksum for one in fresh if one.checksum}
    return {now[was.replicate] == was.checksum for was in stored if was.checksum and was.replicate in now}


def _needs_recheck(outcomes: list[Outcome]) -> bool:
    return any(outcome.checksum for outcome in outcomes)


class Store:
    """The store as one invocation sees it: its own outcomes, and earlier ones that are still valid."""

    def __init__(self, folder: Path, run: str, *, reuse: bool = True) -> None:
        self.folder, self.run, self.reuse = folder / f"v{FORMAT}", run, reuse
        self._waiting: dict[str, list[Outcome]] = defaultdict(list)
        self._flushed = time.monotonic()

    def changed_inputs(self, outcome: Outcome) -> list[str]:
        return [path for path, known in (outcome.inputs or {}).items() if file_digest(path) != known]

    def _folder(self, key: str) -> Path:
        return self.folder / key[:2] / key

    def _by_run(self, key: str) -> tuple[list[Outcome], dict[str, list[Outcome]], Counter[int]]:
        """This run's outcomes, those of earlier runs, and how often each replicate has been rechecked.

        Earlier failures are left out, to be tried again.
        """
        own, valid, earlier = [], [], defaultdict(list)
        distrusted = {file.stem for file in self._folder(key).glob("*.distrusted")}
        for outcome in _read_files(self._folder(key)):
            if outcome.run == self.run:
                own.append(outcome)
            elif not self.reuse or outcome.status == "failed" or outcome.run in distrusted:
                continue
            elif not self.changed_inputs(outcome):
                valid.append(outcome)
        known, rechecks = set(), Counter[int]()
        for outcome in sorted(valid, key=lambda one: (one.recheck, one.run)):
            if outcome.recheck and (outcome.replicate, outcome.checksum) in known:
                rechecks[outcome.replicate] += 1
            else:
                known.add((outcome.replicate, outcome.checksum))
                earlier[outcome.run].append(outcome)
        return own, earlier, rechecks

    def to_recheck(self, key: str, replicates: int) -> set[int]:
        """Of these first replicates, one for each earlier run that needs a recheck."""
        _, earlier, rechecks = self._by_run(key)
        chosen = set()
        for outcomes in earlier.values():
            if wanted := [one for one in outcomes if one.checksum and one.replicate < replicates]:
                ranks = ((one.status != "ok", rechecks[one.replicate], one.replicate) for one in wanted)
                chosen.add(min(ranks)[-1])
        return chosen

    def refuted_runs(self, key: str) -> set[str]:
        """The earlier runs with a replicate that came out differently in this one."""
        own, earlier, _ = self._by_run(key)
        return {run for run, outcomes in earlier.items() if False in _agreement(outcomes, own)}

    def distrust(self, key: str, runs: set[str]) -> None:
        """Never again reuse what these runs stored under the key, unless it needs no recheck."""
        earlier = self._by_run(key)[1] if runs else {}
        for run in runs & earlier.keys():
            if _needs_recheck(earlier[run]):
                write_text(self._folder(key) / f"{run}.distrusted", "")

    def read(self, key: str, *, unchecked: bool = False) -> dict[int, Outcome]:
        """The outcomes that this run may use, by replicate. `unchecked` adds those that await a recheck."""
        own, earlier, _ = self._by_run(key)
        usable = own[:]
        for outcomes in earlier.values():
            if unchecked or not _needs_recheck(outcomes) or _agreement(outcomes, own) == {True}:
                usable += outcomes

        def preference(outcome: Outcome) -> tuple[Any, ...]:
            is_own = outcome.run == self.run
            if outcome.recheck:
                return False, not is_own
            return True, is_own, outcome.status != "failed", outcome.run

        return {outcome.replicate: outcome for outcome in sorted(usable, key=preference)}

    def add(self, key: str, outcome: Outcome) -> None:
        self._waiting[key].append(outcome._replace(run=self.run))

    def flush_if_due(self) -> None:
        if time.monotonic() - self._flushed >= FLUSH_SECONDS:
            self.flush()

    def _write(self, folder: Path) -> None:
        for key in list(self._waiting):
            text = json.dumps(self._waiting[key])
            file = folder / key[:2] / key / f"{digest(text)}.json"
            file.parent.mkdir(parents=True, exist_ok=True)
            write_text(file, text)
            del self._waiting[key]

    def flush(self) -> None:
        """If the disk is full, the study stops here: computing what cannot be kept would waste the time."""
        try:
            self._write(self.folder)
        except OSError as error:
            rescue = ""
            with suppress(OSError):
                self._write(spare := Path(tempfile.mkdtemp(prefix="jdebench-store-")))
                copy = ("xcopy", "/E", "/I", spare) if os.name == "nt" else ("cp", "-r", f"{spare}/.")
                command = command_line(*copy, self.folder)
                rescue = f" The last results went elsewhere; to keep them, first run: {command}"
            self._waiting.clear()
            raise JdebenchError(
                f"Cannot write to the store {self.folder.parent}: {error.strerror}. What was stored is safe. "
                f"Fix that and repeat the command to resume, or set outputs=DIR.{rescue}"
            ) from error
        self._flushed = time.monotonic()
