"""The null pairs or genes that set the threshold for power.

A score may depend on all the genes, as a partial correlation or a gene's best pair does. So a null unit
must be scored in a data set of the same size and kind as a planted one, or effect 0 would not be chance.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from jdebench.contracts.simulator import Dataset
from jdebench.core.seeds import generator

from .metrics import MIN_NULL_UNITS

#: With this many, power at effect 0 is 0.05 even if the scores of one data set rise and fall together.
_FEWEST_DRAWS = 20
#: The most null scores that are taken from one draw.
_MOST_FROM_ONE_DRAW = 250
#: Draws are kept for the next method while they hold no more values than this.
_KEPT_VALUES = 10_000_000


def _is_disjoint(pairs: np.ndarray) -> bool:
    return len(np.unique(pairs)) == pairs.size


def can_mix(data: Dataset) -> bool:
    """Whether the matched null pairs can take the places of the planted ones."""
    return (
        data.mode == "all"
        and data.matched_null is not None
        and np.array_equal(np.sort(data.true_pairs, axis=None), data.true_genes)
        and _is_disjoint(data.matched_null.null_pairs)
    )


def scores_when_mixed(
    data: Dataset, score: Callable[[np.ndarray, np.ndarray], np.ndarray], fewest_nulls: int | None = None
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """The scores of the planted pairs, of the matched null pairs and of each kind of decoy.

    Planted and null pairs are dealt at random into copies of the data, in place of the planted and of other
    genes. At effect 0 they are then exchangeable, whatever the method. `score(X, pairs)` gives a row for
    each pair. With `fewest_nulls`, further null pairs are used only if they need no further copy.
    """
    assert data.matched_null is not None
    rng, planted = generator("null places", data.true_pairs), len(data.true_pairs)
    others = np.setdiff1d(np.arange(data.X.shape[1]), np.append(data.true_genes, data.decoy_genes))
    spare = np.sort(rng.permutation(others)[: len(others) // 2 * 2].reshape(-1, 2), axis=1)
    nulls = data.matched_null.null_pairs[: fewest_nulls and max(fewest_nulls, len(spare))]
    values = np.concatenate([data.X[:, data.true_pairs], data.matched_null.X[:, nulls]], axis=1)
    total = planted + len(nulls)
    copies = math.ceil(total / (planted + len(spare)))
    places = np.concatenate([data.true_pairs, spare])[: max(planted, math.ceil(total / copies))]
    order, listed = rng.permutation(total), np.concatenate([places, *data.decoys.values()])
    X, parts = data.X.copy(), []
    # The last copy is filled up with pairs that were scored before.
    for dealt in np.resize(order, (copies, len(places))):
        X[:, places] = values[:, dealt]
        parts.append(score(X.copy(), listed))
    scores = np.concatenate([part[: len(places)] for part in parts])[np.argsort(order)]
    ends = np.cumsum([len(places), *map(len, data.decoys.values())])
    return scores[:planted], scores[planted:], np.split(parts[0], ends)[1:-1]


class NullDraws:
    """Data sets of the same scenario at effect 0. Their "planted" pairs and genes are the null."""

    def __init__(self, draw: Callable[[int], Dataset]) -> None:
        self._draw, self._kept = draw, {0: draw(0)}

    def _data(self, number: int) -> Dataset:
        data = self._kept.get(number) or self._draw(number)
        if data.X.size * (len(self._kept) + 1) <= _KEPT_VALUES:
            self._kept[number] = data
        return data

    def planted(self, level: str) -> Iterator[tuple[Dataset, np.ndarray]]:
        """Each draw with its null pairs or genes, until there are enough."""
        found = 0
        for number in range(MIN_NULL_UNITS):
            if number >= _FEWEST_DRAWS and found >= MIN_NULL_UNITS:
                return
            data = self._data(number)
            chosen = data.true_pairs if level == "pair" else data.true_genes
            chosen = generator("null units", number).permutation(chosen)[:_MOST_FROM_ONE_DRAW]
            found += len(chosen)
            yield data, chosen

    @cached_property
    def pairs_alone(self) -> list[tuple[Dataset, np.ndarray]]:
        """As `planted`, for a score that sees only its two genes: one data set for each set of labels."""
        columns, labels = defaultdict(list), {}
        for data, pairs in self.planted("pair"):
            labels[key := (data.y.tobytes(), None if data.unit is None else data.unit.tobytes())] = data
            columns[key].append(data.X[:, pairs.ravel()])
        joined = [
            Dataset(np.hstack(parts), labels[key].y, unit=labels[key].unit) for key, parts in columns.items()
        ]
        return [(data, np.arange(data.X.shape[1]).reshape(-1, 2)) for data in joined]
