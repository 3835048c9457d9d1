"""Slow, obvious versions of the classifier methods, and the awkward data that they all face."""

from decimal import Decimal, localcontext

import numpy as np

from tests.engine.helpers import noise

AWKWARD = ("plain", "ties", "copies", "near_copies", "offset", "outliers", "lognormal", "separated", "floor")


def awkward_data(kind, n0, n1, genes, seed=0):
    X, y = noise(genes, seed, n0=n0, n1=n1)
    rng = np.random.default_rng(seed + 1)
    even, odd = X[:, 0 : genes - 1 : 2], X[:, 1::2]
    if kind == "ties":
        X = np.round(1.5 * X)
    elif kind == "copies":
        odd[:] = even * rng.choice([1, -2], odd.shape[1])
    elif kind == "near_copies":
        odd[:] = even + odd * 10.0 ** rng.integers(-7, -1, odd.shape[1])
    elif kind == "offset":
        X = 1e6 + 1e-3 * X
    elif kind == "outliers":
        X[rng.integers(3, size=genes), np.arange(genes)] *= 10.0 ** rng.integers(2, 8, genes)
    elif kind == "lognormal":
        X = np.exp(2 * X)
    elif kind == "separated":
        X += y[:, None] * rng.uniform(0, 6, genes)
    elif kind == "floor":
        X = np.maximum(X + 2 * y[:, None], rng.uniform(0, 2.5, genes))
    return X, y


def _solve_dropping_collinear(hessian, gradient):
    rows = [[*row, g] for row, g in zip(hessian, gradient, strict=True)]
    used = []
    for k in range(len(rows)):
        if rows[k][k] > Decimal("1e-90") * hessian[k][k]:
            used.append(k)
            for other in range(len(rows)):
                if other != k:
                    factor = rows[other][k] / rows[k][k]
                    rows[other] = [x - factor * p for x, p in zip(rows[other], rows[k], strict=True)]
    return np.array([rows[k][-1] / rows[k][k] if k in used else Decimal(0) for k in range(len(rows))])


def logistic_supremum(y, a, b=None, product=False):
    """Newton's method on the raw values in 120-digit arithmetic, where no conditioning matters."""
    with localcontext(prec=120):
        columns = [
            np.array([Decimal(x) for x in gene]) for gene in (np.ones(len(y)), a, b) if gene is not None
        ]
        design = np.array([*columns, columns[1] * columns[2]] if product else columns).T
        design[y == 0] *= -1
        margins = design[:, 0] * 0
        odds = np.exp(-margins)
        while not all(margins > 0):
            miss = odds / (1 + odds)
            gradient = miss @ design
            step = _solve_dropping_collinear((design.T * (miss / (1 + odds))) @ design, gradient)
            if gradient @ step < Decimal("1e-42"):
                return -float(np.prod(1 + odds).ln())
            move = design @ step
            while min(margins + move) < -1000 or np.prod(1 + (new := np.exp(-margins - move))) > np.prod(
                1 + odds
            ):
                move = move / 2
            margins, odds = margins + move, new
        return 0.0


def qda_error(X, y, folds):
    """The textbook rule, refitted from the rows of each training set. It needs full-rank classes."""
    wrong = 0
    for fold in np.unique(folds):
        log_densities = []
        for label in (0, 1):
            train = X[(folds != fold) & (y == label)]
            mean, scale = train.mean(axis=0), train.std(axis=0, ddof=1)
            _, values, axes = np.linalg.svd(
                (train - mean) / scale / np.sqrt(len(train) - 1), full_matrices=False
            )
            distances = ((((X[folds == fold] - mean) / scale) @ axes.T / values) ** 2).sum(axis=1)
            log_densities.append(np.log(len(train)) - np.log(values * scale).sum() - distances / 2)
        wrong += np.sum(np.argmax(log_densities, axis=0) != y[folds == fold])
    return wrong / len(y)
