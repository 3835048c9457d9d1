"""Values for each parameter of a method, away from the ones that it has."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

from jdebench.contracts.component import checked
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError

Variation = dict[str, Any]

_MOST_CHOICES = 6


def label(variation: Variation) -> str:
    return ", ".join(f"{key}={value}" for key, value in variation.items())


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _proposals(value: Any, annotation: Any) -> list[list[Any]]:
    """Lists of values, of which the first that the parameter accepts is taken."""
    named = [[choice] for choice in _choices(annotation)[:_MOST_CHOICES]]
    if isinstance(value, bool):
        return [[not value]]
    if isinstance(value, int):
        # A small limit on a count, such as of iterations, shows what happens when it is reached.
        lower = [min(value // 2, 3), value - 1] if value > 0 else []
        return [*named, lower, [value + 1 + abs(value) // 4, value + 1]]
    if isinstance(value, float):
        smaller, larger = ([float(f"{value * k:.3g}") for k in ks] for ks in ((0.4, 0.9), (1.7, 1.2, 1.02)))
        return [*named, smaller, larger] if value else [*named, [0.3, 0.03]]
    return [*named, [0.3, 3, True]] if value is None and annotation is not Any else named


def _values(value: Any, annotation: Any) -> Iterator[Any]:
    for proposals in _proposals(value, annotation):
        for proposal in proposals:
            with suppress(JdebenchError):
                if checked("", proposal, annotation) != value:
                    yield proposal
                    break


def own_parameters(method: Method) -> list[str]:
    """Those that the method's own code reads."""
    return [name for name in method.parameters if method.asks_for(name)]


def variations_of(method: Method, known: list[Variation]) -> list[Variation]:
    """The `known` ones that still apply, and new ones for the parameters that they leave out."""
    kept = [variation for variation in known if variation.keys() <= method.parameters.keys()]
    return kept + [
        {name: value}
        for name in own_parameters(method)
        if not any(name in variation for variation in kept)
        for value in _values(method.settings[name], method.parameters[name].annotation)
    ]


def never_varied(method: Method, variations: list[Variation]) -> list[str]:
    return [
        name
        for name in own_parameters(method)
        if len(_choices(method.parameters[name].annotation)) != 1
        if not any(name in variation for variation in variations)
    ]
