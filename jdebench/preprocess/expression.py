"""A data set as it comes out of a file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .affected import Affected


@dataclass(frozen=True, repr=False)
class Expression:
    #: Samples x genes, transformed. Missing values are still NaN.
    X: pd.DataFrame
    #: 0 or 1 for each sample; None where no two classes were asked for.
    y: np.ndarray | None
    class_names: tuple[str, str] | None
    #: Each sample's class by name; None where the files give none.
    labels: pd.Series | None
    #: What the sheet and the file say about each sample.
    samples: pd.DataFrame
    #: The transform that was applied.
    transform: str
    #: Everything that was done on the way.
    notes: list[str]
    #: Genes that the low-count filter left out.
    affected: list[Affected]
    #: The values before each sample was scaled, if it was: they still show which values were tied.
    measured: np.ndarray | None = None

    def __repr__(self) -> str:
        return "\n".join([f"Expression of {self.X.shape[1]:,} genes in {len(self.X):,} samples", *self.notes])
