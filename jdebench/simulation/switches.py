"""Settings that do nothing unless another is on. A sweep over one would read as "no effect"."""

from collections.abc import Mapping
from typing import Any

from jdebench.contracts.simulator import Simulator
from jdebench.core.errors import JdebenchError, unknown_name

from .conditions import SWITCHES, Conditions


def _is_on(switch: str, settings: Mapping[str, Any]) -> bool:
    name, equals, wanted = switch.partition("=")
    if not equals:
        return bool(settings[name])
    return str("null" if settings[name] is None else settings[name]).lower() == wanted.lower()


def idle_settings(simulator: Simulator, conditions: Conditions) -> dict[str, str]:
    """Each setting that differs from its default while its switch is off, with what would turn that on."""
    idle, own = {}, simulator.parameters
    for key, switch in simulator.switches.items():
        for name in (key, switch.partition("=")[0]):
            if name not in own:
                raise unknown_name(f"parameter in the switches of {simulator.name}:", name, own)
        if simulator.settings[key] != own[key].default and not _is_on(switch, simulator.resolved):
            idle[key] = switch
    for key in conditions.changed():
        if key in SWITCHES and not any(_is_on(switch, vars(conditions)) for switch in SWITCHES[key]):
            idle[key] = " or ".join(SWITCHES[key])
    return idle


def idle_error(key: str, value: Any, switch: str) -> JdebenchError:
    return JdebenchError(f"{key}={value} does nothing without {switch}. Set that too, or leave out {key}.")
