"""Rewiring: a change in how a gene follows the main axes of co-expression, or its closest partners.

It is this project's own method.

Each gene becomes normal scores of its ranks over all samples, standardised within each class. The axes
(factors) are rotated principal components of all samples. In class c, let r_c be a gene's partial correlation
with factor k given the stronger factors, and s_c the factor's standard deviation given the same. The gene's
own part is first taken out of every factor. Then, counting k from 0,

    t_k = (s_1 atanh r_1 - s_0 atanh r_0) / se,
    se^2 = (s_0^2 / (n_0 - k - 3) + s_1^2 / (n_1 - k - 3)) (1 - r^2 / 2 + (a + r)^2 (kurtosis - 1) / 4)
           (1 - shortfall (1 - one_sided)),

where r, a and kurtosis are the means of r_c, atanh r_c and the factor's kurtosis, weighted by class size.
The first line is the delta-method variance when nothing changed; p-values come from permutations.
F = sqrt(4 log mean_k exp(t_k^2 / 4)) lies between the root mean square and the largest abs(t_k).

The second line matters for a factor that exists in one class. The observed t is then almost the gene's slope
over all samples (`one_sided`, their squared correlation, nears 1), which no permutation changes. The permuted
t rests on the residuals instead, and where these happen to be small in the samples that carry the factor
(`shortfall`), its null would be too narrow.

Each link to a partner (partners.py) has a weight w and Fisher's z for its change. What the partner's own F
explains is taken off z^2. The score is sqrt(2 log m), with m the mean of exp(F^2 / 2), at weight 1,
and of each exp(z^2 / 2), at weight w.

s_c lets a module that exists in one class stand out. Conditioning on stronger factors keeps a shared
background from hiding the module, and keeps the partners of a changed gene from being called.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from jdebench import gene_score
from jdebench.kernels import REORDER_SUMS, Cohort, dot, kernel, normal_scores

from .._within_classes import Standardize, standardised
from .factors import SAMPLES_PER_FACTOR, Factors, find_factors
from .partners import Partners, find_partners, link_changes

_SOFTNESS = 4.0
#: Squares up to this size are what chance gives. Only larger ones are blamed on a partner.
_ORDINARY = 6.0
#: Added to sums of squares, so that a gene or factor explained exactly gives no division by zero.
_RIDGE = 1e-12


def _normal_scores(cohort: Cohort, *, standardize: Standardize) -> np.ndarray:
    return standardised(normal_scores(cohort, offset=0.5), standardize=standardize)


@kernel
def _orthonormal(values: np.ndarray, member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gram-Schmidt on the factors, centred within one class: the basis, and the matrix that gives it."""
    count, samples = values.shape
    basis, mixing, size = np.empty((count, samples)), np.zeros((count, count)), dot(member, member)
    for k in range(count):
        mean, mixing[k, k] = dot(values[k], member) / size, 1
        for sample in range(samples):
            basis[k, sample] = (values[k, sample] - mean) * member[sample]
        for earlier in range(k + 1):
            overlap = dot(basis[k], basis[earlier])
            # The last step, against itself, scales the factor to length 1.
            step = overlap if earlier < k else 1 - 1 / np.sqrt(overlap + _RIDGE)
            for matrix in (basis, mixing):
                for i in range(matrix.shape[1]):
                    matrix[k, i] -= step * matrix[earlier, i]
    return basis, mixing


@kernel(fastmath=REORDER_SUMS)
def _sum_of_squares(x: np.ndarray, member: np.ndarray, size: float) -> float:
    total = squares = 0.0
    for i in range(len(x)):
        total += x[i] * member[i]
        squares += x[i] * x[i] * member[i]
    return squares - total * total / size


