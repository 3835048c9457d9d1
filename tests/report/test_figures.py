import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

import jdebench
from jdebench.contracts import catalog
from jdebench.report.study.figures.grid import arrange
from jdebench.study.curves import mean_curves, mean_fdr_tpr
from jdebench.study.summary import summarise
from tests.report.legibility import drawn_texts, faults
from tests.report.records import grid, make_record, method_row, scenario_row, with_selections

STRENGTHS = {"synergy": 5, "my_own_score_with_a_very_long_name": 6, "qda_block": 3}
PLOTS = ("metric", "overview", "roc", "precision_recall", "fdr_tpr", "error_rates")


@pytest.fixture(scope="module")
def scan():
    scenarios = grid(effect=[0.3, 0.5], genes=[2000, 20000], mode=["all"])
    return with_selections(make_record(scenarios, STRENGTHS, replicates=3))


def texts(figure):
    return [" ".join(text.get_text().split()) for text in drawn_texts(figure)]


@pytest.mark.parametrize("name", PLOTS)
def test_every_figure_is_legible_in_one_column(scan, name):
    figure = getattr(jdebench, f"plot_{name}")(scan, width="86mm")
    assert figure.get_figwidth() * 25.4 == pytest.approx(86)
    assert faults(figure) == []
    assert "mean over 3 data sets" in figure.caption


def test_larger_text_and_a_crowd_stay_legible(scan):
    assert faults(jdebench.plot_roc(scan, width="12cm", font_size=11), least_points=11) == []
    crowd = make_record(grid(effect=[0, 0.3]), dict.fromkeys(catalog.names("method"), 4), replicates=2)
    for plot in (jdebench.plot_overview, jdebench.plot_metric):
        assert faults(plot(crowd, width="60mm")) == []
    assert faults(jdebench.plot_overview(make_record(strengths=STRENGTHS), width="86mm")) == []


def test_the_check_of_legibility_finds_faults():
    figure = jdebench.plot_metric(make_record(grid(effect=[0.1, 0.3])))
    figure.text(0.5, 0.6, "tiny", fontsize=6)
    figure.text(0.5, 0.6, "much too long " * 9)
    assert {fault.partition(":")[0] for fault in faults(figure)} == {
        "small",
        "clipped",
        "on a panel",
        "overlap",
    }


def test_the_curves_show_the_records_values(scan):
    one = {"scenarios": {"effect": 0.5, "genes": 2000}, "methods": "synergy"}
    mine = "scenario == 's2' and variant == 'synergy'"
    for plot, kind in ((jdebench.plot_precision_recall, "precision_recall"), (jdebench.plot_roc, "roc_all")):
        (axes,) = plot(scan, **one).axes
        np.testing.assert_allclose(
            axes.lines[0].get_xydata(), mean_curves(scan, kind).query(mine)[["x", "estimate"]]
        )
    assert axes.get_xscale() == "log" and min(axes.get_xticks()) == pytest.approx(1e-6)
    assert jdebench.plot_roc(scan, roc_axis="linear", **one).axes[0].get_xscale() == "linear"

    liberal = with_selections(
        make_record(grid(mode=["all"]), {"m": 5}), lambda _, nominal: max(0.07, nominal / 2)
    )
    *guides, line, filled = jdebench.plot_fdr_tpr(liberal).axes[0].lines
    expected = mean_fdr_tpr(liberal)
    assert [guide.get_xdata()[0] for guide in guides] == [0.01, 0.02, 0.05, 0.1, 0.2]
    np.testing.assert_allclose(line.get_xydata(), expected[["fdr", "tpr"]])
    np.testing.assert_allclose(filled.get_xydata(), expected.query("nominal >= 0.1")[["fdr", "tpr"]])


def test_any_metric_goes_against_any_key(scan):
    axes = jdebench.plot_metric(scan, "rank", "simulator.genes", scenarios={"effect": 0.3}).axes[0]
    expected = summarise(scan).query("metric == 'rank' and effect == 0.3 and method == 'synergy'")
    np.testing.assert_allclose(axes.lines[0].get_xydata(), expected[["simulator.genes", "estimate"]])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Genes", "Mean rank")
    ranks = jdebench.plot_metric(with_selections(make_record(grid(effect=[0.1, 0.15, 0.6]))), "rank").axes[0]
    assert ranks.get_yscale() == "log" and ranks.get_yticks()[0] == 1
    by_null = jdebench.plot_metric(make_record(grid(null=["matched", "margins"])), against="null")
    assert {"matched", "margins"} <= set(texts(by_null))


