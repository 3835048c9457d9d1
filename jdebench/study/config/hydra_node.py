"""Reading Hydra's own settings: the launcher, the sweeper, the folder and the name. The rest is refused."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any

from jdebench.core.errors import JdebenchError

WHAT_APPLIES = (
    "Of Hydra's settings, these apply: hydra/launcher and hydra/sweeper with their keys, hydra.run.dir, "
    "hydra.sweep.dir, hydra.job.name and hydra.searchpath."
)
#: These are read, or Hydra fills them in.
_READ = re.compile(
    r"(launcher|sweeper|runtime|overrides|mode|searchpath|(run|sweep)\.dir"
    r"|job\.(name|config|config_name|override_dirname))(\.|$)"
)
#: Values that ask for what jdebench does anyway.
_HARMLESS = {"job.chdir": False, "output_subdir": None}
_REASONS = {
    "sweep.subdir": "A whole sweep shares one folder.",
    "job.chdir": "A study stays in the folder where it was started.",
    "job.env": "Set the variable in your shell, or in hydra.launcher.setup on Slurm.",
    "callbacks": "An entry under `analyses` runs after the scenarios.",
}


@cache
def unset_node() -> dict[str, Any]:
    """Hydra's own defaults."""
    from .hydra_internals import compose

    return compose(None, [], [])["hydra"]


def flattened(node: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in node.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def cannot_apply(key: str) -> JdebenchError:
    reason = next((text for start, text in _REASONS.items() if key.startswith(f"hydra.{start}")), "")
    return JdebenchError(" ".join(filter(None, [f"{key} cannot apply here.", reason, WHAT_APPLIES])))


def refuse_idle_settings(hydra: Mapping[str, Any]) -> None:
    choices = hydra["runtime"]["choices"]
    # Nothing is logged through Hydra, so its logs may be turned off.
    silent = tuple(
        log for log in ("job_logging", "hydra_logging") if choices.get(f"hydra/{log}") in ("none", "disabled")
    )
    now, unset = dict(flattened(hydra)), dict(flattened(unset_node()))
    for key in [*now, *unset]:
        is_set = now.get(key) != unset.get(key) and (key, now.get(key)) not in _HARMLESS.items()
        if is_set and not _READ.match(key) and not key.startswith(silent):
            raise cannot_apply(f"hydra.{key}")
    for kind, example in (("launcher", "joblib"), ("sweeper", "optuna")):
        if not plugin(hydra, kind):
            given = {key for key, value in (hydra.get(kind) or {}).items() if value is not None}
            if idle := given - {"_target_", *(["params"] if kind == "sweeper" else [])}:
                raise JdebenchError(
                    f"hydra.{kind}.{min(idle)} needs a {kind}, such as hydra/{kind}={example}."
                )


def plugin(hydra: Mapping[str, Any], kind: str) -> dict[str, Any] | None:
    """The node of the launcher or sweeper, unless it is Hydra's basic one."""
    node = hydra.get(kind)
    if not node or str(node.get("_target_")).startswith("hydra._internal."):
        return None
    if "_target_" not in node:
        raise JdebenchError(f"hydra.{kind} has no _target_. Start its file with `defaults: [NAME]`.")
    # A plugin's own default is an enum, and a value that the user wrote is text.
    return {key: None if isinstance(value, Enum) else value for key, value in node.items()}


def written_folders(hydra: Mapping[str, Any]) -> dict[str, Any]:
    """`run.dir` and `sweep.dir`, by their first word, where they were set."""
    return {
        key: hydra[key]["dir"] for key in ("run", "sweep") if hydra[key]["dir"] != unset_node()[key]["dir"]
    }


def chosen_folder(folders: Mapping[str, Any], *, multirun: bool) -> Any:
    """Where both are set, they apply as in Hydra. One alone applies with -m and without."""
    return folders.get("sweep" if multirun else "run", next(iter(folders.values())))


def context(
    name: Any,
    overrides: Sequence[str],
    choices: Mapping[str, Any],
    hydra: Mapping[str, Any],
    *,
    has_out: bool,
) -> dict[str, Any]:
    """What `${hydra:KEY}` may refer to, and the one moment that `${now:...}` stands for."""
    style = hydra["job"]["config"]["override_dirname"] if hydra else {}
    pairs = (text.partition("=") for text in overrides)
    words = [
        key + style.get("kv_sep", "=") + value
        for key, _, value in pairs
        if key.lstrip("+") not in ("out", *style.get("exclude_keys", ()))
    ]
    dirname = style.get("item_sep", ",").join(sorted(words)).replace("${", "\\${")
    found: dict[str, Any] = {
        "runtime": {"cwd": str(Path.cwd()), "choices": dict(choices)},
        "job": {"name": name, "override_dirname": dirname},
        "_started_": time.time(),
    }
    if has_out:
        found["runtime"]["output_dir"] = "${out}"
        found |= {"run": {"dir": "${out}"}, "sweep": {"dir": "${out}"}}
    return found
