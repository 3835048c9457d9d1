"""Which samples, or units, a pair's score probably rests on, in time linear in the samples.

Leaving a group out changes each class's sums by that group's own. So the pair's moments without each group in
turn cost one pass, and several measures of a difference between the classes follow from them.
"""

from collections.abc import Iterator

import numpy as np

from jdebench.kernels import clipped

#: How many groups each measure puts forward.
_EACH = 2


def _without_each(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Sums along the last axis, less each group's."""
    return values.sum(axis=-1, keepdims=True) - np.add.reduceat(values, starts, axis=-1)


def _measures(a: np.ndarray, b: np.ndarray, y: np.ndarray, starts: np.ndarray) -> list[np.ndarray]:
    """Pairs x groups, each lowest where leaving the group out weakens that kind of signal most."""
    terms = np.array([a, b, a * a, b * b, a * b])
    sizes = [_without_each(1.0 * (y == label), starts) for label in (0, 1)]
    sums = [_without_each(terms * (y == label), starts) for label in (0, 1)]

    def products(total: np.ndarray, size: np.ndarray) -> np.ndarray:
        return total[2:] - total[[0, 1, 0]] * total[[0, 1, 1]] / size

    both, classes = products(sums[0] + sums[1], sizes[0] + sizes[1]), list(map(products, sums, sizes))
    r, r0, r1 = (clipped(ab / np.sqrt(aa * bb)) for aa, bb, ab in (both, *classes))
    volume, within, *of_class = (
        aa * bb - ab * ab for aa, bb, ab in (both, classes[0] + classes[1], *classes)
    )
    unexplained = (sizes[0] * np.log1p(-r0 * r0) + sizes[1] * np.log1p(-r1 * r1)) / (sizes[0] + sizes[1])
    return [
        np.log1p(-r * r) - unexplained,  # interaction information
        np.abs(np.arctanh(r1) - np.arctanh(r0)),
        np.abs(r1 - r0),
        np.abs(r0 + r1 - 1.5 * r),  # a gap
        volume / within,  # Hotelling's distance between the means
        volume / (sizes[0] + sizes[1]) ** 2,  # leverage, and then that within each class
        *(own / size**2 for own, size in zip(of_class, sizes, strict=True)),
    ]


def _in_parts(
    by_gene: np.ndarray, y: np.ndarray, groups: np.ndarray, pairs: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Some positions in `pairs`, with their measures x pairs x groups. `groups` holds codes from 0."""
    order = np.argsort(groups, kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    for part in np.array_split(np.arange(len(pairs)), min(len(pairs), 1 + len(pairs) * len(y) // 50_000)):
        a, b = (by_gene[pairs[part, end]][:, order] for end in (0, 1))
        with np.errstate(all="ignore"):
            a, b = (v - v.mean(axis=1, keepdims=True) for v in (a, b))
            measures = _measures(a, b, y[order], starts)
        # Undefined is lowest: that group alone made the signal.
        yield part, np.fmax(measures, -np.inf)


def influential(by_gene: np.ndarray, y: np.ndarray, groups: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Groups x pairs: each measure's votes for the groups that matter most."""
    votes = np.zeros((groups.max() + 1, len(pairs)), np.int8)
    for part, measures in _in_parts(by_gene, y, groups, pairs):
        for lowest in np.argpartition(measures, range(_EACH), axis=-1)[..., :_EACH]:
            votes[lowest, part[:, None]] += np.arange(_EACH, 0, -1, dtype=np.int8)
    return votes


def influence_ranks(by_gene: np.ndarray, y: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Pairs x samples: the best rank by a measure of correlation; 1 is the most influential."""
    parts = _in_parts(by_gene, y, np.arange(len(y)), pairs)
    return np.concatenate([measures[:4].argsort().argsort().min(axis=0) + 1 for _, measures in parts])
