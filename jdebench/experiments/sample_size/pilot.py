"""New samples and genes like those of a pilot matrix.

    latent = scale * (sqrt(1 - noise) * components @ loadings + sqrt(noise) * independent normal)

The loadings are all the principal components of the pilot's normal scores. In the leading ones, a new sample
lies near a random sample of the pilot, which keeps subtypes; in the others it is normal. `noise` takes out
the correlation that a small sample shows by chance, and `scale` lets a whole sample be more extreme than
another. Each gene then gets the quantiles of a gene of the pilot. Past the pilot's number of genes, each
further set has its own random sign for every component, and its own noise, so it is no copy of the first.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from jdebench.contracts.simulator import Dataset
from jdebench.core.errors import JdebenchError
from jdebench.kernels import Cohort, normal_scores
from jdebench.simulation.distortions import on_real_values
from jdebench.simulation.real_matrix import MAX_TIED_IN_BACKGROUND

LEAST_SAMPLES, LEAST_GENES = 20, 10
_LEAST_NOISE = 0.02
#: A third of the components lead, up to this many. In those, this share of the variance is drawn afresh.
_MOST_LEADING, _FRESH_SHARE = 20, 0.09
#: Beyond the pilot's range, a gene goes on with the slope that it has over this share of its values.
_TAIL_SHARE = 0.1


def _normal_scores(X: np.ndarray) -> np.ndarray:
    scores = normal_scores(Cohort.of(X, np.zeros(len(X))), offset=0.5).X
    return (scores - scores.mean(axis=0)) / scores.std(axis=0)


@dataclass(frozen=True, eq=False)
class Pilot:
    name: str
    #: Each gene's values in ascending order, as samples x genes.
    ordered: np.ndarray
    #: Components x genes; each column has length 1.
    loadings: np.ndarray
    #: Samples x leading components; each column has variance 1.
    leading: np.ndarray
    noise: float
    log_scale_sd: float
    #: The genes with few enough equal values to take a planted pair.
    hosts: np.ndarray

    @classmethod
    def fit(cls, name: str, X: np.ndarray, classes: np.ndarray, tied: np.ndarray, max_tied: float) -> Self:
        """The classes' medians are made equal. `tied` is each gene's share of equal values."""
        centred = X + np.median(X, axis=0)
        for label in np.unique(classes):
            centred[classes == label] -= np.median(X[classes == label], axis=0)
        usable = (tied <= max(max_tied, MAX_TIED_IN_BACKGROUND)) & (np.ptp(centred, axis=0) > 1e-9)
        X, hosts = centred[:, usable], np.flatnonzero(tied[usable] <= max_tied)
        samples, genes = X.shape
        freedom = samples - len(np.unique(classes))
        if samples < LEAST_SAMPLES or 2 * freedom < samples or len(hosts) < LEAST_GENES:
            raise JdebenchError(
                f"{name} has {samples} samples in {samples - freedom} classes, and {len(hosts):,} genes with "
                f"few equal values. A pilot needs {LEAST_SAMPLES} samples, two or more in a class, and "
                f"{LEAST_GENES} such genes. Check class_column, or leave out data= to use normal genes."
            )
        scores = _normal_scores(X)
        places, lengths, directions = np.linalg.svd(scores / np.sqrt(samples), full_matrices=False)
        # Mean squared correlations between different genes: as seen, and less what chance adds.
        seen = max((np.sum(lengths**4) - genes) / (genes * (genes - 1)), 1e-12)
        true = max((seen - 1 / freedom) / (1 - 1 / freedom), 0)
        # For normal data of this correlation, a sample's mean square has this second moment.
        expected = 1 + 2 * (true + (1 - true) / genes)
        excess = np.mean(np.mean(scores**2, axis=1) ** 2) / expected
        return cls(
            name,
            np.sort(X, axis=0),
            lengths[:, None] * directions,
            np.sqrt(samples) * places[:, : min(_MOST_LEADING, len(lengths) // 3)],
            noise=max(1 - np.sqrt(true / seen), _LEAST_NOISE),
            log_scale_sd=np.sqrt(np.log(max(excess, 1))) / 2,
            hosts=hosts,
        )

    @property
    def n_genes(self) -> int:
        return self.ordered.shape[1]

    @cached_property
    def _knots(self) -> np.ndarray:
        """The latent quantiles that stand for the ordered values."""
        grid, count = np.linspace(-12, 12, 2401), len(self.ordered)
        scales = np.exp(self.log_scale_sd * ndtri((np.arange(200) + 0.5) / 200))
        return np.interp((np.arange(count) + 0.5) / count, ndtr(grid[:, None] / scales).mean(axis=1), grid)

    def _values(self, latent: np.ndarray, genes: np.ndarray) -> np.ndarray:
        count = len(self.ordered)
        knots, tail = self._knots, max(2, round(_TAIL_SHARE * count))
        place = np.interp(latent, knots, np.arange(count))
        below = np.minimum(place.astype(np.intp), count - 2)
        lower, upper = self.ordered[below, genes], self.ordered[below + 1, genes]
        values = lower + (place - below) * (upper - lower)
        for end, inward, beyond in ((0, 1, np.minimum), (count - 1, -1, np.maximum)):
            last, next_to_last, inner = (self.ordered[end + inward * k, genes] for k in (0, 1, tail))
            # Equal values at the end are a detection limit, which nothing passes.
            slope = (last != next_to_last) * (last - inner) / (knots[end] - knots[end + inward * tail])
            values += slope * beyond(latent - knots[end], 0)
        return values

    def draw(self, rng: np.random.Generator, samples: int, genes: int) -> np.ndarray:
        components = rng.standard_normal((samples, len(self.loadings)))
        leading = components[:, : self.leading.shape[1]]
        leading *= np.sqrt(_FRESH_SHARE)
        leading += np.sqrt(1 - _FRESH_SHARE) * rng.choice(self.leading, samples)
        scale = np.exp(self.log_scale_sd * rng.standard_normal((samples, 1)))
        X = np.empty((samples, genes))
        for first in range(0, genes, self.n_genes):
            chosen = rng.permutation(self.n_genes)[: genes - first]
            signs = rng.choice([-1, 1], len(self.loadings)) if first else 1
            shared = np.sqrt(1 - self.noise) * (components * signs) @ self.loadings[:, chosen]
            latent = scale * (shared + np.sqrt(self.noise) * rng.standard_normal(shared.shape))
            X[:, first : first + len(chosen)] = self._values(latent, chosen)
        return X

    def plant(self, rng: np.random.Generator, data: Dataset) -> Dataset:
        """As `plant_into`: the declared noise is replaced, and any other gene keeps its ranks."""
        X, samples = np.empty_like(data.X), len(data.X)
        noise = np.setdiff1d(data.noise_genes, np.append(data.true_genes, data.true_pairs))
        modelled = np.setdiff1d(np.arange(X.shape[1]), noise)
        X[:, noise] = self.draw(rng, samples, len(noise))
        scales = np.exp(self.log_scale_sd * rng.standard_normal((samples, len(modelled))))
        values = self._values(
            scales * rng.standard_normal(scales.shape), rng.choice(self.hosts, len(modelled))
        )
        X[:, modelled] = on_real_values(data.X[:, modelled], values)
        return replace(data, X=X)
