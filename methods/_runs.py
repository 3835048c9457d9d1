"""One kernel for tiles and for listed pairs.

The kernel scores a gene against a run of consecutive columns, which fill the vector lanes. A tile is one
run for each of its rows; a listed pair is a run of length one.
"""

from collections.abc import Callable

import numpy as np

#: (genes, the first column of each gene's run, the length of all runs) -> scores, genes x length.
ScoreRuns = Callable[[np.ndarray, np.ndarray, int], np.ndarray]
Tile = Callable[[slice, slice], np.ndarray]


def as_indices(genes: np.ndarray) -> np.ndarray:
    """A copy of one fixed type, so that no caller's array makes Numba compile a kernel again."""
    return np.array(genes, np.intp, order="C")


def listed_from_runs(score_runs: ScoreRuns) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    return lambda a, b: score_runs(as_indices(a), as_indices(b), 1)[:, 0]


def tile_from_runs(score_runs: ScoreRuns, n_genes: int) -> Tile:
    def tile(rows: slice, columns: slice) -> np.ndarray:
        genes, run = np.arange(*rows.indices(n_genes)), range(n_genes)[columns]
        return score_runs(genes, np.full(len(genes), run.start), len(run))

    return tile


def in_pieces(tile: Tile, n_genes: int, height: int = 64, width: int = 256) -> Tile:
    """Short runs keep a slow kernel's sums in the fastest cache, and skip more below the diagonal."""

    def pieced(rows: slice, columns: slice) -> np.ndarray:
        genes, run = range(n_genes)[rows], range(n_genes)[columns]
        scores = np.full((len(genes), len(run)), -np.inf)
        for top in range(0, len(genes), height):
            band = slice(genes[top], min(genes[top] + height, genes.stop))
            for left in range(max(0, band.start - run.start), len(run), width):
                part = slice(run[left], min(run[left] + width, run.stop))
                scores[top : top + height, left : left + width] = tile(band, part)
        return scores

    return pieced
