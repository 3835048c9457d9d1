"""How well scores tell planted pairs or genes ("units" below) from the others.

Every metric follows from two counts for each planted unit: how many other units score above it, and
how many tie with it. The pair engine supplies those counts without holding all the scores.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

#: The level of power, of type I error and of the false discovery rate.
ALPHA = 0.05
#: False positive rates at which each replicate's ROC curve is kept.
ROC_GRID = np.concatenate([[0, 0.001, 0.002, 0.005], np.arange(1, 101) / 100])
#: Fewer null units than this place the 95th percentile too roughly.
MIN_NULL_UNITS = 100
RECALL_DEPTHS = (10, 100)


class Standing(NamedTuple):
    """Where each planted unit stands among `total` units."""

    above: np.ndarray
    tied: np.ndarray
    total: int

    @classmethod
    def among(cls, scores: np.ndarray, others: np.ndarray) -> Self:
        ordered = np.sort(others)
        not_above = ordered.searchsorted(scores, "right")
        return cls(len(ordered) - not_above, not_above - ordered.searchsorted(scores), len(ordered))

    def without(self, part: "Standing") -> "Standing":
        return Standing(self.above - part.above, self.tied - part.tied, self.total - part.total)

    def split(self, sizes: list[int]) -> list["Standing"]:
        ends = np.cumsum(sizes)[:-1]
        parts = zip(np.split(self.above, ends), np.split(self.tied, ends), strict=True)
        return [Standing(above, tied, self.total) for above, tied in parts]


def auroc(null: Standing) -> float:
    """The Mann-Whitney share of (planted, null) couples in the right order, a tie counting one half."""
    return 1 - float(null.above.sum() + null.tied.sum() / 2) / (null.total * len(null.above))


def true_positive_rates(null: Standing, levels: np.ndarray) -> np.ndarray:
    """The share of planted units above the null's upper `level` quantile, ties counted fractionally.

    A unit that is exchangeable with N null units takes each of N + 1 places equally often, so the quantile
    sits at place `level * (N + 1)`. Null data and constant scores then give exactly `level`; the usual
    sample quantile of 100 units would give 0.059 for 0.05.
    """
    shares = (levels[:, None] * (null.total + 1) - null.above) / (null.tied + 1)
    return shares.clip(0, 1, out=shares).sum(axis=1) / len(null.above)


def average_precision(scores: np.ndarray, everything: Standing) -> float:
    """The mean, over planted units, of the precision among all units that score at least as high."""
    planted = Standing.among(scores, scores)
    return float(((planted.above + planted.tied) / (everything.above + everything.tied)).sum()) / len(scores)


def rank_metrics(everything: Standing) -> dict[str, float]:
    """The planted units' mean mid-rank, and their share in the best few. `everything` includes them."""

    def recall(depth: int) -> float:
        return float(((depth - everything.above) / everything.tied).clip(0, 1).mean())

    return {
        "rank": float((everything.above + (everything.tied + 1) / 2).mean()),
        "recall": recall(len(everything.above)),
        **{f"recall_at_{depth}": recall(depth) for depth in RECALL_DEPTHS},
    }


def selection_metrics(*, true: int, false: int, planted: int, partial: int | None = None) -> dict[str, float]:
    """`partial` counts selected pairs that hold a planted gene but were not planted themselves."""
    found = {
        "true_positives": true,
        "false_positives": false,
        "any_false_positive": false > 0,
        "fdr": false / max(1, true + false + (partial or 0)),
    }
    if planted:
        found["selected_recall"] = true / planted
    if partial is not None:
        found["partial_positives"] = partial
    return {name: float(value) for name, value in found.items()}


@dataclass
class LevelResult:
    """One method's result on one data set, for pairs or for genes."""

    metrics: dict[str, float] = field(default_factory=dict)
    #: The true positive rate at each point of ROC_GRID.
    roc: np.ndarray | None = None
    n_planted: int = 0
    n_null: int = 0
    #: Until the null units are scored: the scores of the planted units, and of each kind of decoy.
    awaiting_null: list[list[float]] | None = None
    #: Scores behind the metrics, permuted ones too. They show a change in the method that no metric does.
    raw: list[np.ndarray] = field(default_factory=list)

    def add_separation(self, planted: Standing, decoys: Mapping[str, Standing]) -> None:
        """Add what follows from the units' standing among the null units."""
        self.n_planted, self.n_null = len(planted.above), planted.total
        if self.n_planted and self.n_null:
            self.roc = true_positive_rates(planted, ROC_GRID)
            self.metrics["auroc"] = auroc(planted)
        if self.n_null >= MIN_NULL_UNITS:
            for name, units in {"power": planted, **{f"decoy_{k}": v for k, v in decoys.items()}}.items():
                if len(units.above):
                    self.metrics[name] = float(true_positive_rates(units, np.array([ALPHA]))[0])

    def add_ranking(self, scores: np.ndarray, everything: Standing, *, ranks: bool) -> None:
        """Add what follows from the planted units' standing among all units, themselves included."""
        if len(scores):
            self.metrics["average_precision"] = average_precision(scores, everything)
            self.metrics |= rank_metrics(everything) if ranks else {}

    def add_type_i_error(self, null_p_values: np.ndarray | None) -> None:
        if null_p_values is not None and len(null_p_values):
            self.metrics["type_i_error"] = float(np.mean(null_p_values <= ALPHA))
