"""A change in biweight midcorrelation (Langfelder and Horvath 2012, J Stat Softw 46(11)).

Within a class, with u = (x - median) / (9 MAD), a gene becomes (x - median) (1 - u^2)^2 where abs(u) < 1, and
0 elsewhere. The cosine of two such vectors is their midcorrelation b. The score has the form of `fisher_z`:

    abs(atanh b0 - atanh b1) / sqrt(1/(n0 - 3) + 1/(n1 - 3))

A gene whose MAD is 0 is centred on its mean and not weighted, as in WGCNA.
"""

import numpy as np
from numpy import float32

from jdebench import PairScorer, Tolerance, block_score
from jdebench.kernels import Cohort, MaxTied, dot, kernel, listed_dots, vector_math

from .fisher_z import correlation_change

#: Where 1 - b^2 is smaller, atanh is too steep for float32, and the pair is scored exactly.
_STEEP = 0.01


def _median(values: np.ndarray) -> np.ndarray:
    # NumPy's sort is vectorised, and several times quicker than its median.
    ordered, n = np.sort(values, axis=1), values.shape[1]
    return ordered[:, (n - 1) // 2] / 2 + ordered[:, n // 2] / 2


@kernel
def _weigh(centred: np.ndarray, mad: np.ndarray) -> None:
    for gene in range(len(centred)):
        x = centred[gene]
        if mad[gene] > 0:
            for sample in range(len(x)):
                u = min(max(x[sample] / (9 * mad[gene]), -1.0), 1.0)
                x[sample] = u * (1 - u * u) ** 2
        else:
            largest = 1e-300
            for sample in range(len(x)):
                largest = max(largest, abs(x[sample]))
            total = 0.0
            for sample in range(len(x)):
                x[sample] /= largest
                total += x[sample]
            for sample in range(len(x)):
                x[sample] -= total / len(x)
        norm = max(np.sqrt(dot(x, x)), 1e-300)
        for sample in range(len(x)):
            x[sample] /= norm


def _unit_vectors(cohort: Cohort, label: int) -> np.ndarray:
    """Genes x the class's samples. The dot product of two rows is their midcorrelation."""
    values = cohort.by_gene.take(np.flatnonzero(cohort.y == label), axis=1)
    values -= _median(values)[:, None]
    _weigh(values, _median(np.abs(values)))
    return values


@kernel
def _screen(b0: np.ndarray, b1: np.ndarray, scale: float32) -> None:
    """Overwrite `b0` with the scores."""
    one = float32(1)
    for pair in range(len(b0)):
        x, y = b0[pair], b1[pair]
        score = scale * abs(vector_math.log_ratio((one + x) * (one - y), (one - x) * (one + y)))
        b0[pair] = score if max(x * x, y * y) < float32(1 - _STEEP) else float32(np.nan)


@block_score(invariances=("shift", "scale", "sign", "label_swap"))
def bicor(cohort: Cohort, *, max_tied: MaxTied = 0.5) -> PairScorer:
    n0, n1 = cohort.class_sizes
    exact = [_unit_vectors(cohort, label) for label in (0, 1)]
    rough = [vectors.astype(float32) for vectors in exact]
    scale = 1 / np.sqrt(1 / (n0 - 3) + 1 / (n1 - 3))

    def midcorrelations(a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        return {f"bicor{label}": listed_dots(vectors, a, b) for label, vectors in enumerate(exact)}

    def listed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        b0, b1 = midcorrelations(a, b).values()
        return np.abs(correlation_change(b0, b1, n0, n1))

    def tile(rows: slice, columns: slice) -> np.ndarray:
        b0, b1 = (vectors[rows] @ vectors[columns].T for vectors in rough)
        _screen(b0.reshape(-1), b1.reshape(-1), float32(scale / 2))
        return b0

    # A float32 dot product of n terms of two unit vectors errs by less than (n + 2) / 2^24.
    tolerance = Tolerance(absolute=scale * (n0 + n1 + 16) * 2.0**-24 / _STEEP, relative=1e-6)
    return PairScorer(listed, tile, tolerance, cohort.tied_genes(max_tied), annotate=midcorrelations)
