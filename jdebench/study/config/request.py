"""A study's request: an experiment's content, the overrides, and what Hydra adds to them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from jdebench.core.errors import JdebenchError

from .overrides import MAX_POINTS, Axis

CONF = Path(str(files("jdebench.conf")))


class Sweeper(NamedTuple):
    #: Hydra's `hydra.sweeper` node, without its `params`.
    settings: dict[str, Any]
    #: By key, the values to search in Hydra's grammar, and some of them for checking before any work.
    space: dict[str, str]
    examples: list[Axis]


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
    #: If a sweeper plugin was chosen. `overrides` then has one example value of each key that it searches.
    sweeper: Sweeper | None = None
    #: What `${hydra:...}` and `${now:...}` stand for.
    context: dict[str, Any] = field(default_factory=dict)
    #: The composed `hydra` node, where Hydra was needed.
    hydra: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@contextmanager
def explaining_examples(request: Request) -> Iterator[None]:
    """A refused value that the user never typed is traced to its search space."""
    try:
        yield
    except JdebenchError as error:
        for key, text in request.sweeper.space.items() if request.sweeper else ():
            if f"{key.rpartition('.')[2]} is " in str(error):
                advice = (
                    "For whole numbers, write int(interval(LOW,HIGH))." if "integer" in str(error) else ""
                )
                raise JdebenchError(
                    f"{key}={text} has a value that cannot be tried. {error} {advice}".strip()
                ) from None
        raise


def defaults() -> dict[str, Any]:
    return yaml.safe_load((CONF / "config.yaml").read_text(encoding="utf-8"))


def referred_key(values: Any) -> str | None:
    """The key whose list a sweep takes, if it has `${key}` in place of a list."""
    found = re.fullmatch(r"\$\{(\w+)\}", values) if isinstance(values, str) else None
    return found[1] if found else None


def sweep_axes(sweep: Any) -> list[Axis]:
    if not isinstance(sweep, Mapping):
        raise JdebenchError(
            f"sweep is {sweep!r:.60}, but must map keys to lists: simulator.effect: [0.1, 0.2]."
        )
    axes = []
    for key, values in sweep.items():
        values = values.tolist() if hasattr(values, "tolist") else values
        values = [values] if referred_key(values) else values
        if not isinstance(values, list | tuple | range) or not len(values):
            raise JdebenchError(
                f"sweep: {key} is {values!r:.60}, but must be a list of values under a dotted key, "
                "as in simulator.effect: [0.1, 0.2]."
            )
        axes.append((str(key), list(values[: MAX_POINTS + 1])))
    return axes
