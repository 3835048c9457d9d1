"""Arevalillo and Navarro 2011, Figure 8, and how often each search recovers a planted pair."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from jdebench import engine
from jdebench.core.estimates import estimates_by_group
from jdebench.core.seeds import derive_seed
from jdebench.kernels.cohort import Cohort
from jdebench.papers.running import options_of
from jdebench.report import style
from jdebench.report.formatting import format_estimate
from jdebench.report.section import Plot, Section, Table
from jdebench.simulation.simulate import simulate
from jdebench.study.record import StudyRecord

from .common import block_search, heat_matrices, pair_errors, union_of
from .peaking import Patterns


def first_matching(
    record: StudyRecord, *, search: str, patterns: Patterns, genes: Annotated[int, Field(ge=3)]
) -> list[Section]:
    """The errors of all pairs inside the best pair of blocks, on one data set of each pattern."""
    method, seed, panels = block_search(record.config, search), record.config["seed"], []
    for pattern in patterns:
        data = simulate(pattern, derive_seed(seed, pattern), mode="all", planted=1, genes=genes)
        scan = engine.run(method, Cohort.of(data.X, data.y), options_of(record))
        union = union_of(scan, 0)
        names = [f"★{gene}" if gene in data.true_genes else str(gene) for gene in union]
        outcome = "found" if set(data.true_genes) <= set(union) else "missed"
        panels.append((f"{pattern}: {outcome}", names, pair_errors(scan, union)))
    caption = (
        f"Figure 8. QDA's error for each pair in the best pair of blocks of {genes} genes; ★ is planted."
    )
    text = "Like the paper's figure, this shows one data set of each pattern, the first that was drawn."
    return [
        Section("Figure 8: the best pair of blocks", text, [], [heat_matrices("figure_8", panels, caption)])
    ]


def _recovery_figure(means: pd.DataFrame) -> Plot:
    styles = style.method_styles(means["variant"].unique())
    patterns, by_genes = list(means["simulator"].unique()), means.groupby("genes")
    with style.new_figure(1, by_genes.ngroups, sharey=True) as (figure, axes):
        for panel, (genes, rows) in zip(axes[0], by_genes, strict=True):
            for k, (name, look) in enumerate(styles.items()):
                own = rows[rows["variant"] == name]
                places = own["simulator"].map(patterns.index) + 0.5 * ((k + 0.5) / len(styles) - 0.5)
                panel.errorbar(places, own["mean"], own["sem"], **look.line | {"linestyle": "none"})
            panel.set_xticks(range(len(patterns)), patterns)
            panel.set(title=f"{genes:,} genes", ylim=(-0.03, 1.03), xlim=(-0.5, len(patterns) - 0.5))
        axes[0, 0].set_ylabel("Planted pair ranks first")
        style.method_legend(figure, styles)
    return Plot("recovery", figure, "The share of data sets whose best pair is the planted one, with one SE.")


def recovery(record: StudyRecord) -> list[Section]:
    """How often each method ranks the planted pair first, and among the best 10 and 100."""
    headings = {"recall": "first", "recall_at_10": "in best 10", "recall_at_100": "in best 100"}
    results = record.results[(record.results["level"] == "pair") & record.results["metric"].isin(headings)]
    results = results.merge(record.scenarios[["scenario", "simulator", "genes"]], on="scenario")
    if results.empty:
        return []
    keys = ["scenario", "simulator", "genes", "variant"]
    means = estimates_by_group(results.groupby([*keys, "metric"], sort=False)["value"])
    means = means[["estimate", "mcse"]].set_axis(["mean", "sem"], axis=1).reset_index()
    means["shown"] = [format_estimate(*row) for row in means[["mean", "sem"]].to_numpy()]
    shown = means.set_index([*keys, "metric"])["shown"].unstack(sort=False).reindex(columns=list(headings))
    table = Table(
        "recovery",
        means.drop(columns="shown"),
        "The share of data sets with the planted pair at each rank; a tie counts fractionally",
        shown=shown.rename(columns=headings).reset_index().drop(columns="scenario").astype(str),
    )
    text = "The paper shows one search of each pattern. These rates are ours alone."
    figure = _recovery_figure(means[means["metric"] == "recall"])
    return [Section("How often the pair is recovered", text, [table], [figure])]
