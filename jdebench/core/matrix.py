"""The labelled matrix that readers yield and preprocessing works on."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

#: Above this many values (400 MB), genes that are in no listed pair are not even loaded.
LARGE_CELLS = 50_000_000


def as_dense(values: Any) -> np.ndarray:
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values, np.float64)


@dataclass(frozen=True, eq=False)
class Matrix:
    #: Samples x genes, float64, with NaN where missing. It may be the caller's own memory.
    #: The caller's sparse or float32 values stay so until `prepare` has chosen the genes and samples.
    values: np.ndarray
    genes: pd.Index
    samples: pd.Index
    #: False where `samples` holds only the positions of an array's rows.
    has_sample_names: bool = True
    #: A row for each sample, from a sample sheet or an AnnData's `obs`.
    annotations: pd.DataFrame | None = None
    #: The values before they were scaled or adjusted, if they were. They still show which were tied.
    measured: np.ndarray | None = None
    #: Other names of the genes, such as symbols beside ids: a row for each gene, "" where it has none.
    aliases: pd.DataFrame | None = None

    def with_genes(self, keep: np.ndarray) -> Self:
        measured = None if self.measured is None else self.measured[:, keep]
        aliases = None if self.aliases is None else self.aliases.iloc[keep]
        return replace(
            self, values=self.values[:, keep], genes=self.genes[keep], measured=measured, aliases=aliases
        )

    def with_samples(self, keep: np.ndarray) -> Self:
        return replace(
            self,
            values=self.values[keep],
            samples=self.samples[keep],
            annotations=None if self.annotations is None else self.annotations.iloc[keep],
            measured=None if self.measured is None else self.measured[keep],
        )

    def adjusted(self, values: np.ndarray) -> Self:
        """With values from a step that separates tied values, such as scaling each sample."""
        return replace(self, values=values, measured=self.values if self.measured is None else self.measured)

    def cell(self, row: int, column: int) -> str:
        return f"gene {self.genes[column]}, sample {self.samples[row]}"
