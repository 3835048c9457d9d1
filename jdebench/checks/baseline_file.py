"""The baseline file: YAML with one score a line, so that a change shows as a short diff."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jdebench.core.errors import JdebenchError
from jdebench.core.files import write_text

_HEADER = "# Written by `jdebench check METHOD --baseline FILE --update`.\n"
_LARGEST_BYTES = 1_000_000


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CaseScores(_Strict):
    #: A checksum that tells changed data from a changed method.
    data: float
    values: dict[str, float]


class Power(_Strict):
    #: `simulator` and its settings.
    scenario: dict[str, Any]
    data: float = 0.0
    #: One for each replicate; none until the next update, in a scenario that the user has just added.
    power: list[Annotated[float, Field(ge=0, le=1)]] = []


class Baseline(_Strict):
    format: Literal[1]
    method: str
    settings: dict[str, Any]
    #: A score may move by this share of the largest in its case. It covers other processors' rounding.
    tolerance: Annotated[float, Field(ge=0, lt=1)] = 1e-5
    replicates: Annotated[int, Field(ge=3, le=10_000)] = 10
    scenarios: list[Power]
    scores: dict[str, CaseScores]


class _Dumper(yaml.SafeDumper):
    def represent_list(self, data: Any) -> yaml.SequenceNode:
        on_one_line = not any(isinstance(item, dict) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=on_one_line)


_Dumper.add_representer(list, _Dumper.represent_list)


def read_baseline(path: Path) -> Baseline:
    if not path.is_file():
        raise JdebenchError(
            f"There is no baseline {path}. Record it with `jdebench check METHOD --baseline {path} --update`."
        )
    try:
        if path.stat().st_size <= _LARGEST_BYTES:
            return Baseline.model_validate(yaml.safe_load(path.read_bytes()))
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


def write_baseline(path: Path, baseline: Baseline) -> None:
    text = yaml.dump(baseline.model_dump(), Dumper=_Dumper, sort_keys=False, width=1000, allow_unicode=True)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, _HEADER + text)
