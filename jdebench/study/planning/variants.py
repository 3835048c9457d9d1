"""The methods that a configuration names, with their settings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from jdebench.contracts.catalog import load_method
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError

#: In `params.NAME`, this key makes NAME an alias of a method.
ALIAS = "_method_"


class Choice(NamedTuple):
    """A method as it was asked for."""

    name: str
    #: A name that the catalogue can load, or the object itself.
    source: Any
    settings: dict[str, Any]


def listed_methods(config: Mapping[str, Any]) -> list[Any]:
    found: list[Any] = []
    for key in ("methods", "add_methods"):
        value = config[key] or []
        found += value if isinstance(value, list | tuple) else [value]
    return found


def _params(config: Mapping[str, Any]) -> Mapping[str, Mapping[str, Any]]:
    params = config["params"] or {}
    if not isinstance(params, Mapping):
        raise JdebenchError(f"params is {params!r:.60}. Write params.NAME.KEY=VALUE, where NAME is a method.")
    for name, values in params.items():
        if not isinstance(values, Mapping):
            raise JdebenchError(
                f"params.{name} is {values!r:.60}. Write params.NAME.KEY, where NAME is a method."
            )
    return params


def short_name(wanted: Any) -> str:
    return wanted.rpartition(":")[2] if isinstance(wanted, str) else load_method(wanted).name


def choices(config: Mapping[str, Any]) -> list[Choice]:
    params, found = _params(config), []
    for wanted in listed_methods(config):
        name = short_name(wanted)
        settings = {**params.get(name, {}), **(params.get(wanted, {}) if isinstance(wanted, str) else {})}
        found.append(Choice(name, settings.pop(ALIAS, wanted), {str(k): v for k, v in settings.items()}))
    return found


def configured_methods(config: Mapping[str, Any]) -> dict[str, Method]:
    """`methods` and `add_methods` by name, each with its `params`."""
    return {choice.name: load_method(choice.source, **choice.settings) for choice in choices(config)}
