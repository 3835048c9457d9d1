"""Reading only the listed genes of a file that is too large to hold whole."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.matrix import Matrix, as_dense
from jdebench.io.limits import require_moderate, require_size
from jdebench.io.matrix_file import MatrixFile

#: Values that are made dense at a time. The scale of a large file is judged by this many.
DENSE_CELLS = 5_000_000


def spread_rows(rows: np.ndarray, n_genes: int) -> np.ndarray:
    """Evenly spaced samples, few enough to read with all their genes."""
    return rows[:: max(1, len(rows) * n_genes // DENSE_CELLS)]


def _blocks(file: MatrixFile, rows: np.ndarray) -> Iterator[tuple[slice, Any]]:
    start = 0
    for block in file.blocks(rows):
        yield slice(start, start + block.shape[0]), block
        start += block.shape[0]


def samples_reaching(file: MatrixFile, rows: np.ndarray, count: float) -> np.ndarray:
    """For each gene, the number of samples with at least this value."""
    if count <= 0:
        # Zeros reach it, and a sparse comparison that is true of them is dense.
        return len(rows) - np.sum([np.ravel((block < count).sum(axis=0)) for block in file.blocks(rows)], 0)
    return np.sum([np.ravel((block >= count).sum(axis=0)) for block in file.blocks(rows)], axis=0)


def read_listed(
    file: MatrixFile,
    rows: np.ndarray,
    overview: Matrix,
    listed: np.ndarray,
    rescale: Callable[[Matrix], Matrix],
    *,
    needs_every_gene: bool,
) -> Matrix:
    """The genes `listed`, on the scale that they would have in the whole matrix.

    `overview` has every gene of some samples. `rescale` treats each sample by itself. Unless it
    `needs_every_gene`, it sees the other genes as one, their sum, which keeps each sample's depth.
    """
    require_size((len(rows), len(listed)), file.layout.source)
    sheet, genes = file.sheet.iloc[rows], overview.genes[listed]
    others = np.ones(len(overview.genes))
    others[listed] = 0

    def parts() -> Iterator[Matrix]:
        step = max(1, DENSE_CELLS // len(others))
        for place, block in _blocks(file, rows):
            samples = sheet.index[place]
            if needs_every_gene:
                for start in range(0, len(samples), step):
                    part = slice(start, start + step)
                    yield Matrix(as_dense(block[part]), overview.genes, samples[part])
            else:
                rest = block @ others
                if np.isnan(rest).any():
                    rest = np.nansum(as_dense(block[:, np.flatnonzero(others)]), axis=1)
                values = np.column_stack([as_dense(block[:, listed]), rest])
                yield Matrix(values, genes.append(pd.Index(["(the others)"])), samples)

    scaled = []
    for part in parts():
        require_moderate(part)
        part = rescale(part)
        scaled.append(part.with_genes(part.genes.isin(genes)))
    names = overview.with_genes(overview.genes.isin(scaled[0].genes))
    measured = [part.measured for part in scaled if part.measured is not None]
    return replace(
        names,
        values=np.asfortranarray(np.vstack([part.values for part in scaled])),
        measured=np.vstack(measured) if measured else None,
        samples=sheet.index,
        annotations=sheet,
    )
