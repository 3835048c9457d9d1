"""The figures of a scan, drawn from plain arrays."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from jdebench.report import style

_CLASS_MARKERS = ("o", "^")
#: The share of a panel's side that holds each gene's own values.
_MARGIN = 0.13


def _label(name: object, longest: int = 28) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _principal_axis(points: np.ndarray) -> np.ndarray:
    """Two standard deviations either way along the first principal component."""
    variances, directions = np.linalg.eigh(np.cov(points.T))
    return points.mean(axis=0) + np.outer([-2, 2], np.sqrt(max(variances[1], 0)) * directions[:, 1])


def draw_pair(
    axes: Axes, a: np.ndarray, b: np.ndarray, y: np.ndarray, *, principal_axes: bool = True
) -> None:
    """One pair's scatter plot. Along the edges, each gene's values alone, one strip for each class."""
    points = np.column_stack([a, b])
    low, span = points.min(axis=0), np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1)
    size = float(np.clip(28 / np.sqrt(len(y)), 1.2, 3.6))
    for label, (color, marker) in enumerate(zip(style.CLASS_COLORS, _CLASS_MARKERS, strict=True)):
        members = points[y == label]
        axes.plot(*members.T, marker, color=color, markersize=size, markeredgewidth=0, alpha=0.8)
        strip = low - span * _MARGIN * (1 - 0.4 * label)
        tick: dict[str, Any] = {"color": color, "markersize": 4, "markeredgewidth": 0.4}
        axes.plot(members[:, 0], np.full(len(members), strip[1]), "|", **tick)
        axes.plot(np.full(len(members), strip[0]), members[:, 1], "_", **tick)
        if principal_axes and len(members) > 2:
            axes.plot(*_principal_axis(members).T, color=color, linewidth=1)
    limits = np.array([low - 1.3 * _MARGIN * span, low + 1.05 * span])
    axes.set(xlim=limits[:, 0], ylim=limits[:, 1])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=3))


def _class_legend(
    figure: Figure, class_names: Sequence[str], y: np.ndarray, class_sizes: Sequence[int] | None
) -> None:
    counts = []
    for label in (0, 1):
        drawn = np.count_nonzero(y == label)
        size = drawn if class_sizes is None else class_sizes[label]
        counts.append(f"n = {size:,}" if drawn == size else f"a random {drawn:,} of {size:,}")
    style.method_legend(
        figure,
        {
            f"{_label(name, 40)} ({counts[label]})": style.MethodStyle(
                style.CLASS_COLORS[label], _CLASS_MARKERS[label], "none"
            )
            for label, name in enumerate(class_names)
        },
    )


def pair_scatters(
    X: np.ndarray,
    y: np.ndarray,
    pairs: np.ndarray,
    gene_names: Sequence[object] | None = None,
    class_names: Sequence[str] = ("class 0", "class 1"),
    *,
    titles: Sequence[str] | None = None,
    class_sizes: Sequence[int] | None = None,
    columns: int = 3,
    principal_axes: bool = True,
) -> Figure:
    """A panel for each pair of columns of X (samples x genes). Give `class_sizes` if X is a random part."""
    X, y, columns = np.asarray(X), np.asarray(y), min(columns, len(pairs))
    rows, side = -(-len(pairs) // columns), min(style.PAGE_WIDTH / columns, 3.0)
    with style.new_figure(rows, columns, size=(side * columns, side * rows + 0.1)) as (figure, panels):
        for place, (axes, (a, b)) in enumerate(zip(panels.flat, pairs, strict=False)):
            draw_pair(axes, X[:, a], X[:, b], y, principal_axes=principal_axes)
            names = [f"gene {gene}" if gene_names is None else _label(gene_names[gene]) for gene in (a, b)]
            axes.set(xlabel=names[0], ylabel=names[1])
            if titles is not None:
                lines = (
                    textwrap.fill(line, int(16 * side), max_lines=2) for line in titles[place].splitlines()
                )
                axes.set_title("\n".join(lines), fontsize=7)
        for axes in panels.flat[len(pairs) :]:
            axes.remove()
        _class_legend(figure, class_names, y, class_sizes)
    return figure


def heat_map(scores: np.ndarray, gene_names: Sequence[object], label: str = "score") -> Figure:
    """A symmetric matrix of pair scores, with genes that have the same partners placed side by side."""
    from scipy.cluster.hierarchy import dendrogram, linkage
    from scipy.spatial.distance import pdist

    scores = np.where(np.isfinite(scores) & ~np.eye(len(scores), dtype=bool), scores, np.nan)
    # A gene's own cell takes its best score, so that two partners are alike too.
    profiles = np.fmax(scores, np.fmin.reduce(scores, axis=None, initial=0))
    np.fill_diagonal(profiles, profiles.max(axis=1))
    tree = dendrogram(linkage(pdist(profiles), "average", optimal_ordering=True), no_plot=True)
    order, count = tree["leaves"], len(scores)
    names = [_label(gene_names[gene], 20) for gene in order]
    # It outgrows the page rather than shrink its names.
    side = max(min(style.PAGE_WIDTH, 2.8 + 0.1 * count), 1.9 + 0.125 * count)
    with style.new_figure(2, 1, size=(side, side), height_ratios=(1, 9), sharex=True) as (figure, panels):
        branches, axes = panels[:, 0]
        # scipy puts leaves at 5, 15, 25, ...
        links = np.stack([np.array(tree["icoord"]) / 10 - 0.5, tree["dcoord"]], axis=-1)
        branches.add_collection(LineCollection(list(links), colors="#444444", linewidths=0.5))
        branches.autoscale()
        branches.set_axis_off()
        edges, colors = np.arange(count + 1) - 0.5, colormaps["viridis"].with_extremes(bad="#e6e6e6")
        cells = axes.pcolormesh(edges, edges, scores[np.ix_(order, order)], cmap=colors)
        axes.set(xlim=edges[[0, -1]], ylim=edges[[-1, 0]], xticks=[], yticks=[])
        axes.set_xticks(range(count), names, rotation=90)
        axes.set_yticks(range(count), names)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        figure.colorbar(cells, ax=axes, label=_label(label, 50), shrink=0.6, aspect=25, pad=0.02)
    return figure


def observed_against_null(
    thresholds: np.ndarray,
    observed: np.ndarray,
    expected: np.ndarray,
    *,
    cutoff: float = np.inf,
    level: float = 0.05,
    label: str = "score",
) -> Figure:
    """How many pairs reach each score, against the mean over permutations. `cutoff` marks the FDR `level`."""
    with style.new_figure(size=(4.6, 3.0)) as (figure, panels):
        axes = panels[0, 0]
        curves = (("observed", observed, style.COLORS[1]), ("permuted labels (mean)", expected, "#555555"))
        for name, counts, color in curves:
            shown = np.where(np.asarray(counts) > 0, counts, np.nan)
            marker = "." if len(thresholds) < 30 else ""
            axes.step(
                np.sort(thresholds), shown[np.argsort(thresholds)], marker=marker, color=color, label=name
            )
        if np.isfinite(cutoff):
            axes.axvline(cutoff, label=f"FDR {level:g}", **style.GUIDE)
        axes.set(xlabel=_label(label, 50), ylabel="pairs that score at least this")
        style.log_scale(axes, "y")
        axes.legend(loc="upper right")
    return figure


def p_values_against_null(p_values: np.ndarray, level: float | None = None) -> Figure:
    """Genes' p-values against uniform quantiles. `level` marks where a gene is selected."""
    observed = np.sort(p_values[~np.isnan(p_values)])
    expected = -np.log10((np.arange(len(observed)) + 0.5) / len(observed))
    # A p-value of 0 is drawn at the smallest of the others.
    observed = -np.log10(np.maximum(observed, observed[observed > 0].min(initial=0.5 / len(observed))))
    with style.new_figure(size=(3.8, 3.2)) as (figure, panels):
        axes = panels[0, 0]
        axes.plot(expected, observed, "o", color=style.COLORS[1], markersize=2, rasterized=True)
        axes.plot([0, expected[0]], [0, expected[0]], color="#555555", linewidth=0.8, label="no difference")
        if level is not None:
            axes.axhline(-np.log10(level), label="selected from here", **style.GUIDE)
        axes.set(xlabel="expected -log10 p", ylabel="observed -log10 p")
        axes.legend(loc="upper left")
    return figure
