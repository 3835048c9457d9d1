"""Which of a scan's numbers go into each figure."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pydantic import NonNegativeInt, PositiveInt

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError
from jdebench.engine.pair_inference import PairInference
from jdebench.scanning.result import Scan

from . import figures

MAX_PANELS = 60


def _title(row: int, hit: pd.Series) -> str:
    fdr = f", FDR {hit['fdr']:.2g}" if "fdr" in hit else ""
    return f"{row + 1}. score {hit['score']:.3g}{fdr}\n{hit['pattern']}"


def plot_pairs(scan: Scan, rows: int | Sequence[int] = 6) -> Figure:
    scan.require_pairs("Scatter plots")
    rows = checked("rows", rows, PositiveInt | list[NonNegativeInt])
    wanted = list(range(min(rows, len(scan.columns))) if isinstance(rows, int) else rows)
    if max(wanted, default=0) >= len(scan.columns):
        raise JdebenchError(f"The table has rows 0 to {len(scan.columns) - 1}, not {max(wanted)}.")
    if not 0 < len(wanted) <= MAX_PANELS:
        raise JdebenchError(f"One figure holds 1 to {MAX_PANELS} pairs, not {len(wanted)}.")
    data, titles = scan.data, [_title(row, scan.table.loc[row]) for row in wanted]
    return figures.pair_scatters(
        data.cohort.X, data.cohort.y, scan.columns[wanted], data.genes, data.class_names, titles=titles
    )


def plot_heat_map(scan: Scan, genes: int = 30) -> Figure:
    scan.require_pairs("Heat maps")
    shown = pd.unique(scan.columns.ravel())[: max(checked("genes", genes, PositiveInt), 2)]
    a, b = np.triu_indices(len(shown), 1)
    scores = np.full((len(shown), len(shown)), np.nan)
    scores[a, b] = scores[b, a] = scan.run.score(np.column_stack([shown[a], shown[b]]))
    return figures.heat_map(scores, scan.data.genes[shown], scan.method.name)


def plot_null(scan: Scan) -> Figure:
    if isinstance(null := scan.inference, PairInference):
        return figures.observed_against_null(
            null.thresholds,
            null.observed,
            null.expected,
            cutoff=null.cutoff,
            label=f"{scan.method.name} score",
        )
    if null is None or not len(scan.columns):
        raise JdebenchError("This scan has no null to plot. Run it with permutations.")
    return figures.p_values_against_null(null.p_value, scan.method.settings["pfer"] / len(scan.data.genes))
