"""The functions of `lanes` as Numba intrinsics.

`cgutils` and `get_host_cpu_features` are not public API of Numba, so pyproject.toml bounds its version.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, register_jitable, register_model

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
LANES = 16 if "+avx512f" in _FEATURES else 8


class _Stack(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        self.vector = ir.VectorType(ir.FloatType() if dtype == types.float32 else ir.DoubleType(), LANES)
        super().__init__(f"lanes({dtype}, {count})")


@register_model(_Stack)
class _StackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, stack: _Stack) -> None:
        super().__init__(manager, stack, ir.ArrayType(stack.vector, stack.count))


def _operation(result: Any, arguments: tuple, emit: Callable[..., Any]) -> Any:
    """Give `emit` stacks as lists of vectors, and an array with its index as a function to pointers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands: list[Any] = []
        for kind, value in zip(arguments, values, strict=True):
            if isinstance(kind, _Stack):
                operands.append(cgutils.unpack_tuple(builder, value))
            elif isinstance(kind, types.BaseTuple):
                operands.append(_locator(context, builder, arguments[:2], values[:2]))
        vectors = emit(builder, *operands)
        return context.get_dummy_value() if result == types.none else cgutils.pack_array(builder, vectors)

    return result(*arguments), generate


def _locator(context: Any, builder: Any, kinds: Any, values: Any) -> Callable[[int, int], Any]:
    array = context.make_array(kinds[0])(context, builder, values[0])
    given = zip(cgutils.unpack_tuple(builder, values[1]), kinds[1], strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    index += [cgutils.intp_t(0)] * (kinds[0].ndim - len(index))
    shape = cgutils.unpack_tuple(builder, array.shape)
    if len(kinds[1]) < kinds[0].ndim:
        shape[-1] = cgutils.intp_t(LANES)

    def pointer(axis: int, step: int, vector: Any = None) -> Any:
        moved = list(index)
        moved[axis] = builder.add(moved[axis], cgutils.intp_t(step))
        offset = moved[0]
        for position, size in zip(moved[1:], shape[1:], strict=True):
            offset = builder.add(builder.mul(offset, size), position)
        address = builder.gep(array.data, [offset])
        return address if vector is None else builder.bitcast(address, vector.as_pointer())

    return pointer


def _shuffle(builder: Any, x: Any, y: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(x, y, ir.VectorType(ir.IntType(32), LANES)(picks))


@intrinsic(prefer_literal=True)
def zeros(_: Any, like: Any, count: Any) -> Any:
    """`count` vectors of zeros, with the dtype of the array `like`."""
    stack = _Stack(like.dtype, count.literal_value)
    return _operation(stack, (like, count), lambda _: [stack.vector(None)] * stack.count)


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, index: Any, count: Any) -> Any:
    """`array[i : i + count, ...]`, for an index `(i, ...)`. A last axis wider than `LANES` needs one too."""
    stack = _Stack(array.dtype, count.literal_value)

    def emit(builder: Any, at: Any) -> Any:
        return [builder.load(at(0, n, stack.vector), align=4) for n in range(stack.count)]

    return _operation(stack, (array, index, count), emit)


@intrinsic(prefer_literal=True)
def spread(_: Any, array: Any, index: Any, count: Any) -> Any:
    """Each number of `array[..., j : j + count]` in all lanes of a vector, for a full index `(..., j)`."""
    stack = _Stack(array.dtype, count.literal_value)

    def emit(builder: Any, at: Any) -> Any:
        numbers = [builder.load(at(-1, n)) for n in range(stack.count)]
        firsts = [builder.insert_element(stack.vector(None), x, cgutils.int32_t(0)) for x in numbers]
        return [_shuffle(builder, first, first, [0] * LANES) for first in firsts]

    return _operation(stack, (array, index, count), emit)


@intrinsic
def store(_: Any, array: Any, index: Any, x: Any) -> Any:
    """The reverse of `load`."""

    def emit(builder: Any, at: Any, vectors: Any) -> None:
        for n, vector in enumerate(vectors):
            builder.store(vector, at(0, n, x.vector), align=4)

    return _operation(types.none, (array, index, x), emit) if array.dtype == x.dtype else None


@intrinsic
def add(_: Any, total: Any, x: Any) -> Any:
    """`total + x`, where `x` may have the shorter dtype."""

    def emit(builder: Any, totals: Any, xs: Any) -> Any:
        return [builder.fadd(a, builder.fpext(b, total.vector)) for a, b in zip(totals, xs, strict=True)]

    return _operation(total, (total, x), emit)


@intrinsic
def subtract(_: Any, x: Any, y: Any) -> Any:
    """`x - y`, vector by vector."""
    return _operation(x, (x, y), lambda builder, xs, ys: list(map(builder.fsub, xs, ys)))


@intrinsic
def multiply(_: Any, x: Any, y: Any) -> Any:
    """`x * y`, vector by vector."""
    return _operation(x, (x, y), lambda builder, xs, ys: list(map(builder.fmul, xs, ys)))


@intrinsic
def outer(_: Any, x: Any, y: Any) -> Any:
    """The product of each vector of `x` with each of `y`, in row-major order."""
    stack = _Stack(x.dtype, x.count * y.count)
    return _operation(stack, (x, y), lambda builder, xs, ys: [builder.fmul(a, b) for a in xs for b in ys])


@intrinsic
def add_outer(_: Any, total: Any, x: Any, y: Any) -> Any:
    """`total + outer(x, y)`, in fused steps."""

    def emit(builder: Any, totals: Any, xs: Any, ys: Any) -> Any:
        products = [builder.fmul(a, b, flags=["contract"]) for a in xs for b in ys]
        return [builder.fadd(a, b, flags=["contract"]) for a, b in zip(totals, products, strict=True)]

    return _operation(total, (total, x, y), emit)


@intrinsic
def transposed(_: Any, square: Any) -> Any:
    """A stack of `LANES` vectors, with vectors and lanes exchanged."""

    def emit(builder: Any, vectors: Any) -> Any:
        half = LANES // 2
        weaves = [[start + n // 2 + n % 2 * LANES for n in range(LANES)] for start in (0, half)]
        for _ in range(half.bit_length()):
            pairs = zip(vectors[:half], vectors[half:], strict=True)
            vectors = [_shuffle(builder, a, b, picks) for a, b in pairs for picks in weaves]
        return vectors

    return _operation(square, (square,), emit)


@register_jitable
def aligned(room: np.ndarray, size: int) -> np.ndarray:
    """The part of `room`, which has 16 numbers to spare, that starts on a cache line.

    A vector that straddles two lines takes twice as long to load.
    """
    start = -np.int64(room.ctypes.data) % 64 // room.itemsize
    return room[start : start + size]


@register_jitable
def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    size = 1
    for length in shape:
        size *= length
    return aligned(np.zeros(size + 16, dtype), size).reshape(shape)
