"""A configuration as typed values, each checked against its range."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, get_type_hints

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError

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
