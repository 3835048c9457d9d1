"""Hits grouped by gene."""

import numpy as np
import pandas as pd

from jdebench.core.names import first_few
from jdebench.engine.pair_inference import passes


def count_by_gene(hits: pd.DataFrame, level: float) -> pd.DataFrame:
    """For each gene: its pairs, how many are significant, how many it drives, and its best partners."""
    genes = hits[["gene_a", "gene_b"]].to_numpy()
    codes, names = pd.factorize(genes.ravel())
    by_gene = np.argsort(codes, kind="stable")
    starts = np.searchsorted(codes[by_gene], np.arange(len(names)))

    def total(of_each_end: np.ndarray) -> np.ndarray:
        return np.bincount(codes, of_each_end).astype(int)

    table = pd.DataFrame({"gene": names, "pairs": np.bincount(codes)})
    if "fdr" in hits:
        table["significant"] = total(passes(hits["fdr"].to_numpy().repeat(2), level))
    table["drives"] = total(genes.ravel().astype(str) == hits["driver"].to_numpy(str).repeat(2))
    table["effect"] = hits[["effect_a", "effect_b"]].to_numpy().ravel()[by_gene[starts]]
    table["best_rank"] = by_gene[starts] // 2 + 1
    table["partners"] = [first_few(part, 3) for part in np.split(genes[:, ::-1].ravel()[by_gene], starts[1:])]
    order = [name for name in ("significant", "pairs") if name in table]
    return table.sort_values(order, ascending=False, kind="stable", ignore_index=True)
