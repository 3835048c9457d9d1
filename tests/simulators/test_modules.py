import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import jdebench

SMALL = {"n0": 10_000, "n1": 10_000, "genes": 12, "changed": 4}


def changed_pairs(data):
    mask = np.zeros((data.X.shape[1],) * 2, bool)
    mask[*data.true_pairs.T] = True
    return mask | mask.T


@pytest.mark.parametrize(
    ("name", "parameters", "background", "changed"),
    [
        ("simu1", {}, 0, 0.3),
        ("simu2", {}, 0.5, 0.8),
        ("simu2", {"effect": 0}, 0.5, 0.5),
        ("hub_loss", {}, 0.5, 0),
        ("hub_loss", {"effect": 0}, 0.5, 0.5),
    ],
)
def test_only_the_true_pairs_change_and_only_in_class_1(name, parameters, background, changed):
    data = jdebench.simulate(name, **SMALL, **parameters)
    for label, level in enumerate([background, changed]):
        expected = np.where(changed_pairs(data), level, background)
        np.fill_diagonal(expected, 1)
        values = data.X[data.y == label]
        np.testing.assert_allclose(np.cov(values.T), expected, atol=0.06)
        assert stats.kstest(values[:, data.true_genes[0]], "norm").pvalue > 1e-4


@pytest.mark.parametrize(
    ("name", "genes", "true"), [("simu1", 708, 100), ("simu2", 708, 100), ("simu3", 1000, 300)]
)
def test_true_pairs_are_those_within_the_module(name, genes, true):
    data = jdebench.simulate(name)
    assert (data.X.shape, data.y.sum(), len(data.true_genes), data.level) == ((160, genes), 80, true, "gene")
    assert set(map(tuple, data.true_pairs)) == set(itertools.combinations(data.true_genes, 2))


def test_hubs_alone_are_true_genes():
    data = jdebench.simulate("hub_loss")
    assert len(data.true_genes) == 20 and len(data.true_pairs) == 20 * 688 + 190
    assert np.isin(data.true_pairs, data.true_genes).any(axis=1).all()


def test_simu3_blends_one_factor_into_the_changed_genes():
    before, after = (jdebench.simulate("simu3", **SMALL, effect=effect) for effect in (0, 0.5))
    np.testing.assert_array_equal(before.X[before.y == 0], after.X[after.y == 0])
    changed = np.isin(np.arange(12), after.true_genes)
    kept = np.where(changed, np.sqrt(0.5), 1)
    expected = np.corrcoef(before.X[before.y == 1].T) * np.outer(kept, kept) + 0.5 * np.outer(
        changed, changed
    )
    np.testing.assert_allclose(np.corrcoef(after.X[after.y == 1].T), expected, atol=0.03)
    assert "synthetic" in after.notes[0]


def test_simu3_tells_nothing_through_a_genes_mean_or_spread():
    data = jdebench.simulate("simu3")
    for label in (0, 1):
        np.testing.assert_allclose(data.X[data.y == label].mean(axis=0), 0, atol=1e-12)
        np.testing.assert_allclose(data.X[data.y == label].std(axis=0, ddof=1), 1)


def test_simu3_shuffles_a_real_matrix_into_equal_classes(tmp_path):
    rng = np.random.default_rng(0)
    X = 8 + rng.standard_normal((301, 6))
    X[:, 1] = 0.9 * X[:, 0] + 0.1 * X[:, 1]
    X[:, 5] = 8
    names = [f"s{i}" for i in range(301)]
    pd.DataFrame(X.T, list("abcdef"), names).rename_axis("gene").to_csv(tmp_path / "x.tsv", sep="\t")
    pd.DataFrame({"sample": names, "class": ["A"] * 100 + ["B"] * 100 + ["C"] * 101}).to_csv(
        tmp_path / "s.csv", index=False
    )
    keys = {"base": tmp_path / "x.tsv", "changed": 2, "effect": 0}
    data = jdebench.simulate("simu3", **keys)
    assert data.X.shape == (300, 5) and data.y.sum() == 150
    assert np.sort(np.corrcoef(data.X.T)[np.triu_indices(5, 1)])[-2:] == pytest.approx([0, 0.99], abs=0.2)
    assert "synthetic" not in " ".join(data.notes) and "constant" in " ".join(data.notes)
    assert (
        len(jdebench.simulate("simu3", **keys, base_samples=tmp_path / "s.csv", base_classes=["A", "B"]).y)
        == 200
    )
    with pytest.raises(jdebench.JdebenchError, match="301 samples"):
        jdebench.simulate("simu3", **keys, n0=200)


def test_a_base_is_a_path():
    with pytest.raises(jdebench.JdebenchError, match="path of a file"):
        jdebench.simulate("simu3", base=np.zeros((20, 20)))
