"""The curves that each replicate keeps. Each has a fixed grid, so that replicates can be averaged."""

from collections.abc import Callable

import numpy as np

from .standing import Standing, precisions, true_positive_rates

#: False positive rates among the null pairs or genes.
ROC_GRID = np.concatenate([[0, 0.001, 0.002, 0.005], np.arange(1, 101) / 100])
GRIDS = {
    # Precision at each recall.
    "precision_recall": np.arange(1, 51) / 50,
    # The true positive rate at each false positive rate among all other pairs or genes.
    "roc_all": 10 ** (np.arange(-40, 1) / 5),
    # The achieved FDR and the true positive rate at each nominal FDR.
    **dict.fromkeys(("fdr", "tpr"), np.array([0.01, 0.02, 0.05, 0.1, 0.2])),
}


def ranking_curves(scores: np.ndarray, everything: Standing) -> dict[str, np.ndarray]:
    """`scores` are those of the planted pairs or genes, and `everything` is their standing among all."""
    needed = np.ceil((GRIDS["precision_recall"] * len(scores)).round(9)).astype(int)
    best_first = np.argsort(-scores, kind="stable")
    others, rates = everything.without(Standing.among(scores, scores)), GRIDS["roc_all"]
    return {
        "precision_recall": precisions(scores, everything)[best_first[needed - 1]],
        # N scores cannot show a rate below 1 / (N + 1).
        "roc_all": np.where(rates * (others.total + 1) >= 1, true_positive_rates(others, rates), np.nan),
    }


def selection_curves(
    metrics_at: Callable[[float], dict[str, float]], lowest_level: float
) -> dict[str, np.ndarray]:
    """`metrics_at` gives the selection's metrics at a nominal FDR. Levels below the lowest are NaN."""
    found = [metrics_at(level) if level >= lowest_level * (1 - 1e-9) else {} for level in GRIDS["fdr"]]
    return {
        curve: np.array([metrics.get(metric, np.nan) for metrics in found])
        for curve, metric in (("fdr", "fdr"), ("tpr", "selected_recall"))
    }
