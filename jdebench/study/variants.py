"""The methods that a configuration names, with their settings, and a label for each variant."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jdebench.contracts.catalog import load_method
from jdebench.contracts.method import Method
from jdebench.core.errors import JdebenchError

from .record import differing_keys, plain

#: In `params.NAME`, this key makes NAME an alias of a method.
ALIAS = "_method_"


class Choice(NamedTuple):
    """A method as it was asked for."""

    name: str
    #: A name that the catalogue can load, or the object itself.
    source: Any
    settings: dict[str, Any]

    def load(self) -> Method:
        return load_method(self.source, **self.settings)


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
    return {choice.name: choice.load() for choice in choices(config)}


def _text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    text = str(value if isinstance(value, str | int | list | tuple | dict) else plain(value))
    return text if len(text) <= 40 else f"{text[:18]}...{text[-19:]}"


def labels(names: Sequence[str], settings: Sequence[dict[str, Any]]) -> list[str]:
    """Each name with the settings that tell it from its namesakes, as in `corscor_gap (alpha=2)`."""
    named = list(zip(names, settings, strict=True))
    keys = {name: differing_keys([values for other, values in named if other == name]) for name in set(names)}
    found: dict[str, None] = {}
    for name, values in named:
        shown = ", ".join(f"{key}={_text(values[key])}" for key in keys[name] if key in values)
        label = f"{name} ({shown})" if shown else name
        found[label if label not in found else f"{label} #{len(found) + 1}"] = None
    return list(found)
