"""One score for a pair whose pattern is not known: the strongest of three tests, each as about -log p.

correlation change   Fisher's z of r0 - r1 (on/off, XOR).
joint shift          The t of the class difference across the pair's narrow axis (gap, substitution,
                     linear), capped by what T^2 gains over the two genes alone.
both margins         The weaker of the two genes' own rank tests of location and spread (circle, V shape).

A single differentially expressed gene raises none of the three for an unrelated partner.
"""

from types import SimpleNamespace as Gene
from typing import Literal

import numpy as np

from jdebench import correlation_score
from jdebench.engine.class_moments import pooled_ranks, standardise
from jdebench.engine.cohort import Cohort

from .fisher_z import correlation_change
from .hotelling import diagonal_shifts, t_and_shares

SIGNALS = np.array(["correlation change", "joint shift", "both margins"])
#: For a gap pattern with correlation 0.6, T^2 gains 0.6 of the narrow axis's t^2, so this cap rarely binds.
_GAIN_CAP = 4.0
#: Gives the margins about a fifth of a 5% test, and each of the other two about two fifths.
_MARGIN_PENALTY = 2.0


def _rank_contrasts(cohort: Cohort) -> np.ndarray:
    """2 x genes x samples: each gene's ranks, and their squared distance from the middle, orthonormal."""
    location = pooled_ranks(cohort)
    squares = location**2
    squares -= location * np.sum(squares * location, axis=1, keepdims=True)
    # A gene with two values has no spread apart from its location; rounding must not invent one.
    spread = standardise(squares.round(12), np.arange(len(cohort.y)))
    return np.array([location, spread.unit * (spread.norm > 1e-9)[:, None]])


def _per_gene(
    cohort: Cohort, difference: np.ndarray, sd0: np.ndarray, sd1: np.ndarray, n0: int, n1: int
) -> dict[str, np.ndarray]:
    # Wilcoxon's z^2 plus Mood's: chi-squared with 2 degrees of freedom, whatever the gene's distribution.
    sums = cohort.shared("omnibus", lambda: _rank_contrasts(cohort)) @ cohort.y.astype(np.float64)
    margin = np.sum(sums**2, axis=0) * (n0 + n1) * (n0 + n1 - 1) / (n0 * n1)
    return {"margin": margin, **t_and_shares(difference, sd0, sd1, n0, n1)}


def _evidence(r0: np.ndarray, r1: np.ndarray, n0: int, n1: int, a: Gene, b: Gene) -> list[np.ndarray]:
    """In the order of SIGNALS."""
    within, of_difference, of_sum = diagonal_shifts(r0, r1, a, b)
    # T^2 - t_a^2 - t_b^2. It is positive just when the larger shift lies across the narrow axis.
    gain = within * (of_difference - of_sum)
    t_squared = np.minimum(np.clip(_GAIN_CAP * gain, 0, np.inf), np.maximum(of_difference, of_sum))
    freedom = n0 + n1 - 2
    return [
        correlation_change(r0, r1, n0, n1) ** 2 / 2,
        np.log(1 + t_squared / freedom) * ((freedom - 0.5) / 2),
        # Correlated genes' margins agree by chance more often.
        np.minimum(a.margin, b.margin) / (1 + np.abs(within)) - _MARGIN_PENALTY,
    ]


def _signal(
    r0: np.ndarray, r1: np.ndarray, n0: int, n1: int, gene_a: Gene, gene_b: Gene
) -> dict[str, np.ndarray]:
    return {"signal": SIGNALS[np.argmax(_evidence(r0, r1, n0, n1, gene_a, gene_b), axis=0)]}


@correlation_score(per_gene=_per_gene, annotate=_signal, invariances=("shift", "scale", "sign", "label_swap"))
def omnibus(
    r0: np.ndarray,
    r1: np.ndarray,
    n0: int,
    n1: int,
    gene_a: Gene,
    gene_b: Gene,
    *,
    correlation: Literal["pearson"] = "pearson",
) -> np.ndarray:
    change, shift, margins = _evidence(r0, r1, n0, n1, gene_a, gene_b)
    return np.maximum(np.maximum(change, shift), margins)
