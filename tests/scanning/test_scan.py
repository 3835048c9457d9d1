"""`jdebench.scan`: its inputs, its table, and awkward genes."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats

import jdebench
from jdebench import JdebenchError
from tests.scanning.helpers import scan

Y = np.repeat([0, 1], [14, 16])
X = np.random.default_rng(0).normal(size=(30, 12))
FRAME = pd.DataFrame(X, [f"s{i:02}" for i in range(30)], [f"g{i}" for i in range(12)])


def test_the_table_follows_its_definitions():
    table = scan(X, Y, "corscor_gap", alpha=1).table
    assert len(table) == 66
    assert table["score"].is_monotonic_decreasing
    for hit in table.itertuples():
        a, b = X[:, hit.gene_a], X[:, hit.gene_b]
        r, r0, r1 = (np.corrcoef(a[rows], b[rows])[0, 1] for rows in (Y >= 0, Y == 0, Y == 1))
        t = scipy.stats.ttest_ind(b[Y == 1], b[Y == 0]).statistic
        expected = [abs(r0 + r1 - r), r, r0, r1, t * np.sqrt(1 / 14 + 1 / 16)]
        np.testing.assert_allclose([hit.score, hit.r, hit.r0, hit.r1, hit.effect_b], expected, atol=1e-10)


def test_error_rates_are_on_by_default_and_free_of_top():
    result = jdebench.scan(X, Y, threads=1)
    assert result.permutations == 199
    assert list(result.table)[:6] == ["gene_a", "gene_b", "score", "p_value", "fdr", "p_fwer"]
    pd.testing.assert_frame_equal(scan(X, Y, top=3, permutations=199).table, result.table[:3])


def test_the_input_is_neither_copied_nor_changed():
    assert np.shares_memory(scan(X, Y).data.cohort.X, X)
    holed = np.where(np.eye(30, 12), np.nan, X)
    scan(holed, Y, covariates=np.arange(30.0))
    np.testing.assert_array_equal(holed, np.where(np.eye(30, 12), np.nan, X))


def test_every_container_gives_the_same_scores():
    labels = pd.Series(np.array(["a", "b"])[Y], FRAME.index)
    inputs = [(FRAME, labels[::-1]), (FRAME.astype("Float64"), Y == 1), (X.tolist(), labels.tolist())]
    inputs += [(scipy.sparse.csr_array(X), Y[:, None] + 1.0), (FRAME, pd.Series(Y)), (X, labels)]
    nested = pd.MultiIndex.from_product([["site"], FRAME.index])
    inputs += [(FRAME, dict(labels[::-1])), (FRAME.set_axis(nested), labels.set_axis(nested)[::-1])]
    for data in inputs:
        np.testing.assert_allclose(scan(*data).table["score"], scan(X, Y).table["score"], rtol=1e-9)


def test_a_masked_label_is_missing():
    masked = scan(X, np.ma.masked_array(Y, np.arange(30) < 3), covariates={})
    pd.testing.assert_frame_equal(masked.table, scan(X[3:], Y[3:]).table)


def test_a_named_series_of_folds_or_of_genes_is_matched_by_name():
    folds, genes = pd.Series(np.arange(30) % 4, FRAME.index), pd.Series(np.arange(12) < 3, FRAME.columns)
    expected = scan(FRAME.iloc[:, :3], Y, "qda_pairs", folds=folds.to_numpy()).table
    found = scan(FRAME, Y, "qda_pairs", folds=folds.sample(frac=1, random_state=0), genes=genes[::-1])
    pd.testing.assert_frame_equal(found.table, expected)


@pytest.mark.parametrize("kind", [int, str])
def test_numbers_are_names_where_genes_are_named_by_numbers(kind):
    frame = pd.DataFrame(X, columns=[kind(number) for number in range(12, 0, -1)])
    for candidates in ({"pairs": [(1, 2)]}, {"genes": [1, 2]}):
        assert set(scan(frame, Y, **candidates).table.iloc[0, :2]) == {kind(1), kind(2)}


def test_labels_of_several_levels_become_text():
    frame = pd.DataFrame(X[:, :2], columns=pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]))
    assert scan(frame, Y).recurring_genes["gene"].tolist() == ["('a', 1)", "('a', 2)"]


def test_anndata_columns_are_asked_for_by_name():
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(FRAME, pd.DataFrame({"kind": Y, "lane": np.arange(30) % 2}, FRAME.index))
    expected = scan(FRAME, Y, covariates=cells.obs[["lane"]], permutations=9).table
    pd.testing.assert_frame_equal(scan(cells, "kind", covariates=["lane"], permutations=9).table, expected)


def test_the_order_of_named_samples_changes_no_p_value():
    labels = pd.Series(Y, FRAME.index)
    tables = [
        scan(frame, labels, permutations=19).table for frame in (FRAME, FRAME.sample(frac=1, random_state=1))
    ]
    pd.testing.assert_frame_equal(*tables)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ((X.T, Y), {}, "transpose it"),
        ((X[:, 0], Y), {}, "samples x genes"),
        ((X,), {}, "y is missing"),
        ((X, 0 * Y), {}, r"Two classes are needed.*0 \(30\)"),
        ((X[10:], Y[10:]), {}, "at least 5 samples"),
        ((FRAME, pd.Series(Y, FRAME.index + "x")), {}, "lacks s00"),
        ((FRAME.replace(X[2, 3], np.inf), Y), {}, "gene g3, sample s02 is inf"),
        (
            (FRAME.map(lambda value: "low" if value == X[2, 3] else value), Y),
            {},
            "'low' at gene g3, sample s02",
        ),
        ((np.where(np.arange(30)[:, None] == 4, np.nan, X), Y), {}, "Sample 4 has no values"),
        ((0 * X, Y), {}, "No gene is left"),
        ((X[:, :1], Y), {}, "two genes"),
        ((X, Y), {"top": 0}, "top is 0"),
        ((X, Y), {"fdr": 5}, "fdr is 5"),
        ((X, Y), {"params": 5}, "params is 5"),
        ((X, Y), {"params": {"robust": True}, "robust": False}, "robust is given twice"),
        ((X, Y), {"permutations": -1}, "permutations is -1"),
        ((X, Y), {"alfa": 1, "method": "corscor_gap"}, "Did you mean 'alpha'"),
        ((X, Y), {"pairs": [(0, 12)]}, "column 12"),
        ((X, Y), {"pairs": [(3, 3)]}, "with itself"),
        ((X, Y), {"pairs": []}, "list of"),
        ((FRAME, Y), {"genes": ["x", "z"]}, "No listed gene"),
        ((X, Y), {"pairs": 5}, "list of"),
        ((X, Y), {"contrast": 1}, "class 0 and then class 1"),
        ((X, Y), {"contrast": {0, 1}}, "class 0 and then class 1"),
        ((X, Y), {"permutations": 10**13}, "less than or equal"),
        (("expression.tsv", Y), {}, "load_expression"),
        ((pd.DataFrame(X), pd.Series(Y)[::-1]), {}, "numbered in different orders"),
        ((pd.DataFrame(X)[::-1], Y), {"strata": pd.Series(Y)}, "numbered in different orders"),
        ((X, Y), {"pairs": [(0, 1)], "method": "wilcoxon"}, "scores genes"),
    ],
)
def test_bad_input_is_named(data, options, cause):
    with pytest.raises(JdebenchError, match=cause):
        scan(*data, **options)


def awkward():
    frame = FRAME.copy()
    frame.iloc[::5, 0] = frame.iloc[:7, 1] = np.nan
    frame["g2"], frame.iloc[:8, 3] = 5.0, 0.0
    return frame


def test_awkward_genes_are_mended_and_listed(capsys):
    result = scan(awkward(), Y, progress=True)
    assert dict(result.genes[["gene", "action"]].to_numpy()) == {
        "g0": "filled",
        "g1": "left out",
        "g2": "left out",
        "g3": "unranked",
    }
    by_hand = awkward().drop(columns=["g1", "g2", "g3"]).fillna({"g0": awkward()["g0"].median()})
    pd.testing.assert_frame_equal(result.table, scan(by_hand, Y).table)
    assert "1 gene left out (constant): g2." in capsys.readouterr().err


def test_an_undefined_score_is_never_ranked():
    @jdebench.pair_score
    def partial(a, b, y):
        return np.nan if a[0] * b[0] < 0 else a[1] * b[1]

    result, undefined = scan(X, Y, partial), int((X[0] > 0).sum() * (X[0] < 0).sum())
    assert len(result.table.dropna()) == len(result.table) == 66 - undefined
    assert f"{undefined} pairs" in result.notes[-1]


def test_a_gene_method_reports_every_gene():
    table = scan(awkward(), Y, "wilcoxon").table.set_index("gene")
    assert sorted(table.index) == sorted(FRAME.columns)
    assert list(table.index[-2:]) == list(table.index[table["score"].isna()]) == ["g1", "g2"]
    assert table["selected"].dtype == bool
    expected = scipy.stats.mannwhitneyu(X[Y == 0, 5], X[Y == 1, 5]).pvalue
    assert table.loc["g5", "p_value"] == pytest.approx(expected, rel=0.05)


def test_candidates_alone_set_the_error_rates():
    options = {"permutations": 19, "method": "corscor_gap"}
    expected = scan(FRAME[["g1", "g4", "g7"]], Y, **options).table
    pairs = [("g4", "g1"), ("g1", "g7"), ("G7", "g4"), ("g1", "g4"), ("g1", "gone")]
    for chosen in ({"genes": ["g7", "g1", "g4", "gone"]}, {"pairs": pairs}):
        result = scan(FRAME, Y, **chosen, **options)
        pd.testing.assert_frame_equal(result.table, expected)
        assert (result.candidates, result.genes["gene"].tolist()) == (3, ["gone"])


def test_positions_refer_to_the_given_matrix_though_genes_are_left_out():
    table = scan(awkward().to_numpy(), Y, pairs=np.array([[5, 4], [2, 4]])).table
    pd.testing.assert_frame_equal(table, scan(X, Y, pairs=[(4, 5)]).table)


def test_listed_pairs_are_all_reported():
    wide, pairs = np.random.default_rng(1).normal(size=(30, 50)), np.transpose(np.triu_indices(50, 1))
    assert [len(scan(wide, Y, **options).table) for options in ({}, {"pairs": pairs})] == [1000, 1225]


def test_the_level_decides_what_passes_and_the_verdict_says_why_so_many_permutations():
    wide = np.random.default_rng(2).normal(size=(30, 60))
    nothing = scan(wide, Y, permutations=None)
    assert nothing.permutations < 199
    assert f"({nothing.permutations} permutations) among 1,770 pairs. It stopped there" in nothing.verdict
    loose = scan(wide, Y, permutations=19, fdr=0.9)
    assert loose.passing == (loose.table["fdr"] <= 0.9).sum() > 0
    assert "at FDR 0.9 (19 permutations)" in loose.verdict
    assert "were asked for" in loose.verdict
    assert "nor can be with fewer than 99" in scan(X, Y, permutations=19, fdr=0.01).verdict


def test_the_verdict_warns_of_a_design_with_too_little_to_permute():
    result = scan(X, Y, unit=np.repeat(np.arange(4), [7, 7, 8, 8]), permutations=19)
    (warning,) = result.data.warnings_at(0.05)
    assert result.verdict.endswith(warning)


@pytest.mark.parametrize("name", ["top", "seed", "genes", "fdr", "permutations", "unit"])
def test_a_parameter_named_like_an_option_is_not_swallowed(name):
    exec(f"def shifted(r, {name}=1): return r + {name}", space := {})
    method, plain = (
        jdebench.correlation_score(space["shifted"]),
        np.corrcoef(X.T)[np.triu_indices(12, 1)].max(),
    )
    with pytest.raises(JdebenchError, match=f"{name} is both an option of scan and a parameter"):
        jdebench.scan(X, Y, method, **{name: 5})
    for chosen, params in ((method, {name: 5}), (method.configure(**{name: 5}), None)):
        table = scan(X, Y, chosen, top=2, params=params).table
        assert (len(table), table["score"][0]) == (2, pytest.approx(plain + 5))


@pytest.mark.parametrize("level", ["pair", "gene"])
def test_with_nothing_to_rank_no_permutation_is_run(level):
    labellings = set()

    def undefined(X, y):
        labellings.add(y.tobytes())
        return np.full(X.shape[1], np.nan) if level == "gene" else lambda a, b: np.full(len(a), np.nan)

    method = (jdebench.gene_score if level == "gene" else jdebench.block_score)(undefined)
    result = scan(X, Y, method, permutations=None)
    assert (len(labellings), result.verdict) == (1, "Nothing could be scored.")
    assert result.hits["score"].count() == 0


def test_a_scan_imports_no_plotting_or_configuration():
    code = (
        "import sys, numpy, jdebench\n"
        "jdebench.scan(numpy.random.default_rng(0).normal(size=(10, 3)), [0, 1] * 5, permutations=2)\n"
        "assert not {'matplotlib', 'hydra', 'mlflow', 'scipy.stats', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
