"""The figure, tables and text of `experiment=replication`."""

from typing import Any

import numpy as np
import pandas as pd

from jdebench.report import style
from jdebench.report.formatting import format_estimate
from jdebench.report.section import Plot, Section, Table

from .comparison import Comparison
from .schemes import Halves, Scheme
from .trial import LEVEL

LABELS = {
    "replicated": "Replicated",
    "replicated_joint": "Replicated, joint",
    "auc": "Held-out AUC",
    "auc_gain": "AUC beyond the better gene",
}
_DRAWN = {
    "replicated": "Share\nreplicated",
    "replicated_joint": "Share replicated,\nwith a joint pattern",
    "auc_gain": "Held-out AUC beyond\nthe better gene",
}


def _overlap_matrix(overlap: pd.DataFrame, names: list[str]) -> np.ndarray:
    half = overlap.pivot(index="method_a", columns="method_b", values="estimate")
    values = half.reindex(index=names, columns=names).to_numpy(float)
    return np.fmax(values, values.T)


def _draw_overlap(panel: Any, shares: np.ndarray) -> None:
    count = len(shares)
    panel.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(shares >= 0.005):
        share = shares[row, column]
        color = "white" if share > 0.55 else "black"
        size = min(7, 85 / count)
        panel.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=color, size=size)
    panel.set_xticks(range(count), range(1, count + 1))
    panel.set_title("Best pairs in common (%)\nwith the method of each number")
    panel.spines[:].set_visible(False)


def _figure(found: Comparison, names: list[str], top: int) -> Plot:
    rows, places = found.estimates.set_index(["measure", "method"]), np.arange(len(names))
    widths = [1, 1, 1, 2][: 3 + (len(names) > 1)]
    size = (style.PAGE_WIDTH, 1.0 + 0.18 * len(names))
    with style.new_figure(1, len(widths), size=size, sharey=True, width_ratios=widths) as (figure, axes):
        for panel, (measure, title) in zip(axes[0], _DRAWN.items(), strict=False):
            part = rows.loc[measure].loc[names]
            panel.hlines(places, part["low"], part["high"], color=style.COLORS[0], label="95% interval")
            panel.plot(part["estimate"], places, "o", color=style.COLORS[0], label=f"Best {top:,} pairs")
            panel.plot(part["chance"], places, "x", color=style.COLORS[1], label="Random pairs")
            panel.set_title(title)
            panel.grid(axis="y", color="#eeeeee")
            panel.set_axisbelow(True)
            if measure == "auc_gain":
                panel.axvline(0, **style.GUIDE)
            else:
                panel.set(xlim=(-0.05, 1.05), xticks=[0, 0.5, 1])
        if len(names) > 1:
            _draw_overlap(axes[0, 3], _overlap_matrix(found.overlap, names))
        axes[0, 0].set_yticks(places, [f"{name}  {place + 1:2}" for place, name in enumerate(names)])
        axes[0, 0].set_ylim(len(names) - 0.5, -0.5)
        figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    caption = (
        f"Each method's best {top:,} pairs, tested in samples that did not choose them. "
        "Methods are ordered by the AUC that their pairs add."
    )
    return Plot("replication", figure, caption)


def _text(scheme: Scheme, top: int, permutations: int) -> str:
    if isinstance(scheme, Halves):
        design = (
            f"The cohort was halved {scheme.replicates} times. Each half in turn chose each method's best "
            f"{top:,} pairs, and the other half tested them. Standard errors allow for the samples that the "
            "splits share (Nadeau and Bengio's correction)."
        )
    else:
        design = (
            f"The first cohort chose each method's best {top:,} pairs, and the second tested them. Standard "
            f"errors are by a jackknife that left out a fifth of both cohorts {scheme.replicates} times."
        )
    return (
        f"{design}\n\nA pair replicated if it went the same way there, and the method's score had "
        f"p <= {LEVEL} among {permutations:,} permutations. If the classes do not differ, at most "
        f"{LEVEL:.0%} do on average. One shifted gene is enough for some scores, so 'joint' counts only "
        "pairs that were chosen with a pattern that needs both genes. The AUC is that of quadratic "
        "discriminant analysis on normal scores, for every method alike; the better gene was chosen with "
        "the pair. Random pairs went through the same steps."
    )


def sections_of(found: Comparison, scheme: Scheme, top: int, permutations: int) -> list[Section]:
    rows = found.estimates.set_index(["measure", "method"])
    names = list(rows.loc["auc_gain", "estimate"].sort_values(ascending=False, kind="stable").index)
    shown = pd.DataFrame({"Method": names})
    for measure, label in LABELS.items():
        part = rows.loc[measure].loc[names]
        shown[label] = list(map(format_estimate, part["estimate"], part["se"]))
        if measure == "replicated":
            shown["Random pairs"] = list(map(format_estimate, part["chance"], part["chance_se"]))
    tables = [
        Table("replication", found.estimates, "Standard errors are in parentheses.", shown=shown),
        Table(
            "replication_overlap",
            found.overlap.sort_values("estimate", ascending=False, kind="stable"),
            "The share of their best pairs that two methods have in common.",
            errors={"estimate": "se"},
            max_rows=15,
            printed=False,
        ),
        Table("replication_trials", found.trials, "Each trial's values.", max_rows=5, printed=False),
    ]
    figures = [_figure(found, names, top)]
    sections = [Section("Replication", _text(scheme, top, permutations), tables, figures, leads=True)]
    if found.failures:
        text = "\n\n".join(f"{name}: {cause}" for name, cause in found.failures.items())
        sections.append(Section("Methods left out", text, failed=True))
    return sections
