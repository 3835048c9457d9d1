"""The folder of a scan. Until the scan ends it also holds its progress, so that the same scan resumes there.

A scan's identity is a hash of all that decides its results. Progress is kept under it, so no other scan can
pick that up.
"""

import json
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text
from jdebench.core.folders import UNFINISHED, claimed_folder

FACTS = "scan.json"
#: The observed scores, from before the permutations until hits.csv replaces them.
SCORES = "scores.csv"
_PROGRESS, _OUTPUTS = Path(UNFINISHED, "scan"), Path("outputs")
_DRAFTS = ".*.draft.*"


def holds_scan(folder: Path) -> bool:
    return (folder / FACTS).is_file() or (folder / _PROGRESS).is_dir()


def _identity_in(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        return (folder / _PROGRESS / "identity").read_text(encoding="utf-8")
    with suppress(OSError, ValueError, AttributeError):
        return json.loads((folder / FACTS).read_text(encoding="utf-8")).get("identity")
    return None


class ScanFolder:
    """A context that holds `out` from its start, so that a taken folder is refused before any work."""

    path: Path

    def __init__(self, out: str | Path | None) -> None:
        self._out, self._claim, self._taken = None if out is None else Path(out), ExitStack(), False

    def __enter__(self) -> Self:
        if self._out:
            self._claim_folder(self._out)
        return self

    def _claim_folder(self, out: Path | None) -> None:
        self.path = self._claim.enter_context(claimed_folder(out, _OUTPUTS, "scan"))

    def _find_or_make(self, identity: str) -> None:
        for marker in sorted(_OUTPUTS.glob(f"*/{UNFINISHED}"), reverse=True):
            if _identity_in(marker.parent) == identity:
                # The same scan may still be running there.
                with suppress(JdebenchError):
                    return self._claim_folder(marker.parent)
        return self._claim_folder(None)

    def _files(self) -> set[str]:
        return {path.name for path in self.path.iterdir() if not path.match(_DRAFTS)} - {UNFINISHED}

    def take(self, identity: str) -> list[str]:
        """Settle on `path`: `out`, an interrupted folder of this scan, or a new one. Returns notes."""
        if not self._out:
            self._find_or_make(identity)
        earlier, notes = _identity_in(self.path), []
        if earlier == identity:
            notes.append(f"Resuming the scan in {self.path}.")
        elif earlier and self._files() <= {SCORES}:
            (self.path / SCORES).unlink(missing_ok=True)
            notes.append(
                f"The interrupted scan in {self.path} had other data, options or code. Starting afresh."
            )
        elif self._files():
            whose = (
                "results of an interrupted scan with other data, options or code"
                if earlier
                else "other results"
            )
            raise JdebenchError(
                f"{self.path} holds {whose}, and those are never overwritten. Choose a new folder."
            )
        for draft in list(self.path.rglob(_DRAFTS)):
            draft.unlink()
        self.checkpoints, self._taken = self.path / _PROGRESS / identity, True
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        write_text(self.path / _PROGRESS / "identity", identity)
        return notes

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if self._taken and not error:
                (self.path / SCORES).unlink(missing_ok=True)
            if hasattr(self, "path") and not (error and self._files()):
                shutil.rmtree(self.path / _PROGRESS, ignore_errors=True)
            elif self._taken and isinstance(error, KeyboardInterrupt):
                error.add_note(f"Repeat the command to resume in {self.path}.")
        finally:
            self._claim.__exit__(kind, error, traceback)
