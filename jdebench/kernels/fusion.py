"""Compiling a traced formula into one float32 loop: over a tile, or over a block of several permutations."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from . import vector_math
from .correlations import NULL_SPREAD, scratch
from .jit import kernel
from .permuted_correlations import Sums, class_correlations, of_gene
from .screening import STRETCH, append_not_below
from .tracing import Traced

#: The logarithms hold between this and its inverse. Outside, they give NaN, which asks for the exact score.
_SMALLEST = np.float32(1e-37)

_OVER_A_TILE = """
def formula(tiles, rows, columns, constants, top, left, out):
    height, width = out.shape
    undecided, member = 0, 0
    for i in range(height):
        {each_row}
        scores, count = out[i], np.int32(0)
        for j in range(width):
            {each_pair}
            count = np.int32(count + np.int32(not scores[j] < INFINITY))
        undecided += count
    return undecided
"""
_OVER_A_BATCH = """
def formula(block, rows, columns, constants, floor, places, kept):
    total, sums, spread, solving, small, tied, top, left, height, width = block
    scores, flags, found = np.empty(width, np.float32), np.empty(STRETCH, np.uint8), np.intp(0)
    for i in range(height):
        for member in range(len(tied)):
            if tied[member, top + i]:
                continue
            count = np.int32(0)
            a = of_gene(solving, member, top + i)
            {each_row}
            for j in range(width):
                b = of_gene(solving, member, left + j)
                r0, r1 = class_correlations(total[i, j], sums[i, member, j], a, b, small)
                {each_pair}
                count = np.int32(count + np.int32(not scores[j] < floor))
            if count:
                before, offset = found, (member * height + i) * width
                found = append_not_below(scores, floor, flags, offset, places, found)
                for k in range(before, found):
                    kept[k] = scores[places[k] - offset]
    return found
"""
_IN_A_BATCH = {"r": "total[i, j]", "r0": "r0", "r1": "r1", NULL_SPREAD: "spread[i, j]"}


@vector_math.inlined
def _log(x: np.float32) -> np.float32:
    return vector_math.log(x) if (x > _SMALLEST) & (x < np.float32(1) / _SMALLEST) else np.float32(np.nan)


@vector_math.inlined
def _exp(x: np.float32) -> np.float32:
    return vector_math.exp(x) if abs(x) < np.float32(87) else np.float32(np.nan)


@cache
def _kernel(
    template: str, indent: int, tiles: tuple[str, ...], lines: tuple[str, ...], counts: tuple[int, ...]
) -> Callable[..., int]:
    """`tiles` says how to read each tile, and `counts` how many rows, columns and constants there are."""
    rows, columns, constants = map(range, counts)
    each_row = [f"constants{k} = constants[member, {k}]" for k in constants]
    each_row += [f"rows{k} = rows[member, {k}, top + i]" for k in rows]
    each_pair = [f"tile{k} = {value}" for k, value in enumerate(tiles)]
    each_pair += [f"columns{k} = columns[member, {k}, np.uintp(left + j)]" for k in columns]
    each_pair += [f"v{k} = {line}" for k, line in enumerate(lines)] + [f"scores[j] = v{len(lines) - 1}"]
    margin = "\n" + " " * indent
    source = template.format(each_row=margin.join(each_row), each_pair=(margin + "    ").join(each_pair))
    names: dict[str, Any] = {"__name__": __name__, "np": np, "log": _log, "exp": _exp}
    names |= {"unchecked_log": vector_math.log, "log_ratio": vector_math.log_ratio}
    names |= {"ZERO": np.float32(0), "ONE": np.float32(1), "INFINITY": np.float32(np.inf)}
    names |= {
        "class_correlations": class_correlations,
        "of_gene": of_gene,
        "append_not_below": append_not_below,
        "STRETCH": STRETCH,
    }
    # The source holds only our own lines. Under this file's name, Numba caches it on disk.
    exec(compile(source, __file__, "exec"), names)
    names["formula"].__qualname__ += hashlib.sha256(source.encode()).hexdigest()[:16]
    return kernel(names["formula"], fastmath=frozenset({"contract"}))


def _values(traces: Sequence[Traced]) -> list[np.ndarray]:
    """The rows, the columns and the constants, each with one entry for each trace."""
    none = [np.empty(0)]
    with np.errstate(over="ignore"):
        kinds = zip(*((one.rows or none, one.columns or none, one.constants) for one in traces), strict=True)
        return [np.array(values, np.float32) for values in kinds]


class TileFormula:
    def __init__(self, traced: Traced) -> None:
        tiles = tuple(f"tiles[{k}][i, j]" for k in range(len(traced.tiles)))
        self.traced, self._values = traced, _values([traced])
        self._loop = _kernel(_OVER_A_TILE, 8, tiles, traced.lines, traced.counts)

    def __call__(self, tiles: dict[str, np.ndarray], rows: slice, columns: slice, out: np.ndarray) -> int:
        """Fill `out`, and count its values that are NaN or +inf."""
        ordered = tuple(tiles[name] for name in self.traced.tiles)
        return self._loop(ordered, *self._values, rows.start, columns.start, out)


class BatchFormula:
    """It takes a trace for each permutation. They may differ only in their values."""

    def __init__(self, traces: Sequence[Traced]) -> None:
        tiles = tuple(_IN_A_BATCH[name] for name in traces[0].tiles)
        self._values = _values(traces)
        self._loop = _kernel(_OVER_A_BATCH, 12, tiles, traces[0].lines, traces[0].counts)

    def __call__(self, block: Sums, floor: np.float32) -> tuple[np.ndarray, np.ndarray]:
        """The scores that are not below `floor`, after their places in permutations x rows x columns."""
        room = (block.sums.size + 8,)
        places, kept = scratch("places", room).view(np.int32), scratch("kept", room)
        found = self._loop(block, *self._values, floor, places, kept)
        return places[:found], kept[:found]
