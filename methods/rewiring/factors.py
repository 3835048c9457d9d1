"""The main axes of co-expression, found without the labels so that all permutations can share them."""

from typing import NamedTuple

import numpy as np

from jdebench import Unsuitable
from jdebench.kernels import Cohort, standardise

#: Each class keeps this many samples for every factor.
SAMPLES_PER_FACTOR = 4
_ROTATION_STEPS, _HALVINGS = 100, 10
#: Eigenvalues nearer than this share are beyond first-order perturbation.
_LEAST_GAP = 0.05
_LARGEST_SHORTFALL = 0.9


class Factors(NamedTuple):
    #: Genes x samples: centred and of length 1.
    genes: np.ndarray
    #: Factors x samples, orthonormal, the strongest first.
    values: np.ndarray
    #: Genes x factors: how much of each gene to take out of each factor, to undo its pull on it.
    weights: np.ndarray
    #: Genes x factors: by what share a permuted t-ratio's variance falls short of normal theory's.
    shortfall: np.ndarray


def _count_above_noise(eigenvalues: np.ndarray, genes: int, samples: int, most: int) -> int:
    """How many eigenvalues pass the Marchenko-Pastur edge of the remaining ones; at least one."""
    for k in range(1, most):
        rows, columns = genes - k, samples - 1 - k
        edge = eigenvalues[k:].sum() / (rows * columns) * (np.sqrt(rows) + np.sqrt(columns)) ** 2
        if eigenvalues[k] <= max(edge, 1e-9 * eigenvalues[0]):
            return k
    return most


def _own_shares(kept: np.ndarray, rest: np.ndarray, genes: int) -> np.ndarray:
    """A gene's weight in each component, per unit of loading.

    Directly it is 1 / eigenvalue. Near the noise a gene also turns the component toward itself, which by
    first-order perturbation of the eigenvector multiplies its loading by 1 + pull.
    """
    gaps = np.maximum(kept[:, None] - rest, _LEAST_GAP * kept[:, None])
    pull = (rest / gaps).sum(axis=1) / genes
    return np.maximum(1 / kept, pull / (1 + pull) / max(rest.sum() / genes, 1e-6))


def _sparse_rotation(loadings: np.ndarray) -> np.ndarray:
    """The rotation that lowers sum(log(1 + loading^2)), for loadings in units of their standard error.

    A principal component contrasts a module with all other genes, which then seem to share in its change.
    After this rotation, most genes have no loading on a module's factor.
    """
    identity = np.eye(loadings.shape[1])
    rotation = identity
    for _ in range(_ROTATION_STEPS):
        rotated = loadings @ rotation
        weights = 1 / (1 + rotated**2)
        slope, curvature = rotated.T @ (rotated * weights), (rotated**2).T @ weights
        # A reweighted least-squares angle for each two factors, made orthogonal by the Cayley transform.
        angles = (slope.T - slope) / (curvature + curvature.T)
        before = np.log1p(rotated**2).sum()
        # Turning many factors at once can overshoot, and the steps would then magnify rounding errors.
        for _ in range(_HALVINGS):
            turn = np.linalg.solve(identity - angles / 2, identity + angles / 2)
            if np.log1p((rotated @ turn) ** 2).sum() <= before * (1 + 1e-12):
                break
            angles /= 2
        rotation = rotation @ turn
        if np.abs(angles).max() < 1e-12:
            break
    return rotation


def _shortfall(genes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """1 - mean(e^2 f^2) / (mean(e^2) mean(f^2)), for a gene's residual e given the factors up to f."""
    residuals, ratios = genes.copy(), np.empty((len(genes), len(values)))
    for k, factor in enumerate(values):
        residuals -= np.outer(residuals @ factor, factor)
        squares = residuals**2 + 1e-12
        ratios[:, k] = len(factor) * (squares @ factor**2) / squares.sum(axis=1)
    return np.clip(1 - ratios, 0, _LARGEST_SHORTFALL)


def find_factors(cohort: Cohort, max_factors: int) -> Factors:
    genes = standardise(cohort.by_gene, np.arange(len(cohort.y))).unit
    varying, samples = int(np.count_nonzero(genes.any(axis=1))), len(cohort.y)
    if varying < 2:
        raise Unsuitable(f"rewiring needs at least two genes that vary, but there are {varying}.")
    wide = len(genes) >= samples
    eigenvalues, vectors = np.linalg.eigh(genes.T @ genes if wide else genes @ genes.T)
    eigenvalues, vectors = eigenvalues[::-1], vectors[:, ::-1]
    most = min(max_factors, min(cohort.class_sizes) // SAMPLES_PER_FACTOR, varying // 2)
    count = _count_above_noise(eigenvalues, varying, samples, most)
    kept, vectors = eigenvalues[:count], vectors[:, :count]
    components = vectors if wide else genes.T @ vectors / np.sqrt(kept)

    loadings = genes @ components
    unexplained = np.maximum(1 - (loadings**2).sum(axis=1, keepdims=True), 1e-6)
    rotation = _sparse_rotation(loadings / np.sqrt(unexplained / (samples - count)))
    rotation = rotation[:, np.argsort(-((loadings @ rotation) ** 2).sum(axis=0))]
    weights = loadings * _own_shares(kept, eigenvalues[count:], varying)
    values = rotation.T @ components.T
    return Factors(genes, values, weights @ rotation, _shortfall(genes, values))
