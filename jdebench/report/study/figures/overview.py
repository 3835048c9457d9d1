"""The figures that open a report: the headline metric of every method in every scenario."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from jdebench.report import style
from jdebench.report.formatting import spread
from jdebench.report.layout import MARGIN, TICK_ROOM, Scale, Sheet, Type, new_sheet
from jdebench.report.section import Plot
from jdebench.report.study.names import among
from jdebench.report.study.view import Contest, StudyView

from .pens import variant_pens
from .rows import Rows, heading, value_axes
from .sweeps import share_scale

#: With more scenarios than this, a heat map names only the simulators and prints no numbers.
MOST_NAMED = 30
_COLORS = {"cmap": "Blues", "vmin": 0, "vmax": 1}


def _intervals(view: StudyView, contest: Contest) -> Plot:
    rows = contest.rows.sort_values("estimate", ascending=False, kind="stable").reset_index(drop=True)
    bands, pens, scenario = view.bands(rows, contest.metric), variant_pens(view), rows["scenario"][0]
    scales = [share_scale(contest.label)]
    if paired := rows["difference"].notna().any():
        ends = np.nan_to_num(np.r_[0, rows[["difference", "low", "high"]].to_numpy(float).ravel()])
        scales.append(Scale.linear("Difference from the best", ends.min(), ends.max()))
    with new_sheet(view.settings, Type.of(view.settings).scale * (1.5 + 2.2 * len(scales))) as sheet:
        heading(sheet, view.names.scenario(scenario))
        named = Rows.of(sheet, [pens[variant].label for variant in rows["variant"]])
        axes = value_axes(sheet, named, scales)
        for y, row, band in zip(named.centres, rows.itertuples(), bands.itertuples(), strict=True):
            if np.isnan(row.estimate):
                axes[0].text(0.02, y, "failed" if row.failed else "skipped", va="center", color="#666666")
                continue
            difference = 0 if row.variant == row.best else row.difference
            values = (band.low, row.estimate, band.high), (row.low, difference, row.high)
            for one, x in zip(axes, values, strict=False):
                one.plot(x, [y] * 3, **pens[row.variant].look | {"linestyle": "-", "markevery": [1]})
        if paired:
            axes[1].axvline(0, **style.GUIDE)
    caption = [
        f"{contest.label} {among(contest.level, contest.mode)} ({view.names.scenario(scenario)}).",
        view.definition(contest.metric, rows),
        "Bars are 95% confidence intervals.",
        "On the right are paired differences from the best method, with simultaneous intervals."
        if paired
        else "",
        view.design_sentence([scenario]),
    ]
    return view.plot(
        f"overview_{contest.level}_{contest.mode}", sheet.figure, " ".join(filter(None, caption))
    )


def _column_names(sheet: Sheet, labels: list[str], width: float) -> tuple[list[str], bool]:
    """The names over columns of this width, and whether they must stand upright."""
    type_ = sheet.type
    if type_.width(*" ".join(labels).split(" ")) <= width - 0.5 * type_.em:
        return [type_.wrapped(label, width - 0.5 * type_.em) for label in labels], False
    names = [type_.wrapped(label, 10 * type_.em) for label in labels]
    return (names if type_.height(*names) < width else [" ".join(label.split()) for label in labels]), True


def _block(sheet: Sheet, rows: Rows, edges: np.ndarray, labels: list[str], values: np.ndarray) -> Any:
    """A heat map with a column for each label, and a row between each two edges."""
    type_, right = sheet.type, sheet.width - MARGIN
    names, upright = _column_names(sheet, labels, (right - rows.left) / len(labels))
    sheet.filled += (type_.width(*names) if upright else type_.height(*names)) + TICK_ROOM / 2
    axes = rows.axes(sheet, rows.left, right)
    axes.pcolormesh(np.arange(len(labels) + 1) - 0.5, edges, values, **_COLORS)
    axes.tick_params(axis="x", length=0, labeltop=True, labelbottom=False)
    axes.set_xticks(
        range(len(labels)), names, rotation=90 * upright, multialignment="left" if upright else "center"
    )
    axes.set_xlim(-0.5, len(labels) - 0.5)
    axes.spines[:].set_visible(False)
    sheet.filled += rows.edges[-1] + 0.6 * type_.em
    return axes


def _numbers(
    axes: Any, centres: np.ndarray, values: np.ndarray, ahead: np.ndarray, marks: np.ndarray
) -> None:
    for (i, j), value in np.ndenumerate(values):
        text = marks[i, j] if np.isnan(value) else f"{value:.2f}{marks[i, j]}"
        look = {"color": "white" if value > 0.55 else "black", "weight": "bold" if ahead[i, j] else "normal"}
        axes.text(j, centres[i], text, ha="center", va="center_baseline", **look)


def _color_bar(sheet: Sheet, label: str) -> None:
    bar = Rows([""], np.array([0, 0.8 * sheet.type.em]), sheet.width / 3)
    (axes,) = value_axes(sheet, bar, [Scale(label, 0, 1, share_scale("").choices)])
    axes.imshow(np.linspace(0, 1, 64)[None], extent=(0, 1, *axes.get_ylim()), aspect="auto", **_COLORS)


def _heat_map(view: StudyView, contest: Contest) -> Plot:
    """Scenarios down and methods across. Methods that do not fit continue below."""
    rows, type_ = contest.rows, Type.of(view.settings)
    rows = rows.iloc[np.argsort(rows.groupby("simulator", sort=False).ngroup().to_numpy(), kind="stable")]
    variants = [variant for variant in view.variants if variant in set(rows["variant"])]

    def grid(values: object, empty: object) -> pd.DataFrame:
        return spread(rows, values, ["scenario"], "variant", empty)[variants]

    estimates = grid(rows["estimate"], np.nan)
    values = estimates.to_numpy(float)
    ahead = grid(rows["contender"] & (rows["effect"] != 0), False).to_numpy(bool)
    lost, excess = (rows["failed"] + rows["skipped"] > 0), rows["excess"] > 0
    missing = np.where(rows["failed"] > 0, "fail", "skip")
    signs = np.where(rows["estimate"].isna(), missing, np.where(excess, "†", np.where(lost, "‡", "")))
    marks = grid(signs, "").to_numpy()
    sizes = rows.groupby("simulator", sort=False)["scenario"].nunique()
    if is_named := len(values) <= MOST_NAMED:
        names, heights = [view.names.scenario(scenario) for scenario in estimates.index], 0
        least = type_.width("0.00†" if marks.any() else "0.00", bold=True) + 0.25 * type_.em
    else:
        names = [view.names.simulators[name].label for name in sizes.index]
        heights, least = sizes.to_numpy() * min(0.6 * type_.em, 55 * type_.em / len(values)), 1.5 * type_.em
    labels = [view.names.variants[variant] for variant in variants]
    natural = max(
        type_.width(*names) / 0.41, type_.width(*names) + 7 * type_.em * len(variants), 30 * type_.em
    )
    with new_sheet(view.settings, natural) as sheet:
        heading(sheet, contest.label)
        named = Rows.of(sheet, names, heights)
        edges = (
            named.edges
            if is_named
            else np.interp(range(len(values) + 1), np.r_[0, sizes.cumsum()], named.edges)
        )
        centres = (edges[1:] + edges[:-1]) / 2
        blocks = -(-len(variants) // max(1, int((sheet.width - MARGIN - named.left) / least)))
        for part in np.array_split(np.arange(len(variants)), blocks):
            axes = _block(sheet, named, edges, [labels[j] for j in part], values[:, part])
            if is_named:
                _numbers(axes, centres, values[:, part], ahead[:, part], marks[:, part])
                continue
            for marked, marker, color in ((ahead, "s", "#e69f00"), (marks != "", "x", "black")):
                i, j = np.nonzero(marked[:, part])
                axes.plot(j, centres[i], marker, color=color, markersize=1.6, markeredgewidth=0.4)
            axes.hlines(named.edges[1:-1], -0.5, len(part) - 0.5, "black", linewidth=0.6)
        if not is_named:
            _color_bar(sheet, contest.label)
    caption = [
        f"{contest.label} {among(contest.level, contest.mode)}, by scenario and method.",
        view.definition(contest.metric, rows),
        "" if is_named else "Each thin row is a scenario, in the order of the sweep.",
        f"{'Bold type' if is_named else 'An orange dot'} marks the best method of a scenario and those not "
        "significantly worse (paired differences, simultaneous 95% intervals).",
        f"{'†' if is_named else 'A cross'} marks more false discoveries than the nominal level."
        if excess.any()
        else "",
        f"{'‡' if is_named else 'A cross'} marks that some data sets gave no result."
        if ((signs == "‡") if is_named else lost).any()
        else "",
        view.design_sentence(list(estimates.index)),
    ]
    return view.plot(
        f"overview_{contest.level}_{contest.mode}", sheet.figure, " ".join(filter(None, caption))
    )


def overview_plots(view: StudyView) -> Iterator[Plot]:
    for contest in view.contests:
        if contest.rows["estimate"].notna().any():
            yield (_intervals if contest.rows["scenario"].nunique() == 1 else _heat_map)(view, contest)
