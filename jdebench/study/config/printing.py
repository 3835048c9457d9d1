"""`--cfg`: a request as YAML. The study's part can be saved and run as an experiment file."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from typing import Any

from jdebench.core.errors import unknown_name

from .hydra_node import unset_node
from .request import Request
from .sweep import POINT_KEYS, Config, interpolated, plugin_settings, points, whole_config


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return value.name if isinstance(value, Enum) else value


def _sorted(value: Any) -> Any:
    return (
        sorted((str(key), _sorted(item)) for key, item in value.items())
        if isinstance(value, Mapping)
        else value
    )


def _study(request: Request, *, resolve: bool) -> Config:
    every, config = points(request), whole_config(request, resolve=False)
    written = {key: value for key, value in config.items() if key != "hydra"}
    if resolve:
        # A value that depends on a swept key has no one value, and stays as it is written.
        varies = (
            {key for key in every[0] if any(point[key] != every[0][key] for point in every)}
            if every
            else set()
        )
        config |= interpolated(
            config,
            {key: value for key, value in config.items() if key not in {"hydra", "sweep", "grids", *varies}},
        )
    del config["hydra"]
    # An override wins over a grid, and a file's top-level key does not. Then each point is written out.
    as_file = points(replace(request, experiment=written, overrides=[], removed=[]))
    if {repr(_sorted(point)) for point in as_file} != {repr(_sorted(point)) for point in every}:
        grids = [
            {"name": point["grid"]} | {key: point[key] for key in POINT_KEYS if point[key] != config[key]}
            for point in every
        ]
        config |= {"sweep": {}, "grids": list({repr(grid): grid for grid in grids}.values())}
    for key in request.sweeper.space if request.sweeper else ():
        _, method, parameter = key.split(".", 2)
        own = {name: value for name, value in config["params"][method].items() if name != parameter}
        config["params"] = config["params"] | {method: own}
    return config


def _hydra(request: Request, *, resolve: bool) -> Config:
    node = dict(request.hydra or unset_node())
    if request.sweeper:
        node["sweeper"] = request.sweeper.settings | {"params": request.sweeper.space}
    if resolve and request.launcher:
        node["launcher"] = plugin_settings(request, "launcher", request.launcher)
    config = whole_config(request, resolve=resolve)
    folder = {"dir": config["out"] or f"{config['outputs']}/${{now:%Y-%m-%d_%H-%M-%S}}_${{hydra:job.name}}"}
    shown = {"launcher": node["launcher"], "sweeper": node["sweeper"], "searchpath": node["searchpath"]}
    return {
        "run": folder,
        "sweep": dict(folder),
        **shown,
        **{key: request.context[key] for key in ("job", "runtime")},
    }


def config_text(request: Request, part: str, package: str | None, *, resolve: bool) -> str:
    """`part` is job, hydra or all. Of Hydra's node, only the keys that apply are shown."""
    from omegaconf import OmegaConf

    shown: Any = _study(request, resolve=resolve) if part != "hydra" else {}
    if part != "job":
        shown = {"hydra": _hydra(request, resolve=resolve)} | shown
    for key in package.split(".") if package else ():
        if not isinstance(shown, Mapping) or key not in shown:
            raise unknown_name("key in --package", key, shown if isinstance(shown, Mapping) else ())
        shown = shown[key]
    text = OmegaConf.to_yaml(_plain(shown)) if isinstance(shown, Mapping | list) else f"{shown}\n"
    return f"# @package {package}\n{text}" if package else text
