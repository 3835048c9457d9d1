"""Whether two methods ever give different results, on far more data than a baseline holds.

It shares no case, parameter value or comparison with the baseline. A data set has random class sizes from 5
to 300, and each gene a random distribution, scale, tie to other genes and contamination.
"""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.core.design import Design
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.cohort import Cohort

DATA_SETS = 300
#: A result differs if it moves by this share of its size, plus a thousandth of the median size.
DIFFERENT = 1e-4

Results = dict[str, np.ndarray]


class Trial(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    strata: np.ndarray | None
    settings: dict[str, Any]


def _gene(
    rng: np.random.Generator, y: np.ndarray, others: list[np.ndarray], wildness: float, kind: int | None
) -> np.ndarray:
    """`wildness` is the chance of a distortion, unless all genes get one `kind`."""
    n = len(y)
    x = rng.standard_normal(n)
    if others and rng.random() < 0.6:
        looseness = 10.0 ** rng.uniform(-4 if rng.random() < wildness else -0.5, 0.5, 2)
        x = looseness[y] * x + rng.choice([-1, 1], 2)[y] * others[rng.integers(len(others))]
    x = x / x.std() * np.exp(rng.normal(0, 0.5, 2))[y] + rng.normal(0, rng.choice([0.3, 3]), 2)[y]
    others.append(x / x.std())
    if kind is None and rng.random() > wildness:
        return x
    distortions = [
        lambda: x + rng.standard_t(rng.uniform(1, 5), n),
        lambda: np.exp(x / x.std() * rng.uniform(0.3, 2)) * rng.choice([-1, 1]),
        lambda: rng.poisson(np.exp(np.clip(x, -6, 6) / 2 + rng.uniform(-2, 7))).astype(float),
        lambda: np.maximum(x, np.quantile(x, rng.random())),
        lambda: np.round(x, rng.integers(2)),
        lambda: (
            x + (rng.random(n) < rng.uniform(0.01, 0.2)) * rng.choice([-1, 1], n) * 10 ** rng.uniform(0.5, 3)
        ),
        lambda: (x + rng.normal(0, 20)) * 10 ** rng.uniform(-8, 6),
        lambda: np.where(rng.random(2)[y] < 0.7, float(rng.integers(3)), x),
    ]
    return distortions[(rng.integers(1000) if kind is None else kind) % len(distortions)]()


def trials(choices: dict[str, list[Any]], many_genes: bool) -> Iterator[Trial]:
    """`choices` are the values that each parameter takes in half of the data sets."""
    for number in range(DATA_SETS):
        rng = np.random.default_rng([2027, number])
        y = rng.permutation(np.repeat([0, 1], np.exp(rng.uniform(np.log(5), np.log(301), 2)).astype(int)))
        genes = (
            rng.integers(65, 350)
            if many_genes and number % 30 == 7
            else rng.integers(6, 40 if many_genes else 10)
        )
        others: list[np.ndarray] = []
        wildness = rng.choice([0, 0.2, 0.5, 0.9])
        kind = int(rng.integers(1000)) if rng.random() < 0.3 else None
        X = np.column_stack([_gene(rng, y, others, wildness, kind) for _ in range(genes)])
        strata = rng.integers(rng.integers(2, 7), size=len(y)) if number % 5 == 3 else None
        settings = {
            key: values[rng.integers(len(values))] for key, values in choices.items() if rng.random() < 0.5
        }
        yield Trial(X, y, strata, settings if number % 2 else {})


def results(method: Method, trial: Trial, order: np.ndarray | slice = slice(None)) -> Results | None:
    """Every score and column, each gene's best score, and a permutation's scores. None for an error."""
    names = np.arange(len(trial.y))[order]
    strata = None if trial.strata is None else trial.strata[order]
    cohort = Cohort.of(trial.X[order].copy(), Design.of(trial.y[order], sample_names=names, strata=strata))
    try:
        with warnings.catch_warnings(action="ignore"):
            run = engine.run(
                method.configure(**trial.settings), cohort, engine.Options(resources=engine.Resources(1))
            )
            every = run.all_candidates()
            every = every[:: 1 + len(every) // 3000]
            found = {"score": run.score(every), "permuted": run.permuted(1).score(every[:10])}
            if isinstance(run, PairRun):
                found |= run.own_columns(every)
                found |= {"best": run.gene_best()} if run.scorer.tile else {}
            elif (p_value := run.own_p_values(every)) is not None:
                found["p_value"] = p_value
            return {name: np.asarray(values) for name, values in found.items()}
    except Exception:
        return None


def moved(name: str, first: np.ndarray, second: np.ndarray, share: float) -> np.ndarray:
    if first.dtype.kind not in "fiub" or second.dtype.kind not in "fiub":
        return first.astype(str) != second.astype(str)
    first, second = first.astype(float), second.astype(float)
    sizes = np.abs(first[np.isfinite(first) & (first != 0)])
    floor = 1e-300 if name.startswith("p_") else share * 1e-3 * (np.median(sizes) if len(sizes) else 1)
    return ~np.isclose(
        second, first, rtol=share, atol=max(floor, 0 if name.startswith("p_") else 1e-12), equal_nan=True
    )


class Oracle:
    def __init__(self, method: Method, choices: dict[str, list[Any]], many_genes: bool) -> None:
        self.expected = []
        for trial in trials(choices, many_genes):
            found, again = results(method, trial), results(method, trial, np.arange(len(trial.y))[::-1])
            if (found is None) != (again is None):
                continue
            # What the order of a sum decides is not a result.
            steady = (
                found and again and {k: ~moved(k, v, again[k], DIFFERENT / 100) for k, v in found.items()}
            )
            self.expected.append((trial, found, steady))

    def differing(self, mutant: Method, *, all_trials: bool = False) -> int:
        """In how many data sets a result differs; at most 1 unless `all_trials`."""
        count = 0
        for trial, expected, steady in self.expected:
            found = results(mutant, trial)
            if found is None or expected is None:
                count += found is not expected
            else:
                count += found.keys() != expected.keys() or any(
                    found[k].shape != v.shape or (moved(k, v, found[k], DIFFERENT) & steady[k]).any()
                    for k, v in expected.items()
                )
            if count and not all_trials:
                break
        return count
