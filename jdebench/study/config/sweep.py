"""Expanding a request into points: one complete configuration for each combination of swept values.

Later layers win: defaults, the experiment, its sweep, a grid, that grid's sweep, the overrides.
"""

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any

from jdebench.core.errors import JdebenchError, unknown_name

from .overrides import MAX_POINTS, Axis
from .request import Request, defaults, referred_key, sweep_axes

#: The keys that say what is studied. Only these may be swept, or set by a grid.
POINT_KEYS = (
    "simulator",
    "methods",
    "add_methods",
    "params",
    "replicates",
    "seed",
    "permutations",
    "fdr",
    "strata",
    "unit",
)
#: One value of these stands for each of their parts.
_PARTS = {"permutations": ("pair", "gene"), "report": ("figures", "mlflow")}
Config = dict[str, Any]


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}


def assigned(config: Config, key: str, value: Any) -> Config:
    """A copy with a dotted key set. Dicts merge, and `simulator` is short for `simulator.name`."""
    if key == "simulator" and not isinstance(value, Mapping):
        value = {"name": value}
    first, dot, _ = key.partition(".")
    if dot and first in _PARTS and not isinstance(whole := config.get(first), Mapping):
        config = config | {first: dict.fromkeys(_PARTS[first], whole or 0)}
    for part in reversed(key.split(".")):
        value = {part: value}
    return _merged(config, value)


def _without(config: Config, key: str) -> Config:
    first, _, rest = key.partition(".")
    if not isinstance(config, Mapping) or first not in config:
        raise JdebenchError(f"~ cannot remove {key}: the experiment does not set it.")
    return {**config, first: _without(config[first], rest)} if rest else _drop(config, first)


def _drop(config: Config, key: str) -> Config:
    return {name: value for name, value in config.items() if name != key}


def _base(request: Request) -> Config:
    experiment = request.experiment
    for key in request.removed:
        experiment = _without(experiment, key)
    config: Config = {}
    for key, value in [*defaults().items(), *experiment.items()]:
        config = assigned(config, str(key), value)
    return config | {"hydra": request.context}


def _check_keys(request: Request) -> None:
    """Refuse an unknown key, unless the experiment reads it as `${key}`."""
    read = repr(
        [request.experiment, request.overrides, request.hydra.get("launcher"), request.hydra.get("sweeper")]
    )
    referred = set(re.findall(r"\$\{(\w+)[.\[}]", read)) - {"hydra"}
    known = {*defaults(), *referred}
    sweepable = {*POINT_KEYS, *referred.difference(defaults().keys() - {"name"})}
    for key in [*map(str, request.experiment), *(key for key, _ in request.overrides)]:
        if re.match(r"hydra\b", key):
            raise JdebenchError(
                f"{key} cannot stand there. Give Hydra's settings as overrides, such as "
                "hydra/launcher=joblib, or nest them under `hydra:` and `defaults:` in an experiment file."
            )
        if key.partition(".")[0] not in known:
            hint = f"A simulator's parameter is simulator.{key}, and a method's is params.NAME.{key}."
            raise unknown_name("key", key, {*known, "experiment"}, "" if "." in key else hint)
    for axis in request.overrides:
        if len(axis[1]) > 1:
            _check_sweepable(axis[0], known, sweepable)
    for grid in [request.experiment, *_grids(whole_config(request, resolve=False))]:
        for key, _ in sweep_axes(grid.get("sweep") or {}):
            _check_sweepable(key, known, sweepable)


def _check_sweepable(key: str, known: set[str], sweepable: set[str]) -> None:
    if (first := key.partition(".")[0]) not in known and not re.match(r"hydra\b", key):
        raise unknown_name("swept key", key, sweepable, "A simulator's parameter is simulator.KEY.")
    if first not in sweepable:
        raise JdebenchError(f"{key} cannot be swept; run the command once for each value.")


class _Opaque:
    """Hides a method or simulator from OmegaConf, which would turn any dataclass into a dict."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _swap_opaque(value: Any) -> Any:
    """Wrap each dataclass in `value`, or unwrap it again."""
    if isinstance(value, dict):
        return {key: _swap_opaque(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return [_swap_opaque(item) for item in value]
    if isinstance(value, _Opaque):
        return value.value
    return _Opaque(value) if is_dataclass(value) else value


def resolved(config: Config, keys: tuple[str, ...]) -> Config:
    """These keys, with each `${key}` replaced. A `???` among them is a value that the user must give."""
    return interpolated(config, {key: config[key] for key in keys})


def interpolated(config: Config, chosen: Config) -> Config:
    """`chosen`, with each `${key}` replaced by its value in `config`."""
    if not re.search(r"\$\{|'\?\?\?'", repr(chosen)):
        return chosen

    from omegaconf.errors import OmegaConfBaseException

    from .hydra_internals import resolve

    try:
        return _swap_opaque(resolve(_swap_opaque(config), _swap_opaque(chosen)))
    except RecursionError:
        raise JdebenchError(
            "Cannot resolve ${...}: a key refers to itself, or to one that holds it."
        ) from None
    except OmegaConfBaseException as error:
        key = str(error.full_key).removeprefix("_chosen_.")
        if missing := re.search(r"Missing mandatory value: (?:_chosen_\.)?(\S+)", str(error)):
            key = missing[1]
            value = "PATH" if key in ("data", "samples") else "VALUE"
            raise JdebenchError(f"This experiment needs {key}. Add {key}={value} to the command.") from None
        cause = (
            str(error).splitlines()[0].removeprefix("JdebenchError raised while resolving interpolation: ")
        )
        raise JdebenchError(f"Cannot resolve {key}: {cause}.") from None


def whole_config(request: Request, *, resolve: bool = True) -> Config:
    """The study as one configuration, with the swept overrides under `sweep`."""
    config = _base(request)
    for key, values in request.overrides:
        if isinstance(sweep := config["sweep"], Mapping):
            config["sweep"] = _drop(dict(sweep), key) | ({key: values} if len(values) > 1 else {})
        if len(values) == 1:
            config = assigned(config, key, values[0])
    if not resolve:
        return config
    # What is studied may depend on a swept value, and is then resolved at each point.
    late = {"sweep", "grids", "simulator", *(() if config["analyses"] else POINT_KEYS)}
    known = defaults()
    return _drop(config, "hydra") | resolved(config, tuple(key for key in known if key not in late))


def plugin_settings(request: Request, kind: str, node: Config) -> Config:
    """A launcher's or a sweeper's settings, with the study's keys in place of their `${key}`."""
    config, own_folder = whole_config(request, resolve=False), "${hydra.sweep.dir}"
    searched = request.sweeper.space if request.sweeper else {}
    sweeps = [grid.get("sweep") or {} for grid in [config, *_grids(config)]]
    for key in itertools.chain(searched, *sweeps):
        if f"${{{key}}}" in repr(node):
            raise JdebenchError(
                f"hydra.{kind} refers to {key}, which is swept. One {kind} serves the whole sweep."
            )
    # The launcher resolves its own folder, which is new at each launch.
    later = {
        key: value for key, value in node.items() if isinstance(value, str) and value.startswith(own_folder)
    }
    now = {key: value for key, value in node.items() if key not in later}
    config["hydra"] = config["hydra"] | {kind: now}
    return interpolated(config, {f"hydra.{kind}": now})[f"hydra.{kind}"] | later


