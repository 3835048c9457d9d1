import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from jdebench.report.section import Section
from jdebench.report.study.bundle import publish
from jdebench.report.study.view import StudyView
from jdebench.study.record import StudyRecord
from jdebench.study.summary import summarise
from tests.report.records import grid, make_record, scenario_row, with_selections


def view_of(record):
    return StudyView(record, summarise(record))


def page_text(folder):
    return html.unescape(re.sub("<[^>]*>", " ", (folder / "report.html").read_text()))


def test_a_sweep_gives_the_whole_bundle(tmp_path):
    def lost(scenario, variant, replicate):
        return (
            ("failed", "ZeroDivisionError")
            if variant == "weak" and (scenario == "s1" or replicate == 0)
            else None
        )

    record = make_record(grid(effect=[0, 0.2, 0.4]), {"weak": 2, "strong": 7}, lost=lost)
    published = publish(record, tmp_path, sections=[Section("My analysis", "Its finding.")], mlflow=False)
    assert published.ok
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "summary.csv")["estimate"], summarise(record)["estimate"]
    )
    names = {"overview_pair_listed", "power_by_effect_pair_listed", "roc_pair_listed", "error_rates"}
    assert set(published.figures) == names
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {
        f"{n}.{s}" for n in names for s in ("png", "pdf")
    }
    headings = re.findall("<h2>(.*)</h2>", (tmp_path / "report.html").read_text())
    assert headings[:3] == ["Who wins where", "Failed and skipped", "My analysis"]
    for text in (page_text(tmp_path), " ".join(published.text.split())):
        for expected in (
            "strong is clearly best in 2",
            "10 failed",
            "[1 failed]",
            "ZeroDivisionError",
            "Its finding.",
        ):
            assert expected in text
    assert all(text in page_text(tmp_path) for text in (record.command, "Some CPU", "We compared 2 methods"))
    winners = pd.read_csv(tmp_path / "tables" / "winners.csv")
    assert winners[["scenario", "best", "caution"]].to_numpy().tolist() == [
        [f"gap (effect={effect})", "strong", "failed: weak"] for effect in (0.2, 0.4)
    ]
    drawn = published.figures["power_by_effect_pair_listed"].axes[0].lines[1].get_xydata()
    expected = published.summary.query("metric == 'power' and method == 'strong'")[["effect", "estimate"]]
    np.testing.assert_allclose(drawn, expected)


@pytest.mark.parametrize(
    ("record", "said"),
    [
        (make_record(lost=lambda *_: ("failed", "boom")), "nothing to compare"),
        (make_record(grid(effect=[0.1, 0.2]), lost=lambda *_: ("skipped", "too small")), "too small"),
        (make_record(replicates=1), "one replicate gives no standard error"),
        (make_record(grid(effect=[0])), "no method can be best"),
        (make_record(strengths={"alone": 3}), "nothing to compare"),
        (make_record(grid(genes=range(35)), {"method": 1, "scenario": 6}), "scenario is clearly best in 35"),
        (StudyRecord(notes=["A note."]), "A note."),
    ],
)
def test_thin_or_awkward_studies_still_report(tmp_path, record, said):
    published = publish(record, tmp_path, mlflow=False, format=("png",), dpi=50)
    assert said in " ".join(published.text.split())
    assert said in page_text(tmp_path)


def test_a_winner_that_breaks_its_error_rate_is_marked(tmp_path):
    def extra(variant, rng):
        return {"type_i_error": rng.binomial(100, 0.4 if variant == "liberal" else 0.05) / 100}

    publish(make_record(None, {"sound": 2, "liberal": 7}, extra=extra), tmp_path, figures=False, mlflow=False)
    assert list(pd.read_csv(tmp_path / "tables" / "winners.csv")["caution"]) == [
        "liberal: Type I error above nominal"
    ]
    assert not (tmp_path / "figures").exists()


def test_a_label_names_only_what_sets_its_scenario_apart():
    clean = {"outliers": 0, "background": 0.0}
    changes = [{}, {"outliers": 2}, {"background": 0.3}]
    scenarios = [scenario_row(f"s{i}", **clean | change) for i, change in enumerate(changes)]
    labels = view_of(make_record([*scenarios, scenario_row("x", "xor")])).labels
    assert list(labels.values()) == ["gap", "gap (outliers=2)", "gap (background=0.3)", "xor"]


def test_a_leading_analysis_comes_first_and_failures_stay_in_sight(tmp_path):
    cause = "ZeroDivisionError\n  my.py, line 3\n    1 / 0"
    record = make_record(lost=lambda _, __, replicate: ("failed", cause) if replicate == 0 else None)
    sections = [Section("Aside", failed=True), Section("Ranking", leads=True)]
    published = publish(record, tmp_path, sections=sections, figures=False, mlflow=False)
    assert re.findall("<h2>(.*)</h2>", (tmp_path / "report.html").read_text())[:2] == [
        "Ranking",
        "Who wins where",
    ]
    assert published.text.startswith("== Ranking ==")
    assert published.text.count("    ZeroDivisionError\n      my.py, line 3\n        1 / 0") == 1
    assert not published.ok


def test_discovery_leads_a_scan_of_all_pairs_and_is_not_won_by_false_discoveries(tmp_path):
    record = make_record(grid(effect=[0.3, 0.4], mode=["all"]), {"sound": 5, "weak": 2, "greedy": 9})
    record = with_selections(record, lambda variant, nominal: 0.99 if variant == "greedy" else nominal / 2)
    text = publish(record, tmp_path, figures=False, mlflow=False).text
    assert text.startswith("Share discovered at FDR 0.05, all pairs") and "sound is clearly best in 2" in text
    winners = pd.read_csv(tmp_path / "tables" / "winners.csv")
    assert set(winners["caution"]) == {"greedy: False discovery rate above nominal"}
    assert "greedy (up to 0.99)" in (tmp_path / "tables" / "selected_recall_pair_all.tex").read_text()

    hopeless = with_selections(make_record(grid(mode=["all"])), lambda *_: 0.99)
    assert "none is best" in " ".join(publish(hopeless, tmp_path, figures=False, mlflow=False).text.split())


def test_a_users_metric_is_shown_like_ours_with_its_own_direction(tmp_path):
    def extra(variant, rng):
        return {"loss": rng.normal(-5 if variant == "low" else 5), "warnings": 2.0}

    record = make_record(grid(effect=[0.3, 0.4]), {"high": 7, "low": 2}, extra=extra)
    record = replace(
        record, descriptions={"metric": {"loss": {"label": "My loss", "larger_is_better": False}}}
    )
    text = publish(record, tmp_path, figures=False, mlflow=False).text
    assert "My loss" in text and "Warnings" in text
    source = (tmp_path / "tables" / "loss_pair_listed.tex").read_text()
    assert source.count(r"\textbf{") == source.count(r"\textbf{-") == 2


def test_times_are_never_pooled_across_sizes(tmp_path):
    record = make_record(grid(effect=[0.1, 0.2], genes=[100, 1000]), {"m": 3})
    large = record.results["scenario"].isin(["s1", "s3"])
    record.results.loc[record.results["metric"] == "seconds", "value"] = 0.002 + 0.198 * large
    text = publish(record, tmp_path, figures=False, mlflow=False).text
    assert "100 genes, listed pairs: m 2." in text and "1,000 genes, listed pairs: m 200." in text
    assert "200 (200 to 200)" in (tmp_path / "tables" / "runtime.tex").read_text()
