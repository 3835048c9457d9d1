"""Genes and pairs that the user names, as columns of the matrix."""

import re
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.core.names import counted, first_few, folded

from .affected import LEFT_OUT, Affected

_ENSEMBL_VERSION = re.compile(r"(?<=^ens)([a-z]+\d{11})\.\d+$")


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


def _spelling(name: object) -> str:
    return _ENSEMBL_VERSION.sub(r"\1", folded(name))


def _by_spelling(names: pd.Index, wanted: list[str]) -> list[list[int]]:
    """The columns of each wanted spelling. A cell may hold several names, as in `A;B` or `A /// B`."""
    columns: dict[str, list[int]] = {name: [] for name in wanted if name}
    for column, cell in enumerate(names.map(str)):
        for name in {_spelling(part.strip()) for part in (cell, *re.split(";|///", cell))}:
            if name in columns:
                columns[name].append(column)
    return [columns.get(name, []) for name in wanted]


def _look_up(names: pd.Index, matrix: Matrix) -> list[list[int]]:
    """The columns of each distinct name: by the genes' own names, or else by their other names."""
    exact = matrix.genes.get_indexer(names)
    if (exact >= 0).all():
        return exact[:, None].tolist()
    wanted = list(map(_spelling, names))
    loose = _by_spelling(matrix.genes, wanted)
    readings = [[[column] if column >= 0 else found for column, found in zip(exact, loose, strict=True)]]
    if matrix.aliases is not None:
        readings += [_by_spelling(pd.Index(cells), wanted) for _, cells in matrix.aliases.items()]
    # One number is a different gene in each system of ids, so all are taken from one system.
    numbers = [i for i, name in enumerate(wanted) if name.isdecimal()]
    systems = readings[:1] if numbers and _named_by_numbers(matrix.genes) else readings
    numbered = max(systems, key=lambda reading: sum(bool(reading[i]) for i in numbers))
    return [
        numbered[i] if name.isdecimal() else next((reading[i] for reading in readings if reading[i]), [])
        for i, name in enumerate(wanted)
    ]


def _columns(
    what: str, wanted: np.ndarray, matrix: Matrix, affected: list[Affected], notes: list[str]
) -> pd.DataFrame:
    """A row for each `column` that an `entry` of `wanted` names. A symbol may name several, or none.

    Whole numbers are positions, unless the genes are named by numbers.
    """
    names, genes = pd.Index(wanted).infer_objects(), matrix.genes
    if names.dtype.kind in "iu" and not _named_by_numbers(genes):
        outside = names[(names < 0) | (names >= len(genes))]
        if len(outside):
            raise JdebenchError(f"{what} names column {first_few(outside)}, but X has 0 to {len(genes) - 1}.")
        return pd.DataFrame({"entry": np.arange(len(names)), "column": names.to_numpy(np.intp)})
    codes, names = names.factorize(use_na_sentinel=False)
    found = _look_up(names, matrix)
    counts = np.array(list(map(len, found)))
    if not counts.any():
        others = [] if matrix.aliases is None else matrix.aliases.items()
        also = "".join(f"; its column {title!r} has {first_few(cells, 3)}" for title, cells in others)
        raise JdebenchError(
            f"No listed gene is in the matrix. The {what} name {first_few(names, 3)}; the matrix has "
            f"{first_few(genes, 3)}{also}."
        )
    affected += [Affected(name, LEFT_OUT, "listed, but not in the matrix") for name in names[counts == 0]]
    if len(shared := names[counts > 1]):
        notes.append(f"Took every gene that fits {counted(len(shared), 'listed name')}: {first_few(shared)}.")
    columns = np.array([column for columns in found for column in columns], np.intp)
    known = pd.DataFrame({"code": np.repeat(np.arange(len(names)), counts), "column": columns})
    return pd.DataFrame({"entry": np.arange(len(codes)), "code": codes}).merge(known)[["entry", "column"]]


