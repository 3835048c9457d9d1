import numpy as np
import pytest

from jdebench import GeneScores, JdebenchError, engine, gene_score
from jdebench.contracts.catalog import load_method
from jdebench.core.design import Design
from jdebench.engine import gene_inference
from jdebench.engine.gene_inference import default_permutations, infer_genes, sampled_null
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort
from tests.engine.helpers import scan_genes

ONE = Resources(threads=1)


@gene_score
def mean_gap(X, y):
    return np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))


@gene_score
def listed_gap(X, y, genes, tied):
    return mean_gap(X, y)[genes]


def shifted(genes=60, seed=0):
    rng, y = np.random.default_rng(seed), np.repeat([0, 1], [12, 18])
    return Cohort.of(rng.standard_normal((30, genes)) + np.outer(y, np.linspace(0, 1.5, genes)), y)


def test_p_values_and_ranking_follow_from_the_null_scores():
    cohort = shifted()
    found = scan_genes(mean_gap, cohort, permutations=300, seed=4, resources=ONE)
    null = sampled_null(engine.run(mean_gap, cohort, engine.Options(4)), np.arange(60), 300)
    for gene, score in enumerate(found.score):
        reached = np.flatnonzero(null[:, gene] >= score)
        draws = reached[9] + 1 if len(reached) >= 10 else 300
        assert found.p_value[gene] == (10 / draws if draws < 300 else (len(reached) + 1) / 301)
        own = null[:draws, gene]
        assert found.ranking[gene] == pytest.approx((score - own.mean()) / own.std(ddof=1))
    assert 0 < found.selected.sum() < (found.draws == 300).sum() < 60


@pytest.mark.parametrize("count_observed", [True, False])
@pytest.mark.parametrize("pfer", [0.5, 1, 3, 6.1, 30, 100])
def test_early_stopping_selects_the_genes_of_the_full_run(pfer, count_observed):
    cohort, method = shifted(300), listed_gap.configure(pfer=5 * pfer, count_observed=count_observed)
    early, full = (
        infer_genes(engine.run(method, cohort), np.arange(300), 200, early_stopping=e) for e in (True, False)
    )
    np.testing.assert_array_equal(early.selected, full.selected)
    np.testing.assert_array_equal(early.p_value[early.selected], full.p_value[full.selected])
    assert (full.draws == 200).all() and early.selected.any()
    assert (early.draws < 200).any() == (5 * pfer < 300)


@pytest.mark.parametrize("name", ["nstat", "rewiring"])
def test_threads_and_batches_change_nothing(name, monkeypatch):
    first = scan_genes(load_method(name), shifted(), permutations=150, resources=ONE)
    monkeypatch.setattr(gene_inference._GeneNulls, "next_round", lambda *_: 37)
    second = scan_genes(
        load_method(name), shifted(), permutations=150, resources=Resources(threads=3, tile=7)
    )
    for column in ("score", "ranking", "p_value", "selected", "draws"):
        np.testing.assert_array_equal(getattr(first, column), getattr(second, column))


def test_ties_with_the_observed_score_count_and_no_p_value_is_zero():
    y = np.repeat([0, 1], 5)
    found = scan_genes(
        mean_gap, Cohort.of((0.1 * np.arange(10) + y)[:, None], y), permutations=3000, resources=ONE
    )
    # Two of the 252 labellings separate the classes as the observed one does.
    assert found.p_value[0] == pytest.approx(2 / 252, rel=0.5)
    assert scan_genes(mean_gap, shifted(), permutations=19, resources=ONE).p_value.min() == 1 / 20
    plain = mean_gap.configure(count_observed=False)
    assert scan_genes(plain, shifted(), permutations=19, resources=ONE).p_value.min() == 0


def test_strata_keep_a_batch_effect_from_being_called():
    rng = np.random.default_rng(0)
    batch = np.repeat([0, 1], 30)
    y = np.where(np.arange(60) % 5 == 0, 1 - batch, batch)
    X = rng.standard_normal((60, 40)) + 3 * batch[:, None]
    naive, stratified = (
        scan_genes(mean_gap, Cohort.of(X, Design.of(y, strata=s)), permutations=200) for s in (None, batch)
    )
    assert naive.selected.sum() == 40 and stratified.selected.sum() <= 4


def test_the_tie_rule_applies_to_each_labelling():
    cohort = shifted(3)
    X = cohort.X.copy()
    X[:12, 0] = 0  # all of class 0
    X[::3, 1] = 0  # a third of each class, but over half of one in some permutations
    cohort = Cohort.of(X, cohort.y)
    found = scan_genes(listed_gap, cohort, permutations=20, resources=ONE)
    assert found.tied_genes.tolist() == [0] and not found.selected[0]
    assert np.isnan([found.score[0], found.ranking[0], found.p_value[0]]).all()
    missing = np.isnan(sampled_null(engine.run(listed_gap, cohort), np.array([1, 2]), 299)).mean(axis=0)
    assert 0 < missing[0] < 0.1 and missing[1] == 0


def test_default_and_insufficient_numbers_of_permutations():
    assert [default_permutations(708, 1), default_permutations(20_000, 0.5)] == [10_000, 80_000]
    assert "at least 59" in scan_genes(mean_gap, shifted(), permutations=58, resources=ONE).notes[0]
    enough = scan_genes(mean_gap, shifted(), permutations=59, resources=ONE)
    assert enough.selected.any() and not enough.notes
    assert scan_genes(mean_gap, shifted(), permutations=0).p_value is None
    with pytest.raises(JdebenchError, match="raise pfer"):
        scan_genes(mean_gap.configure(pfer=1e-9), shifted())


def test_a_long_run_announces_its_time(monkeypatch, capsys):
    monkeypatch.setattr("jdebench.core.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr("jdebench.core.progress._TIMED_SECONDS", 0)
    monkeypatch.setattr("jdebench.core.progress._STEADY", np.inf)
    scan_genes(mean_gap, shifted(), permutations=60, resources=Resources(threads=1, progress=True))
    assert "60 permutations of mean_gap: about" in capsys.readouterr().err


@pytest.mark.parametrize(
    "returned, message",
    [
        (None, "must return 60 numbers"),
        (np.ones(3), r"shape \(3,\)"),
        (GeneScores(np.ones(60), np.full(60, 2)), "outside 0 to 1"),
    ],
)
def test_a_wrong_return_value_is_named(returned, message):
    with pytest.raises(JdebenchError, match=message):
        scan_genes(gene_score(lambda: returned), shifted())