@pytest.mark.parametrize(
    ("ratio", "label", "x"), [(2, "Total samples", [30, 60]), (1, "Samples per class", [10, 20])]
)
def test_class_sizes_that_move_together_make_one_axis(ratio, label, x):
    axes = jdebench.plot_metric(
        make_record([scenario_row(f"s{n}", n0=n, n1=ratio * n) for n in (10, 20)])
    ).axes[0]
    assert (axes.get_xlabel(), list(axes.lines[0].get_xdata())) == (label, x)


def test_a_methods_own_parameter_can_be_the_axis_and_its_variants_differ():
    methods = [method_row(f"m (c={c})", "m", c=c) for c in (2, 1, 1.5)]
    record = make_record(None, {m["variant"]: 3 * m["settings"]["c"] for m in methods}, methods=methods)
    axes = jdebench.plot_metric(record).axes[0]
    x, y = axes.lines[0].get_data()
    assert (list(x), list(y), axes.get_xlabel()) == ([1, 1.5, 2], sorted(y), "Parameter c of m")
    assert len({line.get_color() for line in jdebench.plot_roc(record).axes[0].lines[:3]}) == 3


def test_the_users_method_stands_out_unless_another_is_chosen():
    record = make_record(grid(effect=[0.1, 0.3]), STRENGTHS)
    rival, own, _ = jdebench.plot_metric(record).axes[0].lines[:3]
    assert own.get_zorder() > rival.get_zorder() and own.get_linewidth() > 1.5 * rival.get_linewidth()
    assert (own.get_linestyle(), own.get_color()) == ("-", "#d7191c")

    labels = {"qda_block": "Blocks", "effect": "Shift δ", "gap": "Model A", "power": "Sensitivity"}
    keys = {"methods": ["qda_block", "synergy"], "highlight": "qda_block", "colors": {"qda_block": "navy"}}
    figure = jdebench.plot_metric(record, labels=labels, **keys)
    chosen, other = figure.axes[0].lines[:2]
    assert to_hex(chosen.get_color()) == "#000080" and chosen.get_zorder() > other.get_zorder()
    assert other.get_color() == rival.get_color()
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["Blocks", "Synergy"]
    assert set(labels.values()) <= set(texts(figure))


def test_a_symbol_in_a_title_keeps_its_case(scan):
    assert "δ = 0.5" in texts(jdebench.plot_fdr_tpr(scan, labels={"effect": "δ"}))


def test_error_rates_name_their_scenarios(scan):
    assert "Gap, effect size = 0.5, genes = 20,000" in texts(jdebench.plot_error_rates(scan))


@pytest.mark.parametrize(("room", "columns"), [(6.3, 4), (2.7, 3)])
def test_a_sweep_of_two_keys_is_a_grid_in_any_run_order(room, columns):
    facets = [{"simulator": "Gap", "effect": f"e{e}", "n": f"n{n}"} for e in range(4) for n in range(3)]
    facets = list(pd.Series(facets).sample(frac=1, random_state=0))
    found = arrange(facets, room, 1.35, 24)
    assert [len(row) for row in found.rows] == [columns] * (12 // columns)
    for title, row in zip(found.row_titles, found.rows, strict=True):
        assert [cell.title for cell in row] == [cell.title for cell in found.rows[0]]
        assert all({title, cell.title} < set(facets[cell.panel].values()) for cell in row)


def test_simulators_with_effects_of_their_own_get_a_row_each():
    facets = [{"simulator": f"s{s}", "effect": f"e{s}{e}"} for s in range(4) for e in range(5)]
    rows = arrange(facets, 6.3, 1.35, 24).rows
    assert [[cell.title for cell in row] for row in rows] == [
        [f"s{s}, e{s}{e}" for e in range(5)] for s in range(4)
    ]


def test_a_long_grid_is_thinned_and_stays_a_grid():
    found = arrange([{"a": str(a), "b": str(b)} for a in range(20) for b in range(3)], 6.3, 1.35, 24)
    assert (len(found.rows), len(found.rows[0])) == (8, 3)
    assert found.row_titles == ["0", "3", "5", "8", "11", "14", "16", "19"]


def test_a_figure_that_the_study_cannot_give_says_what_it_needs():
    with pytest.raises(jdebench.JdebenchError, match="permutations=auto"):
        jdebench.plot_fdr_tpr(make_record())
    with pytest.raises(jdebench.JdebenchError, match="at that level and mode"):
        jdebench.plot_roc(make_record(), level="gene")
