"""Reading a study's request: defaults, an experiment file, and overrides in Hydra's grammar.

Hydra parses the overrides and composes the experiment. The overrides are kept apart from the file, since
they must win over each of its grids, and since `simulator.KEY` and `params.NAME.KEY` are open-ended.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError, unknown_name

MAX_POINTS = 100_000
CONF = Path(str(files("jdebench.conf")))
#: Hydra's grammar cannot spell every path, so these are taken as typed unless they are quoted.
_PATH_KEYS = ("experiment", "out", "outputs", "data", "samples")
#: These say how a scenario is judged, so an override may leave out their `simulator.`.
_SHORT_KEYS = ("mode", "null")

#: A dotted key and the values that it takes: several if it is swept.
Axis = tuple[str, list[Any]]


@dataclass(frozen=True)
class Request:
    name: str
    #: The experiment file's content, without the defaults.
    experiment: dict[str, Any]
    overrides: list[Axis]
    #: Hydra's `hydra.launcher` node, unresolved, if a launcher was chosen.
    launcher: dict[str, Any] | None = None
    #: Keys that `~key` removes from the experiment.
    removed: list[str] = field(default_factory=list)


def defaults() -> dict[str, Any]:
    return yaml.safe_load((CONF / "config.yaml").read_text(encoding="utf-8"))


def _parse(text: str) -> Axis:
    key, equals, value = text.partition("=")
    key = key.lstrip("+")
    if not equals:
        raise JdebenchError(f"{text!r} is not an override. Write KEY=VALUE, as in experiment=quick.")
    if key in _PATH_KEYS and value not in ("", "null") and value[0] not in "'\"":
        return key, [value]

    from hydra.errors import HydraException

    from .hydra_internals import override_values

    try:
        values = override_values(text, MAX_POINTS + 1)
    except HydraException as error:
        advice = (
            "A method's parameter is params.NAME.KEY, where NAME is the function's name without its file."
            if ":" in key
            else "Write KEY=VALUE, KEY=A,B to sweep, or 'KEY=[A,B]' for a list; "
            "quote a value with spaces or brackets as \"KEY='a b'\"."
        )
        raise JdebenchError(f"Cannot read {text!r}: {str(error).splitlines()[0]}. {advice}") from None
    if not values:
        raise JdebenchError(f"{text} sweeps over nothing. Write range(START,STOP,STEP), STOP being left out.")
    return key, values


def _experiment_file(experiment: str, config_dir: Path | None) -> Path:
    if experiment.endswith(".yml"):
        raise JdebenchError(f"Hydra reads only files that end in .yaml. Rename {experiment}.")
    if experiment.endswith(".yaml"):
        path = Path(experiment).expanduser().resolve()
        if not path.is_file():
            raise JdebenchError(f"There is no experiment file {path}. Give the path from the current folder.")
        return path
    if config_dir and (own := config_dir / "experiment" / f"{experiment}.yaml").is_file():
        if experiment in catalog.names("experiment"):
            raise JdebenchError(f"{own} is named like a built-in. Rename it, or say experiment={own}.")
        return own.resolve()
    if experiment not in catalog.names("experiment"):
        hint = "Your own is named like path/file.yaml."
        raise unknown_name("experiment", experiment, catalog.names("experiment"), hint)
    return CONF / "experiment" / f"{experiment}.yaml"


def _compose(path: Path | None, launcher_overrides: list[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The experiment's own keys, and its `hydra` node."""
    from hydra.errors import HydraException
    from omegaconf.errors import OmegaConfBaseException

    from .hydra_internals import compose

    name, folders = (path.name, [path.parent, CONF / "experiment"]) if path else (None, [])
    try:
        content = compose(name, folders, launcher_overrides)
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, OSError) as error:
        cause = str(error) or str(error.__cause__ or error.__context__)
        if "key type 'NoneType'" in cause:
            cause = 'YAML reads the key null as "no value". Put it in quotes, as in "null": margins.'
        elif re.search(r"(override|find) '/?(simulator|method)", cause):
            cause = "`defaults` only includes other experiments. Write `simulator: NAME`, `methods: [NAME]`."
        elif "Could not find 'hydra/launcher/submitit" in cause and not find_spec("submitit"):
            cause = "the Slurm launcher is an extra: pip install hydra-submitit-launcher"
        cause = cause.split("Config search path:")[0].strip()
        raise JdebenchError(f"Cannot read {path or 'the launcher settings'}: {cause}") from None
    return content, content.pop("hydra")


