"""Reading a study's request: defaults, an experiment file, and overrides in Hydra's grammar.

Hydra parses the overrides and composes the experiment. The overrides are kept apart from the file, since
they must win over each of its grids, and since `simulator.KEY` and `params.NAME.KEY` are open-ended.
"""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError, unknown_name

from .overrides import MAX_POINTS, Axis, parse_override

CONF = Path(str(files("jdebench.conf")))
#: These say how a scenario is judged, so an override may leave out their `simulator.`.
_SHORT_KEYS = ("mode", "null")
_ONLY_THE_LAUNCHER = "of Hydra's keys only the launcher's apply. out=DIR names the folder."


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
    except RecursionError:
        raise JdebenchError(
            f"Cannot read {path}: it includes itself, through `defaults` or a YAML alias. Remove that "
            "entry; in `defaults`, _self_ stands for the file's own keys."
        ) from None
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


def _refuse_idle_hydra_keys(hydra: dict[str, Any]) -> None:
    """Of the `hydra` node, only the launcher and the sweeper's `params` are read."""
    is_set = {
        "hydra.run.dir": not str(hydra["run"]["dir"]).startswith("outputs/${now"),
        "hydra.sweep.dir": not str(hydra["sweep"]["dir"]).startswith("multirun/${now"),
        "hydra.job.chdir": hydra["job"]["chdir"],
        "hydra.job.env_set": hydra["job"]["env_set"],
        "hydra.callbacks": hydra["callbacks"],
        "hydra/sweeper": hydra["runtime"]["choices"]["hydra/sweeper"] != "basic",
    }
    for key in filter(is_set.get, is_set):
        raise JdebenchError(f"{key}: {_ONLY_THE_LAUNCHER}")


def _beside(folder: Path, value: Any) -> Any:
    """Point each `file.py:name` at the file beside the experiment, where there is one."""
    if isinstance(value, dict):
        return {_beside(folder, key): _beside(folder, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_beside(folder, item) for item in value]
    found = isinstance(value, str) and re.fullmatch(r"([^\n]{1,200}\.py):(\w+)", value)
    if found and not Path(found[1]).is_absolute() and (folder / found[1]).is_file():
        path = str(folder / found[1])
        with suppress(ValueError):  # On Windows, another drive has no relative path.
            path = os.path.relpath(path)
        return f"{Path(path).as_posix()}:{found[2]}"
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
            raise JdebenchError(f"{text}: {_ONLY_THE_LAUNCHER}")
    if config_dir and not config_dir.is_dir():
        raise JdebenchError(f"--config-dir: there is no folder {config_dir}.")
    removed = [text[1:].partition("=")[0] for text in overrides if text[:1] == "~" and text not in for_hydra]

    keys = dict(keys or {})
    swept = sweep_axes(keys.pop("sweep", {}))
    axes = [(key, [value]) for key, value in keys.items()] + swept
    axes += [parse_override(text) for text in overrides if text not in for_hydra and text[:1] != "~"]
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
        elif idle := hydra["launcher"].keys() - {"_target_"}:
            raise JdebenchError(
                f"hydra.launcher.{min(idle)} needs a launcher, such as hydra/launcher=joblib."
            )
        _refuse_idle_hydra_keys(hydra)
        for key, values in (hydra["sweeper"].get("params") or {}).items():
            content.setdefault("sweep", {}).update([parse_override(f"{key}={values}")])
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
