"""A user's own config folder, laid out like conf/: experiment/, method/, simulator/ and other groups."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from jdebench.contracts import catalog
from jdebench.core.errors import JdebenchError

_KINDS = ("experiment", "method", "simulator")


def beside(folder: Path, value: Any) -> Any:
    """Point each `file.py:name` at the file in this folder, where there is one."""
    if isinstance(value, dict):
        return {beside(folder, key): beside(folder, item) for key, item in value.items()}
    if isinstance(value, list):
        return [beside(folder, item) for item in value]
    found = isinstance(value, str) and re.fullmatch(r"([^\n]{1,200}\.py):(\w+)", value)
    if found and not Path(found[1]).is_absolute() and (folder / found[1]).is_file():
        path = str(folder / found[1])
        with suppress(ValueError):  # On Windows, another drive has no relative path.
            path = os.path.relpath(path)
        return f"{Path(path).as_posix()}:{found[2]}"
    return value


def target_name(target: Any) -> Any:
    """Hydra writes module.function where jdebench writes module:function."""
    is_dotted = isinstance(target, str) and "." in target and ":" not in target
    return ":".join(target.rsplit(".", 1)) if is_dotted else target


class ConfigFolder(NamedTuple):
    path: Path | None = None

    def names(self, group: str) -> list[str]:
        """Files that start with an underscore are parts of others."""
        files = (self.path / group).glob("[!_]*.yaml") if self.path else ()
        return sorted(file.stem for file in files)

    def is_group(self, key: str) -> bool:
        """Whether KEY=NAME chooses a file that Hydra composes, as size=large does size/large.yaml."""
        return key not in _KINDS and bool(re.fullmatch(r"[\w/-]+", key)) and bool(self.names(key))

    def file(self, kind: catalog.Kind, name: Any) -> Path | None:
        if not self.path or not isinstance(name, str) or name not in self.names(kind):
            return None
        file = self.path / kind / f"{name}.yaml"
        if name in catalog.names(kind):
            raise JdebenchError(f"{file} is named like a built-in. Rename it.")
        return file.resolve()

    def entry(self, kind: catalog.Kind, name: Any) -> tuple[Any, dict[str, Any]] | None:
        """The `_target_` and the parameters in method/NAME.yaml or simulator/NAME.yaml."""
        if not (file := self.file(kind, name)):
            return None
        from omegaconf import OmegaConf
        from omegaconf.errors import OmegaConfBaseException

        try:
            content: Any = OmegaConf.to_container(OmegaConf.load(file))
        except (yaml.YAMLError, OmegaConfBaseException, ValueError, OSError) as error:
            raise JdebenchError(f"Cannot read {file}: {error}") from None
        if not isinstance(content, dict) or "_target_" not in content:
            raise JdebenchError(f"{file} needs `_target_:` with a built-in {kind} or path/file.py:name.")
        content = beside(file.parents[1], beside(file.parent, content))
        content.pop("_about_", None)
        return target_name(content.pop("_target_")), content

    def expanded(self, key: str, value: Any) -> Any:
        """The value of a key, with each of this folder's simulators written out."""
        if key == "simulator" and isinstance(value, Mapping):
            rest = {name: item for name, item in value.items() if name not in ("_target_", "_about_")}
            if "_target_" in value:
                rest = {"name": target_name(value["_target_"])} | rest
            own = self.entry("simulator", rest.get("name"))
            return own[1] | rest | {"name": own[0]} if own else rest
        if key == "simulator" and self.file("simulator", value):
            return self.expanded(key, {"name": value})
        if key == "sweep" and isinstance(value, Mapping) and isinstance(value.get("simulator"), list):
            return {**value, "simulator": [self.expanded("simulator", one) for one in value["simulator"]]}
        if key == "grids" and isinstance(value, list):
            return [self.expanded_keys(grid) if isinstance(grid, Mapping) else grid for grid in value]
        return value

    def expanded_keys(self, config: Mapping[str, Any]) -> dict[str, Any]:
        return {key: self.expanded(key, value) for key, value in config.items()}

    def method_aliases(self, mentioned: str) -> dict[str, dict[str, Any]]:
        """Entries for `params`, of this folder's methods whose quoted name occurs in the text."""
        entries = {
            name: self.entry("method", name) for name in self.names("method") if repr(name) in mentioned
        }
        return {name: {"_method_": entry[0], **entry[1]} for name, entry in entries.items() if entry}
