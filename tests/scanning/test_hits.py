"""What is said about each hit: its pattern, its driver, and the findings that hits come down to."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata

import jdebench
from jdebench.scanning.findings import summarise
from tests.scanning.helpers import Y, pair, scan


@pytest.mark.parametrize(
    ("values", "pattern", "driver", "changed"),
    [
        (pair(0.6, -0.6), "correlation reverses", "both", True),
        (pair(0.8, 0), "correlated only in 0", "both", True),
        (pair(0, -0.8, (0.1, 0)), "correlated only in 1", "both", True),
        (pair(0.4, 0.9), "more correlated in 1", "both", True),
        (pair(0.8, 0.8, (0, 1.5)), "gap: their difference shifts", "1", False),
        (pair(-0.8, -0.8, (1.5, 0.3)), "substitution: their sum shifts", "0", False),
        (pair(0.9, 0.9) * np.where(Y[:, None], [1, 3], 1), "their slope differs", "both", False),
        (pair(0, 0, (2, 1.5)), "a gene shifts on its own", "0", False),
        (pair(0, 0, spread=2), "a gene's spread differs", "both", None),
        (pair(0.5, 0.5), "no clear linear pattern", "both", None),
    ],
)
def test_patterns_in_words(values, pattern, driver, changed):
    hit = scan(values, Y).table.iloc[0]
    assert (hit["pattern"], hit["driver"]) == (pattern, driver)
    if changed is not None:
        assert hit["correlation_share"] == pytest.approx(int(changed), abs=0.2)


def test_hits_are_grouped_by_the_gene_that_drives_them():
    rng = np.random.default_rng(1)
    values = 2 * rng.normal(size=(300, 1)) + rng.normal(size=(300, 8))
    values[:, 5] += 3 * Y
    first = scan(values, Y, top=7).recurring_genes.iloc[0]
    assert first[["gene", "pairs", "drives", "best_rank"]].tolist() == [5, 7, 7, 1]


@pytest.mark.parametrize("rows", [[1], [-1], -1, [(0, 1)], []])
def test_a_plot_of_rows_that_are_not_there_is_refused(rows):
    with pytest.raises(jdebench.JdebenchError):
        scan(pair(0, 0), Y).plot_pairs(rows)


def three_kinds():
    """Genes 0 and 1 reverse, 2 and 3 shift only together, and gene 4 shifts among seven partners."""
    rng = np.random.default_rng(1)
    module = 2 * rng.normal(size=(300, 1)) + rng.normal(size=(300, 8))
    module[:, 0] += 4 * Y
    return np.column_stack([pair(0.3, -0.3), pair(0.97, 0.97, (-0.1, 0.1), seed=2), module])


def test_findings_count_a_driver_once_and_reach_beyond_the_table():
    whole, short = (scan(three_kinds(), Y, top=top, permutations=199, fdr=0.005) for top in (None, 2))
    rows = whole.findings[["kind", "pairs", "driver"]].to_numpy().tolist()
    assert sorted(rows) == [
        ["change of correlation", 1, "both"],
        ["driver gene", 7, "4"],
        ["joint shift", 1, "both"],
    ]
    assert whole.findings["pairs"].sum() == whole.passing
    pd.testing.assert_frame_equal(short.findings, whole.findings)
    assert summarise(whole.findings, whole.passing) == (
        "In the 9 significant pairs: 1 change of correlation, 1 pair whose genes shift only together, and "
        "1 driver gene behind 7 pairs."
    )
    assert summarise(whole.findings, 10).startswith("In the best 9 significant pairs")


def test_without_a_significant_pair_there_are_no_findings():
    result = scan(pair(0, 0, seed=1), Y, permutations=19)
    assert (result.passing, len(result.findings), len(result.hits)) == (0, 0, 1)


def test_correlations_are_of_the_scored_values_and_plots_of_the_given_ones():
    values = np.exp(2 * pair(0.7, -0.7))
    result, normal = scan(values, Y), norm.ppf((rankdata(values, axis=0) - 3 / 8) / (len(Y) + 1 / 4))
    assert result.table["r1"][0] == pytest.approx(np.corrcoef(normal[Y == 1].T)[0, 1])
    np.testing.assert_array_equal(result.plot_pairs().axes[0].lines[0].get_xydata(), values[Y == 0])
