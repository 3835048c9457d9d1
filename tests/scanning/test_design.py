"""Covariates and strata."""

import numpy as np
import pandas as pd
import pytest

import jdebench
from benchmarks.studies.confounding import confounded
from jdebench import JdebenchError
from jdebench.preprocess.prepare import prepare
from tests.io.study_files import SAMPLES, write, write_sheet
from tests.scanning.helpers import scan, with_sheet

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(40, 6)), np.arange(40) % 2
AGE, BATCH = rng.uniform(30, 70, 40), np.arange(40) // 10 + 1


@pytest.mark.parametrize("as_text", [False, True])
def test_covariates_are_regressed_out_and_codes_are_categories(as_text):
    covariates = pd.DataFrame({"age": AGE, "batch": BATCH})
    cohort = prepare(X, Y, covariates=covariates.astype(str) if as_text else covariates).cohort
    design = np.column_stack([AGE, np.eye(4)[BATCH - 1]])
    np.testing.assert_allclose(
        cohort.X - X.mean(axis=0), X - design @ np.linalg.lstsq(design, X)[0], atol=1e-9
    )
    np.testing.assert_array_equal(cohort.strata, BATCH - 1)


def test_permutations_stay_within_every_combination_of_strata():
    seen, half = [], np.arange(40) % 4 // 2

    @jdebench.gene_score
    def recording(X, y):
        seen.append(y.copy())
        return X[0]

    scan(X, Y, recording, permutations=8, strata={"batch": BATCH, "half": half})
    assert len({y.tobytes() for y in seen}) > 5
    for y in seen:
        np.testing.assert_array_equal(np.bincount(2 * BATCH + half, y), np.bincount(2 * BATCH + half, Y))


def test_p_values_that_are_blind_to_the_strata_give_way_to_permutations():
    @jdebench.gene_score
    def blind(X):
        return jdebench.GeneScores(X[0], np.full(6, 0.5))

    assert (scan(X, Y, blind).table["p_value"] == 0.5).all()
    # The score ignores the labels, so every permutation ties with it.
    assert (scan(X, Y, blind, strata=BATCH, permutations=19).table["p_value"] == 1).all()
    assert "p_normal" in scan(X, Y, "fisher_z").table
    assert "p_normal" not in scan(X, Y, "fisher_z", strata=BATCH).table


@pytest.mark.parametrize(
    ("method", "strata", "withheld"),
    [
        ("fisher_z", BATCH, True),
        (jdebench.gene_score(lambda X: jdebench.GeneScores(X[0], np.full(6, 0.5))), BATCH, True),
        ("fisher_z", None, False),
        ("corscor_gap", BATCH, False),
        ("wilcoxon", BATCH, False),
    ],
)
def test_the_notes_say_when_p_values_are_withheld(method, strata, withheld):
    assert any("withheld" in note for note in scan(X, Y, method, strata=strata).notes) == withheld


def test_a_batch_that_changes_covariances_gives_false_hits_until_adjusted():
    hits = np.zeros(2)
    for seed in range(12):
        values, y, batch = confounded("covariance", np.random.default_rng(seed))
        options = {"top": 1, "permutations": 39, "seed": seed, "genes": range(30)}
        hits += [scan(values, y, covariates=design, **options).passing > 0 for design in (None, batch)]
    # At a rate of 0.05, more than 3 of 12 has probability 0.002.
    assert hits[0] >= 9
    assert hits[1] <= 3


def test_regression_does_not_hide_a_detection_floor():
    floored = X.copy()
    floored[Y == 0, :2] = -3
    floored[:, 2] = 2 * AGE
    result = scan(floored, Y, covariates=AGE, permutations=0)
    assert dict(result.genes[["gene", "action"]].to_numpy()) == {0: "unranked", 1: "unranked", 2: "left out"}
    assert set(result.table[["gene_a", "gene_b"]].to_numpy().ravel()) == {3, 4, 5}


