"""A change in shrunk partial correlation (Schäfer and Strimmer 2005, Stat Appl Genet Mol Biol 4:32).

Each class's correlation matrix R becomes (1 - s) R + s I, with their estimate of the best shrinkage,
s = sum var(r) / sum r^2 over all pairs. Its inverse P gives p = -P_ab / sqrt(P_aa P_bb).

Shrinkage scales the two classes' p differently, and makes them all 0 at s = 1. So, with m_c the root mean
square of p over all pairs of class c, and q_c = p_c / (m_c sqrt(n_c - 1)),

    score = abs(q0 - q1) / sqrt(1/(n0 - 1) + 1/(n1 - 1)),  or abs(p0 - p1) with `rescale=false`.

By Woodbury's identity, p is a dot product of two vectors of min(genes, samples) values each. With more genes
than samples, nothing of genes x genes is held or inverted.
"""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from jdebench import PairScorer, Tolerance, block_score
from jdebench.kernels import Cohort, MaxTied, listed_dots, standardise

_LEAST_SHRINKAGE = 1e-6


class _Model(NamedTuple):
    #: A row for each gene. Two genes' partial correlation is (1 - shrinkage) times their rows' dot product.
    vectors: np.ndarray
    shrinkage: float


def _smaller_gram(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows if len(rows) > rows.shape[1] else rows @ rows.T


def _sum_of_squared_products(rows: np.ndarray, gram: np.ndarray) -> float:
    """Over all ordered pairs of different rows."""
    return max(float((gram**2).sum() - (np.einsum("ij,ij->i", rows, rows) ** 2).sum()), 1e-300)


def _best_shrinkage(unit: np.ndarray, gram: np.ndarray) -> float:
    n, squares, r_squared = unit.shape[1], unit**2, _sum_of_squared_products(unit, gram)
    products = (squares.sum(axis=0) ** 2).sum() - np.vdot(squares, squares)
    variance = n / (n - 1) * (products - r_squared / n)
    return float(np.clip(min(variance, r_squared) / r_squared, _LEAST_SHRINKAGE, 1))


def _fit(cohort: Cohort, label: int, tied: np.ndarray, shrinkage: float | None) -> _Model:
    unit = standardise(cohort.by_gene, np.flatnonzero(cohort.y == label)).unit
    unit[tied] = 0
    gram = _smaller_gram(unit)
    s = shrinkage or _best_shrinkage(unit, gram)
    eigenvalues, axes = np.linalg.eigh(gram)
    eigenvalues = np.maximum(eigenvalues, 0)
    weights = 1 / np.sqrt((1 - s) * eigenvalues + s)
    # With these rows W, the inverse is (I - (1 - s) W W') / s.
    W = unit @ (axes * weights) if len(gram) < len(unit) else axes * (np.sqrt(eigenvalues) * weights)
    W /= np.sqrt(1 - (1 - s) * np.einsum("ij,ij->i", W, W))[:, None]
    return _Model(np.ascontiguousarray(W), s)


def _rescaling(model: _Model, n: int, usable: int) -> float:
    """What turns a dot product into q."""
    squares = _sum_of_squared_products(model.vectors, _smaller_gram(model.vectors))
    return np.sqrt(usable * (usable - 1) / ((n - 1) * squares)) if squares > 1e-12 else 0.0


@block_score(invariances=("shift", "scale", "sign", "label_swap"))
def partial_correlation(
    cohort: Cohort,
    *,
    # The weight of the identity matrix; by default it is estimated in each class.
    shrinkage: Annotated[float, Field(ge=_LEAST_SHRINKAGE, le=1)] | None = None,
    rescale: bool = True,  # false gives the plain difference of the partial correlations
    max_tied: MaxTied = 0.5,
) -> PairScorer:
    tied, sizes = cohort.tied_genes(max_tied), cohort.class_sizes
    models = [_fit(cohort, label, tied, shrinkage) for label in (0, 1)]
    weights = [1 - model.shrinkage for model in models]
    if rescale:
        error, usable = np.sqrt(1 / (sizes[0] - 1) + 1 / (sizes[1] - 1)), cohort.n_genes - len(tied)
        weights = [_rescaling(model, n, usable) / error for model, n in zip(models, sizes, strict=True)]
    left = np.hstack([m.vectors * np.sqrt(w) for m, w in zip(models, weights, strict=True)], dtype=np.float32)
    right = left.copy()
    right[:, models[0].vectors.shape[1] :] *= -1

    def listed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        dots0, dots1 = (listed_dots(model.vectors, a, b) for model in models)
        return np.abs(weights[0] * dots0 - weights[1] * dots1)

    def tile(rows: slice, columns: slice) -> np.ndarray:
        scores = left[rows] @ right[columns].T
        return np.abs(scores, out=scores)

    def partial_correlations(a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        return {f"partial{c}": (1 - m.shrinkage) * listed_dots(m.vectors, a, b) for c, m in enumerate(models)}

    rounding = float(np.einsum("ij,ij->i", left, left).max()) * (left.shape[1] + 4) * 2.0**-24
    return PairScorer(
        listed,
        tile,
        Tolerance(absolute=rounding),
        tied,
        annotate=partial_correlations,
        details={"shrinkage": [model.shrinkage for model in models]},
    )
