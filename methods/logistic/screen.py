"""The same log-likelihoods for a whole tile, in float32, or NaN where their error cannot be bounded.

Each gene of the tile's rows is fitted with all its columns together: one Newton step for every pair still
open, then the next. A pair closes once the error after its last step is certain to be small.
"""

from typing import Literal

import numpy as np
from numpy import float32

from jdebench.kernels import REORDER_SUMS, kernel, vector_math

#: Samples are padded with zeros to a multiple of this, which leaves no scalar remainder in a loop.
LANES = 16
#: After a Newton step of squared decrement d that moves no margin by more than m < 1/2, less than
#: 0.3 * d * m^2 of log-likelihood is left to gain, since the weights change by at most a factor exp(m).
_CLOSE = 3e-4
_MAX_STEPS = 14
#: The least share of a term's weighted sum of squares that the earlier terms may leave unexplained.
_LEAST_PIVOT = 3e-4
#: A fit is refused where rounding its margins could cost more than this for each sample.
_ROUNDING = 2e-6
_EPSILON = 2e-7
_ZERO, _ONE = float32(0), float32(1)


def error_bound(n_samples: int) -> float:
    """How far one log-likelihood of `screen` may lie from its supremum."""
    return 0.5 * _CLOSE + 1.5 * _ROUNDING * n_samples


@kernel(fastmath=REORDER_SUMS)
def _accumulate(
    signed: np.ndarray,
    signs: np.ndarray,
    a: int,
    others: np.ndarray,
    beta: np.ndarray,
    sums: np.ndarray,
    product: Literal[True] | None,
) -> None:
    """The gradient (4 rows of `sums`) and the Hessian's lower triangle (10 rows) of each open pair.

    Numba compiles `product=None` apart and drops its branches; a bool would keep the loop scalar.
    """
    for j in range(len(others)):
        b, b0, b1, b2, b3 = others[j], beta[0, j], beta[1, j], beta[2, j], beta[3, j]
        g0 = g1 = g2 = g3 = h00 = h10 = h11 = h20 = h21 = h22 = h30 = h31 = h32 = h33 = _ZERO
        for i in range(len(signs)):
            x0, x1, x2 = signs[i], signed[a, i], signed[b, i]
            x3, margin = x0 * x1 * x2, b0 * x0 + b1 * x1 + b2 * x2
            if product is not None:
                margin += b3 * x3
            miss = _ONE / (_ONE + vector_math.exp(margin))
            weight = miss - miss * miss
            w0, w1, w2 = weight * x0, weight * x1, weight * x2
            g0, g1, g2 = g0 + miss * x0, g1 + miss * x1, g2 + miss * x2
            h00, h10, h11 = h00 + w0 * x0, h10 + w1 * x0, h11 + w1 * x1
            h20, h21, h22 = h20 + w2 * x0, h21 + w2 * x1, h22 + w2 * x2
            if product is not None:
                g3, h31, h32, h33 = g3 + miss * x3, h31 + w1 * x3, h32 + w2 * x3, h33 + weight * x3 * x3
        h30, h33 = (h21, h33) if product is not None else (_ZERO, _ONE)
        for k, total in enumerate((g0, g1, g2, g3, h00, h10, h11, h20, h21, h22, h30, h31, h32, h33)):
            sums[k, j] = total


@kernel(fastmath=REORDER_SUMS)
def _solve(sums: np.ndarray, count: int) -> None:
    """Solve by LDL'. Rows 0-3 of `sums` become the step, and row 5 its squared decrement (or NaN)."""
    for j in range(count):
        d0 = _ONE / sums[4, j]
        l10, l20, l30 = sums[5, j] * d0, sums[7, j] * d0, sums[10, j] * d0
        d1 = _ONE / (sums[6, j] - l10 * sums[5, j])
        c21, c31 = sums[8, j] - l20 * sums[5, j], sums[11, j] - l30 * sums[5, j]
        l21, l31 = c21 * d1, c31 * d1
        d2 = _ONE / (sums[9, j] - l20 * sums[7, j] - l21 * c21)
        c32 = sums[12, j] - l30 * sums[7, j] - l31 * c21
        l32 = c32 * d2
        d3 = _ONE / (sums[13, j] - l30 * sums[10, j] - l31 * c31 - l32 * c32)
        z0 = sums[0, j]
        z1 = sums[1, j] - l10 * z0
        z2 = sums[2, j] - l20 * z0 - l21 * z1
        z3 = sums[3, j] - l30 * z0 - l31 * z1 - l32 * z2
        s3 = z3 * d3
        s2 = z2 * d2 - l32 * s3
        s1 = z1 * d1 - l21 * s2 - l31 * s3
        s0 = z0 * d0 - l10 * s1 - l20 * s2 - l30 * s3
        inflation = abs(sums[6, j] * d1) + abs(sums[9, j] * d2) + abs(sums[13, j] * d3)
        decrement = z0 * z0 * d0 + z1 * z1 * d1 + z2 * z2 * d2 + z3 * z3 * d3
        sums[0, j], sums[1, j], sums[2, j], sums[3, j] = s0, s1, s2, s3
        sums[5, j] = decrement if inflation < float32(1 / _LEAST_PIVOT) else float32(np.nan)