def test_scaling_each_sample_does_not_hide_a_detection_floor(tmp_path):
    values = pd.DataFrame(rng.normal(8, 1, (5, 12)), list("abcde"), SAMPLES)
    values.loc["a"], values.iloc[1, ::2] = 4.0, 4.0
    path = write(tmp_path / "m.csv", values.to_csv())
    result = scan(jdebench.load_expression(path, write_sheet(tmp_path), standardize="arrays"), permutations=0)
    assert dict(result.genes[["gene", "action"]].to_numpy()) == {"a": "left out", "b": "unranked"}


def test_a_contrast_cuts_covariates_and_folds_to_its_samples():
    labels, folds = np.array([*"abc"])[np.arange(40) % 3], np.arange(40) % 4
    kept, options = labels != "b", {"method": "qda_pairs", "permutations": 0}
    whole = scan(X, labels, contrast=("c", "a"), covariates=AGE, folds=folds, **options)
    cut = scan(X[kept], labels[kept] == "a", covariates=AGE[kept], folds=folds[kept], **options)
    pd.testing.assert_frame_equal(whole.table.drop(columns="pattern"), cut.table.drop(columns="pattern"))


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        ({"covariates": Y}, "completely confounded with the covariates"),
        ({"strata": Y}, "holds both classes"),
        ({"covariates": [f"p{i // 2}" for i in range(40)]}, "as strata instead"),
        ({"covariates": {"age": [np.nan, *AGE[1:]]}}, "'age' has no value for sample 0"),
        ({"covariates": {"age": ["old", *map(str, AGE[1:])]}}, "holds numbers, but also 'old'"),
        ({"strata": BATCH[1:]}, "39 values"),
    ],
)
def test_impossible_designs_are_refused(design, cause):
    with pytest.raises(JdebenchError, match=cause):
        scan(X, Y, **design)


ROWS = np.arange(1000)
COHORT = with_sheet(
    rng.normal(size=(1000, 3)),
    age=rng.integers(25, 80, 1000).astype(str),
    bmi=rng.integers(18, 40, 1000),
    sex=rng.integers(2, size=1000),
    plate=ROWS // 40,
    visits=ROWS // 200,
)


@pytest.mark.parametrize(
    ("covariates", "strata"),
    [
        ("age,bmi,sex", 2),
        ("plate", 25),
        ("plate:number", 1),
        ("visits", 5),
        ("visits:number", 1),
        ("bmi:category", 22),
    ],
)
def test_many_values_are_a_number_unless_the_name_or_the_user_says_otherwise(covariates, strata):
    data = prepare(COHORT, ROWS % 2, covariates=[covariates])
    assert len(np.unique(data.cohort.strata)) == strata
    assert not data.warnings_at(0.05)


def test_strata_that_leave_little_to_permute_are_said():
    [warning] = prepare(COHORT, ROWS % 2, strata=["age", "bmi", "sex"]).warnings_at(0.05)
    assert "allows few permutations" in warning
    assert "of 1,000 samples never change label" in warning


def test_an_unused_column_is_named_if_it_goes_with_the_class_and_explains_expression():
    y = np.arange(200) % 2
    lot, diet, site = (np.where(rng.random(200) < share, 1 - y, y) for share in (0.2, 0.2, 0.5))
    age = 50 + 10 * y + 8 * rng.normal(size=200)
    values = rng.normal(size=(200, 40)) + np.column_stack([lot, site, age / 16]) @ rng.normal(size=(3, 40))
    loaded = with_sheet(
        values, lot=lot, diet=diet, site=site, age=age, label=y, id=np.arange(200).astype(str)
    )
    [warning] = prepare(loaded, y).warnings
    assert [name for name in ("lot", "diet", "site", "age", "label") if f" {name}" in warning] == [
        "lot",
        "age",
    ]
    assert "--covariates age" in prepare(loaded, y, strata="lot").warnings[0]
    assert not prepare(loaded, y, covariates=["lot", "age"]).warnings
    assert "completely confounded with study" in prepare(with_sheet(values, study=y), y).warnings[0]
