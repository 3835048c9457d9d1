import itertools

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench.cli.main import main
from jdebench.contracts.catalog import load_method
from jdebench.kernels.cohort import Cohort
from jdebench.papers.dettling2005.null import rank_null
from tests.engine.helpers import pair_run


def run(experiment, tmp_path, *overrides, figures=False):
    common = ["workers=0", f"outputs={tmp_path}", f"report.figures={figures}", "report.mlflow=false"]
    result = jdebench.run_study(experiment, [*common, *overrides])
    assert result.ok, [section.text for section in result.sections]
    return result, {table.name: table.frame for section in result.sections for table in section.tables}


# From independent code, on 2,000 planted and 4,000 null pairs.
FIGURE_7 = {
    ("gap", "corscor_gap"): [0.576, 0.779, 0.926, 0.987, 0.998],
    ("gap", "logistic_gap"): [0.782, 0.981, 0.999, 1, 1],
    ("gap", "synergy"): [0.674, 0.916, 0.989, 0.999, 0.999],
    ("onoff", "corscor_onoff"): [0.562, 0.715, 0.872, 0.957, 0.992],
    ("onoff", "logistic_onoff"): [0.573, 0.732, 0.877, 0.963, 0.992],
    ("onoff", "synergy"): [0.571, 0.730, 0.879, 0.963, 0.994],
}


def test_figure_7_meets_independent_aurocs(tmp_path):
    sizes = ["replicates=8", "simulator.planted=250", "simulator.nulls=500"]
    result, tables = run("dettling2005_power", tmp_path, *sizes, "add_methods=[synergy]")
    rows = result.summary.query("metric == 'auroc' and level == 'pair'").sort_values("effect")
    for (simulator, method), expected in FIGURE_7.items():
        ours = rows.query("simulator == @simulator and method == @method")["estimate"].to_numpy()
        # The error of an AUROC A on 2,000 planted pairs is at most sqrt(A (1 - A) / 2000), for each side.
        margin = 3 * np.sqrt(2 * ours * (1 - ours) / 2000) + 0.001
        assert (abs(ours - expected) <= margin).all(), (simulator, method, ours)
    assert "not run" not in set(tables["published_claims_on_figure_7"]["verdict"])
    figures = {plot.name: plot.figure for section in result.sections for plot in section.figures}
    assert [len(axes.lines) for axes in figures["dettling_figure_7"].axes] == [15, 15]
    assert len(figures["dettling_figure_1"].axes) == 2


def test_the_null_is_the_mean_within_rank():
    data = jdebench.simulate("gap", mode="all", genes=40, planted=5, effect=0.8)
    scan = pair_run(load_method("corscor_gap"), Cohort.of(data.X, data.y))

    def sorted_scores(y):
        r, r0, r1 = (np.corrcoef(X.T) for X in (data.X, data.X[y == 0], data.X[y == 1]))
        return np.sort([abs(r0 + r1 - 1.5 * r)[pair] for pair in itertools.combinations(range(40), 2)])[::-1]

    permuted = [sorted_scores(scan.permuted(number).cohort.y) for number in (1, 2, 3)]
    plain = np.mean(permuted, axis=0)
    null, observed, shares = rank_null(scan, 3, 0.04), sorted_scores(data.y), [0, 0.01, 0.04]
    np.testing.assert_allclose(null.tail, plain[:39])
    np.testing.assert_allclose(null.error, np.std(permuted, axis=0, ddof=1)[:39] / np.sqrt(3))
    counts = [count.value for count in null.pairs_exceeding(scan, shares)]
    assert counts == [(observed > np.quantile(plain, 1 - share)).sum() for share in shares]
    assert null.scores_exceeding(observed[12]).value == (plain > observed[12]).sum()


def test_any_two_classes_and_a_users_method(tmp_path):
    data = jdebench.simulate("gap", mode="all", genes=12, effect=0.8, correlation=0.9)
    samples, genes = [f"s{i}" for i in range(62)], np.array([f"g{i}" for i in range(12)])
    pd.DataFrame(data.X.T, genes, samples).rename_axis("gene").to_csv(tmp_path / "x.csv")
    pd.DataFrame({"sample": samples, "class": np.array(["b", "a"])[data.y]}).to_csv(
        tmp_path / "s.csv", index=False
    )
    (tmp_path / "my.py").write_text(
        "import jdebench\n@jdebench.correlation_score\ndef mine(r0):\n    return r0\n"
    )
    files = [
        f"data={tmp_path}/x.csv",
        f"samples={tmp_path}/s.csv",
        f"add_methods=[{tmp_path}/my.py:mine,wilcoxon]",
    ]
    result, tables = run("dettling2005_data", tmp_path, *files, "permutations=3", "contrast=[b,a]")
    best = tables["dettling_best_pairs_corscor_gap"].iloc[0]
    assert [best["gene_a"], best["gene_b"]] == list(genes[data.true_pairs[0]])
    assert best["r0"] == pytest.approx(np.corrcoef(data.X[data.y == 0][:, data.true_pairs[0]].T)[0, 1])
    assert list(tables["dettling_table_3"]["method"].unique()) == ["corscor_gap", "corscor_onoff", "mine"]
    assert len(tables["dettling_figure_6"]) == 4 and set(tables["dettling_figure_6"]["pairs"]) == {66}
    assert not any(name.startswith("published") for name in tables)
    assert any("wilcoxon scores genes" in section.text for section in result.sections)


@pytest.mark.parametrize(
    ("folder", "ranks"), [("colon_alon", [1, 2, 3, 1, 2, 3]), ("brca_hedenfalk", [2, 3, 4, 1, 2, 3])]
)
def test_tables_1_and_2_on_the_papers_data(public_data, tmp_path, folder, ranks):
    files = [f"data={public_data / folder}/expression.tsv.gz", f"samples={public_data / folder}/samples.tsv"]
    small = ["permutations=2", "analyses.dettling.rivals=null"]
    _, tables = run("dettling2005_data", tmp_path, *files, *small)
    verdicts = pd.concat([tables["published_corscor_gap"], tables["published_corscor_onoff"]])
    exact = verdicts[verdicts["quantity"].str.fullmatch(r".* pair \d: (r|r0|r1|score)")]
    assert exact["verdict"].tolist() == ["agrees"] * 21
    assert verdicts.loc[verdicts["quantity"].str.endswith("rank"), "ours"].tolist() == ranks


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("corscor_gap", ["D14812 H06524 1.0901", "U04953 H06524 0.9860", "R33367 H06524 0.9768"]),
        ("corscor_onoff", ["L26494 H20512 1.2059", "T72599 X53586 1.1670", "R71251.1 H06061 1.1340"]),
    ],
)
def test_the_scan_command_finds_the_colon_pairs(public_data, tmp_path, method, expected):
    colon = public_data / "colon_alon"
    files = [f"{colon}/expression.tsv.gz", "--samples", f"{colon}/samples.tsv", "--out", f"{tmp_path}/scan"]
    options = f"--transform log10 --standardize arrays --method {method} --top 3 --permutations 0"
    assert main(["scan", *files, *options.split()]) == 0
    hits = pd.read_csv(tmp_path / "scan" / "hits.csv").itertuples()
    assert [f"{hit.gene_a} {hit.gene_b} {hit.score:.4f}" for hit in hits] == expected
