"""The small data sets that the checks use. Samples come sorted by class, as they do in many files."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from jdebench.core.design import Design
from jdebench.core.seeds import generator
from jdebench.kernels.cohort import Cohort

#: The smaller class of a case, unless a method needs more.
SMALL_CLASS = 22


class CaseSpec(NamedTuple):
    """The size of the cases, and the seed from which they are drawn."""

    n0: int
    n1: int
    genes: int
    seed: int


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    #: Samples x genes.
    X: np.ndarray
    y: np.ndarray
    #: Names that stay with the samples when their order changes.
    sample_names: np.ndarray | None = None
    strata: np.ndarray | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.X.shape[0]} samples x {self.X.shape[1]} genes)"

    def changed(self, how: str, **fields: np.ndarray) -> Self:
        return replace(self, name=f"{self.name}-{how}", **fields)

    def reordered(self, order: np.ndarray) -> Self:
        """The same samples in another order."""
        strata = {} if self.strata is None else {"strata": self.strata[order]}
        return self.changed("samples-moved", X=self.X[order], y=self.y[order], sample_names=order, **strata)

    def cohort(self) -> Cohort:
        """A cohort of its own each time, so that no method can spoil the case."""
        design = Design.of(self.y.copy(), sample_names=self.sample_names, strata=self.strata)
        return Cohort.of(self.X.copy(), design)

    def save(self, folder: Path) -> Path:
        """Write a CSV file with a row for each sample: its class, then its genes, to the last digit."""
        header = ",".join(["class", *(f"gene{gene}" for gene in range(self.X.shape[1]))])
        path = folder / f"case-{self.name}-{self.X.shape[0]}x{self.X.shape[1]}.csv"
        np.savetxt(path, np.column_stack([self.y, self.X]), "%.17g", ",", header=header, comments="")
        return path


def _noise(name: str, spec: CaseSpec, number: int = 0) -> tuple[np.random.Generator, np.ndarray, np.ndarray]:
    rng = generator("check", spec.seed, name, number)
    y = np.repeat([0, 1], [spec.n0, spec.n1])
    return rng, rng.standard_normal((len(y), spec.genes)), y


def ordinary(spec: CaseSpec) -> Case:
    """Correlated genes on unlike scales, whose means and correlations differ a little between the classes."""
    rng, X, y = _noise("ordinary", spec)
    X += rng.standard_normal((len(y), 1)) * rng.uniform(-1, 1, (2, spec.genes))[y]
    X += rng.uniform(-0.5, 0.5, (2, spec.genes))[y]
    return Case("ordinary", X * rng.uniform(0.6, 1.6, spec.genes), y)


def null(spec: CaseSpec, number: int) -> Case:
    return Case(f"null{number}", *_noise("null", spec, number)[1:])


def ties(spec: CaseSpec) -> Case:
    """Small counts. Gene 0 is mostly zeros, and two samples are the same."""
    rng, X, y = _noise("ties", spec)
    X = rng.integers(0, 5, X.shape).astype(np.float64)
    X[:, 0] = (X[:, 0] + 1) * (np.arange(len(y)) % 4 == 3)
    X[1] = X[0]
    return Case("ties", X, y)


def constants(spec: CaseSpec) -> Case:
    """Genes 1 and 2 are constant; gene 4 is constant in class 0."""
    _, X, y = _noise("constants", spec)
    X[:, 1], X[:, 2], X[y == 0, 4] = 0.0, 5.0, -1.0
    return Case("constants", X, y)


def duplicates(spec: CaseSpec) -> Case:
    """Gene 1 is a copy of gene 0, and gene 3 is a falling straight line of gene 2."""
    _, X, y = _noise("duplicates", spec)
    X[:, 1], X[:, 3] = X[:, 0], 1 - 2 * X[:, 2]
    return Case("duplicates", X, y)


def separation(spec: CaseSpec) -> Case:
    """The classes are split without error by gene 0, by gene 2 minus gene 3, and by gene 4 times gene 5."""
    rng, X, y = _noise("separation", spec)
    margins = (2 * y - 1) * rng.uniform(0.2, 1.0, (3, len(y)))
    X[:, 0], X[:, 2], X[:, 4] = margins[0] * 3, X[:, 3] + margins[1], np.sign(X[:, 5]) * margins[2]
    return Case("separation", X, y)


def strained(spec: CaseSpec) -> Case:
    """Hard on float32: near copies of a gene, values near 1e6, an outlier, tiny values and counts."""
    rng, _, y = _noise("strained", spec)
    X = ordinary(spec).X
    X[:, 1:6] = X[:, :1] + np.logspace(-1, -5, 5) * rng.standard_normal((len(y), 5))
    X[:, 6:9] = 1e6 + 0.01 * X[:, 6:9]
    X[0, 9:12] = 100.0
    X[:, 12:14] *= 1e-6
    X[:, 14:17] = X[:, 14:17].round()
    X[:, 17] += 20 * y
    return Case("strained", X[:, rng.permutation(spec.genes)], y)
