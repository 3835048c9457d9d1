"""A scenario is a simulator with its resolved parameters and conditions. A seed draws one data set."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jdebench.contracts.catalog import load_simulator
from jdebench.contracts.component import checked
from jdebench.contracts.simulator import Dataset, Simulator
from jdebench.core.errors import unknown_name
from jdebench.core.seeds import generator

from .conditions import CONDITION_NAMES, Conditions
from .switches import idle_error, idle_settings
from .validation import validated


def _plain(settings: Mapping[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(settings, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v)))


@dataclass(frozen=True, eq=False)
class Scenario:
    simulator: Simulator
    conditions: Conditions

    @property
    def name(self) -> str:
        return self.simulator.name

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every parameter, and of the conditions that differ from their defaults."""
        return _plain(self.simulator.resolved | self.conditions.changed())

    @property
    def seed_coordinates(self) -> dict[str, Any]:
        """The settings that decide a study's seeds and this scenario's id.

        A parameter at its default is left out, whatever `resolve` makes of it, so adding one changes no draw.
        """
        simulator = self.simulator
        defaults = _plain({key: simulator.parameters[key].default for key in simulator.chosen})
        changed = {key: value for key, value in _plain(simulator.chosen).items() if value != defaults[key]}
        always = {}
        for key in (*simulator.OPTIONS_IN_SEED, *simulator.always_in_seed):
            if key not in simulator.resolved:
                raise unknown_name(f"parameter in always_in_seed of {self.name}:", key, simulator.resolved)
            always[key] = simulator.resolved[key]
        return _plain(changed | always | self.conditions.changed())

    def draw(self, seed: int) -> Dataset:
        data = validated(self.simulator.draw(generator(seed, "simulator")), self.name)
        return self.conditions.apply(data, seed)


def resolve_scenario(simulator: str | Simulator, /, **parameters: Any) -> Scenario:
    """Check every name, range and size, and draw nothing. A simulator's own parameter hides a condition."""
    loaded = load_simulator(simulator)
    own = loaded.parameters
    for key in parameters:
        if key not in own and key not in CONDITION_NAMES:
            raise unknown_name(f"{loaded.name} parameter", key, {*own, *CONDITION_NAMES})
    loaded = loaded.configure(**{key: value for key, value in parameters.items() if key in own})
    conditions = Conditions.of({key: value for key, value in parameters.items() if key not in own})
    conditions.check_fit(loaded)
    return Scenario(loaded, conditions)


def simulate(simulator: str | Simulator, /, seed: int = 0, **parameters: Any) -> Dataset:
    """Draw one data set from a simulator.

    Args:
        simulator: A built-in name, `path/file.py:name`, or a decorated function.
        seed: One seed gives the same underlying data with and without a condition.
        **parameters: The simulator's parameters, and any conditions.

    Returns:
        The data with its truth.

    Examples:
        >>> data = jdebench.simulate("gap", seed=1, effect=0.4, heavy_tails=5)
        >>> data.X.shape, data.true_pairs.shape
        ((62, 400), (100, 2))
    """
    scenario = resolve_scenario(simulator, **parameters)
    for key, switch in idle_settings(scenario.simulator, scenario.conditions).items():
        raise idle_error(key, scenario.settings[key], switch)
    return scenario.draw(checked("seed", seed, int))
