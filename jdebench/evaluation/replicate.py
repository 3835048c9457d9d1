"""One replicate: a data set drawn from its seed, on which any number of methods can be evaluated."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Self

import numpy as np

from jdebench import engine
from jdebench.contracts.method import Method
from jdebench.contracts.simulator import Dataset
from jdebench.core.seeds import derive_seed
from jdebench.simulation.simulate import Scenario

from .evaluate import Evaluation, design_of, evaluate
from .genes import score_null_genes
from .metrics import LevelResult


def replicate_seed(root: int, simulator: str, coordinates: Mapping[str, Any], number: int) -> int:
    """The seed of a study's replicate, from its scenario's `seed_coordinates`."""
    # Only a file's name counts, so that the numbers survive a move.
    named = {key: PurePath(v).name if isinstance(v, str) else v for key, v in coordinates.items()}
    return derive_seed(root, simulator, named, number)


@contextmanager
def _global_generators_seeded(seed: int) -> Iterator[None]:
    """A plugin that draws from the global generators instead of its `rng` is then repeatable too."""
    numpy_state, python_state = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed % 2**32)  # noqa: NPY002
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)  # noqa: NPY002
        random.setstate(python_state)


@dataclass(frozen=True)
class Replicate:
    data: Dataset
    seed: int

    @classmethod
    def draw(cls, scenario: Scenario, seed: int) -> Self:
        with _global_generators_seeded(seed):
            return cls(scenario.draw(seed), seed)

    def _seed_of(self, method: Method) -> int:
        # Its settings are no part of its seed, so that a sweep over them shares folds and permutations.
        return derive_seed(self.seed, method.name)

    def evaluate(self, method: Method, *, seed: int | None = None, **options: Any) -> Evaluation:
        """`options` are those of `evaluate`. By default the method's seed follows from the replicate's."""
        seed = self._seed_of(method) if seed is None else seed
        with _global_generators_seeded(seed):
            return evaluate(method, self.data, seed=seed, **options)

    def score_null_genes(self, method: Method, genes: LevelResult, *, strata: bool, threads: int) -> None:
        """Complete the gene level of an evaluation that was made with `genes=False`."""
        options = engine.Options(self._seed_of(method), resources=engine.Resources(threads))
        with _global_generators_seeded(options.seed):
            score_null_genes(genes, method, self.data, design_of(self.data, strata), options)
