"""Simulators: a function of a random generator that returns data with its truth."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Literal

import numpy as np

from .component import Component, decorator


def _no_pairs() -> np.ndarray:
    return np.empty((0, 2), np.intp)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Simulated data. Truth is given as column indices."""

    X: np.ndarray
    y: np.ndarray
    true_pairs: np.ndarray = field(default_factory=_no_pairs)
    #: Defaults to the members of `true_pairs`.
    true_genes: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    #: Pairs from the matched null.
    null_pairs: np.ndarray = field(default_factory=_no_pairs)
    #: "listed": score `true_pairs` and `null_pairs`. "all": score every pair.
    mode: Literal["listed", "all"] = "all"
    #: What was planted: pairs, or a set of genes.
    level: Literal["pair", "gene"] = "pair"
    #: In mode all, a listed data set of matched null pairs alone, which sets the bar for power.
    matched_null: "Dataset | None" = None
    #: Each sample's batch, if there are batches.
    batch: np.ndarray | None = None
    #: What a reader of the report must know about this data.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Simulator(Component):
    INPUTS: ClassVar[frozenset[str]] = frozenset({"rng"})


def simulator(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a simulator: it asks for `rng` and its parameters, and returns a `Dataset`."""
    return decorator(partial(Simulator, **traits), function)
