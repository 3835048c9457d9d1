"""Simulators: a function of a random generator that returns data with its truth."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

from jdebench.core.errors import JdebenchError

from .component import Component, decorator

MAX_VALUES = 200_000_000


def _existing_file(path: object) -> str:
    if not isinstance(path, str | Path):
        raise PydanticCustomError("no_path", "should be the path of a file")
    file = Path(path).expanduser().resolve()
    if not file.is_file():
        raise PydanticCustomError("no_file", "there is no file {file}", {"file": str(file)})
    return str(file)


ClassSize = Annotated[int, Field(ge=2, le=1_000_000)]
"""The annotation of a parameter that is a class size: an integer from 2 to 1,000,000."""
GeneCount = Annotated[int, Field(ge=2, le=1_000_000)]
"""The annotation of a parameter that is a number of genes: an integer from 2 to 1,000,000."""
Share = Annotated[float, Field(ge=0, le=1)]
"""The annotation of a parameter that is a number from 0 to 1."""
InputFile = Annotated[str, BeforeValidator(_existing_file)]
"""The annotation of a parameter that names an existing file."""


def check_size(samples: int, genes: int) -> None:
    """Refuse a data set that is too large to simulate. Call it before drawing.

    Args:
        samples: The number of samples in both classes together.
        genes: The number of genes.

    Raises:
        JdebenchError: If the data set would hold more than 200 million values.

    Examples:
        >>> jdebench.check_size(samples=200, genes=20_000)
    """
    if samples * genes > MAX_VALUES:
        raise JdebenchError(
            f"{samples:,} samples x {genes:,} genes is past the limit of {MAX_VALUES:,} simulated values. "
            "Ask for fewer genes or samples, and more replicates."
        )


def _no_pairs() -> np.ndarray:
    return np.empty((0, 2), np.intp)


def _no_genes() -> np.ndarray:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Simulated data with its truth. Genes are given as column indices.

    Attributes:
        X: Finite values, as samples x genes.
        y: 0 or 1 for each sample.
        true_pairs: The planted pairs. Give these, `true_genes`, or both.
        true_genes: The planted genes; by default the members of `true_pairs`.
        null_pairs: At least 100 pairs that set the threshold for power, in place of those drawn at effect 0.
        mode: "all" scores every pair, and "listed" only `true_pairs` and `null_pairs`.
        level: What was planted: "pair" (the default, if there are true pairs) or "gene".
        matched_null: In mode all, a listed data set of matched null pairs, which sets the threshold for
            power.
        decoys: Pairs that a sound method must not select, by kind.
        batch: Each sample's batch, if there are batches.
        notes: Sentences for the report.
        side_effect_pairs: Pairs that change only because the true pairs do. Selecting one is neither right
            nor wrong.
        partners_changed: Whether every other pair of a true gene is such a side effect. That is assumed where
            there are no true pairs.
        noise_genes: Columns that are independent of all others. `plant_into` puts real genes in their place.
        unit: Each sample's unit, such as the donor of a cell, if samples are not independent.
    """

    X: np.ndarray
    y: np.ndarray
    true_pairs: np.ndarray = field(default_factory=_no_pairs)
    true_genes: np.ndarray = field(default_factory=_no_genes)
    null_pairs: np.ndarray = field(default_factory=_no_pairs)
    mode: Literal["listed", "all"] = "all"
    level: Literal["pair", "gene"] = "pair"
    matched_null: "Dataset | None" = None
    decoys: Mapping[str, np.ndarray] = field(default_factory=dict)
    batch: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    side_effect_pairs: np.ndarray = field(default_factory=_no_pairs)
    partners_changed: bool = False
    noise_genes: np.ndarray = field(default_factory=_no_genes)
    unit: np.ndarray | None = None

    @property
    def side_effect_genes(self) -> np.ndarray:
        members = np.flatnonzero(np.bincount(self.side_effect_pairs.ravel()))
        return np.setdiff1d(members, self.true_genes)

    @property
    def decoy_genes(self) -> np.ndarray:
        return np.unique(np.concatenate([_no_pairs(), *self.decoys.values()]))

    def shuffled(self, rng: np.random.Generator) -> Self:
        """Put the columns in random order, so that no method can gain from the planted genes' positions.

        Args:
            rng: The simulator's generator.

        Returns:
            The same data, with its truth renumbered.

        Examples:
            >>> drawn = jdebench.Dataset(np.eye(4), [0, 0, 1, 1], true_pairs=[(0, 1)])
            >>> shuffled = drawn.shuffled(np.random.default_rng(0))
            >>> shuffled.X[:, shuffled.true_pairs[0]].sum(axis=1)
            array([1., 1., 0., 0.])
        """
        order = rng.permutation(self.X.shape[1])
        place = np.argsort(order)

        def moved(columns: np.ndarray) -> np.ndarray:
            # An empty list has no type of its own.
            return np.sort(place[np.asarray(columns, None if len(columns) else np.intp)], axis=-1)

        return replace(
            self,
            X=self.X.take(order, axis=1),
            true_pairs=moved(self.true_pairs),
            true_genes=moved(self.true_genes),
            null_pairs=moved(self.null_pairs),
            side_effect_pairs=moved(self.side_effect_pairs),
            noise_genes=moved(self.noise_genes),
            decoys={kind: moved(pairs) for kind, pairs in self.decoys.items()},
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Simulator(Component):
    #: Asks for parameters by name, before any draw. It refuses a bad combination, and may return
    #: values for those that depend on others.
    resolve: Callable[..., Mapping[str, Any] | None] | None = None
    #: The level of its data sets, if it is known before any draw.
    level: Literal["pair", "gene"] | None = None
    #: Parameters that enter a study's seeds even at their defaults. Others do so only when changed.
    always_in_seed: Sequence[str] = ()
    #: Whether the planted pairs and genes are like all others at effect 0. Those are then the null,
    #: and no data set need be drawn at effect 0.
    others_are_null: bool = False
    #: For each parameter that matters only with another: that one's name, or "NAME=VALUE".
    switches: Mapping[str, str] = field(default_factory=dict)

    INPUTS: ClassVar[frozenset[str]] = frozenset({"rng"})
    #: The OPTIONS that enter a study's seeds even at their defaults. Adding to them would change every draw.
    OPTIONS_IN_SEED: ClassVar[Sequence[str]] = ()

    @cached_property
    def resolved(self) -> dict[str, Any]:
        """The settings, checked together and completed."""
        return self.settings | dict((self.resolve and self.call({}, self.resolve)) or {})

    @property
    def null_description(self) -> str:
        """What sets the threshold for power, as a noun phrase, if that is known before any draw."""
        return "the unchanged genes, or their pairs" if self.others_are_null else ""

    def draw(self, rng: np.random.Generator) -> Dataset:
        return self.call({**self.resolved, "rng": rng})


def simulator(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a simulator of whole data sets.

    Args:
        function: It asks for `rng` and its parameters, and returns a `Dataset`.
        **traits: `others_are_null`, `switches`, `always_in_seed`, and the options that describe it in a
            paper.

    Returns:
        The simulator, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.simulator
        ... def one_link(rng, effect=0.6):
        ...     X, y = rng.standard_normal((60, 120)), [0] * 30 + [1] * 30
        ...     X[30:, 1] += effect * X[30:, 0]
        ...     return jdebench.Dataset(X, y, true_pairs=[(0, 1)]).shuffled(rng)
        >>> jdebench.simulate(one_link).X.shape
        (60, 120)
    """
    return decorator(Simulator, function, traits)
