"""Finding a method or simulator by name: a built-in from `conf/`, or a user's `file.py:name`.

An entry in `conf/method/` or `conf/simulator/` holds `_target_`, a one-line `_about_` and the traits of
`description.py`. Reading entries imports no numerical library.
"""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Literal

import yaml

from jdebench.core.errors import JdebenchError, unknown_name

from .user_code.plugins import import_object

if TYPE_CHECKING:
    from .method import Method
    from .metric import Metric
    from .simulator import Simulator

Kind = Literal["method", "simulator", "experiment"]

_DECORATORS = {
    "method": "@jdebench.correlation_score, pair_score, matrix_score, block_score or gene_score",
    "simulator": "@jdebench.simulator",
}


def names(kind: Kind) -> list[str]:
    """The built-in names. Files that start with an underscore are parts of others."""
    found = (path.name for path in (files("jdebench.conf") / kind).iterdir())
    return sorted(name.removesuffix(".yaml") for name in found if name.endswith(".yaml") and name[0] != "_")


def entry(kind: Kind, name: str) -> dict[str, Any]:
    if name not in names(kind):
        raise unknown_name(kind, name, names(kind), "Your own is named like path/file.py:name.")
    return yaml.safe_load((files("jdebench.conf") / kind / f"{name}.yaml").read_text(encoding="utf-8"))


@cache
def _built_in(kind: Kind, name: str) -> Any:
    return import_object(":".join(entry(kind, name)["_target_"].rsplit(".", 1)))


def _load(kind: Kind, contract: type, wanted: object) -> Any:
    component = wanted
    if isinstance(wanted, str):
        component = import_object(wanted) if ":" in wanted else _built_in(kind, wanted)
    if not isinstance(component, contract):
        label = getattr(wanted, "__name__", wanted)
        raise JdebenchError(f"{label!r:.80} is not a {kind}. Decorate its function with {_DECORATORS[kind]}.")
    return component


def load_method(method: "str | Method", /, **settings: Any) -> "Method":
    from .method import Method

    return _load("method", Method, method).configure(**settings)


def load_metric(metric: "str | Metric") -> "Metric":
    from .metric import Metric

    found = import_object(metric) if isinstance(metric, str) and ":" in metric else metric
    if not isinstance(found, Metric):
        raise JdebenchError(
            f"{getattr(metric, '__name__', metric)!r:.80} is not a metric of your own. Decorate its function "
            "with @jdebench.metric and name it path/file.py:name. The built-in metrics are always measured."
        )
    return found


def load_simulator(simulator: "str | Simulator", /, **settings: Any) -> "Simulator":
    from .simulator import Simulator

    return _load("simulator", Simulator, simulator).configure(**settings)
