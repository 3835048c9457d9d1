"""Each gene's closest partners, found without the labels so that all permutations can share them.

A link that exists in one class still shows in the correlation over all samples. Testing only such links
costs far less multiplicity than testing every pair.
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from jdebench.kernels import REORDER_SUMS, clipped, kernel, listed_dots, map_in_threads

from .factors import Factors

#: A factor is background if more than this share of the genes load on it by two standard errors.
_BACKGROUND_SHARE = 0.5
#: A link that is less probable than this is not worth its time.
_LEAST_WEIGHT = 1e-3
#: A gene's links together weigh at most this much, where its factors weigh 1.
_ALL_LINKS_WEIGHT = 0.3
#: Bounds on the estimated number of links of a gene.
_FEWEST_LINKS, _MOST_LINKS = 0.02, 1.0
#: The chance that a gene without links has a correlation which is counted as one.
_FALSE_LINKS = 0.05
_ROWS_AT_ONCE = 128
#: Candidates beyond those that are needed, since float32 may misorder the last few.
_SPARE = 4


class Partners(NamedTuple):
    #: Genes x samples, less the background factors: centred and of length 1, or 0 if nothing is left.
    residuals: np.ndarray
    #: The links of gene g are those from `starts[g]` to `starts[g + 1]`.
    starts: np.ndarray
    partner: np.ndarray
    #: Each link's correlation over all samples, and a weight that grows with the evidence for it.
    correlation: np.ndarray
    weight: np.ndarray
    #: How much the variance of its permuted z exceeds normal theory's; at least 1.
    widening: np.ndarray


def _without_background(factors: Factors, varying: int) -> tuple[np.ndarray, int]:
    loadings = factors.genes @ factors.values.T
    loading_genes = (loadings**2 * factors.genes.shape[1] > 4).sum(axis=0)
    background = loading_genes > _BACKGROUND_SHARE * varying
    residuals = factors.genes - loadings[:, background] @ factors.values[background]
    norms = np.linalg.norm(residuals, axis=1, keepdims=True)
    return residuals / np.where(norms > 1e-6, norms, np.inf), int(background.sum())


def _closest(unit: np.ndarray, count: int, threads: int) -> tuple[np.ndarray, np.ndarray]:
    """The links from each gene to its `count` most correlated others, and back, sorted by gene."""
    rough, genes = unit.astype(np.float32), len(unit)
    wanted = min(count + _SPARE, genes - 1)

    def of_rows(top: int) -> np.ndarray:
        rows = np.arange(top, min(top + _ROWS_AT_ONCE, genes))
        sizes = np.abs(rough[rows] @ rough.T)
        sizes[rows - top, rows] = -1
        found = np.sort(np.argpartition(sizes, -wanted, axis=1)[:, -wanted:])
        exact = np.abs(listed_dots(unit, np.repeat(rows, wanted), found.ravel())).reshape(found.shape)
        return np.take_along_axis(found, np.argsort(-exact, kind="stable")[:, :count], axis=1)

    others = np.concatenate(map_in_threads(of_rows, range(0, genes, _ROWS_AT_ONCE), threads))
    own = np.arange(genes)[:, None]
    return np.divmod(np.union1d(own * genes + others, others * genes + own), genes)


@kernel(fastmath=REORDER_SUMS)
def _widening(unit: np.ndarray, a: np.ndarray, b: np.ndarray, r: np.ndarray) -> np.ndarray:
    """n times the delta-method variance of atanh r, from the fourth moments."""
    found = np.empty(len(r))
    for link in range(len(r)):
        x, y, total = unit[a[link]], unit[b[link]], 0.0
        for i in range(len(x)):
            total += (x[i] * y[i] - r[link] * (x[i] * x[i] + y[i] * y[i]) / 2) ** 2
        found[link] = max(len(x) * total / max(1 - r[link] ** 2, 1e-6) ** 2, 1.0)
    return found


def find_partners(factors: Factors, count: int, threads: int) -> Partners:
    genes, samples = factors.genes.shape
    varying = int(np.count_nonzero(factors.genes.any(axis=1)))
    residuals, removed = _without_background(factors, varying)
    a, b = _closest(residuals, count, threads) if count else np.empty((2, 0), np.intp)
    r = listed_dots(residuals, a, b)
    z = np.abs(np.arctanh(clipped(r))) * np.sqrt(samples - 3 - removed)
    clear = np.count_nonzero(z > -NormalDist().inv_cdf(_FALSE_LINKS / 2 / varying))
    links = np.clip(clear / varying - _FALSE_LINKS, _FEWEST_LINKS, _MOST_LINKS)
    # The prior odds of a link, times its largest likelihood ratio.
    weight = 1 / (1 + varying / links * np.exp(-(z**2) / 2))
    kept = (weight >= _LEAST_WEIGHT) & (r != 0)
    a, b, r, weight = a[kept], b[kept], r[kept], weight[kept]
    weight /= np.maximum(np.bincount(a, weight)[a] / _ALL_LINKS_WEIGHT, 1)
    starts = np.searchsorted(a, np.arange(genes + 1))
    return Partners(residuals, starts, b, r, weight, _widening(residuals, a, b, r))


@kernel(fastmath=REORDER_SUMS)
def _sums(x: np.ndarray, other: np.ndarray, member: np.ndarray) -> tuple[float, float, float]:
    """In one class: the sum of `other`, of its squares, and of its products with `x`."""
    total = squares = products = 0.0
    for i in range(len(x)):
        value = other[i] * member[i]
        total += value
        squares += value * value
        products += value * x[i]
    return total, squares, products


@kernel
def _correlation(products: float, squares: float, other_squares: float) -> float:
    r = products / np.sqrt(max(squares, 1e-12) * max(other_squares, 1e-12))
    return min(max(r, -0.999999), 0.999999)


@kernel
def link_changes(
    partners: Partners, in_class1: np.ndarray, genes: np.ndarray, tied: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each link of these genes to one that is not tied: its gene's place, its number, and its z^2."""
    n1, most, count = in_class1.sum(), 0, 0
    n0 = len(in_class1) - n1
    for gene in genes:
        most += partners.starts[gene + 1] - partners.starts[gene]
    places, links, z_squares = np.empty(most, np.intp), np.empty(most, np.intp), np.empty(most)
    for place, gene in enumerate(genes):
        x = partners.residuals[gene]
        own, own_squares, _ = _sums(x, x, in_class1)
        for link in range(partners.starts[gene], partners.starts[gene + 1]):
            if tied[partners.partner[link]]:
                continue
            other, squares, products = _sums(x, partners.residuals[partners.partner[link]], in_class1)
            r1 = _correlation(
                products - own * other / n1, own_squares - own * own / n1, squares - other * other / n1
            )
            # Class 0 is the rest of vectors that sum to 0 and have length 1.
            r0 = _correlation(
                partners.correlation[link] - products - own * other / n0,
                1 - own_squares - own * own / n0,
                1 - squares - other * other / n0,
            )
            change = np.log((1 + r0) * (1 - r1) / ((1 - r0) * (1 + r1))) / 2
            variance = (1 / (n0 - 3) + 1 / (n1 - 3)) * partners.widening[link]
            places[count], links[count], z_squares[count] = place, link, change**2 / variance
            count += 1
    return places[:count], links[:count], z_squares[:count]
