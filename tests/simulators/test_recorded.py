from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score

import jdebench
from tests.study.running import study


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A recorded network, in which three of the true pairs are not listed."""
    monkeypatch.chdir(tmp_path)
    data = jdebench.simulate("onoff", mode="all", genes=40, planted=12, effect=0.45, n0=40, n1=50)
    frame = pd.DataFrame(data.X.T).add_prefix("s").add_prefix("g", axis=0).rename_axis("gene")
    frame.to_csv("x.tsv", sep="\t")
    pd.DataFrame({"sample": frame.columns, "class": np.array(["a", "b"])[data.y]}).to_csv(
        "s.csv", index=False
    )
    listed = [f"G{b},g{a}" for a, b in data.true_pairs[3:]]
    Path("pairs.csv").write_text("\n".join(["gene_a,gene_b", *listed, "g1,absent"]))
    Path("genes.txt").write_text("g3\ng7\n")
    return {"data": "x.tsv", "samples": "s.csv"}, data


def test_a_study_counts_the_scans_hits_against_the_file(files):
    keys, data = files
    simulator = {"name": "recorded", "true_pairs": "pairs.csv", **keys}
    result = study(simulator=simulator, methods=["fisher_z"], permutations=99, replicates=1)
    found = result.summary.set_index("metric")["estimate"]
    table = jdebench.scan(data.X, data.y, method="fisher_z", permutations=0).table
    truth = [
        pair in set(map(tuple, data.true_pairs[3:])) for pair in zip(table.gene_a, table.gene_b, strict=True)
    ]
    selected = np.arange(len(table)) < found["true_positives"] + found["false_positives"]
    assert found["true_positives"] > 0 and found["false_positives"] > 0
    for name, score in [("precision", precision_score), ("selected_recall", recall_score), ("f1", f1_score)]:
        assert found[name] == pytest.approx(score(truth, selected))
    assert "Left out 1 listed pair" in result.text and "same samples" in result.text


def test_true_genes_and_subsets_of_the_classes(files):
    keys, data = files
    drawn = jdebench.simulate("recorded", true_genes="genes.txt", n0=10, **keys)
    assert (drawn.level, np.bincount(drawn.y).tolist()) == ("gene", [10, 50])
    sums = drawn.X[drawn.y == 1][:, drawn.true_genes].sum(axis=0)
    np.testing.assert_allclose(np.sort(sums), np.sort(data.X[data.y == 1][:, [3, 7]].sum(axis=0)))


def test_bad_input_names_the_key(files):
    Path("wrong.txt").write_text("TP53\n")
    for keys, message in [
        ({}, "simulator.true_pairs=FILE"),
        ({"true_genes": "genes.txt", "n0": 41}, "n0 is 41, but that class has 40"),
        ({"true_genes": "wrong.txt"}, "No listed gene is in the matrix"),
    ]:
        with pytest.raises(jdebench.JdebenchError, match=message):
            jdebench.simulate("recorded", **files[0], **keys)
