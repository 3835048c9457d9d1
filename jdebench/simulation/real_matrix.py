"""A user's real matrix as the raw material of a simulation."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.preprocess import Transform

#: A scan leaves such genes unranked.
MAX_TIED_IN_BACKGROUND = 0.5


@dataclass(frozen=True, eq=False)
class RealMatrix:
    name: str
    X: np.ndarray
    notes: tuple[str, ...]
    #: For each gene, the share of the samples that have its commonest value; 0 if all differ.
    tied: np.ndarray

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

    def _untied(self, max_tied: float) -> tuple[np.ndarray, np.ndarray]:
        """Which genes can be background, and which can take a simulated gene's ranks."""
        return self.tied <= max(max_tied, MAX_TIED_IN_BACKGROUND), self.tied <= max_tied

    def untied_note(self, max_tied: float) -> str:
        usable, hosts = map(np.count_nonzero, self._untied(max_tied))
        return (
            f"{self.name}: plant_into could use {usable:,} of {len(self.tied):,} genes, and plant in "
            f"{hosts:,}. The others have one value in more than "
            f"{max(max_tied, MAX_TIED_IN_BACKGROUND):.0%} and {max_tied:.0%} of the samples."
            if hosts < len(self.tied)
            else f"{self.name}: plant_into could use all {hosts:,} genes."
        )

    def check_untied(self, genes: int, hosts: int, max_tied: float) -> None:
        usable, untied = map(np.count_nonzero, self._untied(max_tied))
        if usable < genes or untied < hosts:
            raise JdebenchError(
                f"{self.untied_note(max_tied)} The simulation needs {genes:,}, and plants in {hosts:,} (null "
                "pairs included). Ask for fewer genes or pairs, or raise plant_max_tied."
            )

    def untied_subset(
        self, rng: np.random.Generator, samples: int, is_host: np.ndarray, max_tied: float
    ) -> np.ndarray:
        """As `subset`, with a gene for each entry of `is_host`. Ties would hide what is planted in a host."""
        self.check_untied(len(is_host), int(is_host.sum()), max_tied)
        usable, untied = self._untied(max_tied)
        rows, columns = rng.permutation(len(self.X))[:samples], rng.permutation(self.X.shape[1])
        columns, hosts = columns[usable[columns]], np.flatnonzero(is_host)
        unfit = hosts[~untied[columns[hosts]]]
        # From the end, so that the background changes only if the matrix has no genes to spare.
        spare = np.setdiff1d(np.flatnonzero(untied[columns]), hosts)[::-1][: len(unfit)]
        columns[unfit], columns[spare] = columns[spare], columns[unfit]
        return self.X[np.ix_(rows, columns[: len(is_host)])]


def tied_shares(values: np.ndarray) -> np.ndarray:
    from scipy.stats import mode

    counts = mode(values, axis=0, nan_policy="omit").count
    return np.where(counts > 1, counts / len(values), 0)


def file_versions(*files: str | None) -> tuple:
    """Part of a cache's key, so that a changed file is read again."""
    return tuple((stat.st_mtime_ns, stat.st_size) for stat in (Path(file).stat() for file in files if file))


def read_real_matrix(
    path: str,
    prefix: str,
    transform: Transform = "auto",
    floor: float | None = None,
    samples: str | None = None,
    classes: tuple[str | int, str | int] | None = None,
) -> RealMatrix:
    """Read a matrix for a simulator to build on: once for all replicates, and again when a file has changed.

    Args:
        path: The matrix, in any format that a scan reads.
        prefix: How messages name the simulator's parameters: "base" gives `base_transform`.
        transform: As in `load_expression`.
        floor: As in `load_expression`.
        samples: A sample sheet, needed only for `classes`.
        classes: Keep only the samples of these two classes.

    Returns:
        An object with `X` (samples x genes), `notes`, and `subset(rng, samples, genes)`, which draws that
        many samples and genes at random.

    Examples:
        >>> real = jdebench.read_real_matrix("expression.tsv", "base")
        >>> real.subset(np.random.default_rng(0), samples=20, genes=10).shape
        (20, 10)
    """
    versions = file_versions(path, samples)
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
    # Scaling each sample spreads a detection floor into distinct values.
    tied = tied_shares(matrix.values if matrix.measured is None else matrix.measured)
    return RealMatrix(name, matrix.values, (f"{name}: {notes}",), tied)
