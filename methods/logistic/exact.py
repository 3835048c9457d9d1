"""The supremum of a logistic log-likelihood, in float64, for one gene or one pair at a time.

Newton's method with step halving. Each step is a weighted least-squares fit by Gram-Schmidt, which
survives the near-duplicate genes and outliers that would ruin the normal equations.
"""

import numpy as np

from jdebench.kernels import REORDER_SUMS, kernel

#: A column that the others explain up to this multiple of its rounding error adds nothing to the model.
_COLLINEAR = 16 * np.finfo(np.float64).eps
#: Newton's estimate of twice the log-likelihood still to gain, at which a fit stops.
_CONVERGED = 1e-12
_MAX_STEPS = 300


@kernel(fastmath=REORDER_SUMS)
def _loss(margins: np.ndarray, miss: np.ndarray) -> float:
    """Minus the log-likelihood. `miss` receives each sample's fitted chance of the other class."""
    loss, product = 0.0, 1.0
    for i in range(len(margins)):
        odds = np.exp(-abs(margins[i]))
        miss[i] = (odds if margins[i] > 0 else 1.0) / (1 + odds)
        loss -= min(margins[i], 0.0)
        product *= 1 + odds
        if product > 1e300:
            loss, product = loss + np.log(product), 1.0
    return loss + np.log(product)


@kernel(fastmath=REORDER_SUMS)
def _newton_step(
    design: np.ndarray, rounding: np.ndarray, miss: np.ndarray, basis: np.ndarray, step: np.ndarray
) -> float:
    """Put the change of each margin in `step`, and return the squared Newton decrement."""
    terms, n = design.shape
    decrement = 0.0
    for i in range(n):
        step[i] = 0.0
        for k in range(terms):
            basis[k, i] = design[k, i]
    for k in range(terms):
        norm, noise, gradient = 0.0, 0.0, 0.0
        for i in range(n):
            weight = miss[i] * (1 - miss[i])
            norm += weight * basis[k, i] ** 2
            noise += weight * rounding[k, i] ** 2
            gradient += miss[i] * basis[k, i]
        if norm <= noise:
            continue
        decrement += gradient**2 / norm
        for i in range(n):
            step[i] += gradient / norm * basis[k, i]
        for later in range(k + 1, terms):
            product = 0.0
            for i in range(n):
                product += miss[i] * (1 - miss[i]) * basis[k, i] * basis[later, i]
            for i in range(n):
                basis[later, i] -= product / norm * basis[k, i]
    return decrement


@kernel
def _supremum(design: np.ndarray, rounding: np.ndarray, work: np.ndarray) -> float:
    """`design` is terms x samples, negated for class 0, so that a positive margin is a right prediction."""
    terms, n = design.shape
    margins, trial, miss, step, basis = work[0], work[1], work[2], work[3], work[4:]
    reach = 1.0
    for i in range(n):
        margins[i], miss[i] = 0.0, 0.5
        for k in range(terms):
            reach = max(reach, abs(design[k, i]))
    loss = n * np.log(2.0)
    for _ in range(_MAX_STEPS):
        decrement = _newton_step(design, rounding, miss, basis, step)
        largest = 0.0
        for i in range(n):
            largest = max(largest, abs(step[i]))
        # While a margin still moves by about 1, a fading outlier may be hiding a larger gain.
        if decrement < (_CONVERGED if largest < 0.5 else _CONVERGED / reach**2):
            break
        length, trial_loss, least = 2.0, np.inf, 0.0
        while not trial_loss <= loss * (1 + 1e-14) + 1e-14:
            length, least = length / 2, np.inf
            if length < 1e-30:
                return -loss
            for i in range(n):
                trial[i] = margins[i] + length * step[i]
                least = min(least, trial[i])
            trial_loss = _loss(trial, miss)
        if least > 1e-3:
            return 0.0  # Complete separation: scaling the coefficients up takes the likelihood to 1.
        margins, trial, loss = trial, margins, trial_loss
    return -loss


@kernel
def log_likelihoods(
    genes: np.ndarray, offsets: np.ndarray, signs: np.ndarray, a: np.ndarray, b: np.ndarray, terms: int
) -> np.ndarray:
    """Fit the first `terms` of (1, a, b, a*b) for each pair.

    `genes` is genes x samples, centred and scaled; `offsets` is the size of each centre on that scale.
    """
    n = len(signs)
    design, rounding, work = np.empty((4, n)), np.empty((4, n)), np.empty((8, n))
    found = np.empty(len(a))
    for pair in range(len(a)):
        # Order the two by their values, so that copies of a gene get the very same score.
        first, second, i = a[pair], b[pair], 0
        while i < n - 1 and genes[first, i] == genes[second, i]:
            i += 1
        if genes[first, i] > genes[second, i]:
            first, second = second, first
        for i in range(n):
            u, v = genes[first, i], genes[second, i]
            error_u = _COLLINEAR * (abs(u) + offsets[first])
            error_v = _COLLINEAR * (abs(v) + offsets[second])
            design[0, i], rounding[0, i] = signs[i], 0.0
            design[1, i], rounding[1, i] = signs[i] * u, _COLLINEAR * abs(u)
            design[2, i], rounding[2, i] = signs[i] * v, error_u + error_v
            design[3, i], rounding[3, i] = signs[i] * u * v, error_u * abs(v) + error_v * abs(u)
        found[pair] = _supremum(design[:terms], rounding, work)
    return found
