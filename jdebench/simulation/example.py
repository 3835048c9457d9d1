"""Simulated RNA-seq counts to try a scan on, with one true finding of each kind.

Standard normal genes, half of them in co-expressed modules, set the log means of Poisson counts. Genes differ
in level and spread, and samples in depth.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

GENES, PER_CLASS, MODULES, MODULE_SIZE = 1000, 80, 50, 10
CLASSES = ("control", "case")
#: For each planted pair: its correlation in each class, and how far its genes shift in the cases, in SDs.
_PAIRS = {
    "correlation reverses": ((0.65, -0.65), (0, 0)),
    "correlated only in control": ((0.85, 0), (0, 0)),
    "gap: their difference shifts": ((0.92, 0.92), (0.35, -0.35)),
}
_MODULE_CORRELATION, _DRIVER_SHIFT = 0.75, 1.3


class Example(NamedTuple):
    #: Genes x samples.
    counts: pd.DataFrame
    samples: pd.DataFrame
    truth: pd.DataFrame


def _expression(rng: np.random.Generator, y: np.ndarray) -> np.ndarray:
    """Genes x samples. The planted pairs come first, and then the modules; the first gene of those shifts."""
    z = rng.standard_normal((GENES, len(y)))
    for pair, (correlations, shifts) in enumerate(_PAIRS.values()):
        genes, r = z[2 * pair : 2 * pair + 2], np.array(correlations)[y]
        genes[1] = r * genes[0] + np.sqrt(1 - r**2) * genes[1]
        for label in (0, 1):
            # Exact means, since a chance shift of both genes would turn the gap into a driver gene.
            genes[:, y == label] -= genes[:, y == label].mean(axis=1, keepdims=True)
        genes += np.outer(shifts, y)
    modules = z[2 * len(_PAIRS) :][: MODULES * MODULE_SIZE]
    factors = rng.standard_normal((MODULES, len(y))).repeat(MODULE_SIZE, axis=0)
    shares = np.r_[_MODULE_CORRELATION, rng.uniform(0.2, 0.7, MODULES - 1)].repeat(MODULE_SIZE)[:, None]
    modules[:] = np.sqrt(shares) * factors + np.sqrt(1 - shares) * modules
    modules[0] += _DRIVER_SHIFT * y
    return z


def example_data(seed: int = 0) -> Example:
    rng = np.random.default_rng(seed)
    y = np.repeat([0, 1], PER_CLASS)
    level, spread = rng.normal(5.5, 1.2, (GENES, 1)), rng.uniform(0.25, 0.6, (GENES, 1))
    # Well expressed, so that counting noise does not hide what is planted.
    planted = slice(2 * len(_PAIRS) + MODULE_SIZE)
    level[planted], spread[planted] = np.maximum(level[planted], 6.5), 0.5
    depth = rng.lognormal(0, 0.25, len(y))
    counts = rng.poisson(depth * np.exp(level + spread * _expression(rng, y)))

    genes = [f"SIM{number:04d}" for number in rng.permutation(GENES) + 1]
    samples = [f"simulated_{number:03d}" for number in range(1, len(y) + 1)]
    truth = [(*sorted(genes[2 * pair : 2 * pair + 2]), pattern) for pair, pattern in enumerate(_PAIRS)]
    truth.append((genes[2 * len(_PAIRS)], "", "driver gene: it shifts, and the rest of its module does not"))
    return Example(
        pd.DataFrame(counts, pd.Index(genes, name="gene"), samples).sort_index().reset_index(),
        pd.DataFrame({"sample": samples, "class": np.array(CLASSES)[y]}),
        pd.DataFrame(truth, columns=["gene_a", "gene_b", "planted"]),
    )
