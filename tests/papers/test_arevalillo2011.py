import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import jdebench
from jdebench.contracts.catalog import entry
from jdebench.papers.arevalillo2011.data import preprocess
from jdebench.papers.arevalillo2011.estimators import build_classifier, fold_errors
from jdebench.papers.arevalillo2011.overlap import overlap_of

CLASSIFIERS = entry("experiment", "arevalillo2011_peaking")["classifiers"]
OWN = """
import jdebench
from sklearn.naive_bayes import GaussianNB

@jdebench.correlation_score
def change(r0, r1):
    return abs(r0 - r1)

def bayes():
    return GaussianNB()
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    return tmp_path / "own.py"


def run(experiment, folder, *overrides, **keys):
    quick = ["report.figures=false", "report.mlflow=false", "workers=0"]
    return jdebench.run_study(
        f"arevalillo2011_{experiment}", [*quick, *overrides], outputs=str(folder), **keys
    )


def tables(*args, **keys):
    study = run(*args, **keys)
    assert study.ok, [section.text for section in study.sections]
    return {table.name: table.frame for section in study.sections for table in section.tables}


def test_peaking_runs_every_classifier_and_one_of_the_users(tmp_path, own):
    toy = ["patterns=[xor]", "analyses.overlap=null", "analyses.peaking.folds=2"]
    toy += ["analyses.peaking.panel_features=[2]", "analyses.peaking.curve_features=[2,30]"]
    toy += [f"classifiers.{name}.n_estimators=10" for name in ("forest", "adaboost")]
    found = tables("peaking", tmp_path, *toy, f"classifiers.bayes='{own}:bayes'", replicates=2)
    errors = found["classifier_errors"].set_index(["features", "classifier"])["error"]
    assert list(errors[2].index) == [*CLASSIFIERS, "bayes"]
    assert errors[2, "qda"] < 0.2 < 0.3 < errors[2].loc[["lda", "bayes"]].min()
    assert errors[30].isna().to_dict() == {
        "qda": True,
        "svm_polynomial": False,
        "forest": False,
        "adaboost": False,
    }


def test_the_composed_dlda_is_the_diagonal_rule():
    rng = np.random.default_rng(0)
    y = np.repeat([0, 1], 20)
    X, new = (rng.normal(size=(n, 4)) @ np.triu(np.ones((4, 4))) for n in (40, 300))
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    distances = ((new[:, None] - means) ** 2 / (X - means[y]).var(axis=0)).sum(axis=2)
    predicted = build_classifier("dlda", CLASSIFIERS["dlda"]).fit(X, y).predict(new)
    np.testing.assert_array_equal(predicted, distances.argmin(axis=1))


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ("sklearn.svm.SVM", "Did you mean|Choices"),
        ({"_target_": "sklearn.svm.SVC", "degre": 2}, "unexpected keyword"),
        ("sklearn.preprocessing.StandardScaler", "has no `predict`"),
        ({"_target_": "sklearn.svm.SVC", "kernel": "cubic"}, "mine failed.*kernel"),
        ({"degree": 2}, "classifier mine"),
        ("SVC", "classifier mine"),
        ([], "classifier mine"),
    ],
)
def test_a_faulty_classifier_is_refused_by_name(declared, message):
    with pytest.raises(jdebench.JdebenchError, match=message):
        fold_errors("mine", build_classifier("mine", declared), np.eye(8), np.arange(8) % 2, 2, 0)


def test_overlap_is_the_error_of_the_linear_rule():
    assert overlap_of(np.array([1.0, 2, 3]), np.array([4.0, 5, 6])) == pytest.approx(norm.cdf(-1.5))


def test_overlap_is_below_5_percent_with_5_features_as_published(tmp_path, own):
    toy = ["analyses.peaking=null", "analyses.overlap.features=[5,36]", "analyses.overlap.replicates=40"]
    found = tables("peaking", tmp_path, *toy, "patterns=[linear,xor]", add_methods=[f"{own}:change"])
    assert list(found["published_overlap"]["verdict"]) == ["holds", "holds", "not run", "not run"]
    table = found["overlap"].set_index(["features", "measure", "pattern"]).loc[5]
    # Independent code gave these mean errors on 400 data sets.
    np.testing.assert_allclose(table.loc["QDA on all features", "mean"], [0.02, 0.13], atol=0.025)
    assert table.loc[("change", "xor"), "overlap"] < 0.05 < table.loc[("change", "linear"), "overlap"]


def test_both_searches_recover_the_linear_pair_as_published(tmp_path):
    toy = ["simulator=linear", "simulator.genes=200", "analyses.figure_8.patterns=[linear]"]
    found = tables("search", tmp_path, *toy, "add_methods=[synergy]", replicates=3)
    first = found["recovery"].query("metric == 'recall'").set_index("variant")["mean"]
    assert first.to_dict() == dict.fromkeys(["qda_pairs", "qda_block", "qda_block_first", "synergy"], 1)
    assert list(found["published_figure_8_against_the_paper"]["verdict"]) == ["holds", "not run", "not run"]


@pytest.fixture
def colon_like(tmp_path):
    """Two genes shift with the class, one is a copy, and the paper's best pair is planted."""
    rng = np.random.default_rng(0)
    y, X = np.repeat([0, 1], 25), rng.normal(size=(50, 80))
    X[:, 1] = X[:, 0] + 0.1 * X[:, 1] + y - 0.5
    X[:, 2:4] += 6 * np.outer(y - 0.5, [1, -1])
    X[:, -1] = X[:, -2]
    genes = pd.Index(["R88740", "H23544", *(f"g{i}" for i in range(2, 80))], name="gene")
    names = [f"s{i}" for i in range(50)]
    pd.DataFrame(X.T, genes, names).to_csv(tmp_path / "x.csv")
    pd.DataFrame({"sample": names, "class": np.array(["a", "b"])[y]}).to_csv(tmp_path / "s.csv", index=False)
    return {"data": str(tmp_path / "x.csv"), "samples": str(tmp_path / "s.csv")}


