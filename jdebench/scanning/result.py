"""What a scan found, as tables and numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError
from jdebench.engine.pair_inference import PairInference
from jdebench.engine.pair_run import PairRun
from jdebench.preprocess.affected import Affected
from jdebench.preprocess.prepare import Prepared

from .findings import MOST_PAIRS, distinct_findings, leading
from .fingerprint import COLUMN, as_cells
from .leave_one_out import BEST, leave_one_out
from .origin import Origin
from .pair_table import REPLICATION, pair_table
from .recurring import count_by_gene
from .verdict import verdict


@dataclass(frozen=True, eq=False, repr=False)
class Scan:
    #: Best first. Pairs: gene_a, gene_b, score [, error rates], then what kind of signal each is.
    #: Genes, all of them: gene, score [, p_value, selected].
    table: pd.DataFrame
    #: The data before any normal scores. It may share memory with the caller's X.
    data: Prepared
    #: Scores any further candidate.
    run: engine.Run
    #: For each scored row of `table`, its gene or its two genes as columns of `data.cohort.X`.
    columns: np.ndarray
    #: How many pairs, or genes, were tested: those of unranked genes do not count.
    candidates: int
    #: None if nothing was tested.
    inference: engine.Inference | None
    origin: Origin
    #: None if the number was left to the scan.
    permutations_asked: int | None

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
        """How many pairs pass the FDR level, in `table` or beyond it; or how many genes are selected."""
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
    def _findings(self) -> tuple[pd.DataFrame, np.ndarray]:
        """The findings without leave-one-out, and the pairs that their ranks refer to."""
        table, pairs, tested = self.table, self.columns, self.inference
        if isinstance(tested, PairInference):
            wanted = min(tested.passing, max(MOST_PAIRS, len(table)))
            if wanted > len(table):
                pairs, score = self.run.top(wanted)
                fdr = tested.fdr_at(score)
                table = pair_table(self.run, self.data, self.origin, pairs, {"score": score, "fdr": fdr})
            table = table.head(wanted)
        return distinct_findings(table), pairs

    @cached_property
    def _left_out(self) -> pd.DataFrame:
        """Leave-one-out by rank less one: for the rows of `table`, and for the leading findings beyond it."""
        assert isinstance(self.run, PairRun)
        (findings, pairs), rows = self._findings, np.arange(len(self.columns))
        rows = pd.unique(np.concatenate([rows[:BEST], leading(findings)["rank"] - 1, rows]))
        return leave_one_out(self.run, pairs[rows], self.data).set_axis(rows)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """The significant pairs as distinct findings, beyond `table` too; if untested, those of `table`."""
        self.require_pairs("Findings")
        findings = self._findings[0]
        shares = self._left_out["loo_share"].reindex(findings["rank"] - 1).to_numpy()
        return self._with_fingerprint(findings.assign(loo_share=shares))

    def _with_fingerprint(self, table: pd.DataFrame) -> pd.DataFrame:
        """So that a later scan of the table's pairs recognises these samples."""
        table = table.assign(**{COLUMN: as_cells(self.origin.fingerprints, len(table))})
        table.attrs = self.table.attrs
        return table

    def pairs_at(self, ranks: Sequence[int]) -> np.ndarray:
        """The columns of the pairs with these ranks in `findings` or `table`."""
        return self._findings[1][np.asarray(ranks) - 1]

    @cached_property
    def hits(self) -> pd.DataFrame:
        """hits.csv: `table` with each pair's lowest score without one sample, and a fingerprint."""
        hits = self.table.join(self._left_out) if isinstance(self.run, PairRun) else self.table
        return self._with_fingerprint(hits)

    @cached_property
    def recurring_genes(self) -> pd.DataFrame:
        """The genes of the pairs in `table`, those in the most (significant) pairs first."""
        self.require_pairs("Recurring genes")
        genes = count_by_gene(self.table, self.run.fdr)
        genes.attrs = self.table.attrs
        return genes

    @property
    def level(self) -> float:
        """The FDR that a pair must reach, or the p-value that a gene must."""
        if self.method.level == "pair":
            return self.run.fdr
        return self.method.settings["pfer"] / self.run.n_candidates

    @property
    def _warnings(self) -> list[str]:
        if not self.inference:
            return self.data.warnings
        return self.data.warnings_at(self.level, passed=bool(self.passing))

    @property
    def facts(self) -> dict[str, Any]:
        """The settings and counts that scan.json holds."""
        counts = {name: int(self.table[name].sum()) for name in REPLICATION if name in self.table}
        return {
            "method": self.method.name,
            "level": self.method.level,
            "settings": self.method.settings,
            "normal_scores": self.method.is_robust,
            "seed": self.run.seed,
            "fdr": self.run.fdr,
            "permutations": self.permutations,
            "permutations_asked": self.permutations_asked,
            "classes": self.data.class_names,
            "class_sizes": self.data.cohort.class_sizes,
            "genes": len(self.data.genes),
            "candidates": self.candidates,
            "scored": len(self.columns),
            "passing": self.passing,
            "overlap": self.origin.overlap,
            "replication": counts and {"compared": int(self.table["same_direction"].count()), **counts},
            "warnings": self._warnings,
            "notes": self.notes,
        }

    @property
    def verdict(self) -> str:
        """What was found, in a few sentences."""
        return verdict(self.facts)

    def require_pairs(self, what: str) -> None:
        if self.method.level != "pair" or not len(self.columns):
            raise JdebenchError(f"{what} need ranked pairs, and this scan by {self.method.name} has none.")

    def __repr__(self) -> str:
        return "\n".join([f"Scan by {self.method.name}. {self.verdict}", *self.notes, repr(self.table)])
