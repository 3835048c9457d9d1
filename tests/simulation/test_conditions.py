import numpy as np
import pandas as pd
import pytest
from scipy import stats

import jdebench
from jdebench.simulation.simulate import resolve_scenario

CONDITIONS = [
    {"heavy_tails": 3},
    {"outliers": 2},
    {"background": 0.5},
    {"batch_shift": 1, "batch_correlation": 0.3},
    {"counts": 20},
    {"decoys": 20},
    {"plant_into": True},
]


@jdebench.simulator
def noise(rng, n=5000, width=8):
    """A user's simulator, which knows nothing of conditions."""
    return jdebench.Dataset(rng.standard_normal((2 * n, width)), np.repeat([0, 1], n), [(0, 1)])


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """A skewed, correlated matrix whose first and second halves differ, and its file."""
    rng = np.random.default_rng(0)
    X = (4 + rng.gamma(2, 0.5, (62, 450)) + rng.normal(size=(62, 1)) + (np.arange(62) > 21)[:, None]).round(6)
    path = tmp_path_factory.mktemp("real") / "real.tsv"
    frame = pd.DataFrame(X.T, [f"g{i}" for i in range(450)], [f"s{i}" for i in range(62)])
    frame.rename_axis("gene").to_csv(path, sep="\t")
    return X, path


def correlations(X, pairs):
    z = stats.zscore(X)
    return (z[:, pairs[:, 0]] * z[:, pairs[:, 1]]).mean(axis=0)


def change(data, pairs):
    return correlations(data.X[data.y == 0], pairs) - correlations(data.X[data.y == 1], pairs)


def off_diagonal(X):
    return np.corrcoef(X.T)[np.triu_indices(X.shape[1], 1)]


@pytest.mark.parametrize("mode", ["listed", "all"])
@pytest.mark.parametrize("condition", CONDITIONS, ids=lambda condition: next(iter(condition)))
def test_planted_pairs_stand_out_from_the_null_unless_the_effect_is_zero(condition, mode, real):
    condition = {"plant_into": real[1]} if "plant_into" in condition else condition

    def auroc(effect, seed):
        data = jdebench.simulate("onoff", seed, effect=effect, mode=mode, planted=100, **condition)
        null = data.matched_null or data
        planted, nulls = change(data, data.true_pairs), change(null, null.null_pairs)
        return (abs(planted)[:, None] > abs(nulls)).mean()

    assert np.mean([auroc(0, seed) for seed in range(25)]) == pytest.approx(0.5, abs=0.03)  # error 0.008
    assert auroc(0.8, 0) > 0.8


@pytest.mark.parametrize("condition", [c for c in CONDITIONS if "batch_shift" not in c and "decoys" not in c])
def test_the_classes_stay_exchangeable_at_effect_zero(condition, real):
    condition = {"plant_into": real[1]} if "plant_into" in condition else condition
    scenario = resolve_scenario("gap", effect=0, planted=1, **condition)
    draws = map(scenario.draw, range(150))
    p_values = [stats.mannwhitneyu(*np.split(data.X[:, 0], [22])).pvalue for data in draws]
    assert stats.kstest(p_values, "uniform").pvalue > 1e-3


def test_heavy_tails_make_a_normal_gene_students_t():
    X = jdebench.simulate(noise, heavy_tails=5).X
    assert stats.kstest(X.ravel(), stats.t(5, scale=np.sqrt(3 / 5)).cdf).pvalue > 1e-4
    assert stats.kstest(X.ravel(), "norm").pvalue < 1e-20


def test_outliers_scale_whole_arrays_and_the_null_apart_shares_them():
    clean, dirty = (
        jdebench.simulate("gap", mode="all", **keys) for keys in ({}, {"outliers": 3, "outlier_scale": 4})
    )
    rows = np.flatnonzero((clean.X != dirty.X).any(axis=1))
    mean = clean.X.mean(axis=0)
    assert len(rows) == 3
    np.testing.assert_allclose(dirty.X[rows] - mean, 4 * (clean.X[rows] - mean))
    assert (
        np.flatnonzero((clean.matched_null.X != dirty.matched_null.X).any(axis=1)).tolist() == rows.tolist()
    )


def test_the_background_takes_its_share_of_variance_in_its_factors():
    X = jdebench.simulate(noise, background=0.4, background_factors=1).X
    np.testing.assert_allclose(abs(off_diagonal(X)), 0.4, atol=0.04)
    np.testing.assert_allclose(X.var(axis=0), 1, atol=0.08)
    wide = jdebench.simulate(noise, width=40, background=0.4, background_factors=3).X
    assert np.count_nonzero(np.linalg.eigvalsh(np.cov(wide.T)) > 1) == 3


def test_a_batch_is_confounded_and_moves_means_and_correlations():
    data = jdebench.simulate(
        noise, width=200, n=2000, batch_shift=2, batch_correlation=0.3, batch_confounding=0.5
    )
    assert [data.batch[data.y == label].mean() for label in (0, 1)] == [0.25, 0.75]
    first, second = data.X[data.batch == 0], data.X[data.batch == 1]
    assert stats.kstest(second.mean(axis=0) - first.mean(axis=0), stats.norm(0, 2).cdf).pvalue > 1e-4
    assert abs(off_diagonal(first)).mean() < 0.03
    assert abs(off_diagonal(second)).mean() == pytest.approx(0.3, abs=0.03)


