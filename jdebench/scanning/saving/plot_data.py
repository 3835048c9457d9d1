"""The numbers in a scan's figures, as plain lists, so that a record can hold them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import generator
from jdebench.engine.pair_inference import PairInference
from jdebench.scanning.result import Scan

PlotData = Mapping[str, Any]
#: More points of a class would hide each other, and make the files large and slow.
MOST_POINTS = 2500


def _plotted_samples(design: Design) -> np.ndarray:
    shuffled = generator("scatter").permutation(design.name_order)
    return np.sort(np.concatenate([shuffled[design.y[shuffled] == label][:MOST_POINTS] for label in (0, 1)]))


def scatter_data(scan: Scan, pairs: np.ndarray, rows: pd.DataFrame) -> PlotData:
    """The user's values of these pairs, never normal scores. `rows` describes them, and has their `rank`."""
    cohort = scan.data.cohort
    samples = _plotted_samples(cohort.design)
    return {
        "genes": list(map(str, scan.data.genes[pairs.ravel()])),
        "values": cohort.X[np.ix_(samples, pairs.ravel())].T.tolist(),
        "y": cohort.y[samples].tolist(),
        "class_sizes": cohort.class_sizes,
        "classes": scan.data.class_names,
        "pairs": rows.filter(["rank", "score", "fdr", "pattern"]).to_dict("records"),
    }


def heat_map_data(scan: Scan, genes: int = 30) -> PlotData:
    """The scores of all pairs among the first genes to appear in the table."""
    shown = pd.unique(scan.columns.ravel())[: max(genes, 2)]
    a, b = np.triu_indices(len(shown), 1)
    scores = np.full((len(shown), len(shown)), np.nan)
    scores[a, b] = scores[b, a] = scan.run.score(np.column_stack([shown[a], shown[b]]))
    return {
        "genes": list(map(str, scan.data.genes[shown])),
        "scores": scores.tolist(),
        "label": scan.method.name,
    }


def null_data(scan: Scan) -> PlotData:
    """How many pairs reach each score, observed and permuted; or the p-values of a gene method."""
    if isinstance(null := scan.inference, PairInference):
        counts = {"score": null.thresholds, "observed": null.observed, "permuted": null.expected}
        return {
            "counts": {name: values.tolist() for name, values in counts.items()},
            "cutoff": null.cutoff,
            "level": null.level,
            "label": f"{scan.method.name} score",
        }
    if null is None:
        raise JdebenchError("This scan has no null to plot. Run it with permutations.")
    return {"p_values": null.p_value.tolist(), "level": scan.level}
