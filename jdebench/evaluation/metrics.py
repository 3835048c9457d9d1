"""The metrics of one method on one data set, and their names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .curves import ROC_GRID, ranking_curves
from .standing import RECALL_DEPTHS, Standing, auroc, average_precision, rank_metrics, true_positive_rates

#: The level of power and of type I error.
ALPHA = 0.05
#: Fewer null scores than this place the 95th percentile too roughly.
MIN_NULL_UNITS = 100

LABELS = {
    "power": f"Power for one test at {ALPHA:g}",
    "auroc": "AUROC",
    "average_precision": "Average precision",
    "rank": "Mean rank",
    "recall": "Share among the best k",
    **{f"recall_at_{depth}": f"Share among the best {depth}" for depth in RECALL_DEPTHS},
    "selected_recall": "Share discovered",
    "precision": "Precision",
    "f1": "F1",
    "true_positives": "True positives",
    "false_positives": "False positives",
    "partial_positives": "False positives related to a planted gene",
    "side_effect_positives": "Side effects selected",
    "any_false_positive": "Family-wise error",
    "fdr": "FDR",
    "null_fdr": "FDR against the permutation null",
    "type_i_error": "Type I error",
    "permutations": "Permutations run",
    "warnings": "Warnings",
    "seconds": "Time per data set (s)",
    "startup_seconds": "Start-up time (s)",
}


def is_built_in(metric: str) -> bool:
    return metric in LABELS or metric.startswith("decoy_")


def selection_metrics(
    *, true: int, false: int, planted: int, side_effects: int | None = None, partial: int | None = None
) -> dict[str, float]:
    """From counts of selected pairs or genes. Side effects are neither true nor false.

    `partial` counts the false pairs that hold a planted gene, or the false genes in a side-effect pair.
    Permutations test whether the classes differ at all, so only the rest count against them, in `null_fdr`.
    """
    found = {
        "true_positives": true,
        "false_positives": false,
        "any_false_positive": false > 0,
        "fdr": false / max(1, true + false),
        "precision": true / max(1, true + false),
    }
    if planted:
        found |= {"selected_recall": true / planted, "f1": 2 * true / (true + false + planted)}
    if side_effects is not None:
        found["side_effect_positives"] = side_effects
    if partial is not None:
        found["partial_positives"] = partial
        found["null_fdr"] = (false - partial) / max(1, true + false + (side_effects or 0))
    return {name: float(value) for name, value in found.items()}


class Scored(NamedTuple):
    """What a user's metric sees."""

    scores: np.ndarray
    truth: np.ndarray
    #: How many pairs each score stands for.
    weights: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, truth: np.ndarray, weights: np.ndarray | None = None) -> "Scored":
        """Infinite scores, as of unranked pairs, become finite ones beyond the rest."""
        finite = scores[np.isfinite(scores)]
        beyond = 2 * np.abs(finite).max(initial=0) + 1
        return cls(scores.clip(-beyond, beyond), truth, np.ones(len(scores)) if weights is None else weights)


@dataclass
class LevelResult:
    """One method's result on one data set, for pairs or for genes."""

    metrics: dict[str, float] = field(default_factory=dict)
    #: The true positive rate at each point of ROC_GRID.
    roc: np.ndarray | None = None
    n_planted: int = 0
    n_null: int = 0
    #: By the names of `curves.GRIDS`.
    curves: dict[str, np.ndarray] = field(default_factory=dict)
    #: Whether the null scores need further data sets, which have not been scored yet.
    awaiting_null: bool = False
    #: Gives every pair's or gene's score, for a user's metric.
    scored: Callable[[], Scored] | None = None
    #: Scores behind the metrics, permuted ones too. They show a change in the method that no metric does.
    raw: list[np.ndarray] = field(default_factory=list)

    def add_separation(self, planted: Standing, decoys: Mapping[str, Standing]) -> None:
        """Add what follows from the planted scores' standing among the null scores."""
        self.n_planted, self.n_null = len(planted.above), planted.total
        if self.n_planted and self.n_null:
            self.roc = true_positive_rates(planted, ROC_GRID)
            self.metrics["auroc"] = auroc(planted)
        if self.n_null >= MIN_NULL_UNITS:
            for name, units in {"power": planted, **{f"decoy_{k}": v for k, v in decoys.items()}}.items():
                if len(units.above):
                    self.metrics[name] = float(true_positive_rates(units, np.array([ALPHA]))[0])

    def add_null(self, planted: np.ndarray, null: np.ndarray, decoys: Mapping[str, np.ndarray]) -> None:
        """As `add_separation`, from scores. NaN ranks last."""

        def standing(scores: np.ndarray) -> Standing:
            return Standing.among(np.fmax(scores, -np.inf).ravel(), np.fmax(null, -np.inf).ravel())

        self.add_separation(standing(planted), {kind: standing(part) for kind, part in decoys.items()})
        self.awaiting_null = False

    def add_ranking(self, scores: np.ndarray, everything: Standing, *, ranks: bool) -> None:
        """Add what follows from the planted scores' standing among all scores, themselves included."""
        if len(scores):
            self.metrics["average_precision"] = average_precision(scores, everything)
            self.metrics |= rank_metrics(everything) if ranks else {}
            self.curves |= ranking_curves(scores, everything)

    def add_type_i_error(self, null_p_values: np.ndarray | None) -> None:
        if null_p_values is not None and len(null_p_values):
            self.metrics["type_i_error"] = float(np.mean(null_p_values <= ALPHA))
