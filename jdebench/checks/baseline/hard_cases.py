"""The cases of a baseline. Each reaches code that ordinary data never does: a cut-off, a clip, a fallback.

Recorded baselines depend on every draw here. Add a case under a new name, and never change one.
"""

from collections.abc import Callable, Iterator

import numpy as np

from jdebench.core.seeds import generator

from .. import cases
from ..cases import SMALL_CLASS, Case, CaseSpec
from ..subject import Subject

#: Takes a generator, ordinary values and their labels, and returns the values of a case.
Change = Callable[[np.random.Generator, np.ndarray, np.ndarray], np.ndarray]

#: Genes repeat their roles with this period. It gives 28 pairs.
_ROLES = 8
_MANY_GENES = 270


def _by_role(X: np.ndarray, *values: float) -> np.ndarray:
    return np.resize(values, X.shape[1])


def _unchanged(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X


def _outliers(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One sample far out in several genes, and in each class a value of its own for each gene."""
    X[0] += _by_role(X, 12, -12, 40, 0, 0, -6, 0, 0)
    for label, sizes in enumerate([(0, 5, -8, 1000, 0, 4, -25, 0), (-4, 0, 7, 0, -300, 15, 6, 0)]):
        X[rng.choice(np.flatnonzero(y == label), X.shape[1]), np.arange(X.shape[1])] += _by_role(X, *sizes)
    return X


def _heavy_tails(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X / np.sqrt(rng.chisquare(2, X.shape) / 2)


def _skewed(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.exp(X + _by_role(X, 0, 2, 5, -2, 0, 1, 3, 0)) * _by_role(X, 1, 1, 1, 1, -1, 1, 1, -1)


def _counts(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return rng.poisson(np.exp(X / 2) * _by_role(X, 0.3, 0.8, 1.5, 3, 5, 10, 50, 2000)).astype(np.float64)


def _floored(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A detection floor, under which lies a different share of each gene; the last two take two values."""
    ranks = X.argsort(axis=0, kind="stable").argsort(axis=0, kind="stable") / len(y)
    above = ranks >= _by_role(X, 0.1, 0.25, 0.4, 0.5, 0.7, 0.95, 0.5, 0.3)
    return above * np.where(_by_role(X, 0, 0, 0, 0, 0, 0, 1, 1), 1.0, X + 6)


def _near_copies(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Correlations from 0.9 to within 1e-8 of 1, of both signs, and of opposite signs in the two classes."""
    first = X[:, np.arange(X.shape[1]) // 4 * 4]
    signs = np.array([_by_role(X, 1, 1, -1, 1, 1, 1, -1, -1), _by_role(X, 1, 1, -1, 1, 1, -1, -1, 1)])[y]
    noise = [
        _by_role(X, 0, 0.1, 0.003, 1e-4, 0, 0.02, 0.4, 0.2),
        _by_role(X, 0, 0.03, 0.2, 0.01, 0, 0.02, 0.001, 0.2),
    ]
    return signs * first + np.array(noise)[y] * rng.standard_normal(X.shape)


def _strong(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Large changes of correlation, spread and mean, for the far tail of a p-value."""
    factor = rng.standard_normal((len(y), 1))
    X += factor * np.array([_by_role(X, 3, 3, 0, 0, 2, -2, 1, 0), _by_role(X, 3, -3, 4, 4, 2, -2, 0, 0)])[y]
    X[y == 1] = X[y == 1] * _by_role(X, 1, 1, 1, 1, 1, 1, 6, 0.1) + _by_role(X, 0, 0, 0, 1, 3, 3, 0, -8)
    return X


def _scales(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (X + _by_role(X, 0, 0, 3, 0, 10, -50, 0, 8)) * _by_role(X, 1e-9, 1e-5, 1e-3, 0.05, 1, 1, 1e3, 1e6)


def _mixed(rng: np.random.Generator, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Some of everything, for what is recorded on few cases."""
    kinds: list[Change] = [_near_copies, _near_copies, _near_copies, _counts, _outliers, _outliers]
    kinds += [_heavy_tails, _unchanged]
    versions = [kind(rng, X.copy(), y) for kind in kinds]
    return np.column_stack([versions[gene % _ROLES][:, gene] for gene in range(X.shape[1])])


#: With the sizes of the classes. Round ones, since that is where a method changes its formula.
_CASES: dict[str, tuple[Change, int, int]] = {
    "outliers": (_outliers, 25, 25),
    "heavy tails": (_heavy_tails, 30, 20),
    "skewed": (_skewed, 10, 10),
    "counts": (_counts, 50, 50),
    "floored": (_floored, 20, 40),
    "near-copies": (_near_copies, 21, 27),
    "strong": (_strong, 40, 31),
    "scales": (_scales, 15, 15),
    "small classes": (_unchanged, 0, 0),
    "small counts": (_counts, 6, 9),
    "small class 0": (_heavy_tails, 8, 61),
    "small class 1": (_unchanged, 45, 0),
    "large classes": (_strong, 100, 260),
    "mixed": (_mixed, 23, 34),
}
#: The cases on which each parameter is varied.
FOR_VARIATIONS = ("mixed", "small counts")


def _drawn(name: str, change: Change, spec: CaseSpec) -> Case:
    rng = generator("baseline", name)
    y = rng.permutation(np.repeat([0, 1], [spec.n0, spec.n1]))
    X = rng.standard_normal((len(y), spec.genes))
    X += rng.standard_normal((len(y), 1)) * rng.uniform(-1.2, 1.2, (2, spec.genes))[y]
    return Case(name, change(rng, X + rng.uniform(-0.4, 0.4, (2, spec.genes))[y], y), y)


def baseline_cases(subject: Subject) -> Iterator[Case]:
    spec, method = subject.spec, subject.method
    yield subject.ordinary
    yield from (build(spec) for build in (cases.ties, cases.separation, cases.constants, cases.duplicates))
    # A method that declined the usual size has had its ordinary case enlarged.
    factor = spec.n0 // max(SMALL_CLASS, method.min_class_size)
    spec = spec._replace(genes=max(spec.genes, _ROLES))
    for name, (change, *sizes) in _CASES.items():
        n0, n1 = (max(factor * size, method.min_class_size) for size in sizes)
        yield _drawn(name, change, spec._replace(n0=n0, n1=n1))
    if method.asks_for("cohort"):
        case = _drawn("strata", _mixed, spec)
        strata = np.searchsorted([2, 9, 25], np.arange(len(case.y)), side="right")
        yield Case(case.name, case.X, case.y, strata=strata)
    yield _drawn(
        "many genes", _unchanged, spec._replace(genes=_MANY_GENES // (2 if subject.is_search else 1))
    )
