"""A user's metric: a function of one method's scores on one data set, and of the truth."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from jdebench.core.errors import JdebenchError

from .component import Component, decorator


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric(Component):
    #: The only level at which it applies; by default both.
    level: Literal["pair", "gene"] | None = None
    larger_is_better: bool = True

    INPUTS: ClassVar[frozenset[str]] = frozenset({"scores", "truth", "weights"})

    def measure(self, scores: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> float:
        value = self.call({"scores": scores.copy(), "truth": truth.copy(), "weights": weights.copy()})
        if np.ndim(value) or np.asarray(value).dtype.kind not in "fiub" or not math.isfinite(value):
            raise JdebenchError(
                f"The metric {self.name} returned {value!r:.60}. It must return one finite number."
            )
        return float(value)


def metric(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a metric of one method on one replicate.

    Args:
        function: It asks for `scores` and `truth`, which have a value for each pair or gene, and returns one
            number. One that also asks for `weights` works among any number of pairs: each score stands for
            that many.
        **traits: `label`, `level` ("pair" or "gene"; by default both) and `larger_is_better`.

    Returns:
        The metric, for a study's key `metrics`.

    Examples:
        >>> @jdebench.metric(label="Best pair is planted")
        ... def best_is_true(scores, truth):
        ...     return truth[scores.argmax()]
    """
    return decorator(Metric, function, traits)
