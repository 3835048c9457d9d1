from types import SimpleNamespace

import numpy as np

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort


def noise(genes, seed=0, n0=14, n1=19):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n0 + n1, genes)), rng.permutation(np.repeat([0, 1], [n0, n1]))


def pair_run(method, cohort, seed=0, pairs=None, resources=None):
    return engine.run(method, cohort, engine.Options(seed, pairs, resources or Resources()))


def scan_genes(method, cohort, *, permutations=None, seed=0, resources=None):
    """The scores of all genes, with their test if there is one."""
    run = engine.run(method, cohort, engine.Options(seed, resources=resources or Resources()))
    tested = run.test(run.all_candidates(), permutations)
    found = vars(tested) if tested else {"score": run.gene_best(), "p_value": None}
    return SimpleNamespace(**found, tied_genes=run.tied_genes)


def scan_of(method, X, y, *, seed=0, pairs=None, threads=1, tile=384, scheduler=None, **settings):
    resources = Resources(threads=threads, tile=tile, scheduler=scheduler)
    return pair_run(load_method(method, **settings), Cohort.of(X, y), seed, pairs, resources)


def every_pair(genes):
    return np.transpose(np.triu_indices(genes, 1))


def awkward(kind, genes=90, seed=0):
    """Data on which a float32 shortcut goes wrong."""
    X, y = noise(genes, seed)
    rng = np.random.default_rng(seed + 1)
    if kind == "ties":
        X = np.round(X * 1.5)
    elif kind == "duplicates":
        X[:, 1::3] = X[:, 0::3]
    elif kind == "near duplicates":
        X[:, 1::3] = X[:, 0::3] + 10.0 ** rng.uniform(-5, -1, genes // 3) * X[:, 1::3]
    elif kind == "near 1e6":
        X = 1e6 + 1e-3 * X
    elif kind == "separated":
        X[:, ::4] += 10.0 ** rng.uniform(1, 5, len(X.T[::4])) * y[:, None]
    elif kind == "one factor":
        X += 12 * rng.normal(size=(len(y), 1))
    elif kind == "swapped samples":
        X[:, 1::3] = X[:, 0::3] + 0.2 * X[:, 1::3]
        X[:2, 1::3] = X[1::-1, 1::3].copy()
    elif kind == "floor":
        X[:, ::2] = np.maximum(X[:, ::2], -0.1)
    elif kind == "outlier":
        X[3] *= 1e3
    return X, y


AWKWARD = ["plain", "ties", "duplicates", "near duplicates", "near 1e6", "separated", "one factor", "outlier"]
AWKWARD += ["swapped samples"]
