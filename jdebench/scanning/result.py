"""What a scan found, as tables and numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.engine.base import FDR_LEVEL
from jdebench.engine.pair_run import PairRun
from jdebench.preprocess.affected import Affected
from jdebench.preprocess.prepare import Prepared

from .leave_one_out import leave_one_out
from .recurring import count_by_gene


@dataclass(frozen=True, eq=False, repr=False)
class Scan:
    #: Best first. Pairs: gene_a, gene_b, score [, p_value, fdr, p_fwer], then what kind of signal each is.
    #: Genes, all of them: gene, score [, p_value, selected].
    table: pd.DataFrame
    #: The data as scored. It may share memory with the caller's X.
    data: Prepared
    #: Scores any further candidate.
    run: engine.Run
    #: For each scored row of `table`, its gene or its two genes as columns of `data.cohort.X`.
    columns: np.ndarray
    #: How many pairs, or genes, were tested: those of unranked genes do not count.
    candidates: int
    #: None if nothing was tested.
    inference: engine.Inference | None

    @property
    def method(self) -> Method:
        return self.run.method

    @property
    def details(self) -> Mapping[str, Any]:
        """Whatever else the method found, such as a ranking of blocks."""
        return self.run.details

    @property
    def permutations(self) -> int:
        return self.inference.permutations if self.inference else 0

    @property
    def passing(self) -> int | None:
        """How many pairs have FDR at most 0.05, in `table` or beyond it; or how many genes are selected."""
        return self.inference.passing if self.inference else None

    @property
    def notes(self) -> list[str]:
        """Everything that was done to the data on the way."""
        return self.data.all_notes

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Each gene that was filled, left out or left unranked, and why."""
        return pd.DataFrame(self.data.affected, columns=list(Affected._fields))

    @cached_property
    def hits(self) -> pd.DataFrame:
        """`table` with each pair's lowest score when any one sample is left out: the content of hits.csv."""
        if not isinstance(self.run, PairRun):
            return self.table
        return self.table.join(
            leave_one_out(self.run, self.columns, self.data.samples, self.permutations, self.data.notes)
        )

    @cached_property
    def recurring_genes(self) -> pd.DataFrame:
        """The genes of the pairs in `table`, those in the most (significant) pairs first."""
        self.require_pairs("Recurring genes")
        return count_by_gene(self.table)

    @property
    def verdict(self) -> str:
        """What was found, in a sentence or two."""
        total = counted(self.candidates, self.method.level)
        if not len(self.columns):
            return "Nothing could be scored."
        if self.passing is None:
            return f"Scored {total}. Without permutations, nothing here is shown to be significant."
        if self.method.level == "gene":
            pfer = self.method.settings["pfer"]
            rule = f"at pfer = {pfer:g}, the bound on the mean number of false positives"
            if not self.passing:
                return f"Nothing is significant: none of {total} is selected {rule}."
            return f"Selected {self.passing:,} of {total} {rule}."
        rule = f"FDR {FDR_LEVEL} ({counted(self.permutations, 'permutation')})"
        if self.passing:
            found = f"Significant at {rule}: {self.passing:,} of {total}."
            if self.passing > len(self.columns):
                found += f" The table holds the best {len(self.columns):,}."
            return found
        if (self.permutations + 1) * FDR_LEVEL < 1:
            return f"Nothing is significant at {rule}, nor can be with fewer than {1 / FDR_LEVEL - 1:.0f}."
        return f"Nothing is significant at {rule} among {total}. The best can look striking by chance."

    def require_pairs(self, what: str) -> None:
        if self.method.level != "pair" or not len(self.columns):
            raise JdebenchError(f"{what} need ranked pairs, and this scan by {self.method.name} has none.")

    def __repr__(self) -> str:
        return "\n".join([f"Scan by {self.method.name}. {self.verdict}", *self.notes, repr(self.table)])