@kernel
def _partial_correlations(factors: Factors, member: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """r, s and the kurtosis in one class, as 3 x genes x factors.

    Both are read off the precision matrix of the gene and the factors up to k. Taking the gene out of the
    factors is a change of variables that alters only the gene's row of that matrix.
    """
    basis, mixing = _orthonormal(factors.values, member)
    found, size = np.empty((3, len(genes), len(basis))), dot(member, member)
    for k in range(len(basis)):
        squares = basis[k] * basis[k]
        found[2, :, k] = max(size * dot(squares, squares), 1)
    for i, gene in enumerate(genes):
        x = factors.genes[gene]
        residual, kept, own_squares = _sum_of_squares(x, member, size), 1.0, 0.0
        for k in range(len(basis)):
            slope, own = dot(x, basis[k]), dot(mixing[k], factors.weights[gene])
            residual = max(residual - slope**2, _RIDGE)
            kept, own_squares = kept - slope * own, own_squares + own**2
            of_gene, of_factor = kept**2 / residual + own_squares + _RIDGE, 1 + slope**2 / residual
            r = min(max((slope * kept / residual - own) / np.sqrt(of_gene * of_factor), -0.999999), 0.999999)
            found[0, i, k] = r
            found[1, i, k] = 1 / (mixing[k, k] * np.sqrt(of_factor * (1 - r * r) * (size - k - 1)))
    return found


@kernel
def _scores(factors: Factors, in_class1: np.ndarray, genes: np.ndarray) -> np.ndarray:
    n1 = dot(in_class1, in_class1)
    n0, share = len(in_class1) - n1, n1 / len(in_class1)
    class0 = _partial_correlations(factors, 1 - in_class1, genes)
    class1 = _partial_correlations(factors, in_class1, genes)
    scores, squares = np.empty(len(genes)), np.empty(len(factors.values))
    for i in range(len(genes)):
        largest = total = 0.0
        for k in range(len(squares)):
            r0, s0, r1, s1 = class0[0, i, k], class0[1, i, k], class1[0, i, k], class1[1, i, k]
            a0, a1 = np.log((1 + r0) / (1 - r0)) / 2, np.log((1 + r1) / (1 - r1)) / 2
            r, a = r0 + share * (r1 - r0), a0 + share * (a1 - a0)
            kurtosis = (1 - share) * class0[2, i, k] + share * class1[2, i, k]
            widening = 1 - r * r / 2 + (a + r) ** 2 * (kurtosis - 1) / 4
            variance = s0**2 / (n0 - k - 3) + s1**2 / (n1 - k - 3)
            one_sided = (s1**2 - s0**2) ** 2 / (variance * (n0 * s0**2 + n1 * s1**2))
            narrowing = 1 - factors.shortfall[genes[i], k] * (1 - one_sided)
            squares[k] = (s1 * a1 - s0 * a0) ** 2 / (variance * widening * narrowing)
            largest = max(largest, squares[k])
        for square in squares:
            total += np.exp((square - largest) / _SOFTNESS)
        scores[i] = np.sqrt(max(largest + _SOFTNESS * np.log(total / len(squares)), 0))
    return scores


@kernel
def _with_partners(
    factors: Factors, partners: Partners, in_class1: np.ndarray, genes: np.ndarray, tied: np.ndarray
) -> np.ndarray:
    own = _scores(factors, in_class1, genes) ** 2
    places, links, squares = link_changes(partners, in_class1, genes, tied)
    large = np.flatnonzero(squares > _ORDINARY)
    if len(large):
        theirs = _scores(factors, in_class1, partners.partner[links[large]]) ** 2
        for k, link in enumerate(large):
            blame = max(theirs[k] - max(own[places[link]], _ORDINARY), 0)
            squares[link] = max(squares[link] - blame, _ORDINARY)
    largest = own.copy()
    for i, place in enumerate(places):
        largest[place] = max(largest[place], squares[i])
    totals, weights = np.exp((own - largest) / 2), np.ones(len(genes))
    for i, place in enumerate(places):
        totals[place] += partners.weight[links[i]] * np.exp((squares[i] - largest[place]) / 2)
        weights[place] += partners.weight[links[i]]
    return np.sqrt(np.maximum(largest + 2 * np.log(totals / weights), 0))


@gene_score(
    before_permuting=_normal_scores,
    rounding=1e-8,
    invariances=("shift", "scale", "sign", "monotone", "label_swap"),
)
def rewiring(
    cohort: Cohort,
    genes: np.ndarray,
    tied: np.ndarray,
    threads: int,
    *,
    # The most axes; fewer are used if the rest look like noise, or the classes are small.
    max_factors: Annotated[int, Field(ge=1, le=200)] = 20,
    # How many of its most correlated genes each gene is also compared with; 0 uses the axes alone.
    partners: Annotated[int, Field(ge=0, le=200)] = 20,
    # none: exact if the classes do not differ at all, but shifts and spreads then count.
    standardize: Standardize = "within",
) -> np.ndarray:
    # Asking for `tied` leaves those genes unranked. They stay in the factors, which must not see the labels.
    most = min(max_factors, min(cohort.class_sizes) // SAMPLES_PER_FACTOR)
    factors = cohort.shared(("rewiring factors", most), lambda: find_factors(cohort, most))
    links = cohort.shared(
        ("rewiring partners", most, partners), lambda: find_partners(factors, partners, threads)
    )
    return _with_partners(factors, links, cohort.y.astype(np.float64), genes, tied)
