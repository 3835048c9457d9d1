"""Genes and pairs that the user names, as columns of the matrix."""

from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted, first_few, folded

from .affected import LEFT_OUT, Affected


def _named_by_numbers(genes: pd.Index) -> bool:
    """As Entrez ids are, also where they are kept as text."""
    if genes.dtype.kind in "iu":
        return not genes.equals(pd.RangeIndex(len(genes)))
    names = genes.tolist()
    numbers = sum(isinstance(name, str) and name.isdecimal() for name in names)
    return 2 * numbers > len(names) and names != list(map(str, range(len(names))))


def _as_array(wanted: Any) -> np.ndarray:
    if hasattr(wanted, "shape"):
        return np.asarray(wanted)
    return np.array(list(wanted) if pd.api.types.is_list_like(wanted) else wanted, dtype=object)


def _columns(what: str, wanted: np.ndarray, genes: pd.Index, affected: list[Affected]) -> np.ndarray:
    """The column of each name, or -1. Whole numbers are positions, unless the genes are named by numbers."""
    names = pd.Index(wanted).infer_objects()
    if names.dtype.kind in "iu" and not _named_by_numbers(genes):
        outside = names[(names < 0) | (names >= len(genes))]
        if len(outside):
            raise JdebenchError(f"{what} names column {first_few(outside)}, but X has 0 to {len(genes) - 1}.")
        return names.to_numpy(np.intp)
    columns = genes.get_indexer(names)
    if (columns < 0).any():
        spellings = pd.Series(np.arange(len(genes)), genes.map(folded))
        spellings = spellings[~spellings.index.duplicated(keep=False)]
        columns[columns < 0] = spellings.reindex(names[columns < 0].map(folded), fill_value=-1)
    absent = names[columns < 0].unique()
    if (columns < 0).all():
        raise JdebenchError(
            f"No listed gene is in the matrix. The {what} name {first_few(absent, 3)}; the matrix has "
            f"{first_few(genes, 3)}."
        )
    affected += [Affected(name, LEFT_OUT, "listed, but not in the matrix") for name in absent]
    return columns


def listed_genes(wanted: Any, genes: pd.Index, affected: list[Affected]) -> np.ndarray:
    """Columns in the matrix's own order."""
    if isinstance(wanted, pd.Series) and wanted.dtype.kind == "b":
        named = not wanted.index.equals(genes) and not wanted.index.equals(pd.RangeIndex(len(genes)))
        wanted = wanted.index[wanted] if named else wanted
    names = _as_array(wanted).astype(object)
    if names.ndim != 1 or not names.size:
        raise JdebenchError("genes must be a list of gene names or column positions, and not an empty one.")
    if all(isinstance(name, bool) for name in names) and len(names) == len(genes):
        return np.flatnonzero(names)
    columns = _columns("genes", names, genes, affected)
    return np.unique(columns[columns >= 0])


def listed_pairs(
    wanted: Any, genes: pd.Index, scanned: pd.Index, affected: list[Affected], notes: list[str]
) -> np.ndarray:
    """Distinct pairs of columns of `scanned`, which holds those of `genes` that are left."""
    if isinstance(wanted, pd.DataFrame) and {"gene_a", "gene_b"} <= set(wanted.columns):
        wanted = wanted[["gene_a", "gene_b"]]
    names = _as_array(wanted)
    if names.ndim != 2 or names.shape[1] != 2 or not names.size:
        raise JdebenchError("pairs must be a list of (gene, gene), or a table with gene_a and gene_b.")
    columns = _columns("pairs", names.ravel(), genes, affected).reshape(-1, 2)
    if len(twice := names[(columns[:, 0] == columns[:, 1]) & (columns[:, 0] >= 0), 0]):
        raise JdebenchError(f"pairs joins gene {twice[0]} with itself. A pair is two different genes.")
    if len(scanned) < len(genes):
        columns = np.where(columns < 0, -1, scanned.get_indexer(genes)[columns])
    usable = columns[(columns >= 0).all(axis=1)]
    if not len(usable):
        raise JdebenchError("Every listed pair has a gene that is absent, constant or mostly missing.")
    if lost := len(columns) - len(usable):
        notes.append(f"Left out {counted(lost, 'listed pair')} with a gene that is absent or left out.")
    keys = np.unique(usable.min(axis=1) * len(scanned) + usable.max(axis=1))
    if repeats := len(usable) - len(keys):
        notes.append(f"Scored {counted(repeats, 'repeated pair')} only once.")
    return np.column_stack(np.divmod(keys, len(scanned)))
