"""What methods and simulators share: a plain function whose arguments are asked for by name.

An argument is either an input that the framework supplies (`X`, `r0`, `rng`, ...) or a parameter that
users set. A parameter's annotation is its range, as in `alpha: Annotated[float, Field(ge=0)]`.
"""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError

from jdebench.core.errors import JdebenchError, UserCodeError, describe_failure, unknown_name, user_frames

from .user_code.imports import imports_behind
from .user_code.isolation import private_copy
from .user_code.process_state import restored_settings

REQUIRED: Any = inspect.Parameter.empty


class Parameter(NamedTuple):
    annotation: Any
    default: Any = REQUIRED


@cache
def _adapter(annotation: Any) -> TypeAdapter:
    config = ConfigDict(allow_inf_nan=False, arbitrary_types_allowed=True)
    return TypeAdapter(annotation, config=config)


def checked(label: str, value: Any, annotation: Any) -> Any:
    """Return `value` as the annotated type (so 1, "1" and 1.0 agree), or refuse it under `label`."""
    if isinstance(value, np.generic) or (hasattr(value, "tolist") and np.ndim(value) == 1):
        value = value.tolist()
    try:
        return _adapter(annotation).validate_python(value)
    except ValidationError as error:
        reasons = dict.fromkeys(problem["msg"].removeprefix("Input ") for problem in error.errors())
        raise JdebenchError(f"{label} is {value!r:.80}, but {', or '.join(reasons)}.") from None


@cache
def arguments_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The named arguments of a function; one without annotation takes the kind of its default."""
    try:
        signature = inspect.signature(function, eval_str=True)
    except NameError:  # a type that is imported only under TYPE_CHECKING
        signature = inspect.signature(function)
    found = {}
    for name, argument in signature.parameters.items():
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            continue
        annotation = argument.annotation
        if annotation is REQUIRED or isinstance(annotation, str):
            kinds: dict[type, Any] = {bool: bool, int: int | float, float: float, str: str}
            annotation = kinds.get(type(argument.default), Any)
        found[name] = Parameter(annotation, argument.default)
    return found


@dataclass(frozen=True, eq=False)
class Component:
    function: Callable[..., Any]
    name: str = ""
    #: Defaults that the decorator gives to parameters, in place of those of OPTIONS.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    #: Values that the user has set.
    chosen: Mapping[str, Any] = field(default_factory=dict)

    #: Further files whose content decides the results, such as a script that the function runs.
    depends_on: Callable[[], Iterable[Path]] = tuple

    #: How a paper names and describes it; see `description.Description`.
    label: str = ""
    description: str = ""
    details: Mapping[str, str] = field(default_factory=dict)
    parameter_labels: Mapping[str, str] = field(default_factory=dict)
    references: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    #: Names that the framework supplies.
    INPUTS: ClassVar[frozenset[str]] = frozenset()
    #: Parameters that every component of this kind has, whether or not its function asks for them.
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {}

    def __post_init__(self) -> None:
        if not self.name:
            object.__setattr__(self, "name", self.function.__name__)
            if getattr(sys.modules.get(self.function.__module__), self.name, None) is not self.function:
                # The decorated name will hold this object; pickle must look one step further.
                self.function.__qualname__ += ".function"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Call the plain function, as if it had no decorator."""
        return self.function(*args, **kwargs)

    @property
    def inputs(self) -> frozenset[str]:
        return self.INPUTS

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        own = {k: v for k, v in arguments_of(self.function).items() if k not in self.inputs}
        options = {k: v for k, v in self.OPTIONS.items() if not self.has_own(k)}
        return {k: v._replace(default=self.defaults.get(k, v.default)) for k, v in (own | options).items()}

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The value of every parameter."""
        values = {name: self.chosen.get(name, spec.default) for name, spec in self.parameters.items()}
        for name, value in values.items():
            if value is REQUIRED:
                raise JdebenchError(
                    f"{self.name} asks for {name!r}, which has no value. Give it a default or set it; "
                    f"the inputs that it can ask for are {', '.join(sorted(self.inputs))}."
                )
        return values

    def configure(self, /, **values: Any) -> Self:
        """A copy with these parameter values, each checked against its name and range."""
        if not values:
            return self
        parameters, chosen = self.parameters, dict(self.chosen)
        for key, value in values.items():
            if key not in parameters:
                raise unknown_name(f"{self.name} parameter", key, parameters)
            chosen[key] = checked(f"{self.name}: {key}", value, parameters[key].annotation)
        return replace(self, chosen=chosen)

    @cached_property
    def is_built_in(self) -> bool:
        return (inspect.unwrap(self.function).__module__ or "").startswith("jdebench.")

    def asks_for(self, name: str) -> bool:
        return name in arguments_of(self.function)

    def has_own(self, name: str) -> bool:
        """Whether the function gives this name a default, and so keeps it as a parameter of its own."""
        return self.asks_for(name) and arguments_of(self.function)[name].default is not REQUIRED

    def call(self, inputs: Mapping[str, Any], function: Callable[..., Any] | None = None) -> Any:
        """Call the function (or a companion of it) with the inputs and settings that it names."""
        function, settings = function or self.function, self.settings
        wanted = {name: inputs[name] if name in inputs else settings[name] for name in arguments_of(function)}
        # The calls that offer these come once for each permutation or draw. A tile's inputs are its own.
        if not self.is_built_in and ("cohort" in inputs or "rng" in inputs):
            wanted = {name: private_copy(value, self.function) for name, value in wanted.items()}
        return self.guarded(function, **wanted)

    def guarded(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call plugin code; if the user's own lines raise, report those and not our stack."""
        try:
            if self.is_built_in:
                return function(*args, **kwargs)
            plugin = imports_behind(inspect.unwrap(self.function))
            with restored_settings(plugin.settings if plugin else None), np.errstate():
                return function(*args, **kwargs)
        except (JdebenchError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            if self.is_built_in and not user_frames(error):
                raise
            own_file = None if self.is_built_in else inspect.unwrap(self.function).__code__.co_filename
            failure = describe_failure(error, own_file)
            raise UserCodeError(f"{self.name} failed: {failure}") from error


def decorator(
    contract: type[Component], function: Callable[..., Any] | None, declared: dict[str, Any]
) -> Any:
    """Serve both `@contract` and `@contract(...)`, which declares traits, and defaults for its OPTIONS."""
    traits = {trait.name for trait in fields(contract)} - {"function", "chosen", "defaults"}
    for name in declared.keys() - traits - contract.OPTIONS.keys():
        raise unknown_name("decorator option", name, {*traits, *contract.OPTIONS})

    def build(function: Callable[..., Any]) -> Any:
        if not inspect.isfunction(inspect.unwrap(function)):
            # Stored results are tied to a function's source, which other callables hide.
            raise JdebenchError(
                f"A jdebench decorator takes a function written with def or lambda, not {function!r:.60}. "
                "Call anything else from such a function, and give options as keyword=value."
            )
        plain = contract(function, **{key: value for key, value in declared.items() if key in traits})
        options = {key: value for key, value in declared.items() if key not in traits}
        return replace(plain, defaults=plain.configure(**options).chosen)

    return build if function is None else build(function)
