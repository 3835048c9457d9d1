"""One replicate: a data set drawn from its seed, on which any number of methods can be evaluated."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, Self

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import derive_seed
from jdebench.simulation.simulate import Scenario

from .evaluate import Evaluation, design_of, evaluate
from .genes import score_null_genes
from .metrics import LevelResult
from .nulls import NullDraws


def replicate_seed(root: int, simulator: str, coordinates: Mapping[str, Any], number: int) -> int:
    """The seed of a study's replicate, from its scenario's `seed_coordinates`."""
    # Only a file's name counts, so that the numbers survive a move.
    named = {key: PurePath(v).name if isinstance(v, str) else v for key, v in coordinates.items()}
    return derive_seed(root, simulator, named, number)


@contextmanager
def global_generators_seeded(seed: int) -> Iterator[None]:
    """A plugin that draws from the global generators instead of its `rng` is then repeatable too."""
    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed % 2**32)  # noqa: NPY002
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


def _drawn(scenario: Scenario, seed: int) -> Dataset:
    with global_generators_seeded(seed):
        return scenario.draw(seed)


def _draws_at_effect_0(scenario: Scenario, seed: int) -> NullDraws | None:
    """None if the simulator has no `effect`, or refuses an effect of 0."""
    try:
        at_0 = replace(scenario, simulator=scenario.simulator.configure(effect=0))
        return NullDraws(lambda number: _drawn(at_0, derive_seed(seed, "effect 0", number)))
    except JdebenchError:
        return None


@dataclass(frozen=True)
class Replicate:
    data: Dataset
    seed: int
    #: What the null pairs or genes are, as a noun phrase for the report.
    null: str = ""
    draws: NullDraws | None = None

    @classmethod
    def draw(cls, scenario: Scenario, seed: int) -> Self:
        data = _drawn(scenario, seed)
        if scenario.simulator.null_description:
            return cls(data, seed, scenario.simulator.null_description)
        if data.mode == "listed" or data.matched_null:
            return cls(data, seed, "the null pairs that the simulator supplied")
        draws = _draws_at_effect_0(scenario, seed)
        if len(data.null_pairs):
            return cls(data, seed, "the null pairs that the simulator supplied", draws)
        if draws:
            return cls(data, seed, "the same pairs or genes in data sets drawn at effect 0", draws)
        note = (
            f"{scenario.name} cannot be drawn at effect=0 and lists no null pairs, so its null is not "
            "matched. Power and AUROC compare the planted pairs or genes with all others, and can be high "
            "even if the classes do not differ."
        )
        return cls(replace(data, notes=(*data.notes, note)), seed, "the other pairs or genes, unmatched")

    def _seed_of(self, method: Method) -> int:
        # Its settings are no part of its seed, so that a sweep over them shares folds and permutations.
        return derive_seed(self.seed, method.name)

    def evaluate(self, method: Method, *, seed: int | None = None, **options: Any) -> Evaluation:
        """`options` are those of `evaluate`. By default the method's seed follows from the replicate's."""
        seed = self._seed_of(method) if seed is None else seed
        with global_generators_seeded(seed):
            return evaluate(method, self.data, seed=seed, draws=self.draws, **options)

    def score_null_genes(
        self, method: Method, genes: LevelResult, *, strata: bool, unit: bool, threads: int
    ) -> None:
        """Complete the gene level of an evaluation that was made with `genes=False`."""
        options = engine.Options(self._seed_of(method), resources=engine.Resources(threads))
        with global_generators_seeded(options.seed):
            score_null_genes(
                genes, method, self.data, design_of(self.data, strata, unit), options, self.draws
            )
