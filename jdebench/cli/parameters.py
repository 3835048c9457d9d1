"""The `--param KEY=VALUE` flag."""

from collections.abc import Iterable
from typing import Any

import yaml

from ..errors import JdebenchError


def parse_parameters(assignments: Iterable[str]) -> dict[str, Any]:
    """Values are read as in a YAML file: 1.5, true, null, [1, 2] or plain text."""
    parameters = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not (key and equals):
            raise JdebenchError(f"--param takes KEY=VALUE, as in --param alpha=1.5, not {assignment!r}.")
        try:
            parameters[key.strip()] = yaml.safe_load(text)
        except yaml.YAMLError:
            parameters[key.strip()] = text
    return parameters
