from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm, rankdata
from sklearn.metrics import roc_auc_score

import jdebench
from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.core.design import Design
from jdebench.experiments.replication.comparison import compare
from jdebench.experiments.replication.prediction import held_out_aucs
from jdebench.experiments.replication.schemes import Halves, TwoCohorts
from jdebench.experiments.replication.splits import deal
from jdebench.kernels import Cohort

Y = np.repeat([0, 1], 40)
OPTIONS = engine.Options(resources=engine.Resources(threads=1))


def planted(seed, r=0.8, genes=30):
    """Genes 2k and 2k + 1 have correlation r in class 0 and -r in class 1, for k below 5."""
    X = np.random.default_rng(seed).standard_normal((80, genes))
    X[:, 1:10:2] = r * (1 - 2 * Y[:, None]) * X[:, 0:10:2] + np.sqrt(1 - r * r) * X[:, 1:10:2]
    return X


def estimates(scheme, method="fisher_z", top=5):
    found = compare({method: load_method(method)}, scheme, top=top, permutations=19)
    return found.estimates.set_index("measure")


def two_cohorts(first, second):
    return TwoCohorts((Cohort.of(first, Y), Cohort.of(second, Y)), 2, OPTIONS)


@pytest.mark.parametrize("seed", range(4))
def test_halves_keep_units_and_matched_samples_together_and_balance_the_rest(seed):
    rng = np.random.default_rng(seed)
    # 12 patients with a sample in each class, then 8 donors of 3 cells in each class.
    y = np.concatenate([np.tile([0, 1], 12), np.repeat([0, 1], 24)])
    groups = np.concatenate([np.repeat(np.arange(12), 2), 12 + np.repeat(np.arange(16), 3)])
    batches = np.where(groups < 12, groups, 100 + groups % 2)
    for design in (
        Design.of(y, units=groups),
        Design.of(y, units=np.where(groups < 12, -1 - np.arange(72), groups), strata=batches),
    ):
        half = deal(design, 2, rng)
        assert (pd.Series(half).groupby(groups).nunique() == 1).all()
        assert pd.crosstab(half, y).to_numpy().tolist() == [[18, 18], [18, 18]]
    assert (pd.Series(half[24:]).groupby(batches[24:]).mean() == 0.5).all()


def test_halves_do_not_depend_on_the_order_of_the_samples():
    names, order = np.array([f"s{k:02}" for k in range(80)]), np.random.default_rng(0).permutation(80)
    given, shuffled = (
        deal(Design.of(Y[places], sample_names=names[places]), 2, np.random.default_rng(1))
        for places in (np.arange(80), order)
    )
    np.testing.assert_array_equal(given[order], shuffled)


def test_aucs_match_scipys_densities():
    first, second = (planted(seed) + 0.7 * Y[:, None] * (np.arange(30) % 3) for seed in (0, 1))
    train, test = (norm.ppf((rankdata(X, axis=0) - 3 / 8) / 80.25) for X in (first, second))

    def auc(genes, values):
        fits = [
            multivariate_normal(part.mean(axis=0), np.cov(part.T) + 0.01 * np.eye(len(genes)))
            for part in (train[label == Y][:, genes] for label in (0, 1))
        ]
        return roc_auc_score(Y, fits[1].logpdf(values[:, genes]) - fits[0].logpdf(values[:, genes]))

    pairs = [[0, 1], [2, 3], [14, 25]]
    pair, single = held_out_aucs(Cohort.of(first, Y), Cohort.of(second, Y), np.array(pairs))
    np.testing.assert_allclose(pair, [auc(genes, test) for genes in pairs])
    better = [max(genes, key=lambda gene: auc([gene], train)) for genes in pairs]
    np.testing.assert_allclose(single, [auc([gene], test) for gene in better])


def test_a_pair_replicates_only_in_the_same_direction():
    same, reversed_ = (estimates(two_cohorts(planted(0), planted(1, r))) for r in (0.8, -0.8))
    assert same["estimate"]["replicated"] == same["estimate"]["replicated_joint"] == 1
    assert same["estimate"]["auc_gain"] > 0.3
    assert same["low"]["replicated"] < same["high"]["replicated"] == 1
    assert reversed_["estimate"]["replicated"] == 0 and reversed_["estimate"]["auc"] < 0.2


