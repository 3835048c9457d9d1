"""How often a scan finds false hits when samples share units, or their scale or gaps go with the class.

Each row is the share of null data sets with any hit at FDR 0.05, without the remedy and with it. `power`
plants a pair, and gives the share of data sets in which it is found.

    python -m benchmarks.studies.designs TABLE [--replicates 200] [--method synergy] [--data FOLDER]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import jdebench
from jdebench.core.seeds import generator

Rng = np.random.Generator
#: X, y and the options of a scan, for each way of analysing one data set.
Analyses = dict[str, tuple[Any, Any, dict[str, Any]]]
GENES, DONORS, PERMUTATIONS = 40, 16, 99
#: A few data sets are enough to show what goes wrong without the remedy.
REPLICATES_BEFORE = 40


def _cells(rng: Rng, sizes: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """`share` of each gene's variance is its donor's."""
    donor = np.repeat(np.arange(len(sizes)), np.maximum(1, sizes).astype(int))
    effects, noise = rng.normal(size=(len(sizes), GENES)), rng.normal(size=(len(donor), GENES))
    return np.sqrt(share) * effects[donor] + np.sqrt(1 - share) * noise, donor


def units(
    rng: Rng, *, spread: float = 0.8, ratio: float = 1, share: float = 0.3, batch: bool = False
) -> Analyses:
    """Sizes are log-normal around 15, and `ratio` times larger in class 1."""
    labels = np.arange(DONORS) % 2
    X, donor = _cells(rng, 15 * rng.lognormal(0, spread, DONORS) * ratio ** (labels - 0.5), share)
    design: dict[str, Any] = {}
    if batch:
        second = np.where(np.arange(DONORS) < DONORS // 4, 1 - labels, labels)[donor] == 1
        X[second, : GENES // 3] += 2 * rng.normal(size=(second.sum(), 1))
        design = {"strata": second}
    return {
        name: (X, labels[donor], design | {"unit": unit})
        for name, unit in (("before", "none"), ("after", donor))
    }


def copies(rng: Rng) -> Analyses:
    source = np.arange(120) // 3
    X = rng.normal(size=(40, GENES))[source]
    return {name: (X, source % 2, {"unit": unit}) for name, unit in (("before", "none"), ("after", source))}


@cache
def _melanoma(folder: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    files = (folder / "sc_melanoma" / name for name in ("expression.tsv.gz", "samples.tsv"))
    loaded = jdebench.load_expression(*files)
    X, donor = loaded.matrix.values, pd.factorize(loaded.samples["donor"])[0]
    return X[:, (X > 0).mean(axis=0) > 0.6], donor, pd.Series(loaded.y).groupby(donor).first().to_numpy()


def melanoma(rng: Rng, *, folder: Path) -> Analyses:
    """Real cells, with the labels shuffled among their donors, in 100 genes that most cells express."""
    X, donor, labels = _melanoma(folder)
    X, y = X[:, rng.permutation(X.shape[1])[:100]], rng.permutation(labels)[donor]
    return {name: (X, y, {"unit": unit}) for name, unit in (("before", "none"), ("after", donor))}


def _from_file(values: np.ndarray, y: np.ndarray, before: dict[str, Any]) -> Analyses:
    table = pd.DataFrame(values).add_prefix("g").rename(index="s{}".format).assign(**{"class": y})
    with tempfile.TemporaryDirectory() as folder:
        table.rename_axis("sample").to_csv(path := Path(folder) / "matrix.csv", float_format="%.6g")
        readings = {"before": before, "after": {}}
        loaded = {name: jdebench.load_expression(path, **reading) for name, reading in readings.items()}
    return {name: (data, None, {"genes": range(GENES)}) for name, data in loaded.items()}


def estimated_counts(rng: Rng, *, fractional: float) -> Analyses:
    """Depths differ between the classes in mean and in spread."""
    y = np.arange(60) % 2
    depth = rng.lognormal(0.5 * y, 0.15 + 0.5 * y)[:, None]
    counts = rng.poisson(depth * rng.lognormal(4.5, 1.7, 200) * rng.gamma(20, 1 / 20, (60, 200)))
    shared = np.where(rng.random(counts.shape) < fractional, rng.uniform(0.9, 1.1, counts.shape), 1)
    return _from_file(counts * shared, y, {"transform": "log2p1"})


def levels(rng: Rng) -> Analyses:
    """Logged arrays, whose levels vary more in class 1."""
    y = np.arange(60) % 2
    X = rng.normal(8, 1.5, 300) + rng.normal(0, 0.5, (60, 300)) + rng.normal(0, 0.1 + 0.5 * y)[:, None]
    return _from_file(X, y, {"standardize": "none"})


def _with_gaps(X: np.ndarray, y: np.ndarray, absent: np.ndarray) -> Analyses:
    X = np.where(absent, np.nan, X)
    X = X[:, (absent.mean(axis=0) <= 0.2) | (np.arange(GENES) < 2)]
    return {"before": (np.where(np.isnan(X), np.nanmedian(X, axis=0), X), y, {}), "after": (X, y, {})}


def gaps(rng: Rng, *, kind: str, planted: float = 0) -> Analyses:
    """Genes in modules of five, correlated by 0.8. A quarter of class 1's values are missing."""
    y = np.arange(100) % 2
    modules = np.repeat(rng.normal(size=(100, GENES // 5)), 5, axis=1)
    X, chance = 2 * modules + rng.normal(size=(100, GENES)), 0.25 * y[:, None] * np.ones(GENES)
    if kind == "few":
        chance[:, 5:] = 0.03
    if kind == "random":
        chance[:] = 0.125
    if kind in ("shared", "shifted"):
        chance = (y * (np.arange(100) < 40))[:, None] * np.full(GENES, 0.8)
    if kind == "shifted":
        X = rng.normal(size=X.shape) + 2 * y[:, None] * (np.arange(GENES) % 3 == 0)
    if kind == "low":
        chance = y[:, None] * (np.quantile(X, 0.25, axis=0) > X)
    if planted:
        X[:, :2] = _pair(rng, y, planted)
    return _with_gaps(X, y, rng.random(X.shape) < chance)


def _pair(rng: Rng, y: np.ndarray, effect: float) -> np.ndarray:
    first, noise = rng.normal(size=(2, len(y)))
    return np.column_stack([first, effect * (2 * y - 1) * first + np.sqrt(1 - effect**2) * noise])


def cohort(rng: Rng, *, planted: float = 0) -> Analyses:
    """1,000 people, whose age, BMI and sex go with the class and shift every gene."""
    y = np.arange(1000) % 2
    traits = {
        "age": rng.normal(50 + 5 * y, 10).round(),
        "bmi": rng.normal(26 + 2 * y, 4).round(),
        "sex": (rng.random(1000) < 0.4 + 0.2 * y).astype(int),
    }
    X = rng.normal(size=(1000, GENES))
    if planted:
        X[:, :2] = _pair(rng, y, planted)
    X += (np.column_stack([*traits.values()]) / [10, 4, 0.5]) @ rng.normal(0, 0.3, (3, GENES))
    categories = {f"{name}:category": values for name, values in traits.items()}
    return {"before": (X, y, {"covariates": categories}), "after": (X, y, {"covariates": traits})}


def planted_in_donors(rng: Rng) -> Analyses:
    X, y, options = units(rng)["after"]
    X[:, :2] = _pair(rng, y, 0.6)
    return {"after": (X, y, options)}


def scenarios(table: str, folder: Path) -> dict[str, Callable[[Rng], Analyses]]:
    return {
        "units": {
            "equal donors": partial(units, spread=0),
            "unequal donors": units,
            "unequal donors in confounded batches, as strata": partial(units, batch=True),
            "donors 1.5 times larger in one class": partial(units, spread=0.3, ratio=1.5, share=0.02),
            "donors 5 times larger in one class": partial(units, spread=0.3, ratio=5, share=0.02),
            "each sample three times": copies,
        },
        "melanoma": {"sc_melanoma": partial(melanoma, folder=folder)},
        "genes": {"unequal donors": units},
        "scale": {
            "whole counts": partial(estimated_counts, fractional=0),
            "estimated counts, a third fractional": partial(estimated_counts, fractional=1 / 3),
            "estimated counts, all fractional": partial(estimated_counts, fractional=1),
            "levels": levels,
        },
        "missing": {
            kind: partial(gaps, kind=kind) for kind in ("random", "all", "few", "shared", "shifted", "low")
        },
        "covariates": {"age, BMI and sex": cohort},
        "power": {
            "unequal donors": planted_in_donors,
            "gaps in one class": partial(gaps, kind="all", planted=0.6),
            "age, BMI and sex": partial(cohort, planted=0.18),
        },
    }[table]


def outcomes(table: str, analyses: Analyses, method: str, seed: int) -> Iterator[tuple[str, float]]:
    for name, (X, y, options) in analyses.items():
        if name == "before" and seed >= REPLICATES_BEFORE:
            continue
        common = {"top": 5, "permutations": PERMUTATIONS, "seed": seed, "threads": 1, "progress": False}
        result = jdebench.scan(X, y, method, **common, **options)
        if table == "power":
            yield name, len(result.table.query("gene_a == 0 and gene_b == 1 and fdr <= 0.05"))
        else:
            yield name, result.passing if table == "genes" else result.passing > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "table", choices=["units", "melanoma", "genes", "scale", "missing", "covariates", "power"]
    )
    parser.add_argument("--replicates", type=int, default=200)
    parser.add_argument("--method", default="synergy")
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder that holds sc_melanoma")
    options = parser.parse_args()
    measure = {"power": "share found", "genes": "mean false genes"}.get(options.table, "share with any hit")
    print(f"{options.method}, {options.replicates} data sets: {measure}")
    for name, draw in scenarios(options.table, options.data).items():
        found = pd.DataFrame(
            dict(outcomes(options.table, draw(generator("designs", name, i)), options.method, i))
            for i in range(options.replicates)
        ).astype(float)
        means = ", ".join(f"{column} {mean:.3f}" for column, mean in found.mean().items())
        print(f"  {name}: {means}", flush=True)


if __name__ == "__main__":
    main()
