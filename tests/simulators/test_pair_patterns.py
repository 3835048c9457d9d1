"""Each pair pattern against its stated distribution. Pairs are pooled, so tolerances are about 4 errors."""

import numpy as np
import pytest
from scipy import stats

import jdebench

PATTERNS = ["gap", "substitution", "onoff", "linear", "xor", "circular", "vshape"]


def pooled(name, which="true_pairs", **parameters):
    """The points of each class, as (n, 2). Shuffling has put a pair's two genes in either order."""
    data = jdebench.simulate(name, planted=500, nulls=500, **parameters)
    values = data.X[:, getattr(data, which)]
    return values[data.y == 0], values[data.y == 1]


def points(name, which="true_pairs", **parameters):
    """One large pair, with the gene of the larger mean in class 1 second."""
    data = jdebench.simulate(name, planted=1, n0=10_000, n1=10_000, **parameters)
    values = data.X[:, getattr(data, which)[0]]
    values = values[:, np.argsort(values[data.y == 1].mean(axis=0))]
    return values[data.y == 0], values[data.y == 1]


@pytest.mark.parametrize(
    ("name", "parameters", "means", "correlations"),
    [
        ("gap", {}, [(0.3, -0.3), (-0.3, 0.3)], (0.6, 0.6)),
        ("gap", {"separation": 1, "correlation": 0.2}, [(0.15, -0.15), (-0.15, 0.15)], (0.2, 0.2)),
        ("substitution", {}, [(0.3, 0.3), (-0.3, -0.3)], (-0.6, -0.6)),
        ("onoff", {}, [(0, 0), (0, 0)], (0.3, -0.3)),
        ("linear", {}, [(0, 0), (-1, 1)], (0.9, 0.9)),
    ],
)
def test_normal_patterns(name, parameters, means, correlations):
    for values, mean, r in zip(points(name, **parameters), means, correlations, strict=True):
        whitened = (values - mean) @ np.linalg.inv(np.linalg.cholesky([[1, r], [r, 1]])).T
        np.testing.assert_allclose(values.mean(axis=0), mean, atol=0.04)
        np.testing.assert_allclose(np.cov(whitened.T), np.eye(2), atol=0.06)
        assert stats.kstest(whitened.ravel(), "norm").pvalue > 1e-4


def test_xor_is_uniform_on_opposite_quadrants():
    class_0, class_1 = points("xor", half_width=2)
    assert (class_0.prod(axis=1) >= 0).all() and (class_1.prod(axis=1) < 0).all()
    for gene in (*class_0.T, *class_1.T):
        assert stats.kstest(gene, stats.uniform(-2, 4).cdf).pvalue > 1e-4
    assert abs(np.corrcoef(np.abs(class_1).T)[0, 1]) < 0.04


@pytest.mark.parametrize("radius", [1, 1.5])
def test_circular_is_a_normal_cut_at_the_radius(radius):
    outside, inside = (stats.chi2(2).cdf((v**2).sum(axis=1)) for v in points("circular", radius=radius))
    cut = stats.chi2(2).cdf(radius**2)
    assert inside.max() <= cut < outside.min()
    assert stats.kstest(inside, stats.uniform(0, cut).cdf).pvalue > 1e-4
    assert stats.kstest(outside, stats.uniform(cut, 1 - cut).cdf).pvalue > 1e-4


def test_vshape_is_uniform_on_each_side_of_the_wedge():
    below, above = points("vshape")
    assert (above[:, 1] > abs(above[:, 0])).all() and (below[:, 1] <= abs(below[:, 0])).all()
    assert stats.kstest(above[:, 1], stats.beta(2, 1).cdf).pvalue > 1e-4
    assert stats.kstest(below[:, 1], stats.beta(1, 2).cdf).pvalue > 1e-4
    assert stats.kstest(np.concatenate([above, below])[:, 0], stats.uniform(-1, 2).cdf).pvalue > 1e-4


@pytest.mark.parametrize("effect", [0, 0.4])
def test_the_effect_of_a_region_is_the_chance_of_following_it(effect):
    inside = [((v**2).sum(axis=-1) <= 1).mean() for v in pooled("circular", effect=effect)]
    np.testing.assert_allclose(inside, [(1 - effect) / 2, (1 + effect) / 2], atol=0.015)


@pytest.mark.parametrize("name", PATTERNS)
def test_null_pairs_are_the_pattern_at_effect_zero_and_alike_in_both_classes(name):
    null_0, null_1 = pooled(name, "null_pairs", n0=40)
    _, zero_1 = pooled(name, effect=0, seed=1)
    for view in (np.sum, np.prod, np.max):
        first, *others = (view(values, axis=-1).ravel() for values in (null_0, null_1, zero_1))
        assert all(stats.ks_2samp(first, other).pvalue > 1e-4 for other in others)


def test_the_margins_null_keeps_each_gene_and_loses_the_pair():
    class_0, class_1 = points("linear", "null_pairs", null="margins")
    np.testing.assert_allclose(class_1.mean(axis=0) - class_0.mean(axis=0), [-1, 1], atol=0.06)
    assert max(abs(np.corrcoef(values.T)[0, 1]) for values in (class_0, class_1)) < 0.04


@pytest.mark.parametrize("name", PATTERNS)
def test_default_layouts(name):
    listed, whole = jdebench.simulate(name), jdebench.simulate(name, mode="all")
    assert np.bincount(listed.y).tolist() == ([22, 40] if name in PATTERNS[:3] else [40, 40])
    assert (listed.mode, len(listed.true_pairs), len(listed.null_pairs)) == ("listed", 100, 100)
    assert sorted(np.concatenate([listed.true_pairs, listed.null_pairs]).ravel()) == list(range(400))
    assert listed.true_genes.tolist() == sorted(listed.true_pairs.ravel())
    assert (whole.mode, whole.X.shape[1], len(whole.true_pairs), len(whole.null_pairs)) == ("all", 200, 1, 0)
    assert len(whole.matched_null.null_pairs) == 100


def test_the_haystack_is_independent_standard_normal():
    data = jdebench.simulate("vshape", mode="all", genes=12, n0=5000, n1=5000)
    noise = np.delete(data.X, data.true_genes, axis=1)
    np.testing.assert_allclose(np.cov(noise.T), np.eye(10), atol=0.06)
    assert stats.kstest(noise.ravel(), "norm").pvalue > 1e-4


def test_position_does_not_tell_the_truth():
    columns = [jdebench.simulate("gap", seed, mode="all", genes=5).true_pairs[0] for seed in range(300)]
    _, counts = np.unique(columns, axis=0, return_counts=True)
    assert len(counts) == 10 and stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize(("effect", "expected"), [(None, [0.7, 0]), (0.5, [0.525, 0.175]), (0, [0.35, 0.35])])
def test_onoff_takes_any_two_correlations(effect, expected):
    data = jdebench.simulate("onoff", r0=0.7, r1=0, effect=effect, planted=1, n0=5000, n1=5000)
    for pair, correlations in [(data.true_pairs[0], expected), (data.null_pairs[0], [0.35, 0.35])]:
        found = [np.corrcoef(data.X[data.y == label][:, pair].T)[0, 1] for label in (0, 1)]
        np.testing.assert_allclose(found, correlations, atol=0.04)
    with pytest.raises(jdebench.JdebenchError, match="Give both"):
        jdebench.simulate("onoff", r0=0.7)
