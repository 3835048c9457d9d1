"""What real studies do to a matrix (samples x genes).

Each works in units of a gene's own mean and spread over all samples, so it suits any simulator. None but the
batch sees the labels: samples that were exchangeable stay so, and `effect=0` stays a null.
"""

import numpy as np


def _blend(X: np.ndarray, shared: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    """Give `share` of each gene's variance to `shared`, whose columns have unit variance."""
    mean = X.mean(axis=0)
    return mean + np.sqrt(1 - share) * (X - mean) + np.sqrt(share) * X.std(axis=0) * shared


def _factor_scores(rng: np.random.Generator, X: np.ndarray, factors: int) -> np.ndarray:
    samples, genes = X.shape
    loadings = rng.standard_normal((factors, genes))
    return rng.standard_normal((samples, factors)) @ (loadings / np.linalg.norm(loadings, axis=0))


def with_background(rng: np.random.Generator, X: np.ndarray, *, share: float, factors: int) -> np.ndarray:
    """x <- sqrt(1 - share) x + sqrt(share) f.l, with N(0,1) factors f and each gene's unit vector l."""
    return _blend(X, _factor_scores(rng, X, factors), share)


def confounded_batches(rng: np.random.Generator, y: np.ndarray, *, confounding: float) -> np.ndarray:
    """Batch 1 holds (1 + confounding)/2 of class 1 and (1 - confounding)/2 of class 0."""
    batch = np.zeros(len(y), np.int64)
    for label, share in enumerate([(1 - confounding) / 2, (1 + confounding) / 2]):
        members = rng.permutation(np.flatnonzero(y == label))
        batch[members[: round(share * len(members))]] = 1
    return batch


def with_batch_effect(
    rng: np.random.Generator, X: np.ndarray, batch: np.ndarray, *, shift: float, correlation: float
) -> np.ndarray:
    """In batch 1, each gene moves by N(0, shift^2), and a factor correlates every pair by +-`correlation`."""
    in_batch = batch[:, None]
    moves = shift * X.std(axis=0) * rng.standard_normal(X.shape[1])
    return _blend(X, _factor_scores(rng, X, 1), correlation * in_batch) + in_batch * moves


def with_heavy_tails(rng: np.random.Generator, X: np.ndarray, *, degrees: float) -> np.ndarray:
    """x <- x sqrt((degrees - 2) / chi2), value by value: N(0,1) becomes Student's t of unit variance."""
    mean = X.mean(axis=0)
    return mean + (X - mean) * np.sqrt((degrees - 2) / rng.chisquare(degrees, X.shape))


def with_outlying_arrays(rng: np.random.Generator, X: np.ndarray, *, arrays: int, scale: float) -> np.ndarray:
    """In a few random samples, every gene lies `scale` times as far from its mean."""
    X, mean, outlying = X.copy(), X.mean(axis=0), rng.permutation(len(X))[:arrays]
    X[outlying] = mean + scale * (X[outlying] - mean)
    return X


def as_counts(
    rng: np.random.Generator,
    X: np.ndarray,
    *,
    median: float,
    signal: float,
    dispersion: float,
    depth_spread: float,
    raw: bool,
) -> np.ndarray:
    """Negative binomial counts: mean m = depth * level * exp(signal * z), variance m + dispersion * m^2.

    z is the standardised gene; log(level) is N(log median, 1) for each gene and log(depth) is
    N(0, depth_spread^2) for each sample. Unless `raw`, the result is log2(1 + count / depth). The true depth
    is used: a real library estimates it from many more genes than a simulation has.
    """
    spread = X.std(axis=0)
    z = (X - X.mean(axis=0)) / np.where(spread > 0, spread, 1)
    depth = rng.lognormal(0, depth_spread, (len(X), 1))
    log_level = rng.normal(np.log(median), 1, X.shape[1])
    # An outlier of heavy tails could otherwise pass the largest mean that NumPy's Poisson sampler takes.
    mean = depth * np.exp(np.minimum(log_level + signal * z, 30))
    if dispersion:
        mean *= rng.gamma(1 / dispersion, dispersion, X.shape)
    counts = rng.poisson(mean).astype(np.float64)
    return counts if raw else np.log2(1 + counts / depth)


def on_real_values(simulated: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Each real gene's own values, rearranged to follow the ranks of a simulated gene."""
    result = np.empty_like(real)
    np.put_along_axis(result, np.argsort(simulated, axis=0, kind="stable"), np.sort(real, axis=0), axis=0)
    return result
