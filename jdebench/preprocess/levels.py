"""Samples whose overall levels differ, which makes every pair of genes correlate."""

from typing import Literal

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError

#: Among fewer genes, what they share may be biology, and removing it would tie them to each other.
LEAST_GENES = 300
_GENES, _SAMPLES = 2000, 500
_LEAST_CORRELATION = 0.25


def level_correlation(logs: np.ndarray, least_genes: int = LEAST_GENES) -> float | None:
    """The genes' mean correlation with their sample's level, if all follow that level alike; else None.

    A biological factor moves only some genes, or moves them in both directions, so its correlations scatter.
    """
    logs = logs[:: 1 + len(logs) // _SAMPLES]
    # A gene that is mostly missing, or at a floor, cannot show a level.
    usable = np.flatnonzero((logs > np.fmin.reduce(logs, axis=0)).mean(axis=0) > 0.5)
    if len(usable) < least_genes or len(logs) < 4:
        return None
    values = logs[:, usable[:: 1 + len(usable) // _GENES]]
    values = np.nan_to_num(values - np.nanmean(values, axis=0))
    level = np.median(values, axis=1)
    level -= level.mean()
    r = level @ values / np.maximum(np.linalg.norm(level) * np.linalg.norm(values, axis=0), 1e-300)
    sampling_variance = ((1 - r**2) ** 2).mean() / (len(level) - 1)
    alike = r.var() - sampling_variance < (r.mean() / 2) ** 2
    return float(r.mean()) if alike and r.mean() >= _LEAST_CORRELATION else None


def choose_standardize(logs: np.ndarray, notes: list[str], *, auto: bool) -> Literal["arrays", "none"]:
    """Whoever names the transform gets only that, and a note."""
    if (correlation := level_correlation(logs)) is None:
        return "none"
    notes.append(
        f"The samples' overall levels differ, and all genes follow them (mean r {correlation:.2f}). "
        + ("--standardize none keeps the levels." if auto else "--standardize arrays would remove them.")
    )
    return "arrays" if auto else "none"


def standardize_arrays(values: np.ndarray, samples: pd.Index, notes: list[str]) -> np.ndarray:
    varies = np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1)
    if len(flat := samples[~varies]):
        raise JdebenchError(f"Sample {flat[0]} has one value throughout. Delete it from the sample sheet.")
    notes.append("Standardised each array to mean 0 and standard deviation 1.")
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    centred /= np.nanstd(centred, axis=1, ddof=1, keepdims=True)
    return centred
