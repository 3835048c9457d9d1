"""Tab completion. It imports neither Hydra nor a numerical library, except to list a plugin's keys."""

import json
import os
import re
from contextlib import suppress
from importlib.resources import files
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from jdebench import __version__
from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.study.config.folder import ConfigFolder

_BASH = "complete -o nospace -o default -C 'jdebench -sc query=bash' jdebench"
_SCRIPTS = {
    "install": {
        "bash": _BASH,
        "zsh": f"autoload -Uz bashcompinit && bashcompinit\n{_BASH}",
        "fish": "complete -c jdebench -a '(COMP_LINE=(commandline -cp) jdebench -sc query=fish)'",
    },
    "uninstall": {
        "bash": "complete -r jdebench",
        "zsh": "compdef -d jdebench",
        "fish": "complete -e -c jdebench",
    },
}
_FLAGS = (
    "--multirun --config-dir --config-path --config-name --cfg --resolve --package --out --dry-run --help"
)
_PLUGINS = {
    "launcher": {"joblib": "joblib", "submitit_slurm": "submitit", "submitit_local": "submitit"},
    "sweeper": {"optuna": "optuna"},
}
_KINDS: dict[str, catalog.Kind] = {
    "experiment": "experiment",
    "simulator": "simulator",
    "methods": "method",
    "add_methods": "method",
    "tune.method": "method",
}
_OTHER_KEYS = "experiment mode null hydra/launcher hydra/sweeper hydra.run.dir hydra.sweep.dir hydra.job.name"


def _parameters() -> dict[str, dict[str, list[str]]]:
    """By kind and name. Finding them takes a second or two, so they are kept in the user's cache."""
    conf = Path(str(files("jdebench.conf")))
    sources = [
        path
        for kind in ("methods", "simulators")
        for path in Path(str(files(f"jdebench.{kind}"))).rglob("*.py")
    ]
    stamp = [__version__, str(conf), max(path.stat().st_mtime for path in sources)]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "jdebench" / "completion.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        if (kept := json.loads(cache.read_bytes()))["stamp"] == stamp:
            return kept["parameters"]

    from jdebench.core.files import write_text
    from jdebench.simulation.conditions import CONDITION_NAMES

    found = {
        "method": {name: list(catalog.load_method(name).parameters) for name in catalog.names("method")},
        "simulator": {
            name: [*catalog.load_simulator(name).parameters, *CONDITION_NAMES]
            for name in catalog.names("simulator")
        },
    }
    with suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        write_text(cache, json.dumps({"stamp": stamp, "parameters": found}))
    return found


def _values(key: str, default: Any, own: ConfigFolder) -> list[str]:
    if kind := _KINDS.get(key):
        return catalog.names(kind) + own.names(kind)
    if key.startswith("hydra/") and (plugins := _PLUGINS.get(group := key.removeprefix("hydra/"))):
        has_plugins = find_spec("hydra_plugins")
        installed = [
            name
            for name, package in plugins.items()
            if has_plugins and find_spec(f"hydra_plugins.hydra_{package}_{group}")
        ]
        return ["basic", *installed, *own.names(key)]
    if isinstance(default, bool) or key == "report":
        return ["true", "false"]
    fixed = {"mode": ["listed", "all"], "null": ["matched", "margins"], "permutations": ["auto"]}
    return fixed.get(key.removeprefix("simulator."), own.names(key) if own.is_group(key) else [])


def _keys(word: str, earlier: list[str], defaults: dict[str, Any], own: ConfigFolder) -> list[str]:
    if word.startswith("simulator."):
        known = _parameters()["simulator"]
        named = [name for text in earlier if text.startswith("simulator=") for name in text[10:].split(",")]
        chosen = [name for name in named if name in known] or known
        return [f"simulator.{key}=" for name in chosen for key in known[name]]
    if word.startswith("params."):
        if word.count(".") == 1:
            return [f"params.{name}." for name in catalog.names("method") + own.names("method")]
        name = word.split(".")[1]
        return [f"params.{name}.{key}=" for key in _parameters()["method"].get(name, ())]
    if plugin := re.match(r"hydra\.(launcher|sweeper)\.", word):
        from hydra.errors import HydraException

        from jdebench.study.config.hydra_internals import compose
        from jdebench.study.config.hydra_node import flattened

        with suppress(HydraException):
            groups = [text for text in earlier if text.startswith("hydra/")]
            node = compose(None, [own.path] if own.path else [], groups)["hydra"][plugin[1]]
            return [f"{plugin[0]}{key}=" for key, _ in flattened(node) if "_target_" not in key]
    if "." in word and isinstance(parts := defaults.get(first := word.partition(".")[0]), dict):
        return [f"{first}.{key}=" for key in parts]
    groups = [path.name for path in own.path.glob("*/") if own.is_group(path.name)] if own.path else []
    keys = [f"{key}." if isinstance(value, dict) else f"{key}=" for key, value in defaults.items()]
    return [
        *keys,
        "simulator.",
        "hydra.launcher.",
        "hydra.sweeper.",
        *(f"{key}=" for key in [*_OTHER_KEYS.split(), *groups]),
    ]


def completions(line: str) -> list[str]:
    """The whole words that the last word of the line may become. With none, the shell offers files."""
    from .main import COMMANDS

    *earlier, word = re.split(r"\s+", re.sub("['\"]", "", line.lstrip()))
    if len(earlier) < 2:
        return [name for name in COMMANDS if name.startswith(word)]
    folder_flags = ("-cd", "--config-dir", "-cp", "--config-path")
    if earlier[1] != "run" or earlier[-1] in (*folder_flags, "--out"):
        return []
    folders = [Path(path) for flag, path in pairwise(earlier) if flag in folder_flags]
    own = ConfigFolder(folders[-1].expanduser() if folders else None)
    defaults = yaml.safe_load((files("jdebench.conf") / "config.yaml").read_text(encoding="utf-8"))
    plus = "+" * (len(word) - len(word := word.lstrip("+")))
    if earlier[-1] in ("-c", "--cfg"):
        found = ["job", "hydra", "all"]
    elif word.startswith("-"):
        found = _FLAGS.split()
    elif "=" in word:
        first, _, rest = (key := word.partition("=")[0]).partition(".")
        default = defaults[first].get(rest) if isinstance(defaults.get(first), dict) else defaults.get(key)
        start = word[: max(map(word.rfind, "=,[")) + 1]
        found = [start + value for value in _values(key, default, own)]
    else:
        found = _keys(word, earlier, defaults, own)
    return sorted({plus + one for one in found if one.startswith(word)})


def main(arguments: list[str]) -> int:
    """`install=SHELL`, `uninstall=SHELL` or `query=SHELL`. Bash adds the end of the word, after any `=`."""
    action, _, shell = (arguments[0] if arguments else "").partition("=")
    if action not in (*_SCRIPTS, "query"):
        raise JdebenchError('To turn tab completion on, run: eval "$(jdebench -sc install=bash)"')
    if shell not in _SCRIPTS["install"]:
        raise unknown_name("shell", shell, _SCRIPTS["install"])
    if action != "query":
        print(_SCRIPTS[action][shell])
        return 0
    line = os.environ.get("COMP_LINE", "")
    line = line[: int(os.environ.get("COMP_POINT") or len(line))]
    word = re.sub("['\"]", "", re.split(r"\s", line)[-1])
    done = len(word) - len(arguments[2]) if len(arguments) > 2 and word.endswith(arguments[2]) else 0
    for found in completions(line):
        is_whole = shell == "bash" and not re.search(r"[=.]$|\[", found)
        print(found[done:] + " " * is_whole)
    return 0
