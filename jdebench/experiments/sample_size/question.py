"""What is to be discovered, and how: data sets of any size, and the scan that is run on them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from jdebench import engine
from jdebench.contracts.pair import PairMethod
from jdebench.contracts.pair_pattern import PairPattern
from jdebench.contracts.simulator import MAX_VALUES, Dataset, Simulator
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import derive_seed, generator
from jdebench.engine.pair_run import PairRun
from jdebench.evaluation.evaluate import design_of
from jdebench.evaluation.replicate import global_generators_seeded
from jdebench.kernels import Cohort
from jdebench.simulation.conditions import CONDITION_NAMES, Conditions
from jdebench.simulation.real_matrix import read_real_matrix
from jdebench.simulation.simulate import resolve_scenario
from jdebench.simulation.switches import idle_error, idle_settings
from jdebench.simulation.validation import validated

from .pilot import Pilot

#: Below this many genes, further threads would only wait on each other.
_THREADED_GENES = 1000


def simulator_and_conditions(source: Simulator, keys: Mapping[str, Any]) -> tuple[Simulator, Conditions]:
    """The keys of `simulator`, checked. The class sizes stay open."""
    own = source.parameters
    if not {"n0", "n1"} <= own.keys() or source.level == "gene":
        raise JdebenchError(
            f"sample_size needs a simulator that plants pairs, with the class sizes n0 and n1 as parameters. "
            f"{source.name} is none. For a set of genes, sweep simulator.n0 and simulator.n1 in a study."
        )
    if keys.keys() & {"n0", "n1"}:
        raise JdebenchError("sample_size chooses the class sizes. Leave out simulator.n0 and simulator.n1.")
    if keys.get("mode", "all") != "all":
        raise JdebenchError("sample_size is about a scan of all pairs. Leave out mode.")
    distorting = {key: value for key, value in keys.items() if key in CONDITION_NAMES and key not in own}
    shaping = {key: value for key, value in keys.items() if key not in distorting}
    simulator = resolve_scenario(source, **shaping | ({"mode": "all"} if "mode" in own else {})).simulator
    conditions = Conditions.of(distorting)
    for key, switch in idle_settings(simulator, conditions).items():
        raise idle_error(f"simulator.{key}", keys[key], switch)
    return simulator, conditions


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    simulator: Simulator
    conditions: Conditions
    pilot: Pilot | None = None
    seed: int = 0
    fdr: float = 0.05
    #: None stands for the default of a scan.
    permutations: int | None = None
    strata: bool = False
    unit: bool = True
    threads: int = 1

    @property
    def is_pair_pattern(self) -> bool:
        return isinstance(self.simulator, PairPattern)

    def setting(self, key: str) -> Any:
        return self.simulator.resolved.get(key)

    def with_settings(self, **settings: Any) -> Self:
        return replace(self, simulator=self.simulator.configure(**settings))

    @property
    def largest_class(self) -> int:
        """The most samples per class that can be simulated."""
        conditions = self.conditions
        genes = (self.setting("genes") or 0) + 2 * (self.setting("nulls") or 1) + 6 * conditions.decoys
        samples = MAX_VALUES // (genes * (conditions.cells or 1))
        if path := conditions.plant_into:
            matrix = read_real_matrix(path, "plant", conditions.plant_transform, conditions.plant_floor)
            samples = min(samples, len(matrix.X))
        return samples // 2

    def draw(self, n: int, *coordinates: object) -> Dataset:
        """A data set with n samples per class. All methods get the same ones."""
        seed = derive_seed(self.seed, "sample size", n, *coordinates)
        with global_generators_seeded(seed):
            data = self.simulator.configure(n0=n, n1=n).draw(generator(seed, "simulator"))
        data = replace(validated(data, self.simulator.name), matched_null=None)
        if not len(data.true_pairs):
            raise JdebenchError(f"{self.simulator.name} planted no pairs, so there is nothing to discover.")
        if self.pilot:
            data = self.pilot.plant(generator(seed, "pilot"), data)
        return self.conditions.apply(data, seed)

    def run(
        self, method: PairMethod, data: Dataset, *coordinates: object, pairs: np.ndarray | None = None
    ) -> PairRun:
        resources = engine.Resources(self.threads if data.X.shape[1] >= _THREADED_GENES else 1)
        options = engine.Options(derive_seed(self.seed, *coordinates), pairs, resources, self.fdr)
        return engine.run(method, Cohort.of(data.X, design_of(data, self.strata, self.unit)), options)