@kernel(fastmath=REORDER_SUMS)
def _loss(signed: np.ndarray, signs: np.ndarray, a: int, b: int, beta: np.ndarray, j: int) -> tuple:
    """Minus the log-likelihood, and a bound on what rounding the margins does to it."""
    loss = error = _ZERO
    for i in range(len(signs)):
        x0, x1, x2 = signs[i], signed[a, i], signed[b, i]
        t0, t1, t2, t3 = beta[0, j] * x0, beta[1, j] * x1, beta[2, j] * x2, beta[3, j] * x0 * x1 * x2
        margin, slack = t0 + t1 + t2 + t3, float32(_EPSILON) * (abs(t0) + abs(t1) + abs(t2) + abs(t3))
        odds = vector_math.exp(-abs(margin))
        loss += abs(x0) * vector_math.log(_ONE + odds) + (-margin if margin < 0 else _ZERO)
        error += slack * (odds if margin > slack + slack else _ONE)
    return loss, error


@kernel
def screen(
    signed: np.ndarray,
    signs: np.ndarray,
    reach: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    with_product: bool,
) -> np.ndarray:
    """l(a, b) and, if asked, l(a, b, a*b) for rows x columns above the diagonal.

    `signed` is genes x padded samples, negated for class 0; `reach` is each gene's largest absolute value.
    """
    width = len(columns)
    found = np.zeros((1 + with_product, len(rows), width), np.float32)
    beta, sums = np.empty((4, width), np.float32), np.empty((14, width), np.float32)
    starts, others = np.empty((4, width), np.float32), np.empty(width, np.intp)
    no_genes, balance, n = np.zeros(4, np.float32), _ZERO, _ZERO
    for sign in signs:
        balance, n = balance + sign, n + abs(sign)
    no_genes[0] = np.log((n + balance) / (n - balance))
    for row in range(len(rows)):
        a = rows[row]
        for model in range(1 + with_product):
            count = 0
            for column in range(width):
                # A separation stays one when a term is added.
                if columns[column] > a and (model == 0 or found[0, row, column] < 0):
                    found[model, row, column], others[count] = np.nan, columns[column]
                    for k in range(4):
                        beta[k, count] = starts[k, column] if model else no_genes[k]
                    count += 1
            for _ in range(_MAX_STEPS):
                if model == 0:
                    _accumulate(signed, signs, a, others[:count], beta, sums, None)
                else:
                    _accumulate(signed, signs, a, others[:count], beta, sums, True)
                _solve(sums, count)
                still_open = 0
                for j in range(count):
                    b, decrement = others[j], sums[5, j]
                    for k in range(4):
                        beta[k, still_open] = beta[k, j] + sums[k, j]
                    move = abs(sums[0, j]) + abs(sums[1, j]) * reach[a]
                    move += (abs(sums[2, j]) + abs(sums[3, j]) * reach[a]) * reach[b]
                    closed = move < 0.5 and decrement * move * move < _CLOSE
                    if closed or sums[4, j] < 0.7:
                        loss, error = _loss(signed, signs, a, b, beta, still_open)
                        if loss + error < 0.69:  # Below log 2, no sample is on the wrong side.
                            found[model, row, b - columns[0]] = 0
                            continue
                        if closed:
                            if error < _ROUNDING * len(signs):
                                found[model, row, b - columns[0]] = -loss
                            for k in range(4):
                                starts[k, b - columns[0]] = beta[k, still_open]
                            continue
                    if decrement >= 0:
                        others[still_open] = b
                        still_open += 1
                count = still_open
    return found
