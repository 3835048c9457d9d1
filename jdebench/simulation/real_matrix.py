"""A user's real matrix as the raw material of a simulation."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from ..errors import JdebenchError

Transform = Literal["auto", "none", "log2", "log10", "logcpm"]
ClassNames = tuple[str | int, str | int]


@dataclass(frozen=True, eq=False)
class RealMatrix:
    name: str
    X: np.ndarray
    notes: tuple[str, ...]

    def check_holds(self, samples: int, genes: int) -> None:
        if samples > len(self.X):
            raise JdebenchError(
                f"{self.name} has {len(self.X)} samples, but the two classes need {samples}. Lower n0 and n1."
            )
        if genes > self.X.shape[1]:
            raise JdebenchError(
                f"{self.name} has {self.X.shape[1]} genes that vary, but the simulation needs {genes}. "
                "Ask for fewer genes."
            )

    def subset(self, rng: np.random.Generator, samples: int, genes: int) -> np.ndarray:
        """Samples and genes drawn without replacement, in random order: no real class difference is left."""
        self.check_holds(samples, genes)
        rows, columns = rng.permutation(len(self.X))[:samples], rng.permutation(self.X.shape[1])[:genes]
        return self.X[np.ix_(rows, columns)]


@lru_cache(maxsize=2)
def _read(
    path: str, samples: str | None, classes: ClassNames | None, transform: str, _versions: tuple
) -> RealMatrix:
    from ..data.load import load_expression

    contrast = None if classes is None else (str(classes[0]), str(classes[1]))
    data = load_expression(path, samples, contrast=contrast, transform=transform)
    name, X = Path(path).name, data.X.to_numpy(np.float64)
    usable = np.ptp(X, axis=0) > 0
    notes = [f"{name}: {note}" for note in data.notes]
    if not usable.all():
        notes.append(f"{name}: {np.count_nonzero(~usable)} constant or incomplete genes are not drawn from.")
    return RealMatrix(name, X[:, usable], tuple(notes))


def read_real_matrix(
    path: str, samples: str | None = None, classes: ClassNames | None = None, transform: str = "auto"
) -> RealMatrix:
    """Read once for all replicates, and again when a file has changed."""
    stats = [Path(file).stat() for file in (path, samples) if file]
    return _read(path, samples, classes, transform, tuple((s.st_mtime_ns, s.st_size) for s in stats))
