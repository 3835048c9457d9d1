"""A user's real matrix as the raw material of a simulation."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..data.scale import Transform
from ..errors import JdebenchError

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


def _in_our_terms(text: str) -> str:
    return (
        f"{text} Here, --transform is base_transform or plant_transform." if "--transform" in text else text
    )


@lru_cache(maxsize=2)
def _read(
    path: str, samples: str | None, classes: ClassNames | None, transform: Transform, _versions: tuple
) -> RealMatrix:
    from ..data.load import load_expression
    from ..scanning.awkward import mend_genes
    from ..scanning.inputs import as_matrix
    from ..scanning.result import count_affected

    name, affected = Path(path).name, list[Any]()
    try:
        data = load_expression(path, samples, contrast=classes, transform=transform, two_classes=False)
    except JdebenchError as error:
        raise JdebenchError(_in_our_terms(str(error))) from None
    matrix = mend_genes(as_matrix(data, []), affected)
    notes = " ".join([*data.notes, *count_affected(affected)])
    return RealMatrix(name, matrix.values, (_in_our_terms(f"{name}: {notes}"),))


def read_real_matrix(
    path: str, samples: str | None = None, classes: ClassNames | None = None, transform: Transform = "auto"
) -> RealMatrix:
    """Read once for all replicates, and again when a file has changed."""
    stats = [Path(file).stat() for file in (path, samples) if file]
    return _read(path, samples, classes, transform, tuple((s.st_mtime_ns, s.st_size) for s in stats))