def _grids(config: Config) -> list[Config]:
    grids = config["grids"] or []
    if not isinstance(grids, list | tuple) or not all(isinstance(grid, Mapping) for grid in grids):
        raise JdebenchError(
            "grids must be a list, with keys such as simulator, sweep or methods in each item."
        )
    for key in itertools.chain.from_iterable(grids):
        if str(key).partition(".")[0] not in (allowed := ("name", "sweep", *POINT_KEYS)):
            raise unknown_name("key of a grid", key, allowed)
    return list(grids)


def _check_count(count: int) -> None:
    if count > MAX_POINTS:
        raise JdebenchError(
            f"This sweep has more than {MAX_POINTS:,} combinations. Split it into several runs."
        )


def _combinations(config: Config, axes: list[Axis]) -> Iterator[Config]:
    _check_count(math.prod(len(values) for _, values in axes))
    for values in itertools.product(*(values for _, values in axes)):
        point = config
        for (key, _), value in zip(axes, values, strict=True):
            point = assigned(point, key, value)
        yield point


def _layered(axes: list[Axis], later: list[Axis]) -> list[Axis]:
    """Drop the sweeps that a later layer replaces; dicts stay, since they may set other keys too."""

    def holds_dicts(values: list[Any]) -> bool:
        return bool(values) and isinstance(values[0], Mapping)

    replaced = {key for key, values in later if not holds_dicts(values)}
    return [(key, values) for key, values in axes if key not in replaced or holds_dicts(values)]


def _filled_axes(sweep: Any, config: Config) -> list[Axis]:
    """A `${key}` in place of a list stands for that key's list, its one value, or nothing if it is null."""
    axes = dict(sweep_axes(sweep or {}))
    for swept, values in (sweep or {}).items():
        if key := referred_key(values):
            found = resolved(config | {key: config.get(key, "???")}, (key,))[key]
            axes[swept] = [] if found is None else list(found) if isinstance(found, list | tuple) else [found]
    return list(axes.items())


def _without_replaced(axes: list[Axis]) -> list[Axis]:
    """Of two axes with one key the later wins, but dicts merge."""
    return [axis for place, axis in enumerate(axes) if _layered([axis], axes[place + 1 :])]


def points(request: Request) -> list[Config]:
    """Each point has the POINT_KEYS, and `grid`, the name of its grid. Points may repeat."""
    _check_keys(request)
    base = _base(request)
    overrides = _without_replaced(request.overrides)
    names = [values for key, values in overrides if key in ("simulator", "simulator.name")]
    chosen = [name for name in names[-1] if not isinstance(name, Mapping)] if names else []
    overrides = [axis for axis in overrides if not (chosen and axis[1] is names[-1])]
    shape = base
    for key, values in overrides:
        shape = assigned(shape, key, values[0]) if key.partition(".")[0] in ("grids", "sweep") else shape

    preset: list[Config] = []
    whole = whole_config(request, resolve=False)
    for grid in _grids(shape) or [{}]:
        own = [(key, [value]) for key, value in grid.items() if key not in ("name", "sweep")]
        own += _filled_axes(grid.get("sweep"), whole)
        axes = _layered(_layered(_filled_axes(shape["sweep"], whole), own) + own, overrides)
        preset += _combinations({**base, "grid": str(grid.get("name", ""))}, axes)
    if chosen:
        # A simulator that the experiment has keeps just its own scenarios; another takes all their places.
        preset = [
            point
            for name in chosen
            for point in [point for point in preset if point["simulator"]["name"] == name]
            or [assigned(point, "simulator", name) for point in preset]
        ]
    every = (point for start in preset for point in _combinations(start, overrides))
    found = list(itertools.islice(every, MAX_POINTS + 1))
    _check_count(len(found))
    return [
        resolved(point, (*POINT_KEYS, "grid")) for point in found if point["simulator"]["name"] is not None
    ]
