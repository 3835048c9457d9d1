"""Interaction information of two binned genes and the class (McGill 1954; Anastassiou 2007 calls it synergy).

    score = I(a, b; y) - I(a; y) - I(b; y),  in nats, from the observed frequencies.

Each gene is cut into bins of equal frequency over all samples; equal values share a bin. A bin's samples are
kept as bits, so that a cell of a pair's table is a count of shared bits. All sums are integers.
"""

from typing import Annotated

import numpy as np
from numpy import uint64
from pydantic import Field

from jdebench import PairScorer, block_score
from jdebench.kernels import Cohort, kernel, ranks_within

from ._runs import listed_from_runs, tile_from_runs

#: k log k is tabulated in these units.
_UNIT = 2.0**-36


@kernel
def _count_bits(word: uint64) -> int:
    """The compiler knows this idiom, and replaces it by the processor's own instruction."""
    word = word - ((word >> uint64(1)) & uint64(0x5555555555555555))
    word = (word & uint64(0x3333333333333333)) + ((word >> uint64(2)) & uint64(0x3333333333333333))
    word = (word + (word >> uint64(4))) & uint64(0x0F0F0F0F0F0F0F0F)
    return (word * uint64(0x0101010101010101)) >> uint64(56)  # type: ignore[return-value]


@kernel
def _pack(codes: np.ndarray, y: np.ndarray, bits: np.ndarray, totals: np.ndarray) -> None:
    """Fill `bits` (class x bin x word x gene) and `totals` (class x bin x gene)."""
    for gene in range(len(codes)):
        ones = 0
        for sample in range(len(y)):
            label, code = y[sample], codes[gene, sample]
            place = ones if label else sample - ones
            bits[label, code, place // 64, gene] |= uint64(1) << uint64(place % 64)
            totals[label, code, gene] += uint64(1)
            ones += label


@kernel
def _add_cells(
    bits: np.ndarray,
    totals: np.ndarray,
    k_log_k: np.ndarray,
    genes: np.ndarray,
    starts: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add -n H(y | a, b) to `sums`, for each of `genes` against the run that begins at its `starts`."""
    bins, words, width = bits.shape[1], bits.shape[2], sums.shape[1]
    cell, rest = np.empty((2, width), uint64), np.empty((2, width), uint64)
    for row in range(len(genes)):
        start, total = starts[row], sums[row]
        for b_bin in range(bins):
            for a_bin in range(bins):
                # The last cell of a column of the table is what the others leave.
                counted = cell if a_bin < bins - 1 else rest
                for label in range(2):
                    counts, left = cell[label], rest[label]
                    if a_bin == 0:
                        margin = totals[label, b_bin, start:]
                        for j in range(width):
                            left[j] = margin[j]
                    if a_bin < bins - 1:
                        counts[:] = 0
                        for word in range(words):
                            own, others = (
                                bits[label, a_bin, word, genes[row]],
                                bits[label, b_bin, word, start:],
                            )
                            for j in range(width):
                                counts[j] += _count_bits(own & others[j])
                        for j in range(width):
                            left[j] -= counts[j]
                in0, in1 = counted[0], counted[1]
                for j in range(width):
                    total[j] += k_log_k[in0[j]] + k_log_k[in1[j]] - k_log_k[in0[j] + in1[j]]


def _bin_codes(cohort: Cohort, bins: int) -> np.ndarray:
    return ((ranks_within(cohort, 0 * cohort.y) - 0.5) * bins / len(cohort.y)).astype(np.uint8)


@block_score(invariances=("shift", "scale", "monotone", "label_swap"))
def binned_information(
    cohort: Cohort,
    *,
    bins: Annotated[int, Field(ge=2, le=16)] = 3,  # of equal frequency, for each gene
) -> PairScorer:
    (n0, n1), n = cohort.class_sizes, len(cohort.y)
    bits = np.zeros((2, bins, -(-max(n0, n1) // 64), cohort.n_genes), uint64)
    totals = np.zeros((2, bins, cohort.n_genes), uint64)
    _pack(cohort.shared(("bins", bins), lambda: _bin_codes(cohort, bins)), cohort.y, bits, totals)
    k = np.arange(n + 1)
    k_log_k = np.rint(k * np.log(np.maximum(k, 1)) / _UNIT).astype(np.int64)
    # n H(y | gene) and n H(y)
    given_gene = (k_log_k[totals.sum(axis=0)] - k_log_k[totals].sum(axis=0)).sum(axis=0)
    of_class = k_log_k[n] - k_log_k[n0] - k_log_k[n1]

    def score_runs(genes: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
        sums = np.lib.stride_tricks.sliding_window_view(given_gene, width)[starts]
        sums += given_gene[genes, None] - of_class
        _add_cells(bits, totals, k_log_k, genes, starts, sums)
        return sums * (_UNIT / n)

    return PairScorer(listed_from_runs(score_runs), tile_from_runs(score_runs, cohort.n_genes))
