"""What a scan returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt, PositiveInt

from jdebench.contracts.component import checked
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.engine.pair_inference import FDR_LEVEL, PairInference
from jdebench.engine.pair_run import PairRun
from jdebench.preprocess.affected import Affected, count_affected
from jdebench.preprocess.prepare import Prepared

from .leave_one_out import affordable_hits, lowest_without_one, name_fragile
from .recurring import count_by_gene

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
    #: Scores any further pair; None for a gene method.
    search: PairRun | None = None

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

    @cached_property
    def hits(self) -> pd.DataFrame:
        """`table` with each pair's lowest score when any one sample is left out: the content of hits.csv."""
        if self.search is None:
            return self.table
        score = self.search.score(self.columns)
        lowest, sample = np.full(len(score), np.nan), np.full(len(score), None, object)
        done = min(len(score), affordable_hits(len(self.data.samples), self.permutations))
        try:
            if done:
                lowest[:done], worst = lowest_without_one(self.search, self.columns[:done], score[:done])
                sample[:done] = self.data.samples[worst]
            if done < len(score):
                self.data.notes.append(f"Leave-one-out covers the best {done:,} pairs.")
        except JdebenchError as error:
            self.data.notes.append(f"No leave-one-out: {error}")
        with np.errstate(all="ignore"):
            share = np.where(score > 0, lowest / score, np.nan)
        self.data.notes.extend(name_fragile(score[:done], lowest[:done], sample[:done]))
        return self.table.join(pd.DataFrame({"loo_score": lowest, "loo_share": share, "loo_sample": sample}))

    @cached_property
    def recurring_genes(self) -> pd.DataFrame:
        """The genes of the pairs in `table`, those in the most (significant) pairs first."""
        self._pair_search("Recurring genes")
        return count_by_gene(self.table)

    @property
    def verdict(self) -> str:
        """What was found, in a sentence or two."""
        total = counted(self.candidates, "pair" if self.search else "gene")
        if not len(self.columns):
            return "Nothing could be scored."
        if self.passing is None:
            return f"Scored {total}. Without permutations, nothing here is shown to be significant."
        if self.search is None:
            rule = (
                f"at pfer = {self.method.settings['pfer']:g}, the bound on the mean number of false positives"
            )
            if not self.passing:
                return f"Nothing is significant: none of {total} is selected {rule}."
            return f"Selected {self.passing:,} of {total} {rule}."
        rule = f"FDR {FDR_LEVEL} ({counted(self.permutations, 'permutation')})"
        if self.passing:
            beyond = (
                f" The table holds the best {len(self.columns):,}."
                if self.passing > len(self.columns)
                else ""
            )
            return f"Significant at {rule}: {self.passing:,} of {total}.{beyond}"
        if (self.permutations + 1) * FDR_LEVEL < 1:
            return f"Nothing is significant at {rule}, nor can be with fewer than {1 / FDR_LEVEL - 1:.0f}."
        return f"Nothing is significant at {rule} among {total}. The best can look striking by chance."

    def _pair_search(self, what: str) -> PairRun:
        if self.search is None or not len(self.columns):
            raise JdebenchError(f"{what} need ranked pairs, and this scan by {self.method.name} has none.")
        return self.search

    def plot_pairs(self, rows: int | Sequence[int] = 6) -> "Figure":
        """Scatter plots of the best pairs, or of the pairs in these rows of `table`."""
        from jdebench.report.scan.figures import pair_scatters

        cohort = self._pair_search("Scatter plots").cohort
        rows = checked("rows", rows, PositiveInt | list[NonNegativeInt])
        if not isinstance(rows, int) and max(rows, default=0) >= len(self.columns):
            raise JdebenchError(f"The table has rows 0 to {len(self.columns) - 1}, not {max(rows)}.")
        wanted = np.arange(len(self.columns))[slice(rows) if isinstance(rows, int) else list(rows)]
        if not 0 < len(wanted) <= 60:
            raise JdebenchError(f"One figure holds 1 to 60 pairs, not {len(wanted)}.")
        titles = [
            f"{row + 1}. score {hit['score']:.3g}"
            + (f", FDR {hit['fdr']:.2g}" if "fdr" in hit else "")
            + f"\n{hit['pattern']}"
            for row, hit in self.table.loc[wanted].iterrows()
        ]
        return pair_scatters(
            cohort.X, cohort.y, self.columns[wanted], self.data.genes, self.class_names, titles=titles
        )

    def plot_heat_map(self, genes: int = 30) -> "Figure":
        """The scores of all pairs among the first genes to appear in `table`."""
        from jdebench.report.scan.figures import heat_map

        search = self._pair_search("Heat maps")
        shown = pd.unique(self.columns.ravel())[: max(checked("genes", genes, PositiveInt), 2)]
        a, b = np.triu_indices(len(shown), 1)
        scores = np.full((len(shown), len(shown)), np.nan)
        scores[a, b] = scores[b, a] = search.score(np.column_stack([shown[a], shown[b]]))
        return heat_map(scores, self.data.genes[shown], self.method.name)

    def plot_null(self) -> "Figure":
        """The observed scores, or a gene method's p-values, against those of no class difference."""
        from jdebench.report.scan.figures import observed_against_null, p_values_against_null

        if null := self.inference:
            label = f"{self.method.name} score"
            return observed_against_null(
                null.thresholds, null.observed, null.expected, cutoff=null.cutoff, label=label
            )
        if "p_value" not in self.table or not len(self.columns):
            raise JdebenchError("This scan has no null to plot. Run it with permutations.")
        level = self.method.settings["pfer"] / len(self.data.genes)
        return p_values_against_null(self.table["p_value"].to_numpy(), level)

    def save(self, folder: str | Path | None = None) -> Path:
        """Write hits.csv, genes.csv and the report into a new folder, by default under outputs/."""
        from .outputs import new_scan_folder, write_scan

        with new_scan_folder(folder) as claimed:
            write_scan(self, claimed)
        return claimed

    def __repr__(self) -> str:
        return "\n".join([f"Scan by {self.method.name}. {self.verdict}", *self.notes, repr(self.table)])
