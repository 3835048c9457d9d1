"""The curves of a record, averaged over replicates at each point of their grids."""

from typing import Literal

import numpy as np
import pandas as pd

from jdebench.evaluation.curves import GRIDS, ROC_GRID

from .record import StudyRecord

_KEYS = ["scenario", "variant", "level", "mode"]


def _averaged(rows: pd.DataFrame, column: str, grid: np.ndarray) -> pd.DataFrame:
    rows = rows.sort_values("replicate", kind="stable").reset_index(drop=True)
    curves = pd.DataFrame(np.array(list(rows[column]), float).reshape(len(rows), len(grid)))
    grouped = curves.groupby([rows[key] for key in _KEYS], sort=False, observed=True)
    cells = grouped.size().index.to_frame(index=False)
    found = cells.loc[cells.index.repeat(len(grid))].assign(
        x=np.tile(grid, len(cells)),
        estimate=grouped.mean().to_numpy().ravel(),
        mcse=(grouped.std() / np.sqrt(grouped.count())).to_numpy().ravel(),
        replicates=grouped.count().to_numpy().ravel(),
    )
    return found[found["replicates"] > 0].reset_index(drop=True)


def mean_curves(
    record: StudyRecord, kind: Literal["precision_recall", "roc_all", "fdr", "tpr"]
) -> pd.DataFrame:
    """Average the replicates' curves at each point.

    Args:
        record: A study's record. One of version 0.1.0 has none of these curves.
        kind: "precision_recall" is the precision at recall x = 0.02, 0.04, ..., 1. "roc_all" is the true
            positive rate at a false positive rate x among all other pairs or genes, at five rates a decade
            from 1 down to 1e-8, or to one in all. "fdr" and "tpr" are what a selection at nominal FDR x
            achieves.

    Returns:
        A row for each scenario, variant, level and `x` that the data resolve, with `estimate` and `mcse`.

    Examples:
        >>> mean_curves(study.record, "precision_recall")["x"].nunique()
        50
    """
    return _averaged(record.curves[record.curves["curve"] == kind], "values", GRIDS[kind])


def mean_fdr_tpr(record: StudyRecord) -> pd.DataFrame:
    """Average what the selections achieve at nominal FDR 0.01, 0.02, 0.05, 0.1 and 0.2.

    Args:
        record: A study's record.

    Returns:
        A row for each scenario, variant, level and `nominal` FDR that the permutations resolve, with the
        achieved `fdr` and the true positive rate `tpr`.

    Examples:
        >>> mean_fdr_tpr(study.record)["nominal"].unique().tolist()
        [0.05, 0.1, 0.2]
    """
    fdr, tpr = (
        mean_curves(record, kind).rename(columns={"x": "nominal", "estimate": kind, "mcse": f"{kind}_mcse"})
        for kind in ("fdr", "tpr")
    )
    rows = fdr.drop(columns="replicates").join(tpr.set_index([*_KEYS, "nominal"]), on=[*_KEYS, "nominal"])
    return rows.reset_index(drop=True)


def mean_roc(record: StudyRecord) -> pd.DataFrame:
    """Average the ROC curves against the null pairs or genes.

    Args:
        record: A study's record.

    Returns:
        A row for each scenario, variant, level and false positive rate `fpr`, with `tpr` and its `mcse`.

    Examples:
        >>> float(mean_roc(study.record).query("fpr == 1")["tpr"].min())
        1.0
    """
    rows = _averaged(record.roc, "tpr", ROC_GRID).rename(columns={"x": "fpr", "estimate": "tpr"})
    return rows[[*_KEYS, "replicates", "fpr", "tpr", "mcse"]]
