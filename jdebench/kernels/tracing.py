"""Recording an elementwise NumPy formula as the lines of one float32 loop.

NumPy makes a pass over memory for each operation. Here the formula is called once with symbols in place of
its arrays; they record its operations as lines of a kernel. Operations that involve only one gene of the
pair are done at once, on the vectors of all genes. The kernel only screens pairs, so a formula that cannot
be traced loses speed and nothing else.
"""

from collections.abc import Sequence
from copy import copy
from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

#: A symbol stands for a tile, or for one value per gene along its rows or its columns.
Axis = Literal["tile", "rows", "columns"]

_COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
#: Truth values are 0 and 1 in float32.
_CONDITIONS = {name: f"ONE if {{0}} {sign} {{1}} else ZERO" for name, sign in _COMPARISONS.items()} | {
    **dict.fromkeys(["logical_and", "bitwise_and"], "ONE if ({0} != ZERO) & ({1} != ZERO) else ZERO"),
    **dict.fromkeys(["logical_or", "bitwise_or"], "ONE if ({0} != ZERO) | ({1} != ZERO) else ZERO"),
    **dict.fromkeys(["logical_not", "invert"], "ONE if {0} == ZERO else ZERO"),
}
_BITWISE = ("bitwise_and", "bitwise_or", "invert")
#: NaN passes through each of these as it does in NumPy.
_ARITHMETIC = {
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} / {1}",
    "negative": "-{0}",
    "positive": "{0}",
    "square": "{0} * {0}",
    "absolute": "abs({0})",
    "fabs": "abs({0})",
    "sqrt": "np.sqrt({0})",
    "hypot": "np.sqrt({0} * {0} + {1} * {1})",
    "sign": "ONE if {0} > ZERO else (-ONE if {0} < ZERO else {0})",
    "maximum": "{0} if ({0} > {1}) | ({0} != {0}) else {1}",
    "minimum": "{0} if ({0} < {1}) | ({0} != {0}) else {1}",
    "log": "log({0})",
    "log2": "log({0}) * np.float32(1.4426950408889634)",
    "log10": "log({0}) * np.float32(0.4342944819032518)",
    "log1p": "log(ONE + {0})",
    "arctanh": "log((ONE + {0}) / (ONE - {0})) * np.float32(0.5)",
    "exp": "exp({0})",
    "tanh": "ONE - (ONE + ONE) / (exp({0} + {0}) + ONE)",
    "power": "exp(log({0}) * {1})",
}
_LARGEST_MULTIPLIED_POWER = 8
_ANY_VALUE = (-np.inf, np.inf)


class Untraceable(Exception):
    """The formula does something that has no line in a kernel."""


class Traced(NamedTuple):
    #: Line k gives `v{k}`, and the last gives the score. They read `tile{k}`, `rows{k}` and so on.
    lines: tuple[str, ...]
    #: The tiles' names.
    tiles: tuple[str, ...]
    #: Vectors with one value for each gene.
    rows: list[np.ndarray]
    columns: list[np.ndarray]
    constants: list[float]

    @property
    def counts(self) -> tuple[int, int, int]:
        return len(self.rows), len(self.columns), len(self.constants)

    def of_genes(self, first: int, count: int) -> "Traced":
        rows, columns = (
            [values[first : first + count] for values in kind] for kind in (self.rows, self.columns)
        )
        return self._replace(rows=rows, columns=columns)


class Symbol(NDArrayOperatorsMixin):
    def __init__(self, trace: "Trace", axis: Axis, value: Any, *, is_condition: bool = False) -> None:
        #: `value` is a variable's name for a tile, and otherwise the vector of all genes.
        self.trace, self.axis, self.value, self.is_condition = trace, axis, value, is_condition
        #: What is known of its values. It lets the kernel leave out clips and tests that cannot matter.
        self.bounds = _ANY_VALUE
        #: Its numerator and denominator, if it is a quotient: their log needs no second division.
        self.quotient: tuple[Any, Any] | None = None

    def __array__(self, *arguments: Any, **options: Any) -> np.ndarray:
        raise Untraceable

    def __bool__(self) -> bool:
        raise Untraceable

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> "Symbol":
        (target,) = options.pop("out", (None,))
        if method != "__call__" or options or not isinstance(target, Symbol | None):
            raise Untraceable
        result = self.trace.apply(ufunc, operands)
        if target is None:
            return result
        vars(target).update(vars(result))  # as in `x -= y`
        return target

    def __array_function__(self, function: Any, types: Any, operands: tuple, options: dict) -> "Symbol":
        if function not in (np.where, np.clip) or len(operands) != 3 or options:
            raise Untraceable
        return self.trace.apply(function, operands)

    def astype(self, dtype: Any) -> "Symbol":
        if self.axis == "tile" and np.dtype(dtype).kind != "f":
            raise Untraceable
        return Symbol(self.trace, self.axis, self.value if self.axis == "tile" else self.value.astype(dtype))

    def clip(self, low: Any, high: Any) -> "Symbol":
        return self.trace.apply(np.clip, (self, low, high))


def _bounds(operand: Any) -> tuple[float, float]:
    return operand.bounds if isinstance(operand, Symbol) else (float(operand), float(operand))


