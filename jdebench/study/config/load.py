"""Reading a study's request: defaults, an experiment file, and overrides in Hydra's grammar.

Hydra parses the overrides and composes the experiment. The overrides are kept apart from the file, since
they must win over each of its grids, and since `simulator.KEY` and `params.NAME.KEY` are open-ended.
"""

import re
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError, unknown_name

from . import hydra_node
from .axes import AxisReader, needs_input, with_own_simulators
from .folder import ConfigFolder, beside
from .overrides import Axis, override_key, parse_override
from .request import CONF, Request, Sweeper, defaults, sweep_axes
from .sweep import interpolated

#: These say how a scenario is judged, so an override may leave out their `simulator.`.
_SHORT_KEYS = ("mode", "null")
#: Hydra's keys that are read here, so that their values may hold any character.
_FOLDER_KEYS = {"hydra.run.dir": "run", "hydra.sweep.dir": "sweep"}
_ONE_AT_A_TIME = "Run one experiment at a time; `jdebench report DIR DIR` then joins the results."
_EXTRAS = {
    "launcher/submitit": ("submitit", "slurm"),
    "sweeper/optuna": ("hydra_plugins.hydra_optuna_sweeper", "optuna"),
}


def _experiment_file(experiment: str, own: ConfigFolder) -> Path:
    if experiment.endswith(".yml"):
        raise JdebenchError(f"Hydra reads only files that end in .yaml. Rename {experiment}.")
    if experiment.endswith(".yaml"):
        path = Path(experiment).expanduser().resolve()
        if not path.is_file():
            raise JdebenchError(f"There is no experiment file {path}. Give the path from the current folder.")
        return path
    if file := own.file("experiment", experiment):
        return file
    if experiment.startswith("glob("):
        raise JdebenchError(_ONE_AT_A_TIME)
    if experiment not in catalog.names("experiment"):
        hint = "Your own is named like path/file.yaml."
        raise unknown_name(
            "experiment", experiment, catalog.names("experiment") + own.names("experiment"), hint
        )
    return CONF / "experiment" / f"{experiment}.yaml"


def _compose(
    path: Path | None, overrides: list[str], own: ConfigFolder
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The experiment's own keys, and its `hydra` node."""
    from hydra.errors import HydraException
    from omegaconf.errors import OmegaConfBaseException

    from .hydra_internals import compose

    folders = [
        *([path.parent] if path else []),
        *([own.path.resolve()] if own.path else []),
        CONF / "experiment",
    ]
    try:
        content = compose(path.name if path else None, folders, overrides)
    except RecursionError:
        raise JdebenchError(
            f"Cannot read {path}: it includes itself, through `defaults` or a YAML alias. Remove that "
            "entry; in `defaults`, _self_ stands for the file's own keys."
        ) from None
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, KeyError, OSError) as error:
        cause = str(error) or str(error.__cause__ or error.__context__)
        if "key type 'NoneType'" in cause:
            cause = 'YAML reads the key null as "no value". Put it in quotes, as in "null": margins.'
        elif re.search(r"(override|find) '/?(simulator|method)", cause):
            cause = "`defaults` only includes other experiments. Write `simulator: NAME`, `methods: [NAME]`."
        elif re.search("Ambiguous value|requires --multirun", cause):
            cause = (
                "Hydra's own settings and config groups cannot be swept. Run the command once for each value."
            )
        for plugin, (module, extra) in _EXTRAS.items():
            if f"Could not find 'hydra/{plugin}" in cause and not find_spec(module):
                cause = f"hydra/{plugin} is an extra. In jdebench's folder, run: pip install '.[{extra}]'"
        cause = cause.split("Config search path:")[0].strip()
        raise JdebenchError(f"Cannot read {path or 'the settings for Hydra'}: {cause}") from None
    hydra = content.pop("hydra")
    content.pop("_about_", None)
    for folder in folders[:-1]:
        content = beside(folder, content)
    return content, hydra


def _in_our_terms(override: str) -> list[str]:
    """Two of Hydra's keys have a shorter form here."""
    if found := re.fullmatch(r"\+*hydra\.sweeper\.params\.([^=]+)=(['\"]?)(.*)\2", override):
        return [f"{found[1]}={found[3]}"]
    if re.match(r"\+*hydra\.sweeper\.params=\s*\{", override):
        return [f"{key}={text}" for key, text in hydra_node.flattened(parse_override(override)[1][0])]
    if override_key(override).startswith(("hydra.runtime", "hydra.overrides")):
        raise hydra_node.cannot_apply(override_key(override))
    return [re.sub(r"^\+*hydra\.job\.name=", "name=", override)]


def _set_folder(
    content: dict[str, Any], axes: list[Axis], hydra: dict[str, Any], *, multirun: bool
) -> list[Axis]:
    """hydra.run.dir and hydra.sweep.dir become `out`, in the experiment's `content` and among the axes."""
    if hydra and (written := hydra_node.written_folders(hydra)):
        if content.get("out"):
            raise JdebenchError(f"The experiment sets both out and hydra.{min(written)}.dir. Keep one.")
        content["out"] = hydra_node.chosen_folder(written, multirun=multirun)
    if not (typed := {_FOLDER_KEYS[key]: values for key, values in axes if key in _FOLDER_KEYS}):
        return axes
    if "out" in dict(axes):
        raise JdebenchError(f"out and hydra.{min(typed)}.dir both name the folder. Keep one.")
    others = [axis for axis in axes if axis[0] not in _FOLDER_KEYS]
    return [*others, ("out", hydra_node.chosen_folder(typed, multirun=multirun))]


