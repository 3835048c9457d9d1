"""A user's real matrix as the raw material of a simulation."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.preprocess import Transform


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


def read_real_matrix(
    path: str,
    prefix: str,
    transform: Transform = "auto",
    floor: float | None = None,
    samples: str | None = None,
    classes: tuple[str | int, str | int] | None = None,
) -> RealMatrix:
    """Read once for all replicates, and again when a file has changed.

    Messages name the simulator's parameters by `prefix`, as in base_transform.
    """
    stats = [Path(file).stat() for file in (path, samples) if file]
    versions = tuple((stat.st_mtime_ns, stat.st_size) for stat in stats)
    return _read(path, prefix, versions, samples=samples, contrast=classes, transform=transform, floor=floor)


@lru_cache(maxsize=2)
def _read(path: str, prefix: str, _versions: tuple, **reading: Any) -> RealMatrix:
    from jdebench.preprocess.affected import Affected, count_affected
    from jdebench.preprocess.load import load_expression
    from jdebench.preprocess.missing_values import fill_or_drop_genes

    name, affected = Path(path).name, list[Affected]()
    keys = {flag: f"{prefix}_{flag}" for flag in ("transform", "floor", "samples")}
    with errors_as_keys(keys):
        loaded = load_expression(path, two_classes=False, standardize="none", **reading)
    matrix = fill_or_drop_genes(loaded.matrix, affected)
    notes = as_keys(" ".join([*loaded.notes, *count_affected(affected)]), keys)
    return RealMatrix(name, matrix.values, (f"{name}: {notes}",))
