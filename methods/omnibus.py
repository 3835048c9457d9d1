"""One score for a pair whose pattern is not known: the strongest of three tests, each as about -log p.

correlation change   Fisher's z of r0 - r1 (on/off, XOR).
joint shift          The t of a - b or of a + b (gap, substitution, linear), held near what the weaker
                     gene adds to the stronger.
both margins         The mean of the two genes' own rank tests of location and spread, held near the
                     weaker one (circle, V shape).

A single differentially expressed gene raises none of the three for an unrelated partner. By default
all three are computed on normal scores, and the first is divided by the pair's null spread.
"""

from types import SimpleNamespace as Gene
from typing import Literal

import numpy as np

from jdebench import correlation_score
from jdebench.kernels import Cohort, pooled_ranks

from .fisher_z import correlation_change
from .hotelling import diagonal_shifts, t_and_shares

SIGNALS = np.array(["correlation change", "joint shift", "both margins"])
#: How far the stronger gene may lift the weaker one's evidence. They are bounds, so one gene makes no hit.
_SHIFT_LIFT, _MARGIN_LIFT = 5.0, 2.0
#: These share out a 5% test so that no pattern loses much more power than another.
_CHANGE_PENALTY, _MARGIN_PENALTY = 0.3, 2.75


def _spread_contrast(ranks: np.ndarray) -> np.ndarray:
    """Genes x samples: squared distance from the middle rank, orthonormal to the ranks and a constant."""
    spread = ranks * (ranks - np.einsum("ij,ij,ij->i", ranks, ranks, ranks)[:, None])
    spread -= 1 / ranks.shape[1]
    length = np.sqrt(np.einsum("ij,ij->i", spread, spread))
    # A gene with two values has no spread apart from its location; rounding must not invent one.
    spread /= np.where(length > 1e-9, length, np.inf)[:, None]
    return spread


def _per_gene(
    cohort: Cohort, difference: np.ndarray, sd0: np.ndarray, sd1: np.ndarray, n0: int, n1: int
) -> dict[str, np.ndarray]:
    # Wilcoxon's z^2 plus Mood's: chi-squared with 2 degrees of freedom, whatever the gene's distribution.
    ranks, members = pooled_ranks(cohort), cohort.y.astype(np.float64)
    spread = cohort.shared("omnibus", lambda: _spread_contrast(ranks))
    margin = ((ranks @ members) ** 2 + (spread @ members) ** 2) * (n0 + n1) * (n0 + n1 - 1) / (n0 * n1)
    return {"margin": margin, **t_and_shares(difference, sd0, sd1, n0, n1)}


def _evidence(
    r0: np.ndarray, r1: np.ndarray, n0: int, n1: int, null_spread: np.ndarray, a: Gene, b: Gene
) -> list[np.ndarray]:
    """In the order of SIGNALS."""
    within, of_difference, of_sum = diagonal_shifts(r0, r1, a, b)
    freedom, tightness = n0 + n1 - 2, np.abs(within)
    stronger = np.maximum(a.t**2 + freedom, b.t**2 + freedom)
    # Rao's F for what the weaker gene adds to the stronger is freedom * (added - 1).
    added = (of_difference + of_sum + freedom) / stronger
    shift = np.minimum(
        1 + np.maximum(of_difference, of_sum) / freedom, added + tightness * (_SHIFT_LIFT / freedom)
    )
    margins = np.minimum(
        a.margin / 2 + b.margin / 2, np.minimum(a.margin + _MARGIN_LIFT, b.margin + _MARGIN_LIFT)
    )
    return [
        correlation_change(r0, r1, n0, n1) ** 2 / (2 * null_spread) - _CHANGE_PENALTY,
        np.log(shift) * ((freedom - 0.5) / 2),
        # Correlated genes' margins agree by chance more often.
        margins / (1 + tightness) - _MARGIN_PENALTY,
    ]


def _signal(
    r0: np.ndarray, r1: np.ndarray, n0: int, n1: int, null_spread: np.ndarray, gene_a: Gene, gene_b: Gene
) -> dict[str, np.ndarray]:
    return {"signal": SIGNALS[np.argmax(_evidence(r0, r1, n0, n1, null_spread, gene_a, gene_b), axis=0)]}


@correlation_score(
    robust=True, per_gene=_per_gene, annotate=_signal, invariances=("shift", "scale", "sign", "label_swap")
)
def omnibus(
    r0: np.ndarray,
    r1: np.ndarray,
    n0: int,
    n1: int,
    null_spread: np.ndarray,
    gene_a: Gene,
    gene_b: Gene,
    *,
    correlation: Literal["pearson"] = "pearson",
) -> np.ndarray:
    change, shift, margins = _evidence(r0, r1, n0, n1, null_spread, gene_a, gene_b)
    return np.maximum(np.maximum(change, shift), margins)
