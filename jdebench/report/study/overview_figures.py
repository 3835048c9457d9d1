"""The figures that open a report: the headline metric of every method in every scenario."""

import numpy as np
import pandas as pd

from jdebench.report import style
from jdebench.report.formatting import spread
from jdebench.report.section import Plot

from .view import StudyView, by_level_and_mode, contest_name, metric_name

#: With more scenarios than this, a heat map names only the simulators and prints no numbers.
MOST_NAMED = 30
_INCHES_PER_LETTER = 0.058


def _intervals(view: StudyView, level: str, mode: str, rows: pd.DataFrame) -> Plot:
    rows = rows.sort_values("estimate", na_position="first").reset_index(drop=True)
    bands = view.bands(rows)
    name, paired = metric_name(view.headline), rows["difference"].notna().any()
    size = (style.PAGE_WIDTH if paired else 4.5, 0.8 + 0.2 * len(rows))
    with style.new_figure(1, 1 + int(paired), size=size, sharey=True) as (figure, axes):
        left, right = axes[0, 0], axes[0, -1]
        for y, row in enumerate(rows.itertuples()):
            color, marker, _ = view.styles[row.variant]
            if np.isnan(row.estimate):
                left.text(0, y, "failed" if row.failed else "skipped", va="center", color="#666666")
                continue
            left.plot(bands.loc[y, ["low", "high"]], [y, y], color=color)
            left.plot(row.estimate, y, color=color, marker=marker, markersize=4.5)
            if paired:
                right.plot([row.low, row.high], [y, y], color=color)
                difference = 0 if row.variant == row.best else row.difference
                right.plot(difference, y, color=color, marker=marker, markersize=4.5)
        left.set_yticks(range(len(rows)), rows["variant"])
        left.set(xlim=(-0.03, 1.03), ylim=(-0.6, len(rows) - 0.4), xlabel=name)
        left.set_title(f"{view.labels[rows['scenario'][0]]}: {contest_name(level, mode)}", loc="left")
        if paired:
            right.axvline(0, **style.GUIDE)
            right.set_xlabel(f"Paired difference from {rows['best'][0]}")
    caption = f"{name} with 95% intervals" + (
        "; right, differences with simultaneous ones." if paired else "."
    )
    return Plot(f"overview_{level}_{mode}", figure, caption)


def _heat_map(view: StudyView, level: str, mode: str, rows: pd.DataFrame) -> Plot:
    """Methods down and scenarios across, unless the scenarios have long names."""
    named = len(rows["scenario"].unique()) <= MOST_NAMED
    simulator_order = rows.groupby("simulator", sort=False).ngroup()
    rows = rows.iloc[np.argsort(simulator_order.to_numpy(), kind="stable")]

    def grid(values: object, empty: object) -> pd.DataFrame:
        return spread(rows, values, ["variant"], "scenario", empty)

    estimates = grid(rows["estimate"], np.nan)
    values = estimates.to_numpy(float)
    ahead = grid(rows["contender"] & (rows["effect"] != 0), False).to_numpy(bool)
    missing = grid(
        np.where(rows["failed"] > 0, "fail", np.where(rows["skipped"] > 0, "skip", "")), ""
    ).to_numpy()
    if named:
        ticks, labels = np.arange(values.shape[1]), [view.labels[scenario] for scenario in estimates]
    else:
        sizes = rows.groupby("simulator", sort=False)["scenario"].nunique()
        ticks, labels = sizes.cumsum().to_numpy() - (sizes.to_numpy() + 1) / 2, list(sizes.index)
    names = list(estimates.index)
    if named and max(map(len, labels)) > 15 + max(map(len, names)):
        values, ahead, missing = values.T, ahead.T, missing.T
        ticks, labels, names = np.arange(len(names)), names, labels
    margin = 1.0 + _INCHES_PER_LETTER * max(map(len, names))
    width = min(style.PAGE_WIDTH, margin + 0.55 * values.shape[1])
    width = max(width, margin + 0.26 * values.shape[1] if named else margin)
    height, label_length = 0.65 + 0.2 * max(len(values), 3), _INCHES_PER_LETTER * max(map(len, labels))
    slanted = label_length > 0.95 * (width - margin) / len(labels)
    size = (width + 0.3, height + 0.65 * label_length) if slanted else (width, height)
    with style.new_figure(size=size) as (figure, axes):
        panel = axes[0, 0]
        image = panel.imshow(values, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
        if named:
            for (i, j), value in np.ndenumerate(values):
                number = f"{value:.2f}".lstrip("0") + ("†" if missing[i, j] else "")
                text = missing[i, j] if np.isnan(value) else number
                look = {"color": "white" if value > 0.6 else "black", "weight": 700 if ahead[i, j] else 400}
                panel.text(j, i, text, ha="center", va="center", fontsize=6.5, in_layout=False, **look)
        else:
            for marks, marker, color in ((ahead, "s", "#e69f00"), (missing != "", "x", "black")):
                panel.plot(*np.nonzero(marks)[::-1], marker, color=color, markersize=1.6, markeredgewidth=0.4)
            for edge in sizes.cumsum()[:-1]:
                panel.axvline(edge - 0.5, color="black", linewidth=0.6)
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        panel.set_xticks(ticks, labels, **slant)
        panel.set_yticks(range(len(values)), names)
        panel.tick_params(length=0)
        panel.spines[:].set_visible(False)
        panel.set_title(contest_name(level, mode).capitalize(), loc="left")
        figure.colorbar(
            image, label=metric_name(view.headline), ticks=[0, 0.5, 1], aspect=2 + 1.5 * len(values), pad=0.02
        )
    if named:
        key = "Bold: the best of its scenario, or not shown to be worse."
        if ((missing != "") & ~np.isnan(values)).any():
            key += " †: some replicates gave no result."
    else:
        key = "A column is a scenario, in the order of the sweep. Orange: the best, or not shown to be worse."
        if (missing != "").any():
            key += " A cross: some replicates gave no result."
    caption = f"{metric_name(view.headline)}, {contest_name(level, mode)}. {key}"
    return Plot(f"overview_{level}_{mode}", figure, caption)


def overview_figures(view: StudyView) -> list[Plot]:
    return [
        (_intervals if rows["scenario"].nunique() == 1 else _heat_map)(view, level, mode, rows)
        for level, mode, rows in by_level_and_mode(view.standings[view.headline])
        if rows["estimate"].notna().any()
    ]
