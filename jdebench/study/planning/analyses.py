"""An experiment's analyses: functions of the finished record that add sections to its report."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from jdebench.contracts.component import REQUIRED, arguments_of, checked
from jdebench.contracts.user_code.plugins import import_object
from jdebench.core.errors import JdebenchError, unknown_name


class Analysis(NamedTuple):
    name: str
    function: Callable[..., Any]
    keys: dict[str, Any]


def _checked(name: str, entry: Any) -> Analysis:
    if not isinstance(entry, Mapping) or "_target_" not in entry:
        raise JdebenchError(f"analyses.{name} has no _target_. Is that the name of one of its analyses?")
    keys = dict(entry)
    target = keys.pop("_target_")
    if isinstance(target, str) and (":" in target or "." in target):
        target = import_object(target if ":" in target else ":".join(target.rsplit(".", 1)))
    if not callable(target):
        raise JdebenchError(
            f"analyses.{name}._target_ is {entry['_target_']!r:.60}, but should name a function, "
            "as module.function or path/file.py:name."
        )
    parameters = dict(list(arguments_of(target).items())[1:])
    takes_any = any(p.kind is p.VAR_KEYWORD for p in inspect.signature(target).parameters.values())
    for key, value in keys.items():
        if key in parameters:
            keys[key] = checked(f"analyses.{name}.{key}", value, parameters[key].annotation)
        elif not takes_any:
            raise unknown_name(f"key of analyses.{name}:", key, parameters)
    for key, parameter in parameters.items():
        if parameter.default is REQUIRED and key not in keys:
            raise JdebenchError(f"The analysis {name} needs a value. Add analyses.{name}.{key}=VALUE.")
    return Analysis(name, target, keys)


def checked_analyses(config: Mapping[str, Any]) -> list[Analysis]:
    """`analyses.NAME=null` leaves one out."""
    entries = config["analyses"] or {}
    if not isinstance(entries, Mapping):
        raise JdebenchError("analyses must map names to entries: NAME: {_target_: module.function}.")
    return [_checked(name, entry) for name, entry in entries.items() if entry is not None]
