"""The built-in scenarios on which a method is tried when the user names none."""

from typing import Any

from jdebench.simulation.simulate import Scenario, resolve_scenario

from .cases import CaseSpec

Recipe = dict[str, Any]

_STRONG: list[Recipe] = [
    {"simulator": "gap", "effect": 0.5},
    {"simulator": "substitution", "effect": 0.5},
    {"simulator": "onoff", "effect": 0.5},
    {"simulator": "xor"},
    {"simulator": "circular"},
    {"simulator": "vshape"},
    {"simulator": "simu1", "effect": 0.6, "genes": 48, "changed": 16},
    {"simulator": "hub_loss", "genes": 48, "changed": 8},
]


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def scenario_of(recipe: Recipe) -> Scenario:
    settings = dict(recipe)
    return resolve_scenario(settings.pop("simulator"), **settings)


def strong_scenarios(spec: CaseSpec) -> list[Scenario]:
    """One of each kind of signal, strong enough for any method that is meant for it."""
    return [scenario_of(recipe | {"n0": max(40, spec.n0), "n1": max(40, spec.n1)}) for recipe in _STRONG]
