"""The `--param KEY=VALUE` flag."""

import json
from collections.abc import Iterable
from typing import Any

import yaml

from jdebench.core.errors import JdebenchError


def _value(text: str) -> Any:
    try:
        return json.loads(text)  # YAML alone would take 1e-3 for text
    except ValueError:
        pass
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return text


def parse_parameters(assignments: Iterable[str]) -> dict[str, Any]:
    """Values are read as in a YAML file: 1.5, true, null, [1, 2] or plain text."""
    parameters = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not (key and equals):
            raise JdebenchError(f"--param takes KEY=VALUE, as in --param alpha=1.5, not {assignment!r}.")
        parameters[key.strip()] = _value(text)
    return parameters
