"""The speed targets: ratios of CPU time on one thread, through `jdebench.scan`, with the answers compared."""

import sys
from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np

import jdebench
from jdebench.contracts import catalog
from jdebench.contracts.correlation import CorrelationMethod

from . import baselines
from .measuring import Setting, noise, timed, timed_command, timed_scan

LARGE, COLON, HU = (200, 20_000), (62, 2000), (160, 7084)
Row = dict[str, Any]


@jdebench.correlation_score
def squared_gap(r0: np.ndarray, r1: np.ndarray) -> np.ndarray:
    return abs(r0**2 - r1**2)


def faster(job: str, ours: float, against: str, theirs: float, target: float) -> Row:
    row = {"job": job, "against": against, "ours": ours, "theirs": theirs, "ratio": theirs / ours}
    return row | {"target": f"at least {target:,g}", "met": theirs / ours >= target}


def within(job: str, ours: float, against: str, theirs: float, target: float) -> Row:
    row = {"job": job, "against": against, "ours": ours, "theirs": theirs, "ratio": ours / theirs}
    return row | {"target": f"at most {target:,g}", "met": ours / theirs <= target}


def named(method: str, shape: tuple[int, int]) -> str:
    return f"{method}, {shape[0]} x {shape[1]:,}"


def floor(shape: tuple[int, int]) -> float:
    """Seconds for samples x genes^2 flops at this machine's float32 matrix-product rate."""
    first, second = np.random.default_rng(0).random((2, 2048, 2048), np.float32)
    return shape[0] * shape[1] ** 2 * timed(lambda: first @ second).cpu / (2 * 2048**3)


def correlation_scores(setting: Setting) -> Iterator[Row]:
    for shape, target in ((COLON, 4), (LARGE, 12)):
        X, y = noise(*shape)
        ours = timed_scan(X, y, "corscor_gap", budget=3)
        plain = timed(lambda X=X, y=y: baselines.corscor_top(X, y, 1000))
        np.testing.assert_allclose(ours.result["score"], plain.result, rtol=1e-10)
        yield faster(named("corscor_gap", shape), ours.cpu, "np.corrcoef", plain.cpu, target)
    yield within(named("corscor_gap", LARGE), ours.cpu, "the floor", floor(LARGE), 1.6)

    code = f"from benchmarks.measuring import *; scan(*noise{LARGE}, 'corscor_gap')"
    peak = timed_command([sys.executable, "-c", code], setting.scratch, PYTHONPATH=sys.path[0]).megabytes
    yield within(named("corscor_gap", LARGE) + ", peak MB", peak, "600 MB", 600, 1)

    for method in [*map(catalog.load_method, catalog.names("method")), squared_gap]:
        if isinstance(method, CorrelationMethod) and method.name != "corscor_gap":
            seconds = timed_scan(X, y, method, budget=3).cpu
            yield within(named(method.name, LARGE), seconds, "corscor_gap", ours.cpu, 2)


def permutations(setting: Setting) -> Iterator[Row]:
    jobs = [("corscor_gap", LARGE, 10), ("synergy", LARGE, 10), ("synergy", COLON, 100)]
    for method, shape, step in [*jobs, *((name, COLON, 10) for name in ("logistic_gap", "qda_pairs", "tsp"))]:
        X, y = noise(*shape)
        first, few, more = (timed_scan(X, y, method, permutations=count).cpu for count in (0, step, 2 * step))
        yield within(
            f"a further permutation, {named(method, shape)}", (more - few) / step, "the first scan", first, 1
        )


def logistic(setting: Setting) -> Iterator[Row]:
    X, y = noise(*COLON)
    for method, fits in (("logistic_gap", 1), ("logistic_onoff", 2)):
        ours = timed_scan(X, y, method)
        genes = [(X[:, a], X[:, b]) for a, b in ours.result[["gene_a", "gene_b"]].to_numpy()[::10]]
        additive = timed(lambda genes=genes: np.array([baselines.log_likelihood(y, a, b) for a, b in genes]))
        if method == "logistic_gap":
            expected = additive.result - [
                np.mean([baselines.log_likelihood(y, x) for x in pair]) for pair in genes
            ]
        else:
            expected = [baselines.log_likelihood(y, a, b, a * b) for a, b in genes] - additive.result
        np.testing.assert_allclose(ours.result["score"][::10], expected, rtol=1e-7)
        plain = fits * additive.cpu / len(genes) * comb(COLON[1], 2)
        yield faster(named(method, COLON), ours.cpu, "statsmodels per pair", plain, 1000)


