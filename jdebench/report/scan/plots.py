"""Which of a scan's numbers go into each figure. Matplotlib loads only once one is drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt, PositiveInt

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError
from jdebench.engine.pair_inference import PairInference
from jdebench.scanning.result import Scan

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PANELS = 60


def _title(row: int, hit: pd.Series) -> str:
    fdr = f", FDR {hit['fdr']:.2g}" if "fdr" in hit else ""
    return f"{row + 1}. score {hit['score']:.3g}{fdr}\n{hit['pattern']}"


def plot_pairs(scan: Scan, rows: int | Sequence[int] = 6) -> "Figure":
    """Scatter plots of the best pairs, or of the pairs in these rows of `table`."""
    from .figures import pair_scatters

    scan.require_pairs("Scatter plots")
    rows = checked("rows", rows, PositiveInt | list[NonNegativeInt])
    wanted = list(range(min(rows, len(scan.columns))) if isinstance(rows, int) else rows)
    if max(wanted, default=0) >= len(scan.columns):
        raise JdebenchError(f"The table has rows 0 to {len(scan.columns) - 1}, not {max(wanted)}.")
    if not 0 < len(wanted) <= MAX_PANELS:
        raise JdebenchError(f"One figure holds 1 to {MAX_PANELS} pairs, not {len(wanted)}.")
    data, titles = scan.data, [_title(row, scan.table.loc[row]) for row in wanted]
    return pair_scatters(
        data.cohort.X, data.cohort.y, scan.columns[wanted], data.genes, data.class_names, titles=titles
    )


def plot_heat_map(scan: Scan, genes: int = 30) -> "Figure":
    """The scores of all pairs among the first genes to appear in `table`."""
    from .figures import heat_map

    scan.require_pairs("Heat maps")
    shown = pd.unique(scan.columns.ravel())[: max(checked("genes", genes, PositiveInt), 2)]
    a, b = np.triu_indices(len(shown), 1)
    scores = np.full((len(shown), len(shown)), np.nan)
    scores[a, b] = scores[b, a] = scan.run.score(np.column_stack([shown[a], shown[b]]))
    return heat_map(scores, scan.data.genes[shown], scan.method.name)


def plot_null(scan: Scan) -> "Figure":
    """The observed scores, or a gene method's p-values, against those of no class difference."""
    from .figures import observed_against_null, p_values_against_null

    if isinstance(null := scan.inference, PairInference):
        return observed_against_null(
            null.thresholds,
            null.observed,
            null.expected,
            cutoff=null.cutoff,
            label=f"{scan.method.name} score",
        )
    if null is None or not len(scan.columns):
        raise JdebenchError("This scan has no null to plot. Run it with permutations.")
    return p_values_against_null(null.p_value, scan.method.settings["pfer"] / len(scan.data.genes))
