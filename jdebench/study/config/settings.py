"""A configuration as typed values, each checked against its range."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_type_hints

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError, unknown_name

from .hydra_node import flattened

T = TypeVar("T", bound=tuple)

_Permutations = Annotated[int, Field(ge=0, le=100_000_000)] | Literal["auto"]


def _folder(path: object) -> Path:
    if path in (None, "") or isinstance(path, Mapping | list):
        raise PydanticCustomError("no_folder", "should be the name of a folder")
    return Path(str(path)).expanduser().absolute()


_Folder = Annotated[Path, BeforeValidator(_folder)]


class PointSettings(NamedTuple):
    replicates: Annotated[int, Field(ge=1, le=1_000_000)]
    seed: int
    permutations: _Permutations | dict[Literal["pair", "gene"], _Permutations] | None
    fdr: Annotated[float, Field(ge=1e-4, lt=1)]
    strata: bool
    unit: bool

    def permutations_at(self, level: Any) -> _Permutations:
        asked = self.permutations
        return (asked.get(level) if isinstance(asked, dict) else asked) or 0


class RunSettings(NamedTuple):
    workers: Annotated[int, Field(ge=0, le=1024)] | None
    threads: Annotated[int, Field(ge=1, le=1024)]
    timeout: Annotated[float, Field(gt=0)] | None
    reuse: bool
    jobs: Annotated[int, Field(ge=1, le=100_000)] | None
    outputs: _Folder
    out: None | _Folder  # noqa: RUF036 (tried in this order)


class TuneSettings(NamedTuple):
    metric: str | None = None
    method: str | None = None
    direction: Literal["maximize", "minimize"] | None = None
    fresh_seed: Annotated[list[int], Field(min_length=1)] | int | None = None
    fresh_replicates: Annotated[int, Field(ge=1, le=1_000_000)] | None = None


def typed(kind: type[T], config: Mapping[str, Any], prefix: str = "") -> T:
    values = []
    for key, annotation in get_type_hints(kind, include_extras=True).items():
        if isinstance(config[key], bool) and annotation is not bool:
            raise JdebenchError(f"{prefix}{key} is {str(config[key]).lower()}, but it is not a switch.")
        values.append(checked(prefix + key, config[key], annotation))
    return kind(*values)


def report_keys(config: Mapping[str, Any]) -> dict[str, Any] | None:
    """The report checks its own keys. None where `report=false` asks for the record and summary alone."""
    report = config["report"]
    if not isinstance(report, Mapping):
        return {} if checked("report", report, bool) else None
    return dict(report)


def tune_settings(config: Mapping[str, Any], *, has_sweeper: bool) -> TuneSettings | None:
    """A sweeper plugin, `tune=true` or any key of `tune` asks for tuning."""
    tune = config["tune"]
    if not isinstance(tune, Mapping | bool):
        raise JdebenchError(
            f"tune is {tune!r:.60}. Write tune=true, or name the objective: tune.metric=auroc."
        )
    if tune is False and has_sweeper:
        raise JdebenchError("A sweeper tunes, but tune is false. For a plain grid, say hydra/sweeper=basic.")
    if isinstance(tune, bool):
        return TuneSettings() if tune else None
    for key in tune.keys() - TuneSettings._fields:
        raise unknown_name("key of tune", key, TuneSettings._fields)
    settings = typed(TuneSettings, TuneSettings()._asdict() | dict(tune), "tune.")
    return settings if has_sweeper or settings != TuneSettings() else None


def checked_name(name: Any) -> str:
    if (
        isinstance(name, Mapping | list | bool)
        or not 0 < len(str(name).strip()) <= 100
        or not str(name).isprintable()
    ):
        raise JdebenchError(f"name is {name!r:.60}, but should be one line of at most 100 characters.")
    return str(name)


def checked_tags(tags: Any) -> dict[str, str]:
    """A list of words gives each the value true."""
    if not isinstance(tags, Mapping):
        tags = dict.fromkeys(
            map(str, tags if isinstance(tags, list | tuple) else [tags] if tags else []), True
        )
    found = {
        str(key): str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in flattened(tags)
        if value is not None
    }
    for key, value in found.items():
        if not re.fullmatch(r"\w[\w .-]{0,99}", key) or key.startswith(("mlflow.", "jdebench.")):
            raise JdebenchError(
                f"tags.{key}: a tag's name has up to 100 letters, digits, spaces and any of _ . -, and "
                "starts with neither mlflow. nor jdebench."
            )
        if len(value) > 1000:
            raise JdebenchError(f"tags.{key} has {len(value):,} characters, and the limit is 1,000.")
    return found