def _bounds_of_result(name: str, operands: Sequence[Any]) -> tuple[float, float]:
    ends = [_bounds(operand) for operand in operands]
    if name not in ("add", "subtract", "multiply") or not np.isfinite(ends).all():
        return _ANY_VALUE
    corners = getattr(np, name).outer(*ends)
    is_square = name == "multiply" and operands[0] is operands[1]
    return max(corners.min(), 0 if is_square else -np.inf), corners.max()


def _is_moderate(operand: Any) -> bool:
    """Whether it is positive and far from float32's limits, even after rounding."""
    low, high = _bounds(operand)
    return 1e-4 < low <= high < 1e4


class Trace:
    """The record of one call of a formula."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._tiles: list[str] = []
        self._within = ["True"]
        self._values: dict[str, list[Any]] = {"rows": [], "columns": [], "constants": []}

    def tile(self, name: str, limit: float = np.inf) -> Symbol:
        """The next of the kernel's tiles. Given a limit, NaN or a value beyond it gives +inf."""
        self._tiles.append(name)
        symbol = self._line(f"tile{len(self._tiles) - 1}")
        symbol.bounds = -limit, limit
        if limit < np.inf:
            self._within.append(f"(abs({symbol.value}) <= {self._name(limit)})")
        return symbol

    def genes(self, axis: Axis, values: np.ndarray) -> Symbol:
        return Symbol(self, axis, values)

    def _line(self, expression: str, *, is_condition: bool = False) -> Symbol:
        self._lines.append(expression)
        return Symbol(self, "tile", f"v{len(self._lines) - 1}", is_condition=is_condition)

    def _name(self, operand: Any) -> str:
        if isinstance(operand, Symbol) and operand.axis == "tile":
            return operand.value
        kind, value = (operand.axis, operand.value) if isinstance(operand, Symbol) else ("constants", operand)
        if np.ndim(value) != (kind != "constants") or np.asarray(value).dtype.kind not in "biuf":
            raise Untraceable
        self._values[kind].append(value)
        return f"{kind}{len(self._values[kind]) - 1}"

    def apply(self, function: Any, operands: Sequence[Any]) -> Symbol:
        symbols = [operand for operand in operands if isinstance(operand, Symbol)]
        if any(np.ndim(operand) for operand in operands if not isinstance(operand, Symbol)):
            raise Untraceable
        axes = {symbol.axis for symbol in symbols}
        if axes in ({"rows"}, {"columns"}):
            values = function(
                *(operand.value if isinstance(operand, Symbol) else operand for operand in operands)
            )
            return Symbol(self, axes.pop(), values, is_condition=values.dtype == bool)
        return self._record(function.__name__, operands, all(symbol.is_condition for symbol in symbols))

    def _record(self, name: str, operands: Sequence[Any], on_conditions: bool) -> Symbol:
        first, last = operands[0], operands[-1]
        if name == "power" and not isinstance(last, Symbol):
            if last == 0.5:
                return np.sqrt(first)
            if last in range(1, _LARGEST_MULTIPLIED_POWER + 1):
                return reduce(np.multiply, [first] * int(last)) if last > 1 else +first
        if name == "divide" and not isinstance(last, Symbol):
            return first * (1 / last)
        if name == "log" and (parts := first.quotient) and all(map(_is_moderate, parts)):
            return self._line("log_ratio({}, {})".format(*map(self._name, parts)))
        if name == "log" and _is_moderate(first):
            return self._line(f"unchecked_log({first.value})")
        if (
            name == "clip"
            and _bounds(operands[1])[1] <= _bounds(first)[0] <= _bounds(first)[1] <= _bounds(last)[0]
        ):
            return copy(first)
        names = [self._name(operand) for operand in operands]
        if name == "where" or name in _CONDITIONS:
            # A NaN may stand for a value that the kernel cannot compute, so no test may swallow it.
            tested = names[:1] if name == "where" else names
            self._within += [f"({value} == {value})" for value in tested]
        if name == "where":
            both = all(
                getattr(operand, "is_condition", isinstance(operand, bool)) for operand in operands[1:]
            )
            return self._line("{1} if {0} != ZERO else {2}".format(*names), is_condition=both)
        if name == "clip" and not any(isinstance(limit, Symbol) for limit in operands[1:]):
            raised = self._line("{1} if {0} < {1} else {0}".format(*names))
            return self._line("{1} if {0} > {1} else {0}".format(raised.value, names[2]))
        if name in _CONDITIONS and (on_conditions or name not in _BITWISE):
            return self._line(_CONDITIONS[name].format(*names), is_condition=True)
        # NumPy takes arithmetic on truth values alone as logic.
        if name not in _ARITHMETIC or (on_conditions and all(isinstance(x, Symbol | bool) for x in operands)):
            raise Untraceable
        result = self._line(_ARITHMETIC[name].format(*names))
        result.bounds = _bounds_of_result(name, operands)
        # Copies, since the formula may yet change its operands in place.
        result.quotient = (copy(first), copy(last)) if name == "divide" else None
        return result

    def finished(self, result: Any) -> Traced:
        self._line(f"{self._name(result)} if {' & '.join(self._within)} else INFINITY")
        return Traced(tuple(self._lines), tuple(self._tiles), **self._values)
