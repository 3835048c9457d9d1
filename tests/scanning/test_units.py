"""Samples that are not independent."""

import itertools

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench import JdebenchError, Unsuitable
from jdebench.core.design import Design
from jdebench.kernels import Cohort
from jdebench.methods.qda.folds import assign_folds
from jdebench.preprocess.prepare import prepare
from tests.scanning.helpers import scan, with_sheet

rng = np.random.default_rng(0)
DONOR = np.repeat(np.arange(10), [1, 2, 3, 30, 2, 1, 3, 2, 28, 4])
Y = (DONOR >= 5).astype(int)
X = rng.normal(size=(len(Y), 6))


def drawn(design, times=600):
    rng = np.random.default_rng(1)
    return [tuple(design.permuted(rng).y) for _ in range(times)]


def test_permutations_are_uniform_over_the_assignments_that_enumeration_finds():
    # Units 0 to 3 lie in one batch, 4 and 5 in both, and 6 holds both classes.
    units = np.array([0, 0, 1, 2, 2, 2, 3, 4, 4, 5, 5, 6, 6, 6])
    batch = np.array([0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 1])
    y = np.array([0, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 1])
    expected = {
        (*np.array([*first, *second])[units[:11]], *own)
        for first in itertools.permutations([0, 0, 1, 1])
        for second in itertools.permutations([0, 1])
        for own in itertools.permutations([0, 0, 1])
    }
    design = Design.of(y, units=units, strata=batch)
    counts = pd.Series(drawn(design, 3600)).value_counts()
    assert set(counts.index) == expected
    assert design.n_permutations == len(expected) == 36
    assert 60 < counts.min() <= counts.max() < 140


def test_permutations_do_not_depend_on_the_order_of_the_file():
    order, names = rng.permutation(len(Y)), np.arange(len(Y))
    shuffled = Design.of(Y[order], units=-DONOR[order], sample_names=names[order])
    np.testing.assert_array_equal(np.array(drawn(Design.of(Y, units=DONOR), 9))[:, order], drawn(shuffled, 9))


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("synergy", {}),
        ("qda_pairs", {}),
        ("qda_pairs", {"folds": DONOR}),
        ("qda_block", {"block_size": 2}),
        ("nstat", {"group_size": 5}),
        ("rewiring", {}),
        ("wilcoxon", {}),
    ],
)
def test_methods_survive_class_sizes_that_vary(method, settings):
    result = scan(X, Y, method, unit=DONOR, permutations=39, **settings)
    assert result.permutations == 39
    assert result.table["p_value"].between(1 / 40, 1).all()
    assert result.table["p_value"].min() < 1


def test_a_labelling_that_the_method_declines_is_drawn_again():
    sizes = []

    @jdebench.gene_score(min_class_size=12)
    def choosy(X, y):
        if y.sum() % 2:
            raise Unsuitable("Class 1 must have an even size.")
        sizes.append(min(y.sum(), (1 - y).sum()))
        return np.full(6, float(len(sizes) == 1))

    scan(X, Y, choosy, unit=DONOR, permutations=60)
    assert len(sizes) == 61
    assert min(sizes) == 12


def test_analytic_p_values_are_withheld():
    assert "p_normal" not in scan(X, Y, "fisher_z", unit=DONOR, permutations=0).table
    assert any(
        "ignore the units" in note for note in scan(X, Y, "wilcoxon", unit=DONOR, permutations=9).notes
    )
    assert "p_normal" in scan(X, Y, "fisher_z", unit=np.arange(len(Y)), permutations=0).table


@pytest.mark.parametrize(("folds", "expected"), [(3, 3), (20, 10)])
def test_folds_keep_a_unit_together(folds, expected):
    ids = assign_folds(Cohort.of(X, Design.of(Y, units=DONOR)), folds, rng)
    assert (pd.Series(ids).groupby(DONOR).nunique() == 1).all()
    assert set(ids) == set(range(expected))


def test_donors_give_false_hits_unless_they_are_units():
    donor, hits = np.arange(200) // 20, np.zeros(2)
    for seed in range(10):
        draw = np.random.default_rng(seed)
        values = draw.normal(size=(200, 15)) + draw.normal(size=(10, 15))[donor]
        options = {"top": 1, "permutations": 39, "seed": seed}
        hits += [scan(values, donor < 5, unit=unit, **options).passing > 0 for unit in ("none", donor)]
    assert hits[0] >= 9
    assert hits[1] <= 2


