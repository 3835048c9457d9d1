import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

import jdebench
from jdebench.contracts.catalog import load_method
from jdebench.kernels.cohort import Cohort
from jdebench.papers.hu2009.partners import partner_changes


@pytest.fixture(scope="module")
def hubs():
    return jdebench.simulate("hub_loss", genes=120, changed=2, background_correlation=0.8)


@pytest.fixture(scope="module")
def files(hubs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    names = [f"s{i}" for i in range(len(hubs.y))]
    X = hubs.X.copy()
    X[:, hubs.true_genes[0]] += 3 * hubs.y
    pd.DataFrame(X.T, pd.Index([f"g{i}" for i in range(120)], name="gene"), names).to_csv(folder / "x.csv")
    pd.DataFrame({"sample": names, "class": np.array(["a", "b"])[hubs.y]}).to_csv(
        folder / "s.csv", index=False
    )
    return {"data": str(folder / "x.csv"), "samples": str(folder / "s.csv")}


def tables(experiment, folder, *overrides, **keys):
    quick = ["report.figures=false", "report.mlflow=false", "workers=0"]
    study = jdebench.run_study(experiment, [*quick, *overrides], outputs=str(folder), **keys)
    assert study.ok, [section.text for section in study.sections if section.failed]
    return {table.name: table.frame for section in study.sections for table in section.tables}


def test_every_value_of_tables_1_to_4_finds_its_result(tmp_path):
    toy = ["simulator.genes=110", "simulator.changed=10", "simulator.n0=20", "simulator.n1=20"]
    found = tables("hu2009", tmp_path, *toy, replicates=2, permutations=3)
    assert [len(table) for table in found.values()] == [17, 16, 8, 8]
    assert pd.concat(found.values())["ours"].notna().all()


def test_table_2_at_the_largest_effect_is_reproduced(tmp_path):
    one_cell = ["simulator=simu1", "simulator.effect=0.4", "methods=[nstat_groups]"]
    table = tables("hu2009", tmp_path, *one_cell, replicates=2, permutations=708)["published_table_2"]
    row = table.set_index("quantity").loc["nstat_groups true_positives at 0.4"]
    # The paper's replicates have a standard deviation of 3.25.
    assert row["ours"] == pytest.approx(97.95, abs=7)


def test_table_5_runs_on_a_given_matrix(tmp_path, files):
    found = tables("hu2009_simu3", tmp_path, "simulator.changed=15", replicates=2, permutations=120, **files)
    assert found["published_table_5"]["ours"][0] > 10


def test_table_6_tells_changed_correlation_from_changed_expression(tmp_path, files, hubs):
    found = tables("hu2009_data", tmp_path, "add_methods=[rewiring]", permutations=240, **files)
    shifted, unshifted = (f"g{gene}" for gene in hubs.true_genes)
    for method in ("nstat_resamples", "rewiring"):
        genes, counts = (
            found[f"genes_{method}"].set_index("gene"),
            found[f"table_6_{method}"].set_index("genes"),
        )
        assert genes.loc[[shifted, unshifted], ["DC", "DE"]].to_numpy().tolist() == [
            [True, True],
            [True, False],
        ]
        assert counts.loc["DC, not DE", "pfer 1"] == (genes["DC"] & ~genes["DE"]).sum()
        assert counts.loc["DC", "paper, pfer 1"] == 16
    partners = found["changed_partners"]
    assert len(partners) > 100 and unshifted not in partners["partner"].tolist()


def test_permutations_can_be_set_for_genes_alone(tmp_path, files):
    found = tables("hu2009_data", tmp_path, "permutations.gene=20", **files)
    both_levels = tables("hu2009_data", tmp_path, permutations=20, **files)
    pd.testing.assert_frame_equal(found["genes_nstat_resamples"], both_levels["genes_nstat_resamples"])


def test_partners_are_tested_on_subgroup_correlations(hubs):
    changes = partner_changes(Cohort.of(hubs.X, hubs.y), 0, load_method("wilcoxon", pfer=2), 10)
    by_class = [[np.corrcoef(part.T)[0, 1:] for part in np.split(hubs.X[hubs.y == c], 8)] for c in (0, 1)]
    np.testing.assert_allclose(changes["p_value"], mannwhitneyu(*by_class, method="exact").pvalue)
    with pytest.raises(jdebench.Unsuitable, match="2 against 2 subgroups"):
        partner_changes(Cohort.of(hubs.X, hubs.y), 0, load_method("wilcoxon"), 40)
