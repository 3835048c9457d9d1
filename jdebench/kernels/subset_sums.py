"""Sums of two genes' products over each of several subsets of the samples, for all pairs of a block.

A matrix product for each subset would repeat most multiplications. Here a group of subsets shares one sweep
over the samples, in an order that seldom enters or leaves a subset: that of a Gray code. A subset's sum is
the running sum where the sweep leaves it, less that where it enters. Five halves of 200 samples then take
about 190 multiplications and 20 subtractions, in place of 500 multiplications.
"""

import math
from typing import NamedTuple

import numpy as np

from .jit import kernel
from .lanes import LANES, add, add_outer, aligned_zeros, load, spread, store, subtract, zeros

#: The running sums of this many rows by this many columns fill twelve vector registers.
ROWS, COLUMNS = 6, 2 * LANES
_REGISTERS = 2 * ROWS
#: Samples are cut into parts of at most this many. They stay in the cache, and rounding does not pile up.
_SWEPT = 256
#: The crossings between two runs of samples in the same subsets cost as much as this many samples.
_COST_OF_A_RUN = 3
_LARGEST_GROUP = 8


class Sweeps(NamedTuple):
    """Subsets are numbered from 0. The number after the last stands for all samples."""

    #: The samples of all sweeps, one sweep after another.
    samples: np.ndarray
    #: For each crossing: how many of those samples come before it, and the subset that it enters or leaves.
    stops: np.ndarray
    crossed: np.ndarray
    #: Each sweep's first crossing, and then their number.
    starts: np.ndarray
    #: Each part of the samples has one sweep for each group of subsets.
    groups: int


def _group_size(samples: int, share: float) -> int:
    """The quickest for random subsets that each hold this share of the samples."""

    def cost_of_a_subset(size: int) -> float:
        chances = [share**k * (1 - share) ** (size - k) for k in range(size + 1)]
        runs = sum(math.comb(size, k) * (1 - (1 - chance) ** samples) for k, chance in enumerate(chances))
        return (samples * (1 - chances[0]) + _COST_OF_A_RUN * runs) / size

    return min(range(1, _LARGEST_GROUP + 1), key=cost_of_a_subset)


def plan_sweeps(subsets: np.ndarray) -> Sweeps:
    """`subsets` has a row of truth values for each subset, and a column for each sample."""
    count, n = subsets.shape
    with_all = np.vstack([np.ones(n, bool), subsets])
    samples, stops, crossed, starts, swept = [], [], [], [0], 0
    parts = np.array_split(np.arange(n), math.ceil(n / _SWEPT))
    size = _group_size(len(parts[0]), float(subsets.mean()))
    groups = np.array_split(np.arange(count), max(1, round(count / size)))
    for part in parts:
        for group in [np.append(groups[0], -1), *groups[1:]]:
            inside = with_all[group + 1][:, part]
            # A Gray code, backwards: samples in no subset come last, and do not swell the running sum.
            order = np.lexsort(~np.logical_xor.accumulate(inside)[::-1])
            order = order[inside.any(axis=0)[order]]
            padded = np.zeros((len(order) + 2, len(group)), bool)
            padded[1:-1] = inside.T[order]
            place, subset = np.nonzero(padded[1:] != padded[:-1])
            samples.append(part[order])
            stops.append(swept + place)
            crossed.append(group[subset] % (count + 1))
            starts.append(starts[-1] + len(place))
            swept += len(order)

    def joined(arrays: list) -> np.ndarray:
        return np.hstack(arrays).astype(np.uint32)

    return Sweeps(joined(samples), joined(stops), joined(crossed), joined(starts), len(groups))


def roundings(sweeps: Sweeps, subsets: np.ndarray) -> np.ndarray:
    """For each subset and then all samples, the most roundings that can add up in a sum."""
    parts = (len(sweeps.starts) - 1) // sweeps.groups
    sizes = np.append(subsets.sum(axis=1), subsets.shape[1])
    # Within a part they are of values that much smaller.
    return (sizes + np.bincount(sweeps.crossed, minlength=len(sizes))) / parts + parts - 1


def packed(by_gene: np.ndarray, width: int) -> np.ndarray:
    """Genes x samples as panels x samples x `width` genes, in float32 and padded with zeros."""
    whole, rest = divmod(len(by_gene), width)
    panels = aligned_zeros((whole + (rest > 0), by_gene.shape[1], width), np.float32)
    panels[:whole] = by_gene[: whole * width].reshape(whole, width, by_gene.shape[1]).transpose(0, 2, 1)
    panels[whole:, :, :rest] = by_gene[whole * width :].T
    return panels


@kernel
def subset_sums(
    rows: np.ndarray, columns: np.ndarray, sweeps: Sweeps, total: np.ndarray, sums: np.ndarray
) -> None:
    """Fill `sums[row, subset, column]`, and `total[row, column]` with the sums over all samples.

    `rows` and `columns` are `packed` to the widths ROWS and COLUMNS. The outputs may be wider than those
    columns, by a multiple of LANES.
    """
    samples, stops, crossed, starts, groups = sweeps
    n, count, vectors = rows.shape[1], sums.shape[1], sums.shape[2] // LANES
    columns, total, sums = columns.reshape(-1, LANES), total.reshape(-1, LANES), sums.reshape(-1, LANES)
    kept, panels = aligned_zeros(((count + 1) * _REGISTERS, LANES), np.float32), len(columns) // (2 * n)
    # In one function, which is a tenth faster than with helpers.
    for part, strip, panel in np.ndindex((len(starts) - 1) // groups, len(rows), panels):
        place = np.uint64(stops[starts[part * groups]])
        for sweep in range(part * groups, (part + 1) * groups):
            running = zeros(kept, _REGISTERS)
            for crossing in range(starts[sweep], starts[sweep + 1]):
                while place < stops[crossing]:
                    sample = np.int64(samples[place])
                    second = load(columns, (2 * (panel * n + sample),), 2)
                    running = add_outer(running, spread(rows, (strip, sample, 0), ROWS), second)
                    place += np.uint64(1)
                # Entering and leaving are the same step, since each turns the sign of what came before.
                at = (crossed[crossing] * _REGISTERS,)
                store(kept, at, subtract(running, load(kept, at, _REGISTERS)))
        for subset in range(count):
            for i in range(ROWS):
                at = (subset * _REGISTERS + 2 * i,)
                to = (((strip * ROWS + i) * count + subset) * vectors + 2 * panel,)
                store(sums, to, add(load(kept, at, 2), load(sums, to, 2)) if part else load(kept, at, 2))
            store(kept, (subset * _REGISTERS,), zeros(kept, _REGISTERS))
        for i in range(ROWS):
            at, to = (count * _REGISTERS + 2 * i,), ((strip * ROWS + i) * vectors + 2 * panel,)
            store(total, to, add(load(kept, at, 2), load(total, to, 2)) if part else load(kept, at, 2))
        store(kept, (count * _REGISTERS,), zeros(kept, _REGISTERS))