def _beside(folder: Path, value: Any) -> Any:
    """Point each `file.py:name` at the file beside the experiment, where there is one."""
    if isinstance(value, dict):
        return {_beside(folder, key): _beside(folder, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_beside(folder, item) for item in value]
    found = isinstance(value, str) and re.fullmatch(r"([^\n]{1,200}\.py):(\w+)", value)
    if found and not Path(found[1]).is_absolute() and (folder / found[1]).is_file():
        return f"{os.path.relpath(folder / found[1])}:{found[2]}"
    return value


def load_config(
    experiment: str | Path | None = None,
    overrides: Sequence[str] = (),
    keys: Mapping[str, Any] | None = None,
    *,
    config_dir: Path | None = None,
) -> Request:
    """`keys` are Python values for the keys of conf/config.yaml; they rank with the overrides."""
    for_hydra = [text for text in overrides if re.match(r"[+~]*hydra[./]", text)]
    for text in for_hydra:
        if not re.match(r"[+~]*hydra[./]launcher", text):
            raise JdebenchError(
                f"{text}: of Hydra's keys only the launcher's apply. out=DIR names the folder."
            )
    removed = [text[1:].partition("=")[0] for text in overrides if text[:1] == "~" and text not in for_hydra]

    keys = dict(keys or {})
    swept = sweep_axes(keys.pop("sweep", {}))
    axes = [(key, [value]) for key, value in keys.items()] + swept
    axes += [_parse(text) for text in overrides if text not in for_hydra and text[:1] != "~"]
    named = [value for key, values in axes if key == "experiment" for value in values]
    named += [experiment] if experiment else []
    if len(named) > 1:
        raise JdebenchError("Run one experiment at a time; `jdebench report DIR DIR` then joins the results.")
    path = _experiment_file(str(named[0]), config_dir) if named and named[0] is not None else None

    content: dict[str, Any] = {}
    launcher = None
    if path or for_hydra:
        content, hydra = _compose(path, for_hydra)
        content.pop("_about_", None)
        content = _beside(path.parent, content) if path else content
        if hydra["runtime"]["choices"]["hydra/launcher"] != "basic":
            launcher = hydra["launcher"]
        for key, values in (hydra["sweeper"].get("params") or {}).items():
            content.setdefault("sweep", {}).update([_parse(f"{key}={values}")])
    short = {key: f"simulator.{key}" for key in _SHORT_KEYS if f"${{{key}}}" not in repr(content)}
    axes = [(short.get(key, key), values) for key, values in axes if key != "experiment"]
    return Request(path.stem if path else "study", content, axes, launcher, removed)


def sweep_axes(sweep: Any) -> list[Axis]:
    if not isinstance(sweep, Mapping):
        raise JdebenchError(
            f"sweep is {sweep!r:.60}, but must map keys to lists: simulator.effect: [0.1, 0.2]."
        )
    axes = []
    for key, values in sweep.items():
        values = values.tolist() if hasattr(values, "tolist") else values
        if not isinstance(values, list | tuple | range) or not len(values):
            raise JdebenchError(
                f"sweep: {key} is {values!r:.60}, but must be a list of values under a dotted key, "
                "as in simulator.effect: [0.1, 0.2]."
            )
        axes.append((str(key), list(values[: MAX_POINTS + 1])))
    return axes