def test_shifted_genes_replicate_but_not_jointly():
    first, second = (planted(seed, 0) + 3 * Y[:, None] * (np.arange(30) < 1) for seed in (0, 1))
    found = estimates(two_cohorts(first, second), "hotelling", top=20)["estimate"]
    assert found["replicated"] > 0.9 and found["replicated_joint"] < 0.2 and abs(found["auc_gain"]) < 0.03


def test_noise_is_at_chance():
    rows = [estimates(Halves((Cohort.of(planted(seed, 0), Y),), 2, OPTIONS), top=40) for seed in range(5)]
    means = pd.concat(rows).groupby("measure")[["estimate", "chance"]].mean()
    assert (means.loc["replicated"] < 0.05).all()
    np.testing.assert_allclose(means.loc["auc_gain"], 0, atol=0.02)


@pytest.mark.parametrize("kind", [Halves, TwoCohorts])
def test_the_error_of_a_held_out_mean_is_that_of_the_whole_cohort(kind):
    X = planted(0, 0)
    scheme = kind((Cohort.of(X, Y),) * (1 if kind is Halves else 2), 300, OPTIONS)
    found = scheme.estimate(np.array([trial.second.X[:, 0].mean() for trial in scheme]))
    assert found.value == pytest.approx(X[:, 0].mean())
    assert found.error == pytest.approx(X[:, 0].std(ddof=1) / np.sqrt(80), rel=0.12)


def write(name, X, genes=None):
    samples = pd.Index([f"{name}{k}" for k in range(80)], name="sample")
    genes = pd.Index([f"g{k}" for k in range(X.shape[1])] if genes is None else genes, name="gene")
    pd.DataFrame(X.T.round(4), genes, samples).to_csv(f"{name}.tsv", sep="\t")
    pd.DataFrame({"class": np.array(["a", "b"])[Y]}, samples).to_csv(f"{name}_samples.tsv", sep="\t")
    return f"{name}.tsv", f"{name}_samples.tsv"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, samples = write("first", planted(0))

    def run(figures=False, **keys):
        keys = {"methods": ["synergy", "fisher_z"], "top": 5, "replicates": 2, "permutations": 19} | keys
        report = {"figures": figures, "mlflow": False}
        return jdebench.run_study(experiment="replication", data=data, samples=samples, report=report, **keys)

    return run


def test_a_toy_run_writes_its_tables_and_figure(run):
    result = run(figures=True, methods=["synergy", "synergy_raw", "partial_correlation", "tsp"])
    tables = Path(result.folder, "tables")
    shares = pd.read_csv(tables / "replication.csv").query("measure == 'replicated'").set_index("method")
    assert result.ok and shares["estimate"]["synergy"] == 1 and shares["estimate"]["tsp"] < 0.3
    overlap = pd.read_csv(tables / "replication_overlap.csv").set_index(["method_a", "method_b"])
    assert overlap.loc["synergy", "synergy_raw"].tolist() == pytest.approx([1, 0, 5 / 435])
    assert Path(result.folder, "figures", "replication.png").is_file()


def test_two_cohorts_are_matched_by_gene_name(run):
    order = np.random.default_rng(0).permutation(30)[:28]
    data, samples = write("second", planted(1)[:, order], [f"g{k}" for k in order])
    kept = sum({k, k + 1} <= set(order) for k in range(0, 10, 2))
    result = run(second_data=data, second_samples=samples, top=kept)
    table = pd.read_csv(Path(result.folder, "tables", "replication.csv"))
    assert (table.query("measure == 'replicated'")["estimate"] == 1).all()
    assert "share 28 of their 30 and 28 genes" in Path(result.folder, "report.html").read_text()


def test_a_failing_method_is_named_and_the_others_are_kept(run):
    picky = jdebench.correlation_score(lambda r0, r1: abs(r0 - r1), name="picky", min_class_size=30)
    result = run(methods=["fisher_z", picky])
    assert not result.ok and "picky needs at least 30" in Path(result.folder, "report.html").read_text()
    assert set(pd.read_csv(Path(result.folder, "tables", "replication.csv"))["method"]) == {"fisher_z"}


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"methods": ["nstat"]}, "nstat cannot score a list"),
        ({"permutations": 9}, "19 or more"),
        ({"replicates": 1}, "replicates is 1"),
        ({"second_samples": "first_samples.tsv"}, "Add second_data"),
        ({"second_data": "first.tsv", "second_samples": "first_samples.tsv"}, "same values as 80 samples"),
    ],
)
def test_bad_requests_are_refused(run, keys, message):
    result = run(**keys)
    assert not result.ok and message in Path(result.folder, "report.html").read_text()