def listed_genes(wanted: Any, matrix: Matrix, affected: list[Affected], notes: list[str]) -> np.ndarray:
    """Columns in the matrix's own order."""
    genes = matrix.genes
    if isinstance(wanted, pd.DataFrame) and {"gene_a", "gene_b"} <= set(wanted):
        wanted = _pair_names(wanted).ravel()
    elif isinstance(wanted, pd.DataFrame) and "gene" in wanted:
        wanted = wanted["gene"]
    if isinstance(wanted, pd.Series) and wanted.dtype.kind == "b":
        named = not wanted.index.equals(genes) and not wanted.index.equals(pd.RangeIndex(len(genes)))
        wanted = wanted.index[wanted] if named else wanted
    names = _as_array(wanted).astype(object)
    if names.ndim != 1 or not names.size:
        raise JdebenchError("genes must be a list of gene names or column positions, and not an empty one.")
    if all(isinstance(name, bool) for name in names) and len(names) == len(genes):
        return np.flatnonzero(names)
    return np.unique(_columns("genes", names, matrix, affected, notes)["column"])


def _pair_names(wanted: Any) -> np.ndarray:
    if isinstance(wanted, pd.DataFrame) and {"gene_a", "gene_b"} <= set(wanted.columns):
        wanted = wanted[["gene_a", "gene_b"]]
    names = _as_array(wanted)
    if names.ndim != 2 or names.shape[1] != 2 or not names.size:
        raise JdebenchError("pairs must be a list of (gene, gene), or a table with gene_a and gene_b.")
    return names


def paired_genes(wanted: Any, matrix: Matrix) -> np.ndarray:
    """The columns that are in any listed pair."""
    return np.unique(_columns("pairs", _pair_names(wanted).ravel(), matrix, [], [])["column"])


def columns_of_pairs(
    names: np.ndarray, matrix: Matrix, scanned: pd.Index, affected: list[Affected], notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `names` whose two genes are in `scanned`, and those genes' columns there."""
    found = _columns("pairs", names.ravel(), matrix, affected, notes)
    if len(scanned) < len(matrix.genes):
        found["column"] = scanned.get_indexer(matrix.genes)[found["column"]]
    found = found[found["column"] >= 0].assign(pair=lambda table: table["entry"] // 2)
    joined = found[found["entry"] % 2 == 0].merge(found[found["entry"] % 2 == 1], on="pair")
    return joined["pair"].to_numpy(), joined[["column_x", "column_y"]].to_numpy()


def listed_pairs(
    wanted: Any, matrix: Matrix, scanned: pd.Index, affected: list[Affected], notes: list[str]
) -> np.ndarray:
    """Distinct pairs of columns of `scanned`, which holds the matrix's genes that are left."""
    names = _pair_names(wanted)
    pair, columns = columns_of_pairs(names, matrix, scanned, affected, notes)
    if not len(pair):
        raise JdebenchError("Every listed pair has a gene that is absent, constant or mostly missing.")
    if lost := len(names) - len(np.unique(pair)):
        notes.append(f"Left out {counted(lost, 'listed pair')} with a gene that is absent or left out.")
    twice = names[pair, 0] == names[pair, 1]
    twice |= columns[:, 0] == columns[:, 1]
    if twice.all():
        raise JdebenchError(
            f"pairs joins gene {names[pair[0], 0]} with itself. A pair is two different genes."
        )
    if len(selves := names[np.setdiff1d(pair[twice], pair[~twice]), 0]):
        notes.append(
            f"Left out {counted(len(selves), 'listed pair')} of a gene with itself: {first_few(selves)}."
        )
    usable = columns[~twice]
    keys = np.unique(usable.min(axis=1) * len(scanned) + usable.max(axis=1))
    if repeats := len(usable) - len(keys):
        notes.append(f"Scored {counted(repeats, 'repeated pair')} only once.")
    return np.column_stack(np.divmod(keys, len(scanned)))
