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
GeneCount = Annotated[int, Field(ge=2, le=1_000_000)]
Share = Annotated[float, Field(ge=0, le=1)]
InputFile = Annotated[str, BeforeValidator(_existing_file)]


def check_size(samples: int, genes: int) -> None:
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
    """Simulated data. Truth is given as column indices."""

    X: np.ndarray
    y: np.ndarray
    true_pairs: np.ndarray = field(default_factory=_no_pairs)
    #: Defaults to the members of `true_pairs`.
    true_genes: np.ndarray = field(default_factory=_no_genes)
    #: Pairs from the matched null.
    null_pairs: np.ndarray = field(default_factory=_no_pairs)
    #: "listed": score `true_pairs` and `null_pairs`. "all": score every pair.
    mode: Literal["listed", "all"] = "all"
    #: What was planted: pairs, or a set of genes.
    level: Literal["pair", "gene"] = "pair"
    #: In mode all, a listed data set of matched null pairs alone, which sets the threshold for power.
    matched_null: "Dataset | None" = None
    #: Pairs that a sound method must not call, by kind.
    decoys: Mapping[str, np.ndarray] = field(default_factory=dict)
    #: Each sample's batch, if there are batches.
    batch: np.ndarray | None = None
    #: What a reader of the report must know about this data.
    notes: tuple[str, ...] = ()
    #: Pairs that change only because the true pairs do. Selecting one is neither right nor wrong.
    side_effect_pairs: np.ndarray = field(default_factory=_no_pairs)
    #: Whether every other pair of a true gene is such a side effect.
    partners_changed: bool = False
    #: Columns that are independent of all others. `plant_into` puts real genes in their place.
    noise_genes: np.ndarray = field(default_factory=_no_genes)
    #: Each sample's unit, such as the donor of a cell, if samples are not independent.
    unit: np.ndarray | None = None

    @property
    def side_effect_genes(self) -> np.ndarray:
        members = np.flatnonzero(np.bincount(self.side_effect_pairs.ravel()))
        return np.setdiff1d(members, self.true_genes)

    @property
    def decoy_genes(self) -> np.ndarray:
        return np.unique(np.concatenate([_no_pairs(), *self.decoys.values()]))

    def shuffled(self, rng: np.random.Generator) -> Self:
        """The same data with its columns in random order, so that position never tells the truth."""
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
    #: Whether the planted pairs and genes are like all others at effect 0. Those are then the null units,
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
    def null_units(self) -> str:
        """What sets the threshold for power, as a noun phrase, if that is known before any draw."""
        return "the unchanged genes, or their pairs" if self.others_are_null else ""

    def draw(self, rng: np.random.Generator) -> Dataset:
        return self.call({**self.resolved, "rng": rng})


def simulator(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a simulator: it asks for `rng` and its parameters, and returns a `Dataset`."""
    return decorator(Simulator, function, traits)
