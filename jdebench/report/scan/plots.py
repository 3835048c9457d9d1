"""A scan's figures, from its record or from a result in Python. Matplotlib loads only once one is drawn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError
from jdebench.scanning.result import Scan
from jdebench.scanning.saving.plot_data import PlotData, heat_map_data, null_data, scatter_data

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PANELS, MAX_HEAT_MAP_GENES = 60, 200


def _title(hit: PlotData) -> str:
    fdr = f", FDR {hit['fdr']:.2g}" if "fdr" in hit else ""
    return f"{hit['rank']:,}. score {hit['score']:.3g}{fdr}\n{hit['pattern']}"


def draw_scatters(data: PlotData) -> "Figure":
    from .figures import pair_scatters

    X, pairs = np.transpose(data["values"]), np.arange(len(data["genes"])).reshape(-1, 2)
    titles = list(map(_title, data["pairs"]))
    return pair_scatters(
        X,
        data["y"],
        pairs,
        data["genes"],
        data["classes"],
        titles=titles,
        class_sizes=data.get("class_sizes"),
    )


def draw_heat_map(data: PlotData) -> "Figure":
    from .figures import heat_map

    return heat_map(np.array(data["scores"]), data["genes"], data["label"])


def draw_null(data: PlotData) -> "Figure":
    from .figures import observed_against_null, p_values_against_null

    if "p_values" in data:
        return p_values_against_null(np.array(data["p_values"]), data["level"])
    score, observed, permuted = (np.array(data["counts"][name]) for name in ("score", "observed", "permuted"))
    return observed_against_null(
        score, observed, permuted, cutoff=data["cutoff"], level=data["level"], label=data["label"]
    )


def plot_pairs(scan: Scan, rows: int | Sequence[int] = 6) -> "Figure":
    """Draw scatter plots of pairs. It is also a method of a scan's result.

    Args:
        scan: The result of `scan`.
        rows: How many of the best pairs to draw, or a list of rows of `table`.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> result.plot_pairs([0, 7]).savefig("pairs.pdf")
    """
    scan.require_pairs("Scatter plots")
    rows = checked("rows", rows, PositiveInt | list[NonNegativeInt])
    wanted = list(range(min(rows, len(scan.columns))) if isinstance(rows, int) else rows)
    if max(wanted, default=0) >= len(scan.columns):
        raise JdebenchError(f"The table has rows 0 to {len(scan.columns) - 1}, not {max(wanted)}.")
    if not 0 < len(wanted) <= MAX_PANELS:
        raise JdebenchError(f"One figure holds 1 to {MAX_PANELS} pairs, not {len(wanted)}.")
    hits = scan.table.iloc[wanted].assign(rank=np.add(wanted, 1))
    return draw_scatters(scatter_data(scan, scan.columns[wanted], hits))


def plot_heat_map(scan: Scan, genes: int = 30) -> "Figure":
    """Draw the scores of all pairs among the best genes. It is also a method of a scan's result.

    Args:
        scan: The result of `scan`.
        genes: How many genes to draw, up to 200, in the order in which they first appear in `table`.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> figure = result.plot_heat_map(genes=10)
    """
    scan.require_pairs("Heat maps")
    genes = min(checked("genes", genes, PositiveInt), len(np.unique(scan.columns)))
    if genes > MAX_HEAT_MAP_GENES:
        raise JdebenchError(f"A heat map holds at most {MAX_HEAT_MAP_GENES} genes, not {genes:,}.")
    return draw_heat_map(heat_map_data(scan, genes))


def plot_null(scan: Scan) -> "Figure":
    """Draw the scores, or a gene method's p-values, against their null. It is also a method of the result.

    Args:
        scan: The result of `scan`.

    Returns:
        A Matplotlib figure.

    Examples:
        >>> figure = result.plot_null()
    """
    return draw_null(null_data(scan))
