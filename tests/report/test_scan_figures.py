import numpy as np
import pytest

from jdebench.report.scan import figures as scan_figures
from jdebench.scanning.saving import plot_data
from tests.report.legibility import faults
from tests.scanning.helpers import scan


def test_a_scatter_shows_each_class_with_its_principal_axis():
    a, y = np.linspace(-1, 1, 20), np.arange(20) % 2
    X = np.column_stack([a, np.where(y, 2 * a, -a)])
    (axes,) = scan_figures.pair_scatters(X, y, np.array([[0, 1]]), ["a", "b"]).axes
    for label, marker in enumerate("o^"):
        (points,) = (line for line in axes.lines if line.get_marker() == marker)
        np.testing.assert_array_equal(points.get_xydata(), X[y == label])
    steps = [np.diff(line.get_xydata(), axis=0)[0] for line in axes.lines if line.get_linestyle() == "-"]
    np.testing.assert_allclose([dy / dx for dx, dy in steps], [-1, 2])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("a", "b")


def test_a_large_class_is_thinned_and_the_legend_says_so(monkeypatch):
    monkeypatch.setattr(plot_data, "MOST_POINTS", 20)
    X, y = np.random.default_rng(0).normal(size=(60, 2)), np.repeat([0, 1], [10, 50])
    figure = scan(X, y).plot_pairs()
    (points,) = (line.get_xydata() for line in figure.axes[0].lines if line.get_marker() == "^")
    assert len(points) == 20
    assert set(map(tuple, points)) < set(map(tuple, X[10:]))
    assert [text.get_text() for text in figure.legends[0].texts] == ["0 (n = 10)", "1 (a random 20 of 50)"]


def test_a_heat_map_keeps_cells_with_their_genes_and_groups_genes_by_partners():
    side = np.arange(6) % 2
    scores = (side[:, None] != side) + np.add.outer(np.arange(6), np.arange(6)) / 100
    scores[0, 2] = scores[2, 0] = np.nan
    axes = scan_figures.heat_map(scores, range(6)).axes[1]
    order = [int(label.get_text()) for label in axes.get_yticklabels()]
    assert np.count_nonzero(np.diff(side[order])) == 1
    np.fill_diagonal(scores, np.nan)
    np.testing.assert_array_equal(
        axes.collections[0].get_array().filled(np.nan), scores[np.ix_(order, order)]
    )


@pytest.mark.parametrize("count", [2, 30, 60])
def test_every_name_in_a_heat_map_is_legible(count):
    scores = np.random.default_rng(0).random((count, count))
    figure = scan_figures.heat_map(scores + scores.T, [f"ENSG{i:011}.10" for i in range(count)])
    rows = figure.axes[1].get_yticklabels()
    assert len(rows) == count
    # Neither the tree's hidden axis nor the ticks beyond the colour bar are drawn.
    assert not [fault for fault in faults(figure) if fault.startswith("small") or "ENSG" in fault]


def test_counts_step_down_just_above_each_threshold():
    figure = scan_figures.observed_against_null(
        np.array([3.0, 2, 1]), np.array([1, 2, 9]), np.array([0, 0.5, 7])
    )
    observed, expected = figure.axes[0].lines
    assert (observed.get_drawstyle(), observed.get_xydata().tolist()) == (
        "steps-pre",
        [[1, 9], [2, 2], [3, 1]],
    )
    np.testing.assert_array_equal(expected.get_ydata(), [7, 0.5, np.nan])