def _sweeper_params(hydra: dict[str, Any], content: dict[str, Any], texts: Sequence[str]) -> list[str]:
    """`hydra.sweeper.params` as overrides. A `${key}` inside interval() and the like is resolved first."""
    params = dict(hydra_node.flattened((hydra.get("sweeper") or {}).get("params") or {}))
    if early := {key: text for key, text in params.items() if re.search(r"\(.*\$\{", str(text))}:
        typed = dict(parse_override(text) for text in texts if override_key(text) in content)
        known = defaults() | content | {key: values[0] for key, values in typed.items()}
        params |= interpolated(known | {"hydra": hydra_node.context("", [], {}, {}, has_out=False)}, early)
    return [f"{key}={'null' if text is None else text}" for key, text in params.items()]


def load_config(
    experiment: str | Path | None = None,
    overrides: Sequence[str] = (),
    keys: Mapping[str, Any] | None = None,
    *,
    config_dir: Path | None = None,
    config_name: str | None = None,
    multirun: bool = False,
) -> Request:
    """`keys` are Python values for the keys of conf/config.yaml; they rank with the overrides.

    `config_name` names a primary config in `config_dir`, of which experiment/ is then an ordinary group.
    """
    if config_dir and not config_dir.is_dir():
        raise JdebenchError(f"There is no config folder {config_dir}. Give the path from the current folder.")
    own, keys, texts = (
        ConfigFolder(config_dir),
        dict(keys or {}),
        [text for one in overrides for text in _in_our_terms(one)],
    )
    if config_name:
        experiment = str((config_dir or Path()) / f"{config_name.removesuffix('.yaml')}.yaml")

    def is_for_hydra(text: str) -> bool:
        key = override_key(text)
        is_group = own.is_group(key) or bool(config_name and key == "experiment" and own.names(key))
        return is_group or (key not in _FOLDER_KEYS and bool(re.match(r"hydra\b", key)))

    for_hydra = list(filter(is_for_hydra, texts))
    removed = [override_key(text) for text in texts if text[:1] == "~" and text not in for_hydra]
    texts = [text for text in texts if text[:1] != "~" and text not in for_hydra]
    named = [
        value for text in texts if override_key(text) == "experiment" for value in parse_override(text)[1]
    ]
    named += [experiment] if experiment else []
    if len(named) > 1:
        raise JdebenchError(_ONE_AT_A_TIME)
    path = _experiment_file(str(named[0]), own) if named and named[0] is not None else None

    content, hydra = _compose(path, for_hydra, own) if path or for_hydra else ({}, {})
    if for_hydra or (path and not path.is_relative_to(CONF)):
        hydra_node.refuse_idle_settings(hydra)
    else:
        hydra = {}
    sweeper = hydra_node.plugin(hydra, "sweeper")
    reader = AxisReader(own, searching=sweeper is not None)
    if "sweep" in content:
        content["sweep"] = reader.without_searched(content["sweep"])
    listed = reader.axes(_sweeper_params(hydra, content, texts))
    swept = sweep_axes(reader.without_searched(keys.pop("sweep", {})))
    axes = [(key, [value]) for key, value in keys.items()] + swept
    folders = [text for text in texts if override_key(text) in _FOLDER_KEYS]
    axes += [(override_key(text), parse_override(f"out={text.partition('=')[2]}")[1]) for text in folders]
    axes += reader.axes(
        [text for text in texts if text not in folders and override_key(text) != "experiment"]
    )
    axes += [(key, values[:1]) for key, values in reader.examples.items()]

    notes = []
    for name in reader.matched:
        if needs_input(name, axes):
            notes.append(f"glob() leaves out the simulator {name}, which needs your input.")
            for key, values in [*axes, *listed]:
                if key == "simulator" and name in values and len(values) > 1:
                    values.remove(name)
    if listed:
        content["sweep"] = dict(sweep_axes(content.get("sweep") or {}) + listed)
    content, axes = own.expanded_keys(content), with_own_simulators(axes, own)
    if aliases := own.method_aliases(repr([content, axes])):
        written = content.get("params") or {}
        content["params"] = written | {name: one | written.get(name, {}) for name, one in aliases.items()}
    short = {key: f"simulator.{key}" for key in _SHORT_KEYS if f"${{{key}}}" not in repr(content)}
    axes = [(short.get(key, key), values) for key, values in axes]
    is_multirun = multirun or sweeper is not None or "MULTIRUN" in str(hydra.get("mode"))
    axes = _set_folder(content, axes, hydra, multirun=is_multirun)
    if hydra and hydra["job"]["name"] != "jdebench":
        content.setdefault("name", hydra["job"]["name"])

    stem = path.stem if path else "study"
    latest = content | {key: values[0] for key, values in axes}
    choices = {"experiment": path and path.stem} | (hydra["runtime"]["choices"] if hydra else {})
    typed = [text for text in texts if text not in folders]
    context = hydra_node.context(
        latest.get("name") or stem, typed, choices, hydra, has_out=bool(latest.get("out"))
    )
    search = None
    if sweeper:
        settings = sweeper | ({"params": None} if "params" in sweeper else {})
        search = Sweeper(settings, reader.space, list(reader.examples.items()))
    return Request(
        stem, content, axes, hydra_node.plugin(hydra, "launcher"), removed, search, context, hydra, notes
    )
