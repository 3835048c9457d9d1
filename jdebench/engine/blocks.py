"""Cutting the candidate pairs into blocks, and scoring one block."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from jdebench.contracts.pair import BatchScorer, PairScorer, Tolerance
from jdebench.core.errors import JdebenchError
from jdebench.kernels.jit import kernel
from jdebench.kernels.screening import are_within, places_not_below

#: Scores keep 40 bits (12 digits), so that ones which differ only by rounding are true ties.
_DROPPED_BITS = 12
#: A score within this relative distance of a threshold reaches it.
_ROUNDING = 1e-9
_LISTED_AT_ONCE = 1 << 14
_LARGEST = 1e300

#: A tile as (rows, columns), or pairs as an (m, 2) array.
Place = tuple[slice, slice] | np.ndarray


class ImpreciseTile(Exception):
    """A tile's value lay outside the tolerance that its scorer stated."""


class Candidates(NamedTuple):
    a: np.ndarray
    b: np.ndarray
    #: The block's value, as float64. NaN and +inf mean that only the listed score can tell.
    rough: np.ndarray

    def where(self, keep: np.ndarray) -> "Candidates":
        return Candidates(self.a[keep], self.b[keep], self.rough[keep])


def _rounded(floor: float | np.ndarray, dtype: np.dtype) -> Any:
    limits = np.finfo(dtype)
    floor = np.minimum(np.maximum(floor, np.float64(limits.min)), np.float64(limits.max))
    # Rounding to nearest is safe: no value of this type lies between the floor and its rounding.
    return floor.astype(dtype)


class Block(NamedTuple):
    """Scores of a tile (2-D; a and b are its rows and columns) or of a list. -inf is no pair."""

    a: np.ndarray
    b: np.ndarray
    values: np.ndarray

    def select(self, mask: np.ndarray) -> Candidates:
        return self._at(np.flatnonzero(mask))

    def not_below(self, floor: float) -> Candidates:
        """As `select(~below(floor))`, in one pass."""
        return self._at(places_not_below(self.values.ravel(), _rounded(floor, self.values.dtype)))

    def below(self, floor: np.ndarray) -> np.ndarray:
        """Which values surely lie below `floor`, compared in the block's own precision."""
        return self.values < _rounded(floor, self.values.dtype)

    def _at(self, places: np.ndarray) -> Candidates:
        i, j = np.divmod(places, len(self.b)) if self.values.ndim == 2 else (places, places)
        return Candidates(self.a[i], self.b[j], self.values.ravel()[places].astype(np.float64))


