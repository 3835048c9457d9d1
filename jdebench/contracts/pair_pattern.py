"""Pair patterns: the model of one pair, which this module lays out as a whole data set.

A data set holds planted pairs, null pairs and independent N(0,1) genes, in shuffled columns. In mode
listed the planted and the null pairs are scored. In mode all every pair is, and the null pairs stand in a
data set of their own, so that they set the threshold for power without being among those pairs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from jdebench.core.errors import JdebenchError

from .component import Parameter, decorator
from .simulator import ClassSize, Dataset, GeneCount, Simulator, check_size

PLANTED_BY_MODE = {"listed": 100, "all": 1}
GENES_IN_MODE_ALL = 200


def _adjacent_pairs(count: int, first_pair: int = 0) -> np.ndarray:
    return np.arange(2 * first_pair, 2 * (first_pair + count)).reshape(count, 2)


@dataclass(frozen=True, eq=False, kw_only=True)
class PairPattern(Simulator):
    INPUTS: ClassVar[frozenset[str]] = frozenset({"rng", "y", "count"})
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {
        "n0": Parameter(ClassSize, 40),
        "n1": Parameter(ClassSize, 40),
        "mode": Parameter(Literal["listed", "all"], "listed"),
        "planted": Parameter(Annotated[int, Field(ge=1)] | None, None),
        # Fewer would leave the 95th percentile, and so the power, to a handful of values.
        "nulls": Parameter(Annotated[int, Field(ge=100)], 100),
        "genes": Parameter(GeneCount | None, None),
        "null": Parameter(Literal["matched", "margins"], "matched"),
    }
    OPTIONS_IN_SEED: ClassVar[Sequence[str]] = ("n0", "n1", "mode", "planted", "nulls", "genes", "null")

    @cached_property
    def resolved(self) -> dict[str, Any]:
        if not self.asks_for("effect"):
            raise JdebenchError(f"{self.name} needs a parameter `effect`: effect=0 draws its null pairs.")
        settings = super().resolved
        listed = settings["mode"] == "listed"
        planted = settings["planted"] or PLANTED_BY_MODE[settings["mode"]]
        needed = 2 * (planted + listed * settings["nulls"])
        genes = settings["genes"] or (needed if listed else max(needed, GENES_IN_MODE_ALL))
        if genes < needed:
            raise JdebenchError(
                f"{self.name}: genes is {genes}, but its pairs alone take {needed}. "
                "Raise genes, lower planted, or set mode=all, where the null pairs take none."
            )
        check_size(settings["n0"] + settings["n1"], genes + (not listed) * 2 * settings["nulls"])
        return settings | {"planted": planted, "genes": genes}

    @property
    def null_description(self) -> str:
        if self.resolved["null"] == "margins":
            return "planted pairs with one gene shuffled within each class"
        return "matched null pairs, drawn from the same model at effect 0"

    def _pairs(self, rng: np.random.Generator, y: np.ndarray, count: int, effect: float) -> np.ndarray:
        inputs = {**self.resolved, "rng": rng, "y": y.copy(), "count": count, "effect": effect}
        values = self.call(inputs)
        if not isinstance(values, np.ndarray) or values.shape != (len(y), count, 2):
            raise JdebenchError(
                f"{self.name} returned {getattr(values, 'shape', type(values).__name__)}, but a pair "
                f"pattern returns an array of shape (len(y), count, 2), here {(len(y), count, 2)}."
            )
        return values

    def _null_pairs(self, rng: np.random.Generator, y: np.ndarray) -> np.ndarray:
        if self.resolved["null"] == "matched":
            return self._pairs(rng, y, self.resolved["nulls"], 0.0)
        values = self._pairs(rng, y, self.resolved["nulls"], self.resolved["effect"]).copy()
        for label in (0, 1):
            values[y == label, :, 1] = rng.permuted(values[y == label, :, 1], axis=0)
        return values

    def draw(self, rng: np.random.Generator) -> Dataset:
        settings = self.resolved
        n_planted, n_nulls = settings["planted"], settings["nulls"]
        y = np.repeat([0, 1], [settings["n0"], settings["n1"]])
        columns = [self._pairs(rng, y, n_planted, settings["effect"]).reshape(len(y), -1)]
        nulls = self._null_pairs(rng, y).reshape(len(y), -1)
        if settings["mode"] == "listed":
            columns.append(nulls)
        noise = np.arange(sum(part.shape[1] for part in columns), settings["genes"])
        columns.append(rng.standard_normal((len(y), len(noise))))
        data = Dataset(
            np.hstack(columns), y, _adjacent_pairs(n_planted), mode=settings["mode"], noise_genes=noise
        )
        if settings["mode"] == "listed":
            return replace(data, null_pairs=_adjacent_pairs(n_nulls, n_planted)).shuffled(rng)
        apart = Dataset(nulls, y, null_pairs=_adjacent_pairs(n_nulls), mode="listed")
        return replace(data, matched_null=apart.shuffled(rng)).shuffled(rng)


def pair_pattern(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a simulator by the model of one pair.

    Args:
        function: It asks for `rng`, the labels `y`, a `count` of pairs, `effect` and any other parameters,
            and returns an array of shape (samples, count, 2). At `effect=0` the classes must not differ.
        **traits: Those of `simulator`, and defaults for `n0`, `n1`, `mode`, `planted`, `nulls`, `genes` and
            `null`.

    Returns:
        The simulator, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.pair_pattern(n0=30, n1=30)
        ... def coupled(rng, y, count, effect=0.5):
        ...     pairs = rng.standard_normal((len(y), count, 2))
        ...     pairs[y == 1, :, 1] += effect * pairs[y == 1, :, 0]
        ...     return pairs
        >>> jdebench.simulate(coupled, planted=10).X.shape
        (60, 220)
    """
    return decorator(PairPattern, function, traits)
