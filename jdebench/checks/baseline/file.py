"""The baseline file: YAML with one line for each column of each case, so that a diff names what changed."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text

from ..differences import ROUNDING

FORMAT: Literal[2] = 2

#: None stands for a value that depends on rounding.
Value = float | str | None

_HEADER = "# Written by `jdebench check METHOD --baseline FILE --update`.\n"
_LARGEST_BYTES = 5_000_000
# The safe loader and dumper, compiled where PyYAML has that.
_Loader, _Dumper = (getattr(yaml, f"C{name}", getattr(yaml, name)) for name in ("SafeLoader", "SafeDumper"))


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CaseScores(_Strict):
    #: A checksum that tells changed data from a changed method.
    data: float
    #: By column. There are none if the method failed on the case, or declined it.
    values: dict[str, list[Value]] = {}
    #: Known only for what was just measured: the pair or gene of each value, or why there are none.
    names: dict[str, list[str]] = Field(default={}, exclude=True)
    error: str = Field(default="", exclude=True)


class Power(_Strict):
    #: `simulator` and its settings.
    scenario: dict[str, Any]
    data: float = 0.0
    #: One for each replicate; none until the next update, in a scenario that the user has just added.
    power: list[Annotated[float, Field(ge=0, le=1)]] = []
    #: Known only for what was just measured: the planted pairs or genes in a replicate, and whether the
    #: null ones come from other data sets.
    planted: int = Field(default=0, exclude=True)
    null_apart: bool = Field(default=False, exclude=True)


class _NamedScores(_Strict):
    """Format 1 names each value, and keeps a case's p-values as a case of their own."""

    data: float
    values: dict[str, float]


def _from_format_1(named: dict[str, _NamedScores]) -> dict[str, CaseScores]:
    scores: dict[str, CaseScores] = {}
    for key, entry in named.items():
        name, _, p_values = key.partition(", ")
        in_order = sorted(entry.values, key=lambda candidate: [*map(int, re.findall(r"\d+", candidate))])
        case = scores.setdefault(name, CaseScores(data=entry.data))
        case.values["p_value" if p_values else "score"] = [entry.values[each] for each in in_order]
    return scores


class Baseline(_Strict):
    format: Literal[1, 2]
    method: str
    settings: dict[str, Any]
    #: The share of its size by which a value may move. It covers other processors' rounding.
    tolerance: Annotated[float, Field(ge=0, lt=1)] = ROUNDING
    replicates: Annotated[int, Field(ge=3, le=10_000)] = 6
    #: Other parameter values, under which some cases are scored too.
    variations: list[dict[str, Any]] = []
    scenarios: list[Power]
    scores: dict[str, CaseScores]

    @classmethod
    def empty(cls) -> Self:
        return cls(format=FORMAT, method="", settings={}, scenarios=[], scores={})

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, content: Any) -> Any:
        if isinstance(content, dict) and content.get("format") == 1 and "scores" in content:
            named = TypeAdapter(dict[str, _NamedScores]).validate_python(content["scores"])
            return content | {"scores": _from_format_1(named)}
        return content


def read_baseline(path: Path) -> Baseline:
    if not path.is_file():
        raise JdebenchError(
            f"There is no baseline {path}. Record it with `pytest --jdebench-update`, or with "
            f"`jdebench check METHOD --baseline {path} --update`."
        )
    try:
        if path.stat().st_size <= _LARGEST_BYTES:
            return Baseline.model_validate(yaml.load(path.read_bytes(), _Loader))
        cause = "it is far too large"
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = "it is not YAML" + (f" at line {mark.line + 1}" if mark else "")
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        cause = f"{place}: {problem['msg']}" if place else "it holds something else"
    raise JdebenchError(
        f"{path} is not a baseline that this version can read ({cause}), and was left as it is. "
        "Fix it, name another file, or delete it and record a new one with --update."
    )


def baseline_text(baseline: Baseline) -> str:
    options: dict[str, Any] = {"sort_keys": False, "width": 10_000, "allow_unicode": True}
    return _HEADER + yaml.dump(baseline.model_dump(), Dumper=_Dumper, default_flow_style=None, **options)


def write_baseline(path: Path, baseline: Baseline) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, baseline_text(baseline))
