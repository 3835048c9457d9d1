"""Settings that change speed and never results."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from jdebench.core.cores import available_threads

_SHORTEST_SHARED_STEP = 3.5e-4


@dataclass(frozen=True)
class Resources:
    threads: int = field(default_factory=available_threads)
    #: Genes along a tile's side.
    tile: int = 512
    progress: bool = False
    #: Address of a Dask scheduler that takes the permutations, or the tiles when there are none.
    scheduler: str | None = None
    #: A folder that keeps the progress of this method on this data, so that a repeated run resumes.
    checkpoints: Path | None = None

    def for_steps_of(self, seconds: float) -> "Resources":
        """Steps this short are mostly Python, so further threads would only wait on each other."""
        return replace(self, threads=1) if seconds < _SHORTEST_SHARED_STEP else self

    def for_one_task(self) -> "Resources":
        """What one of many concurrent tasks may use."""
        return Resources(threads=1, tile=self.tile)
