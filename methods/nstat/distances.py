"""Distances between a gene's correlation vectors, without ever holding the vectors whole.

Genes lie in the vector lanes and meet their partners a block at a time. Each gene adds up the inner
products of its vectors over the partners, in one fixed order, so its result does not depend on which
other genes are asked for. Vectors are taken relative to the first one, which changes no distance and keeps
the inner products small enough for float32.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32

from jdebench.kernels import kernel
from jdebench.kernels.lanes import (
    LANES,
    add,
    add_outer,
    aligned_zeros,
    load,
    multiply,
    outer,
    spread,
    store,
    transposed,
    zeros,
)
from jdebench.kernels.vector_math import log_ratio

#: Genes in a block.
BLOCK = 48
#: Partners, and correlation vectors, whose running sums fit the registers together.
_PARTNERS, _VECTORS = 12, 3
_SQUARE = _VECTORS**2
#: One minus the largest correlation that the Fisher transform is given.
_CLIP = float32(1e-6)


class Subsets(NamedTuple):
    """Lists of samples: list k is `samples[bounds[k] : bounds[k + 1]]`.

    Lists 0 and 1 are empty, and the others are the subsets. Or, since fewer terms are quicker to add,
    lists 0 and 1 are the classes, and the others are what each subset leaves out of its class.
    """

    samples: np.ndarray
    bounds: np.ndarray
    #: Each subset's class; those of class 0 come first.
    classes: np.ndarray


@kernel
def fill_table(blocks: np.ndarray, tied: np.ndarray, subsets: Subsets, table: np.ndarray) -> float:
    """Fill blocks x rows x BLOCK: the samples, each subset's sum / sqrt(size), its 1 / sqrt(sum of squares).

    Returns the largest factor by which cancellation will magnify a rounding error.
    """
    n, count, bounds = blocks.shape[1], len(subsets.classes), subsets.bounds
    sums, squares, worst = np.empty((count + 2, BLOCK)), np.empty((count + 2, BLOCK)), np.zeros(BLOCK)
    for block in range(len(blocks)):
        for k in range(count + 2):
            for j in range(0, BLOCK, LANES):
                total = total_squares = zeros(blocks, 1)
                for position in range(bounds[k], bounds[k + 1]):
                    x = load(blocks, (block, subsets.samples[position], j), 1)
                    total, total_squares = add(total, x), add_outer(total_squares, x, x)
                store(sums, (k, j), total)
                store(squares, (k, j), total_squares)
        source, target = blocks[block].ravel(), table[block].ravel()
        for j in range(len(source)):
            target[j] = source[j]
        for s in range(count):
            c = subsets.classes[s]
            root = 1 / np.sqrt(abs(bounds[c + 1] - bounds[c] - (bounds[s + 3] - bounds[s + 2])))
            for j in range(BLOCK):
                mean = (sums[s + 2, j] - sums[c, j]) * root
                centred = abs(squares[s + 2, j] - squares[c, j]) - mean * mean
                largest = max(squares[s + 2, j], squares[c, j])
                varies, scale = centred > 1e-13 * largest, 1 / np.sqrt(centred)
                table[block, n + s, j] = mean
                table[block, n + count + s, j] = scale if varies & ~tied[block, j] else 0
                cancellation = largest * scale * scale if varies else np.inf
                worst[j] = max(worst[j], 0 if tied[block, j] else cancellation)
    return worst.max()


@kernel
def _correlation_vectors(
    own: np.ndarray, partners: np.ndarray, subsets: Subsets, fisher: bool, work: np.ndarray, out: np.ndarray
) -> None:
    """Fill subsets x BLOCK x LANES, up to a common sign. `own` and `partners` are columns of the table.

    Rows of `out` past the subsets are zero, and there is at least one.
    """
    count, bounds = len(subsets.classes), subsets.bounds
    means, scales = len(partners) - 2 * count, len(partners) - count
    # `work` holds three blocks: minus each class's sums of products, and the latest correlations.
    flat, flat_out = work.reshape(3, BLOCK * LANES), out.reshape(len(out), BLOCK * LANES)
    for k in range(0 if bounds[1] > 0 else 2, count + 2):
        s = k - 2
        for j in range(0, BLOCK, _PARTNERS):
            total = zeros(own, _PARTNERS)
            if s >= 0:
                total = load(work, (subsets.classes[s] * BLOCK + j,), _PARTNERS)
                total = add_outer(
                    total, load(own, (means + s,), 1), spread(partners, (means + s, j), _PARTNERS)
                )
            for position in range(bounds[k], bounds[k + 1]):
                row = subsets.samples[position]
                total = add_outer(total, load(own, (row,), 1), spread(partners, (row, j), _PARTNERS))
            if s >= 0:
                own_scale, scale = load(own, (scales + s,), 1), spread(partners, (scales + s, j), _PARTNERS)
                total = multiply(total, outer(own_scale, scale))
            store(work, (min(k, 2) * BLOCK + j,), total)
        if s < 0:
            totals = flat[k]
            for i in range(len(totals)):
                totals[i] = -totals[i]
        else:
            # The first vector is the origin of the others.
            _transform(flat[2], fisher, flat_out[0 if s else -1], flat_out[s])


@kernel
def _transform(r: np.ndarray, fisher: bool, origin: np.ndarray, out: np.ndarray) -> None:
    one = r.dtype.type(1)
    if fisher:
        for i in range(len(r)):
            above, below = max(float32(one + r[i]), _CLIP), max(float32(one - r[i]), _CLIP)
            out[i] = float32(0.5) * log_ratio(above, below) - origin[i]
    else:
        for i in range(len(r)):
            out[i] = r[i] - origin[i]


@kernel
def _add_inner_products(vectors: np.ndarray, sums: np.ndarray) -> None:
    """Add those of vectors 1, 2, ... to `sums`: the lower triangle, in squares of _VECTORS x _VECTORS."""
    place = 0
    for a in range(1, len(vectors) - 1, _VECTORS):
        for b in range(1, a + 1, _VECTORS):
            total = zeros(vectors, _SQUARE)
            for j in range(BLOCK):
                total = add_outer(total, load(vectors, (a, j), _VECTORS), load(vectors, (b, j), _VECTORS))
            store(sums, (place,), add(load(sums, (place,), _SQUARE), total))
            place += _SQUARE


@kernel
def inner_products(
    table: np.ndarray, subsets: Subsets, fisher: bool, genes: np.ndarray, start: int, stop: int, mirror: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Sums for `genes` over the partners in blocks `start` to `stop`, as groups of lanes x places x LANES.

    With `mirror`, `genes` are whole blocks, and the second result holds the partners' sums over `genes`.
    Blocks below the diagonal are then skipped, so that each correlation is computed once.
    """
    count, rows, per_block = len(subsets.classes), table.shape[1], BLOCK // LANES
    side = -(-(count - 1) // _VECTORS)
    places, height = side * (side + 1) // 2 * _SQUARE, side * _VECTORS + 2
    sums = aligned_zeros((-(-len(genes) // LANES), places, LANES), table.dtype)
    mirrored = aligned_zeros(((stop - start) * per_block * mirror, places, LANES), table.dtype)
    own = aligned_zeros((per_block, rows, LANES), table.dtype)
    work = aligned_zeros((3 * BLOCK, LANES), table.dtype)
    vectors = aligned_zeros((height, BLOCK, LANES), float32)
    turned = aligned_zeros((per_block * mirror, height, BLOCK, LANES), float32)
    for first in range(0, len(genes), BLOCK):
        listed = genes[first : first + BLOCK]
        for i, gene in enumerate(listed):
            for row in range(rows):
                # Sums of products lose the product of the means, unless they are negative themselves.
                negated = subsets.bounds[1] == 0 and rows - 2 * count <= row < rows - count
                value = table[gene // BLOCK, row, gene % BLOCK]
                own[i // LANES, row, i % LANES] = -value if negated else value
        for block in range(max(start, listed[0] // BLOCK) if mirror else start, stop):
            turning = mirror and block != listed[0] // BLOCK
            for group in range(-(-len(listed) // LANES)):
                _correlation_vectors(own[group], table[block], subsets, fisher, work, vectors)
                for i in range(group * LANES, min((group + 1) * LANES, len(listed))):
                    if listed[i] // BLOCK == block:
                        for s in range(count):
                            vectors[s, listed[i] % BLOCK, i % LANES] = 0
                _add_inner_products(vectors, sums[first // LANES + group])
                if turning:
                    _turn(vectors, turned, group)
            for group in range(per_block if turning else 0):
                _add_inner_products(turned[group], mirrored[(block - start) * per_block + group])
    return sums, mirrored


@kernel
def _turn(vectors: np.ndarray, turned: np.ndarray, group: int) -> None:
    """Exchange genes and partners, for one group of lanes."""
    source, target, height = vectors.reshape(-1, LANES), turned.reshape(-1, LANES), len(vectors)
    for part in range(len(turned)):
        for s in range(1, height - 1):
            square = transposed(load(source, (s * BLOCK + part * LANES,), LANES))
            store(target, ((part * height + s) * BLOCK + group * LANES,), square)


@kernel
def energy_distances(sums: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """N for each lane of `inner_products`' result."""
    count, count1 = len(classes), classes.sum()
    weight = np.where(classes == 1, 1 / count1, -1 / (count - count1))
    found, norms = np.zeros((len(sums), LANES)), np.zeros((count, LANES))
    for group in range(len(sums)):
        for a in range(1, count):
            row, within = divmod(a - 1, _VECTORS)
            offset = row * (row + 1) // 2 * _SQUARE + within * _VECTORS
            for b in range(a, -1, -1):
                place = offset + (b - 1) // _VECTORS * _SQUARE + (b - 1) % _VECTORS
                for lane in range(LANES):
                    product = np.float64(sums[group, place, lane]) if b else 0.0
                    if a == b:
                        norms[a, lane] = product
                    distance = np.sqrt(max(norms[a, lane] + norms[b, lane] - 2 * product, 0))
                    found[group, lane] -= 2 * weight[a] * weight[b] * distance
    return found.ravel()