def test_the_data_analysis_runs_with_further_methods(tmp_path, colon_like, own):
    toy = ["outliers=[s0]", "params.qda_block.set_aside=2", "params.qda_block.trees=50", "transform=none"]
    added = [f"{own}:change", "wilcoxon"]
    found = tables("data", tmp_path, *toy, add_methods=added, replicates=2, **colon_like)
    assert set(found["table_1_set_aside"]["gene"]) == {"g2", "g3"}
    best = found["table_2_selections"].groupby("selected by").first()
    for method in ("qda_block", "qda_pairs", "tsp"):
        assert best.loc[method, ["gene_a", "gene_b", "tsp rank"]].tolist() == ["R88740", "H23544", 1]
    assert "change" in best.index and set(found["best_genes"]["method"]) == {"wilcoxon"}
    verdicts = found["published_colon"]
    assert verdicts["ours"][0] == 77
    assert list(verdicts["verdict"][:3]) == ["differs", "not run", "holds"]
    assert set(verdicts["verdict"][-4:]) == {"not run"}


def test_other_data_is_told_how_to_keep_its_samples(tmp_path, colon_like):
    study = run("data", tmp_path, "transform=none", **colon_like)
    assert not study.ok
    assert "no sample named N34" in study.sections[0].text and "outliers=[]" in study.sections[0].text


def test_tsp_and_corscor_find_the_published_colon_pairs(public_data):
    folder, outliers = public_data / "colon_alon", entry("experiment", "arevalillo2011_data")["outliers"]
    data = preprocess(folder / "expression.tsv.gz", folder / "samples.tsv", outliers)
    assert data.X.shape == (57, 1991)
    # A t statistic stands in for the forest. The paper's kept H23544 and R88740; ours do in most runs.
    by_class = data.X.groupby(data.y)
    t = (by_class.mean().diff().iloc[1] / np.sqrt((by_class.var().T / by_class.size()).T.sum())).abs()
    genes = t.index.difference(t.drop(["R88740", "H23544"]).nlargest(100).index, sort=False).tolist()

    def best(method, top):
        table = jdebench.scan(data, None, method, top, permutations=0, genes=genes, threads=1).table
        return {(a, b): round(score, 3) for a, b, score in table[["gene_a", "gene_b", "score"]].to_numpy()}

    assert best("tsp", 2) == {("R88740", "H23544"): 0.919, ("T68848", "H29170"): 0.919}
    assert best("corscor_gap", 1) == {("R88740", "H23544"): 1.177}


def test_qda_has_no_error_rate_where_a_covariance_is_singular():
    from jdebench.papers.arevalillo2011.estimators import build_classifier, fold_errors

    qda = build_classifier("qda", "sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis")
    X, y = np.random.default_rng(0).normal(size=(20, 15)), np.arange(20) % 2
    assert np.isnan(fold_errors("qda", qda, X, y, 5, 0)).all()
    assert np.isfinite(fold_errors("qda", qda, X[:, :2], y, 5, 0)).all()
