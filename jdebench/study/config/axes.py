"""From overrides to axes: globs, a user's own simulator files, and what a sweeper is to search."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError

from .folder import ConfigFolder
from .overrides import Axis, override_key, parse_override
from .request import sweep_axes


class AxisReader:
    """Turns overrides into axes. Under a sweeper plugin, it sets aside the sweeps of methods' parameters."""

    def __init__(self, own: ConfigFolder, *, searching: bool) -> None:
        self.own, self.searching = own, searching
        self.space: dict[str, str] = {}
        self.examples: dict[str, list[Any]] = {}
        #: The simulators that only a glob named.
        self.matched: list[str] = []

    def axes(self, texts: Sequence[str]) -> list[Axis]:
        return [axis for axis in map(self._axis, texts) if axis]

    def _axis(self, text: str) -> Axis | None:
        key = override_key(text)
        kind: Any = {"simulator": "simulator", "methods": "method", "add_methods": "method"}.get(key)
        is_searched = self.searching and key.startswith("params.")
        names = (lambda: catalog.names(kind) + self.own.names(kind)) if kind else None
        key, values = parse_override(text, names, interval=is_searched)
        if kind and re.match(r"\s*glob\(", text.partition("=")[2]):
            self.matched += values if kind == "simulator" else []
            return key, values if kind == "simulator" else [values]
        self.fix(key)
        if is_searched and len(values) > 1:
            self.space[key] = text.partition("=")[2]
            self.examples[key] = values if len(values) <= 50 else [values[0], values[-1]]
            return None
        return key, values

    def fix(self, key: str) -> None:
        """A later value replaces a search of the same key."""
        self.space.pop(key, None)
        self.examples.pop(key, None)

    def without_searched(self, sweep: Any) -> Any:
        """A `sweep` less the lists that the sweeper now chooses from."""
        if not (self.searching and isinstance(sweep, Mapping)):
            return sweep
        for key, values in sweep_axes(sweep):
            if key.startswith("params.") and all(isinstance(one, str | int | float | None) for one in values):
                self._axis(f"{key}={','.join(map(json.dumps, values))}")
        return {key: values for key, values in sweep.items() if key not in self.space}


def needs_input(simulator: str, axes: list[Axis]) -> bool:
    """Whether a built-in simulator cannot run on its defaults, nor with the keys that were given."""
    from jdebench.simulation.simulate import resolve_scenario

    if simulator not in catalog.names("simulator"):
        return False
    found = catalog.load_simulator(simulator)
    given = {
        key[10:]: values[0]
        for key, values in axes
        if key.startswith("simulator.") and key[10:] in found.parameters
    }
    for parameters in ({}, given):
        with suppress(JdebenchError):
            resolve_scenario(found, **parameters)
            return False
    return True


def with_own_simulators(axes: list[Axis], own: ConfigFolder) -> list[Axis]:
    """A simulator's file goes first, so that simulator.KEY wins over it wherever that stands."""
    first: list[Axis] = []
    rest: list[Axis] = []
    for key, values in axes:
        if key == "simulator" and any(
            own.file("simulator", value) or isinstance(value, Mapping) for value in values
        ):
            written = [value if isinstance(value, Mapping) else {"name": value} for value in values]
            first.append((key, [own.expanded(key, value) for value in written]))
        else:
            (first if key == "simulator" else rest).append((key, values))
    return first + rest
