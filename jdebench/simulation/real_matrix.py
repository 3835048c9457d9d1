"""A user's real matrix as the raw material of a simulation."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.preprocess.scale import Transform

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


class Source(NamedTuple):
    #: The first word of the parameters that say how to read it, as in base_transform.
    prefix: str
    path: str
    transform: Transform
    floor: float | None
    samples: str | None = None
    classes: ClassNames | None = None

    def read(self) -> RealMatrix:
        """Read once for all replicates, and again when a file has changed."""
        stats = [Path(file).stat() for file in (self.path, self.samples) if file]
        return _read(self, tuple((stat.st_mtime_ns, stat.st_size) for stat in stats))


@lru_cache(maxsize=2)
def _read(source: Source, _versions: tuple) -> RealMatrix:
    from jdebench.preprocess.affected import Affected, count_affected
    from jdebench.preprocess.load import load_expression
    from jdebench.preprocess.matrix import as_matrix
    from jdebench.preprocess.missing_values import mend_genes

    name, affected = Path(source.path).name, list[Affected]()
    keys = {flag: f"{source.prefix}_{flag}" for flag in ("transform", "floor", "samples")}
    with errors_as_keys(keys):
        data = load_expression(
            source.path,
            source.samples,
            contrast=source.classes,
            transform=source.transform,
            floor=source.floor,
            two_classes=False,
        )
    matrix = mend_genes(as_matrix(data, []), affected)
    notes = as_keys(" ".join([*data.notes, *count_affected(affected)]), keys)
    return RealMatrix(name, matrix.values, (f"{name}: {notes}",))