def qda(setting: Setting) -> Iterator[Row]:
    X, y = noise(*COLON)
    folds = np.argsort(np.argsort(y, kind="stable")) % 10
    ours = timed_scan(X, y, "qda_pairs", folds=folds)
    pairs = ours.result[["gene_a", "gene_b"]].to_numpy()[::25]
    plain = timed(lambda: [baselines.qda_accuracy(X[:, pair], y, folds) for pair in pairs])
    np.testing.assert_allclose(ours.result["score"][::25], plain.result)
    whole = plain.cpu / len(pairs) * comb(COLON[1], 2)
    yield faster(named("qda_pairs", COLON), ours.cpu, "scikit-learn per pair", whole, 100_000)

    whole = timed(lambda: baselines.qda_accuracy(X[:, :10], y, folds)).cpu * comb(COLON[1] // 5, 2)
    ours = timed_scan(X, y, "qda_block", folds=folds)
    yield faster(named("qda_block", COLON), ours.cpu, "scikit-learn per block pair", whole, 1000)


def tsp(setting: Setting) -> Iterator[Row]:
    X, y = noise(*LARGE)
    ours = timed_scan(X, y, "tsp")
    less = X[:, ours.result["gene_a"]] < X[:, ours.result["gene_b"]]
    np.testing.assert_allclose(
        ours.result["score"], abs(less[y == 0].mean(axis=0) - less[y == 1].mean(axis=0))
    )
    yield within(named("tsp", LARGE), ours.cpu, "the floor", floor(LARGE), 6)


def gene_methods(setting: Setting) -> Iterator[Row]:
    data = jdebench.simulate("simu3", seed=0, n0=HU[0] // 2, n1=HU[0] // 2, genes=HU[1], changed=300)
    ours = timed_scan(data.X, data.y, "nstat", order="given")
    plain = timed(lambda: baselines.n_statistic(data.X, data.y))
    np.testing.assert_allclose(ours.result.sort_values("gene")["score"], plain.result, rtol=1e-4)
    yield faster(named("nstat, one pass", HU), ours.cpu, "batched NumPy", plain.cpu, 12)

    nstat, rewiring = (
        timed_scan(data.X, data.y, name, permutations=10_000).cpu for name in ("nstat", "rewiring")
    )
    yield faster(
        named("nstat, 10,000 permutations", HU), nstat, "that NumPy x 10,000", plain.cpu * 10_000, 250
    )
    yield within(named("rewiring, 10,000 permutations", HU), rewiring, "nstat", nstat, 1)


def threads(setting: Setting) -> Iterator[Row]:
    """In wall time, so the machine must be idle."""
    jobs = [(name, LARGE, 0) for name in ("corscor_gap", "synergy", "omnibus", "tsp")]
    jobs += [(name, (62, 6000), 0) for name in ("logistic_gap", "logistic_onoff", "qda_pairs", "qda_block")]
    for method, shape, count in [*jobs, ("synergy", COLON, 199), ("nstat", HU, 0), ("rewiring", HU, 10_000)]:
        X, y = noise(*shape)
        one, two = (timed_scan(X, y, method, 3, threads=threads, permutations=count) for threads in (1, 2))
        assert one.result.equals(two.result)
        job = named(method, shape) + (f", {count:,} permutations" if count else "")
        yield faster(f"{job}, two threads", two.wall, "one thread", one.wall, 1.7)


def run(setting: Setting) -> Iterator[Row]:
    for group in (correlation_scores, permutations, logistic, qda, tsp, gene_methods):
        yield from group(setting)