def test_unit_sizes_that_go_with_the_class_are_matched():
    donor = np.repeat(np.arange(12), [3, 4, 5, 6, 7, 8, 20, 21, 22, 23, 24, 25])
    data = prepare(rng.normal(size=(len(donor), 3)), donor >= 6, unit=donor)
    assert np.bincount(donor[data.taking_part]).tolist() == [3, 4, 5, 6, 7, 8] * 2
    assert any("Left out 102 samples" in note for note in data.notes)
    assert prepare(X, Y, unit=DONOR).taking_part.all()


def test_too_few_units_are_said():
    donor = np.arange(60) // 10
    [warning] = prepare(X[:60], donor < 3, unit=donor).warnings_at(0.05)
    assert "20 distinct permutations, so no p-value is below 0.1, and nothing can be significant" in warning
    [warning] = prepare(X[:60], donor < 3, unit=donor).warnings_at(0.05, passed=True)
    assert "cannot show a p-value below 0.1, so what passed owes that to random draws" in warning
    assert not prepare(X, Y, unit=DONOR).warnings_at(0.05)
    assert prepare(X, Y, unit=DONOR).warnings_at(1 / 2000)


def test_a_covariate_that_varies_within_units_is_no_stratum():
    donor, values = np.arange(120) // 10, rng.normal(size=(120, 3))
    covariates = {"celltype": rng.choice([*"abcdefgh"], 120), "sex": donor % 2}
    assert (
        prepare(values, donor < 6, unit=donor, covariates=covariates).cohort.design.n_permutations == 20 * 20
    )


ROW = np.arange(120)


@pytest.mark.parametrize(
    ("name", "column", "asks"),
    [
        ("donor", ROW // 20, True),
        ("Study Subject ID", ROW // 2, True),
        ("orig.ident", ROW // 30, True),
        ("patientID", np.where(ROW < 20, ROW // 2, ROW), True),
        ("ID", 100 + ROW // 20, True),
        ("origin", [f"k{i // 6}" for i in ROW], True),
        ("who", ROW // 6, True),
        ("patient", ROW % 60, False),
        ("patient", np.maximum(ROW, 1), False),
        ("replicate", ROW % 3, False),
        ("subtype", ROW // 10, False),
        ("PAM50", [f"k{i // 20}" for i in ROW], False),
        ("sample_kind", ROW // 30, False),
        ("plate", ROW // 12, False),
        ("donor_age", ROW // 10, False),
        ("glucose", 70 + ROW // 4, False),
        ("sample source", ROW // 60, False),
    ],
)
def test_a_scan_asks_about_a_column_that_looks_like_units(name, column, asks):
    loaded = with_sheet(rng.normal(size=(120, 3)), **{name: column})
    if asks:
        with pytest.raises(JdebenchError, match=f"--unit {name}"):
            prepare(loaded, ROW < 60, strata=[name])
        assert not prepare(loaded, ROW < 60, unit=name).cohort.design.is_simple
    assert prepare(loaded, ROW < 60, unit="none" if asks else None).cohort.design.is_simple


@pytest.mark.parametrize(("genes", "noise"), [(4, 0), (30, 0), (30, 0.2), (3000, 0.2)])
def test_a_scan_asks_about_copies(genes, noise):
    source = np.arange(60) // 3
    values = rng.normal(size=(20, genes))[source] + noise * rng.normal(size=(60, genes))
    with pytest.raises(JdebenchError, match=r"have a copy or near-copy, such as [01] and"):
        prepare(values, source < 10)
    assert not prepare(values, source < 10, unit=source).cohort.design.is_simple


@pytest.mark.parametrize("samples", [10, 40, 300])
@pytest.mark.parametrize("genes", [2, 12, 200])
def test_independent_samples_are_no_copies(samples, genes):
    noise, y = rng.normal(size=(samples, genes)), np.arange(samples) % 2
    sparse = rng.poisson(0.3 * rng.lognormal(size=(samples, 1)), noise.shape)
    strong = rng.normal(size=(samples, 1)) + 0.05 * noise
    for values in (
        noise,
        noise.round(),
        sparse,
        strong,
        noise + 20 * y[:, None],
        rng.standard_t(2, noise.shape),
    ):
        assert prepare(values, y).cohort.design.is_simple


def test_the_verdict_says_that_the_level_is_out_of_reach():
    donor = np.arange(60) // 10
    assert "only 20 distinct permutations" in scan(X[:60], donor < 3, unit=donor, permutations=19).verdict
