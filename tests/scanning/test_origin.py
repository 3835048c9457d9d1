"""An earlier table as candidates: no error rates on the samples that chose it, and replication on others."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.scanning.helpers import Y as LARGE_Y
from tests.scanning.helpers import pair, scan

Y = pd.Series(np.arange(60) % 2, [f"s{i}" for i in range(60)])
ERROR_RATES = {"p_value", "fdr", "p_fwer", "p_pooled", "p_normal"}


def cohort(seed):
    rng = np.random.default_rng(seed)
    values = np.linspace(4, 12, 80) + rng.normal(size=(60, 80))
    return pd.DataFrame(values, Y.index, [f"g{i}" for i in range(80)])


def saved(table):
    return pd.read_csv(io.StringIO(table.to_csv(index=False)))


def has_error_rates(frame, **candidates):
    result = scan(frame, Y.to_numpy()[: len(frame)], "fisher_z", permutations=19, **candidates)
    assert bool(ERROR_RATES & set(result.table)) == ("without error rates" not in result.verdict)
    return result.passing is not None


@pytest.fixture(scope="module")
def first():
    return scan(cohort(0), Y, top=100)


def overlapping():
    """Ten of the first cohort's samples, under other names."""
    return pd.concat([cohort(1)[:50], cohort(0)[:10]]).set_axis([f"t{i}" for i in range(60)])


SAME_SAMPLES = {
    "the same": lambda: cohort(0),
    "rounded": lambda: cohort(0).round(2),
    "unlogged and reordered": lambda: 2 ** cohort(0).iloc[::-1, ::-1],
    "each sample scaled": lambda: cohort(0).mul(np.linspace(1, 2, 60), axis=0),
    "a part": lambda: cohort(0)[20:44],
    "overlapping": overlapping,
}


@pytest.mark.parametrize("frame", SAME_SAMPLES.values(), ids=SAME_SAMPLES)
def test_the_samples_that_chose_a_table_give_it_no_error_rates(first, frame):
    hits = saved(first.hits)
    for pairs in (first.table.head(5)[["gene_a", "gene_b"]], hits, hits[40:60]):
        assert not has_error_rates(frame(), pairs=pairs)
    assert not has_error_rates(frame(), genes=first.table["gene_a"].head(9))


def test_every_table_of_a_scan_is_recognised(first):
    for findings in (first.findings[["gene_a", "gene_b"]], saved(first.findings)[:9]):
        assert not has_error_rates(overlapping(), pairs=findings)
        assert has_error_rates(cohort(1), pairs=findings)
    assert not has_error_rates(overlapping(), genes=first.recurring_genes["gene"])
    # As the report's own tables hold them.
    pairs, genes = saved(first.table[["gene_a", "gene_b", "r0", "r1"]]), saved(first.recurring_genes)
    for listed in ({"pairs": pairs}, {"genes": genes}, {"genes": pairs}):
        assert not has_error_rates(cohort(0), **listed)
        assert has_error_rates(cohort(1), **listed)


def test_the_overlap_is_counted_and_can_be_removed(first):
    assert "at least 10 of the 60 samples" in scan(overlapping(), Y.to_numpy(), pairs=first.table).verdict
    assert has_error_rates(overlapping()[:50], pairs=saved(first.hits))


@pytest.mark.parametrize("seed", range(1, 6))
def test_another_cohort_with_the_same_names_is_tested(first, seed):
    for pairs in (saved(first.hits), saved(first.hits)[:1], saved(first.hits).iloc[:, :-1]):
        assert has_error_rates(cohort(seed), pairs=pairs)


@pytest.mark.parametrize("method", ["corscor_gap", "corscor_onoff", "synergy"])
def test_without_a_fingerprint_the_descriptions_and_the_influential_samples_tell(method):
    old = saved(scan(cohort(0), Y, method, top=100).hits).iloc[:, :-1]
    renamed = cohort(0).reset_index(drop=True)
    assert not has_error_rates(renamed, pairs=old[:1])
    assert not has_error_rates(renamed.round(2), pairs=old)
    assert not has_error_rates(pd.concat([cohort(0)[:40], cohort(1)[40:]]), pairs=old)


def test_a_second_cohorts_table_remembers_the_first(first):
    second = scan(cohort(1), Y, pairs=first.table)
    assert not has_error_rates(cohort(0), pairs=saved(second.hits))


def test_a_gene_methods_own_p_values_are_withheld_too():
    genes = scan(cohort(0), Y, "wilcoxon").table["gene"].head(5)
    assert list(scan(cohort(0), Y, "wilcoxon", genes=genes).table) == ["gene", "score", "effect"]
    assert "selected" in scan(cohort(1), Y, "wilcoxon", genes=genes).table


@pytest.mark.parametrize("contrast", [("ill", "well"), ("well", "ill")])
def test_a_pair_replicates_only_in_the_same_direction_whatever_the_order_of_genes_and_classes(contrast):
    def study(seed, second_r, third_r):
        models = [(0.6, -0.6), (0.9, 0.9, (-0.3, 0.3)), (second_r, -second_r), (third_r, -third_r)]
        values = np.hstack([pair(*model, seed=10 * seed + i) for i, model in enumerate(models)])
        return pd.DataFrame(values, columns=list("abcdefgh"))

    labels = np.array(["ill", "well"])[LARGE_Y]
    earlier = scan(study(1, 0.6, 0.6), labels, top=4).table
    result = scan(study(2, -0.6, 0).iloc[:, ::-1], labels, pairs=earlier, contrast=contrast, permutations=99)
    table = result.table.set_index("gene_b")
    assert table["replicates"].to_dict() == {"a": True, "c": True, "e": False, "g": False}
    assert table.loc["e", "fdr"] <= 0.05
    assert "2 of those are significant here and so replicate" in result.verdict


def test_a_scan_says_when_it_could_not_check_for_an_overlap(first):
    def notes(frame, pairs):
        return " ".join(scan(frame, Y, pairs=pairs).notes)

    best = first.table[:2]
    assert "Make sure" not in notes(cohort(1), best)
    assert "which it lacks" in notes(cohort(1), saved(best))
    assert "too few of whose genes" in notes(cohort(1)[list({*best["gene_a"], *best["gene_b"]})], best)
