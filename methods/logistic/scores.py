"""Likelihood comparisons of logistic regressions, the rivals of CorScor in Dettling et al. 2005.

    logistic_gap   = l(a, b) - (l(a) + l(b)) / 2
    logistic_onoff = l(a, b, a*b) - l(a, b)

l is the maximised log-likelihood of an unpenalised fit with intercept. Under separation it is the
supremum, which is 0 when the separation is complete.
"""

from typing import NamedTuple

import numpy as np

from jdebench import PairScorer, Tolerance, block_score
from jdebench.kernels import Cohort

from .._runs import as_indices
from .exact import log_likelihoods
from .screen import LANES, error_bound, screen

_INVARIANCES = ("shift", "scale", "sign", "label_swap")


class _Scaled(NamedTuple):
    #: Genes x samples. No l depends on a gene's centre or scale; medians keep outliers from setting them.
    genes: np.ndarray
    offsets: np.ndarray
    reach: np.ndarray


def _scale(by_gene: np.ndarray) -> _Scaled:
    n = by_gene.shape[1]
    centres = np.median(by_gene, axis=1)
    genes = by_gene - centres[:, None]
    sizes = np.sort(np.abs(genes), axis=1)
    middle_of_nonzero = n - 1 - np.count_nonzero(sizes, axis=1) // 2
    spreads = sizes[np.arange(len(sizes)), middle_of_nonzero]
    spreads[spreads == 0] = 1
    genes /= spreads[:, None]
    return _Scaled(genes, np.abs(centres) / spreads, sizes[:, -1] / spreads)


class _Fits:
    """The log-likelihoods under one set of labels."""

    def __init__(self, cohort: Cohort) -> None:
        self.scaled = cohort.shared("logistic_scaled", lambda: _scale(cohort.by_gene))
        self.signs = 2.0 * cohort.y - 1
        self.columns = np.arange(cohort.n_genes)
        n = len(self.signs)
        padded = -(-n // LANES) * LANES
        self.padded_signs = np.zeros(padded, np.float32)
        self.padded_signs[:n] = self.signs
        self.signed = np.zeros((cohort.n_genes, padded), np.float32)
        # A value past float32's range becomes infinite, and its pairs go to the exact fit.
        with np.errstate(over="ignore"):
            np.multiply(self.scaled.genes, self.signs, out=self.signed[:, :n], casting="same_kind")
        self.error = error_bound(padded)

    def exact(self, a: np.ndarray, b: np.ndarray, *, terms: int) -> np.ndarray:
        genes, offsets, _ = self.scaled
        return log_likelihoods(genes, offsets, self.signs, as_indices(a), as_indices(b), terms)

    def screened(self, rows: slice, columns: slice, *, with_product: bool) -> np.ndarray:
        genes = self.columns[rows], self.columns[columns]
        return screen(self.signed, self.padded_signs, self.scaled.reach, *genes, with_product)


def _unsure_as_infinite(scores: np.ndarray) -> np.ndarray:
    scores[np.isnan(scores)] = np.inf
    return scores


@block_score(invariances=_INVARIANCES)
def logistic_gap(cohort: Cohort) -> PairScorer:
    fits = _Fits(cohort)
    alone = fits.exact(fits.columns, fits.columns, terms=2)

    def gap(joint: np.ndarray, l_a: np.ndarray, l_b: np.ndarray) -> np.ndarray:
        return np.maximum(joint - (l_a + l_b) / 2, 0)

    def listed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return gap(fits.exact(a, b, terms=3), alone[a], alone[b])

    def tile(rows: slice, columns: slice) -> np.ndarray:
        (joint,) = fits.screened(rows, columns, with_product=False)
        return _unsure_as_infinite(gap(joint, alone[rows, None], alone[columns]))

    return PairScorer(listed, tile, Tolerance(fits.error))


@block_score(invariances=_INVARIANCES)
def logistic_onoff(cohort: Cohort) -> PairScorer:
    fits = _Fits(cohort)

    def onoff(additive: np.ndarray, with_product: np.ndarray) -> np.ndarray:
        return np.maximum(with_product - additive, 0)

    def listed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return onoff(fits.exact(a, b, terms=3), fits.exact(a, b, terms=4))

    def tile(rows: slice, columns: slice) -> np.ndarray:
        return _unsure_as_infinite(onoff(*fits.screened(rows, columns, with_product=True)))

    return PairScorer(listed, tile, Tolerance(2 * fits.error))
