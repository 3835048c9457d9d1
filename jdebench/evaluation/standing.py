"""Where the scores of planted pairs or genes stand among others.

Every metric of a ranking follows from two counts for each planted unit: how many other units score above
it, and how many tie with it. The pair engine supplies those counts without holding all the scores.
"""

from typing import NamedTuple, Self

import numpy as np

RECALL_DEPTHS = (10, 100)


class Standing(NamedTuple):
    """Where each planted score stands among `total` scores."""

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
    """The share of planted scores above the null's upper `level` quantile, ties counted fractionally.

    A unit that is exchangeable with N null units takes each of N + 1 places equally often, so the quantile
    sits at place `level * (N + 1)`. Null data and constant scores then give exactly `level`; the usual
    sample quantile of 100 units would give 0.059 for 0.05.
    """
    shares = (levels[:, None] * (null.total + 1) - null.above) / (null.tied + 1)
    return shares.clip(0, 1, out=shares).sum(axis=1) / len(null.above)


def precisions(scores: np.ndarray, everything: Standing) -> np.ndarray:
    """For each planted score, the planted share of all scores that are at least as high."""
    planted = Standing.among(scores, scores)
    return (planted.above + planted.tied) / (everything.above + everything.tied)


def average_precision(scores: np.ndarray, everything: Standing) -> float:
    return float(precisions(scores, everything).sum()) / len(scores)


def rank_metrics(everything: Standing) -> dict[str, float]:
    """The planted scores' mean mid-rank, and their share in the best few. `everything` includes them."""

    def recall(depth: int) -> float:
        return float(((depth - everything.above) / everything.tied).clip(0, 1).mean())

    return {
        "rank": float((everything.above + (everything.tied + 1) / 2).mean()),
        "recall": recall(len(everything.above)),
        **{f"recall_at_{depth}": recall(depth) for depth in RECALL_DEPTHS},
    }