def tiles(genes: int, side: int) -> Iterator[tuple[slice, slice]]:
    """Cover the pair triangle with tiles of about side^2 pairs. Flat ones waste less at the diagonal."""
    height, width = max(1, side // 2), 2 * side
    for top in range(0, genes - 1, height):
        for left in range(top, genes, width):
            yield slice(top, min(top + height, genes)), slice(left, min(left + width, genes))


def allow_rounding(thresholds: np.ndarray) -> np.ndarray:
    """Thresholds moved down by the allowance for rounding."""
    return thresholds * np.where(thresholds > 0, 1 - _ROUNDING, 1 + _ROUNDING)


def chunks(pairs: np.ndarray) -> list[np.ndarray]:
    return [pairs[start : start + _LISTED_AT_ONCE] for start in range(0, len(pairs), _LISTED_AT_ONCE)]


@lru_cache(maxsize=8)
def _not_pairs(height: int) -> np.ndarray:
    return np.tri(height, dtype=bool)


@kernel
def _settle(values: np.ndarray, places: np.ndarray, scores: np.ndarray) -> None:
    bits, settled, dropped = values.view(np.uint64), scores.view(np.uint64), np.uint64(_DROPPED_BITS)
    for k in range(len(values)):
        rounded = (bits[k] + np.uint64(1 << _DROPPED_BITS - 1)) >> dropped << dropped
        settled[places[k]] = rounded if np.isfinite(values[k]) else bits[k]


class BlockScorer:
    """A prepared method as the reducers see it: rough blocks, and exact scores on demand."""

    def __init__(self, name: str, scorer: PairScorer, genes: int, *, use_tiles: bool) -> None:
        self.name, self.scorer, self.genes, self.fell_back = name, scorer, genes, False
        self.tile = scorer.tile if use_tiles else None
        self.tolerance = scorer.tolerance if self.tile else Tolerance()
        self.tied = np.zeros(genes, bool)
        self.tied[scorer.tied_genes] = True
        self.tiled_genes = np.arange(genes) if scorer.tiled_genes is None else scorer.tiled_genes

    @property
    def is_rough(self) -> bool:
        return self.tile is not None

    def give_up_tiles(self) -> None:
        """The method's tiles are worse than it said, so only its listed scores can be trusted."""
        self.tile, self.tolerance, self.fell_back = None, Tolerance(), True

    def exact(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Scores of pairs with a < b; NaN where there is none."""
        scores = np.full(len(a), np.nan)
        usable = np.flatnonzero(~(self.tied[a] | self.tied[b]) & (a != b))
        for part in chunks(usable):
            values = np.asarray(self.scorer.listed(a[part], b[part]), np.float64)
            if values.shape != part.shape:
                raise JdebenchError(
                    f"{self.name} was asked about {len(part)} pairs, but returned shape {values.shape}. "
                    "It must return one score for each pair."
                )
            _settle(np.require(values, requirements=["C", "W"]), part, scores)
        return scores

    def slack(self, values: np.ndarray | float) -> np.ndarray:
        """How far a block's value and the exact score can be apart, given either."""
        absolute, relative = self.tolerance
        size = np.minimum(np.abs(values), _LARGEST)
        return (absolute + (relative + 2.0 ** (_DROPPED_BITS - 52)) * size) / (1 - relative)

    def confirm(self, found: Candidates) -> np.ndarray:
        """The exact scores of candidates, which also tests the stated tolerance."""
        if not self.is_rough:
            return found.rough
        scores = self.exact(found.a, found.b)
        if not are_within(scores, found.rough, self.slack(found.rough)):
            raise ImpreciseTile
        return scores

    def block(self, place: Place) -> Block:
        if isinstance(place, np.ndarray):
            return self._listed_block(place[:, 0].copy(), place[:, 1].copy())
        rows, columns = place
        a, b = self.tiled_genes[rows], self.tiled_genes[columns]
        if self.tile is None:
            i, j = np.nonzero(a[:, None] < b)
            return self._listed_block(a[i], b[j])
        values = self.tile(rows, columns)
        if np.shape(values) != (len(a), len(b)):
            raise JdebenchError(f"A tile of {self.name} has shape {np.shape(values)}, not {len(a), len(b)}.")
        values = np.require(values, np.float32 if values.dtype == np.float32 else np.float64, ["C", "W"])
        if columns.start == rows.start:
            np.copyto(values[:, : len(a)], -np.inf, where=_not_pairs(len(a)))
        if len(self.scorer.tied_genes):
            values[self.tied[a]] = -np.inf
            values[:, np.flatnonzero(self.tied[b])] = -np.inf
        return Block(a, b, values)

    def _listed_block(self, a: np.ndarray, b: np.ndarray) -> Block:
        return Block(a, b, np.fmax(self.exact(a, b), -np.inf))


class BatchBlocks(BlockScorer):
    """A batch of permutations as the reducers see it. A block lists only the pairs that may reach `lowest`.

    Gene g under the k-th permutation is `k * genes + g`.
    """

    def __init__(self, name: str, batch: BatchScorer, genes: int, members: int, lowest: float) -> None:
        super().__init__(name, batch.scorer, genes * members, use_tiles=False)
        self.genes, self.tolerance = genes, batch.scorer.tolerance
        self.places: list[Place] = [*batch.places]
        self._screen, self._floor = batch.screen, _rounded(lowest - self.slack(lowest), np.dtype(np.float32))

    @property
    def is_rough(self) -> bool:
        return True

    def block(self, place: Place) -> Block:
        rows, columns = place
        return Block(*self._screen(rows, columns, self._floor))
