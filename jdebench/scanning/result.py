"""What a scan returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..contracts.method import Method
from ..data.affected import Affected, count_affected
from ..engine.pair_inference import PairInference
from .prepare import Prepared


@dataclass(frozen=True, repr=False)
class ScanResult:
    #: Best first. Pairs: gene_a, gene_b, score [, p_value, fdr, p_fwer], then what kind of signal each is.
    #: Genes, all of them: gene, score [, p_value, selected].
    table: pd.DataFrame
    method: Method
    #: The data as scored. It may share memory with the caller's X.
    data: Prepared
    #: For each scored row of `table`, its gene or its two genes as columns of `data.cohort.X`.
    columns: np.ndarray
    seed: int
    permutations: int
    #: How many pairs, or genes, were candidates.
    candidates: int
    #: How many pairs have FDR at most 0.05, in `table` or beyond it; or how many genes are selected.
    passing: int | None = None
    #: Observed and null counts of pairs at a grid of thresholds.
    inference: PairInference | None = None
    #: Whatever else the method found, such as a ranking of blocks.
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def class_names(self) -> tuple[str, str]:
        return self.data.class_names

    @property
    def notes(self) -> list[str]:
        """Everything that was done to the data on the way."""
        return self.data.notes + count_affected(self.data.affected)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Each gene that was filled, left out or left unranked, and why."""
        return pd.DataFrame(self.data.affected, columns=list(Affected._fields))

    def __repr__(self) -> str:
        return "\n".join([f"Scan by {self.method.name}", *self.notes, repr(self.table)])