def test_counts_are_negative_binomial():
    keys = {"counts": 50, "count_signal": 1e-9, "count_depth_spread": 0, "count_dispersion": 0.2}
    X = jdebench.simulate(noise, **keys, count_scale="raw").X
    mean = X.mean(axis=0)
    assert (X.round() == X).all()
    np.testing.assert_allclose(X.var(axis=0), mean + 0.2 * mean**2, rtol=0.08)
    np.testing.assert_allclose(jdebench.simulate(noise, **keys).X, np.log2(1 + X))


def test_unequal_depth_shows_in_raw_counts_and_not_on_the_default_scale():
    raw, log = (
        jdebench.simulate(noise, n=300, width=300, counts=500, count_scale=s).X for s in ("raw", "log")
    )
    assert np.log(raw.sum(axis=1)).std() == pytest.approx(0.5, abs=0.06)
    assert np.median(raw) == pytest.approx(500, rel=0.25)
    assert off_diagonal(raw).mean() > 0.3 and abs(off_diagonal(log).mean()) < 0.01


def test_decoys_change_only_what_they_say_also_on_a_background():
    data = jdebench.simulate(noise, decoys=3, background=0.5)
    class_0, class_1 = data.X[data.y == 0], data.X[data.y == 1]
    stated = {"shift": (1, 1, 0), "variance": (0, 2, 0), "correlated": (0, 1, 0.9)}
    assert data.X.shape[1] == 26 and not np.isin(data.decoy_genes, data.true_genes).any()
    for kind, (shift, scale, correlation) in stated.items():
        pairs = data.decoys[kind]
        np.testing.assert_allclose(abs(class_1.mean(axis=0) - class_0.mean(axis=0))[pairs], shift, atol=0.12)
        np.testing.assert_allclose((class_1.std(axis=0) / class_0.std(axis=0))[pairs], scale, rtol=0.06)
        np.testing.assert_allclose(abs(correlations(class_0, pairs)), correlation, atol=0.06)
        np.testing.assert_allclose(change(data, pairs), 0, atol=0.08)


def test_plant_into_avoids_tied_genes_and_says_how_many_it_could_use(real, tmp_path):
    # Genes with 60%, 35% and none of their values at a floor.
    X = real[0]
    X = np.maximum(X, np.sort(X, axis=0)[np.repeat([36, 21, 0], [50, 150, 250]), np.arange(450)])
    path = tmp_path / "floored.tsv"
    pd.DataFrame(X.T).add_prefix("s").add_prefix("g", axis=0).rename_axis("gene").to_csv(path, sep="\t")
    data = jdebench.simulate("gap", mode="all", planted=20, genes=190, plant_into=path)
    ties = stats.mode(np.hstack([data.X, data.matched_null.X])).count
    assert ties[data.true_genes].max() <= 2 and ties[190:].max() <= 2 and ties.max() == 22
    assert "could use 400 of 450 genes, and plant in 250" in data.notes[-1]
    with pytest.raises(jdebench.JdebenchError, match=r"plants in 400.*raise plant_max_tied"):
        resolve_scenario("gap", plant_into=path)
    assert stats.mode(jdebench.simulate("gap", plant_into=path, plant_max_tied=1).X).count.max() == 37


def test_plant_into_keeps_a_network_unless_its_genes_are_declared_noise(real):
    @jdebench.simulator
    def chain(rng, free=0):
        X = rng.standard_normal((60, 12)).cumsum(axis=1)
        return jdebench.Dataset(X, np.arange(60) % 2, [(0, 1)], noise_genes=range(12 - free, 12))

    clean = jdebench.simulate(chain)
    for free in (0, 4):
        data = jdebench.simulate(chain, plant_into=real[1], free=free)
        kept = (data.X.argsort(axis=0) == clean.X.argsort(axis=0)).all(axis=0)
        assert kept.tolist() == [True] * (12 - free) + [False] * free and data.X.min() > 0
        assert ("kept its correlations" in data.notes[-1]) == (not free)


def test_a_planted_pair_keeps_its_ranks_and_takes_real_genes_values(real):
    X, path = real
    clean, planted = (jdebench.simulate("gap", mode="all", plant_into=p) for p in (None, path))
    true = planted.true_genes
    np.testing.assert_array_equal(planted.X[:, true].argsort(axis=0), clean.X[:, true].argsort(axis=0))
    genes = {tuple(gene) for gene in np.sort(planted.X, axis=0).T.round(6)}
    assert len(genes) == 200 and genes <= set(map(tuple, np.sort(X, axis=0).T))
    assert off_diagonal(np.delete(planted.X, true, axis=1)).mean() > 0.5
    with pytest.raises(jdebench.JdebenchError, match="62 samples, but the two classes need 80"):
        resolve_scenario("xor", plant_into=path)
