"""The speed targets: ratios of CPU time on one thread, through `jdebench.scan`, with the answers compared."""

from collections.abc import Iterator
from functools import partial
from math import comb
from typing import Any

import numpy as np

import jdebench
from jdebench import engine
from jdebench.contracts import catalog
from jdebench.kernels import Cohort

from . import baselines
from .measuring import Setting, floor, noise, timed, timed_scan, with_signal

LARGE, COLON, HU = (200, 20_000), (62, 2000), (160, 7084)
Row = dict[str, Any]


def faster(job: str, ours: float, against: str, theirs: float, target: float) -> Row:
    row = {"job": job, "against": against, "ours": ours, "theirs": theirs, "ratio": theirs / ours}
    return row | {"target": f"at least {target:,g}", "met": theirs / ours >= target}


def within(job: str, ours: float, against: str, theirs: float, target: float) -> Row:
    row = {"job": job, "against": against, "ours": ours, "theirs": theirs, "ratio": ours / theirs}
    return row | {"target": f"at most {target:,g}", "met": ours / theirs <= target}


def named(method: str, shape: tuple[int, int], permutations: int = 0) -> str:
    return f"{method}, {shape[0]} x {shape[1]:,}" + (
        f", {permutations:,} permutations" if permutations else ""
    )


def correlation_scores(setting: Setting) -> Iterator[Row]:
    for shape, target in ((COLON, 4), (LARGE, 12)):
        X, y = noise(*shape)
        ours = timed_scan(X, y, "corscor_gap", budget=3)
        plain = timed(lambda X=X, y=y: baselines.corscor_top(X, y, 1000))
        np.testing.assert_allclose(ours.result["score"], plain.result, rtol=1e-10)
        yield faster(named("corscor_gap", shape), ours.cpu, "np.corrcoef", plain.cpu, target)


def permutations(setting: Setting) -> Iterator[Row]:
    for shape in (COLON, (200, 5000)):
        X, y = with_signal(*shape)
        ours = timed_scan(X, y, "fisher_z", permutations=39)
        run = engine.run(catalog.load_method("fisher_z"), Cohort.of(X, y))
        labellings = [y, *(run.permuted(number).cohort.y for number in range(1, 40))]
        plain = timed(partial(baselines.fisher_z_fdr, X, labellings, 1000))
        np.testing.assert_allclose(ours.result["fdr"][:100], plain.result[:100], rtol=1e-9)
        yield faster(named("fisher_z", shape, 39), ours.cpu, "np.corrcoef", plain.cpu, 4)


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
    yield within(named("tsp", LARGE), ours.cpu, "the floor", floor(LARGE), 3.7)


def gene_methods(setting: Setting) -> Iterator[Row]:
    data = jdebench.simulate("simu3", seed=0, n0=HU[0] // 2, n1=HU[0] // 2, genes=HU[1], changed=300)
    ours = timed_scan(data.X, data.y, "nstat", order="given")
    plain = timed(lambda: baselines.n_statistic(data.X, data.y))
    np.testing.assert_allclose(ours.result.sort_values("gene")["score"], plain.result, rtol=1e-4)
    yield faster(named("nstat, one pass", HU), ours.cpu, "batched NumPy", plain.cpu, 5)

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
    for method, shape, count in [
        *jobs,
        ("synergy", COLON, 199),
        ("synergy", LARGE, 10),
        ("nstat", HU, 0),
        ("rewiring", HU, 10_000),
    ]:
        X, y = noise(*shape)
        one, two = (timed_scan(X, y, method, 3, threads=threads, permutations=count) for threads in (1, 2))
        assert one.result.equals(two.result)
        job = named(method, shape, count)
        yield faster(f"{job}, two threads", two.wall, "one thread", one.wall, 1.7)
    if setting.real:
        data = jdebench.load_expression(*setting.real)
        one, two = (timed_scan(data, None, "synergy", 3, threads=n, permutations=None) for n in (1, 2))
        job = named("the default scan of real data", data.X.shape)
        yield faster(f"{job}, two threads", two.wall, "one thread", one.wall, 1.7)


def run(setting: Setting) -> Iterator[Row]:
    for group in (correlation_scores, permutations, logistic, qda, tsp, gene_methods):
        yield from group(setting)
