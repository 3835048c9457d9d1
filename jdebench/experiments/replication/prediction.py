"""How well a pair predicts the class of other samples, by one classifier whichever method chose the pair.

It is quadratic discriminant analysis, which can express a gap and a change of correlation alike. Each cohort
is turned into its own normal scores, without its labels, so that two cohorts need not share a scale.
"""

import numpy as np
from scipy.stats import rankdata

from jdebench.kernels import Cohort
from jdebench.kernels.robust import normal_scores

#: Added to each variance, so that a gene at its detection floor in one class has a density.
_RIDGE = 0.01


def _auc(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Of each column."""
    n0, n1 = np.bincount(y)
    # Equal samples must tie, whatever the order of rounding.
    return (rankdata(scores.round(10), axis=0)[y == 1].mean(axis=0) - (n1 + 1) / 2) / n0


def _log_odds(train: np.ndarray, y: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Up to a constant, as samples x sets of genes. `train` and `values` are samples x sets x genes."""
    distances = []
    for label in (0, 1):
        mean = train[y == label].mean(axis=0)
        centred = train[y == label] - mean
        covariance = np.einsum("nsi,nsj->sij", centred, centred) / (len(centred) - 1)
        precision = np.linalg.inv(covariance + _RIDGE * np.eye(train.shape[2]))
        distances.append((np.einsum("nsi,sij->nsj", values - mean, precision) * (values - mean)).sum(axis=2))
    return (distances[0] - distances[1]) / 2


def held_out_aucs(first: Cohort, second: Cohort, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The AUC in `second` of each pair, and of its better gene. `first` fits them and picks that gene."""
    train, test = (normal_scores(cohort).X[:, pairs] for cohort in (first, second))
    alone = [
        [_auc(_log_odds(train[..., [gene]], first.y, values[..., [gene]]), y) for gene in (0, 1)]
        for values, y in ((train, first.y), (test, second.y))
    ]
    (fitted_a, fitted_b), (a, b) = alone
    single = np.select([fitted_a > fitted_b, fitted_a < fitted_b], [a, b], (a + b) / 2)
    return _auc(_log_odds(train, first.y, test), second.y), single
