"""Figures 5 and 6 of Dettling et al. 2005: the permutation tails, and one score against another."""

from collections.abc import Mapping

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from jdebench.report import style


def permutation_tails(tails: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """For each method, its null tail and the scores of its best pairs."""
    with style.new_panels(len(tails), 2, each=(style.COLUMN_WIDTH, 2.3)) as (figure, panels):
        for axes, (name, (tail, best)) in zip(panels, tails.items(), strict=True):
            counts, edges = np.histogram(tail[np.isfinite(tail)], 40)
            axes.stairs(counts, edges, fill=True, color="#999999")
            for score in best[np.isfinite(best)]:
                axes.axvline(score, color=style.method_style(name).color, linestyle="--", linewidth=0.8)
            axes.set(title=name, xlabel="Score", ylabel="Null scores")
    return figure


def score_densities(scores: Mapping[tuple[str, str], tuple[np.ndarray, np.ndarray]]) -> Figure:
    """For each two methods, their counts on a grid (first method along x) and the grid's extent."""
    with style.new_panels(len(scores), 2, each=(style.COLUMN_WIDTH, 3.0)) as (figure, panels):
        for axes, (title, (counts, extent)) in zip(panels, scores.items(), strict=True):
            shown = np.ma.masked_equal(counts.T, 0)
            # The fourth root keeps the few pairs with high scores visible beside the bulk.
            norm = PowerNorm(0.25, vmin=0)
            axes.imshow(shown, origin="lower", extent=extent, aspect="auto", cmap="cividis_r", norm=norm)
            axes.set(xlabel=title[0], ylabel=title[1])
    return figure
