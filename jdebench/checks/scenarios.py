"""The built-in scenarios on which a method is tried when the user names none."""

from typing import Any

from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.simulation.simulate import Scenario, resolve_scenario

from .cases import SMALL_CLASS, CaseSpec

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

# Effects leave most methods' power well inside 0 to 1, where a change can show.
_FOR_PAIRS: list[Recipe] = [
    {"simulator": "gap", "effect": 0.2, "planted": 60},
    {"simulator": "onoff", "effect": 0.3, "planted": 60},
    {"simulator": "circular", "effect": 0.5, "planted": 60},
]
_FOR_SEARCHES: list[Recipe] = [
    {"simulator": "xor", "effect": 0.8, "mode": "all", "planted": 8, "genes": 60},
    {"simulator": "linear", "effect": 0.4, "mode": "all", "planted": 8, "genes": 60},
]
_FOR_GENES: list[Recipe] = [
    {"simulator": "gap", "effect": 0.3, "planted": 25},
    {"simulator": "simu1", "effect": 0.2, "genes": 140, "changed": 40},
    {"simulator": "hub_loss", "effect": 0.3, "genes": 140, "changed": 20},
]


def scenario_of(recipe: Recipe) -> Scenario:
    settings = dict(recipe)
    return resolve_scenario(settings.pop("simulator"), **settings)


def strong_scenarios(spec: CaseSpec) -> list[Scenario]:
    """One of each kind of signal, strong enough for any method that is meant for it."""
    return [scenario_of(recipe | {"n0": max(40, spec.n0), "n1": max(40, spec.n1)}) for recipe in _STRONG]


def baseline_recipes(method: Method, spec: CaseSpec) -> list[Recipe]:
    recipes = _FOR_GENES
    if isinstance(method, PairMethod):
        recipes = _FOR_SEARCHES if method.search else _FOR_PAIRS
    sizes = {"n0": spec.n0, "n1": spec.n1} if spec.n0 > SMALL_CLASS else {}
    return [recipe | sizes for recipe in recipes]
