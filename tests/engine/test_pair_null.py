"""A batch of permutations gives what the listed scores of each permutation give."""

import numpy as np
import pytest

import jdebench
from jdebench.contracts import formula
from jdebench.contracts.catalog import load_method
from jdebench.core.design import Design
from jdebench.engine.pair_null import best_null_scores, count_null
from jdebench.kernels import Cohort, permuted_correlations
from tests.engine.helpers import AWKWARD, awkward, every_pair, noise, pair_run, scan_of

NUMBERS = range(3, 10)


@pytest.fixture(autouse=True)
def compiled_for_few_genes(monkeypatch):
    monkeypatch.setattr(formula, "FUSED_GENES", 0)


@jdebench.correlation_score
def untraceable(r, r0, r1):
    r -= r0  # It may change its inputs, though the batch shares r.
    return np.abs(np.sin(r) + r1)


@jdebench.correlation_score
def with_moments(r1, mean_a0, mean_a1, sd_b0):
    return np.abs(r1 * (mean_a0 - mean_a1) / sd_b0)


@jdebench.correlation_score
def by_larger_class(r0, r1, n0, n1):
    return r0 if n0 > n1 else -r1


@jdebench.correlation_score
def declines_odd_sizes(r0, r1, n0):
    if n0 % 2:
        raise jdebench.Unsuitable("It needs an even class 0.")
    return abs(r0**2 - r1**2)


def assert_counts_are_those_of_listed_scores(run):
    pairs = every_pair(run.cohort.n_genes)
    permuted = [run.permuted(number) for number in NUMBERS]
    scores = np.array([one.score(pairs) for one in permuted])
    levels = np.unique(np.nanquantile(scores, [0.5, 0.9, 0.99, 0.999])) * (1 + 1e-7)
    reported, own = pairs[::37], scores[0, ::37]
    found = count_null(levels, reported, own, run, NUMBERS)
    counts = (scores >= levels[:, None, None]).sum(axis=2)
    np.testing.assert_array_equal(
        [found.counts, found.squares], [counts.sum(axis=1), (counts**2).sum(axis=1)]
    )
    np.testing.assert_array_equal(found.exceedances, (scores[:, ::37] >= own).sum(axis=0))
    np.testing.assert_array_equal(
        found.maxima, scores.max(axis=1, initial=-np.inf, where=scores >= levels[0])
    )
    assert found.usable_pairs == sum(one.n_usable_pairs for one in permuted)
    assert not found.fell_back


def worst_error(batch):
    """As a share of the tolerance."""
    blocks = [batch.block(place) for place in batch.places]
    a, b, rough = map(np.concatenate, zip(*(x.select(np.isfinite(x.values)) for x in blocks), strict=True))
    return np.max(np.abs(batch.exact(a, b) - rough) / batch.slack(rough))


METHODS = [("synergy", {}), ("synergy", {"robust": False}), ("omnibus", {}), ("corscor_onoff", {})]
METHODS += [("fisher_z", {}), (untraceable, {}), (with_moments, {})]


@pytest.mark.parametrize("kind", [*AWKWARD, "floor"])
@pytest.mark.parametrize(("method", "settings"), METHODS)
def test_on_awkward_data(method, settings, kind):
    X, y = awkward(kind)
    run = scan_of(method, X, y if len(kind) % 2 else 1 - y, tile=40, threads=2, **settings)
    assert_counts_are_those_of_listed_scores(run)
    batch = run.batch(NUMBERS, -np.inf)
    if kind not in ("outlier", "one factor"):
        assert (batch is None) == (method == "corscor_onoff")
    assert batch is None or worst_error(batch) < 0.3


@pytest.mark.parametrize("method", ["synergy", "fisher_z"])
def test_over_several_blocks_with_always_tied_genes(method):
    X, y = noise(640)
    run = scan_of(method, np.maximum(X, np.linspace(-2, 0.7, 640)[np.argsort(X[0])]), y, threads=2)
    assert len(run.batch(NUMBERS, 0).places) > 3 and len(run.scorer.tiled_genes) < 600
    assert_counts_are_those_of_listed_scores(run)


@pytest.mark.parametrize("sizes", [(12, 150), (100, 100), (300, 400), (3000, 1500)])
@pytest.mark.parametrize("step", [0.01, 1.0])
def test_rounding_stays_well_within_the_tolerance_at_any_class_size(sizes, step):
    X, y = noise(66, 0, *sizes)
    # Few distinct values make roundings repeat, and so add up.
    X = np.round((X + np.linspace(-4, 4, 66) * X[:, :1]) / step)
    assert worst_error(scan_of("synergy", X, y, max_tied=1).batch(range(1, 21), -np.inf)) < 0.3


