"""A matrix with its classes, and the record of what was done to it so far."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.matrix import Matrix
from jdebench.io.arrays import as_matrix

from .affected import Affected


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    matrix: Matrix
    notes: list[str]
    #: Genes that the low-count filter left out.
    affected: list[Affected] = field(default_factory=list)
    #: The transform that was applied.
    transform: str = "none"
    #: Each sample's class by name; None where the files give none.
    labels: pd.Series | None = None
    #: 0 or 1 for each sample; None where no two classes were asked for.
    y: np.ndarray | None = None
    class_names: tuple[str, str] | None = None

    @cached_property
    def X(self) -> pd.DataFrame:
        """A view of the matrix, as samples x genes. Missing values are still NaN."""
        return pd.DataFrame(self.matrix.values, self.matrix.samples, self.matrix.genes, copy=False)

    @property
    def samples(self) -> pd.DataFrame:
        """What the sheet and the file say about each sample."""
        return self.matrix.annotations

    def __repr__(self) -> str:
        return "\n".join([f"Expression of {self.X.shape[1]:,} genes in {len(self.X):,} samples", *self.notes])


def as_expression(X: Any) -> Expression:
    if isinstance(X, Expression):
        return X
    notes: list[str] = []
    return Expression(as_matrix(X, notes), notes)
