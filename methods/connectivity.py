"""A gene's change in connectivity (Fuller et al. 2007, Mamm Genome 18:463).

    k_c = sum over the other genes of abs(r_c)^power,  score = abs(k1 - k0).

`relative=true` is the paper's form: it first divides each k by the largest in its class. Then one changed hub
moves every gene's score.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from jdebench import gene_score
from jdebench.kernels import REORDER_SUMS, Cohort, kernel, map_in_threads, standardise

#: Rows and columns of a tile of correlations, which then stays in the processor's cache.
_HEIGHT, _WIDTH = 128, 512


@kernel(fastmath=REORDER_SUMS)
def _add_powers(r: np.ndarray, power: int, row_sums: np.ndarray, column_sums: np.ndarray) -> None:
    powers = np.empty(r.shape[1], r.dtype)
    for row in range(len(r)):
        values, total = r[row], 0.0
        for j in range(len(values)):
            powers[j] = abs(values[j]) if power % 2 else 1
        for _ in range(power // 2):
            for j in range(len(values)):
                powers[j] *= values[j] * values[j]
        for j in range(len(values)):
            total += powers[j]
            column_sums[j] += powers[j]
        row_sums[row] += total


def _of_all_genes(unit: np.ndarray, power: int, threads: int) -> np.ndarray:
    """From one triangle of the correlation matrix."""
    lanes = 8  # The bands are dealt into this many sums, so that threads do not change the order of adding.

    def add_bands(lane: int) -> np.ndarray:
        k = np.zeros(len(unit))
        for top in range(lane * _HEIGHT, len(unit), lanes * _HEIGHT):
            rows = slice(top, top + _HEIGHT)
            for left in range(top, len(unit), _WIDTH):
                columns = slice(left, left + _WIDTH)
                r = unit[rows] @ unit[columns].T
                if left == top:
                    r[:, : len(r)] = np.triu(r[:, : len(r)], 1)
                _add_powers(r, power, k[rows], k[columns])
        return k

    bands = range(min(lanes, -(-len(unit) // _HEIGHT)))
    return np.sum(map_in_threads(add_bands, bands, threads), axis=0)


def _of_some_genes(unit: np.ndarray, power: int, genes: np.ndarray) -> np.ndarray:
    k, unused = np.zeros(len(genes)), np.zeros(len(unit))
    for top in range(0, len(genes), _HEIGHT):
        band = genes[top : top + _HEIGHT]
        r = unit[band] @ unit.T
        r[np.arange(len(band)), band] = 0
        _add_powers(r, power, k[top : top + _HEIGHT], unused)
    return k


@gene_score(rounding=1e-4, invariances=("shift", "scale", "sign", "label_swap"))
def connectivity(
    cohort: Cohort,
    genes: np.ndarray,
    tied: np.ndarray,
    permutation: int,
    threads: int,
    *,
    power: Annotated[int, Field(ge=1, le=30)] = 6,  # the soft threshold of an unsigned WGCNA network
    relative: bool = False,  # true divides by the largest connectivity in the class, as the paper does
) -> np.ndarray:
    found = []
    for label in (0, 1):
        members = np.flatnonzero(cohort.y == label)
        # Permuted scores need only be right to `rounding`, but high powers would underflow in float32.
        unit = standardise(
            cohort.by_gene, members, np.float32 if permutation and power <= 6 else np.float64
        ).unit
        unit[tied] = 0
        if relative or 2 * len(genes) > len(unit):
            k = _of_all_genes(unit, power, threads)
            found.append(k[genes] / (k.max() if relative and k.any() else 1))
        else:
            found.append(_of_some_genes(unit, power, genes))
    return np.abs(found[1] - found[0])