@pytest.mark.parametrize("method", ["synergy", "omnibus", by_larger_class, declines_odd_sizes])
def test_with_class_sizes_that_vary(method):
    units = np.repeat(np.arange(10), [4, 5, 6, 7, 8, 3, 9, 4, 2, 10])
    design = Design.of(units >= 5, units=units)
    run = pair_run(load_method(method), Cohort.of(noise(70, 0, 30, 28)[0], design))
    assert {np.argmax(run.permuted(number).cohort.class_sizes) for number in NUMBERS} == {0, 1}
    assert (run.batch(NUMBERS, 0) is None) == (method is declines_odd_sizes)
    assert_counts_are_those_of_listed_scores(run)


def test_a_batch_that_breaks_its_tolerance_is_redone_one_at_a_time(monkeypatch):
    right = permuted_correlations.packed
    monkeypatch.setattr(permuted_correlations, "packed", lambda units, width: right(0.95 * units, width))
    run = scan_of("fisher_z", *noise(90))
    assert worst_error(run.batch(NUMBERS, -np.inf)) > 1
    assert_counts_are_those_of_listed_scores(run)


@pytest.mark.parametrize("k", [1, 50, 5000])
@pytest.mark.parametrize("kind", ["plain", "ties", "duplicates", "separated"])
def test_the_best_null_scores(kind, k):
    run = scan_of("fisher_z", *awkward(kind))
    for number, found in zip(NUMBERS, best_null_scores(run, NUMBERS, k), strict=True):
        scores = run.permuted(number).score(every_pair(90))
        np.testing.assert_array_equal(found, np.sort(scores[~np.isnan(scores)])[::-1][:k])


@pytest.mark.parametrize("method", ["synergy", "fisher_z", "entropy", "omnibus"])
@pytest.mark.parametrize(("size", "factor"), [(1500, 0), (1500, 0.6), (60, 0.5), (60, 3), (60, 7)])
def test_the_tolerance_follows_the_size_of_the_correlations(method, size, factor):
    X, y = noise(200, 0, size, size)
    X += factor * np.random.default_rng(1).normal(size=(2 * size, 1))
    X[:, 1] += 3 * X[:, 0] * (1 - 2 * y)  # a pair beyond the limit that the others suggest
    run = scan_of(method, X, y)
    exact = scan_of(method, X, y, precision="float64")
    np.testing.assert_equal(run.top(100), exact.top(100))
    assert worst_error(run.batch(range(1, 3), -np.inf)) < 0.3 and not run.notes


def test_a_large_cohort_leaves_few_pairs_to_exact_scores():
    """Null scores of synergy shrink with the samples, and the tolerance must not swallow them."""
    run = scan_of("synergy", *noise(200, 0, 4000, 4000))
    lowest = run.top(200).score[-1]
    assert run.scorer.tolerance.absolute < lowest / 10
    batch = run.batch(range(1, 3), lowest)
    assert sum(len(batch.block(place).a) for place in batch.places) < 2 * 2 * 200


@jdebench.correlation_score
def hinged(r0, r1, *, at: float = 0.29):
    return np.maximum(abs(np.arctanh(r0) - np.arctanh(r1)) - at, 0)


@pytest.mark.parametrize("at", [0.25, 0.29, 0.32, 0.5])
def test_a_formula_that_is_flat_at_most_probes_still_gets_a_tolerance(at):
    run = scan_of(hinged, *noise(300, 0, 150, 150), at=at)
    assert run.scorer.tolerance.absolute > 1e-6
    assert worst_error(run.batch(NUMBERS, -np.inf)) < 0.3


@jdebench.correlation_score(per_gene=lambda difference, y: {"t": difference, f"only{y[0]}": difference})
def keys_that_vary(r0, gene_a):
    return r0 * gene_a.t


@jdebench.correlation_score(per_gene=lambda difference: {"scale": difference.std()})
def unused_scalar(r0, sd_a0):
    return r0 * sd_a0


@jdebench.correlation_score
def cast(r0, r1, *, kind: str = "float16"):
    return abs(r0 - r1).astype(kind)


@pytest.mark.parametrize(
    ("method", "settings"),
    [(keys_that_vary, {}), (unused_scalar, {}), (cast, {}), (cast, {"kind": "longdouble"})],
)
def test_unusual_formulas(method, settings):
    assert_counts_are_those_of_listed_scores(scan_of(method, *noise(90), **settings))


@pytest.mark.parametrize("size", [30, 60, 100, 300, 1000])
def test_on_noise_hardly_a_pair_lies_beyond_the_limit(size):
    batch = scan_of("synergy", *noise(400, 0, size, size)).batch(range(1, 11), 100)
    assert sum(len(batch.block(place).a) for place in batch.places) < 1e-4 * 10 * 400 * 399 / 2
