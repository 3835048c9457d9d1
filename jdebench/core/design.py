"""Which class each sample is in, and how those labels may be permuted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

PerSample = Sequence[Any] | np.ndarray

#: Distinct permutations are counted up to this many.
MANY_PERMUTATIONS = 10**15


def read_only(values: np.ndarray) -> np.ndarray:
    view = values.view()
    view.flags.writeable = False
    return view


def combined_codes(*columns: PerSample) -> np.ndarray:
    """One code from 0 for each combination of values."""
    codes = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        codes = np.unique(
            codes * len(codes) + np.unique(column, return_inverse=True)[1], return_inverse=True
        )[1]
    return codes


def holds_one_class(codes: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each sample, whether all samples with its code are in its class."""
    ones = np.bincount(codes, y)
    return ((ones == 0) | (ones == np.bincount(codes)))[codes]


def within_classes(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Samples x columns, less the means of each sample's class."""
    return values - np.array([values[y == label].mean(axis=0) for label in (0, 1)])[y]


def _sets_of_strata(units: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """For each sample, a code for the set of strata in which its unit lies."""
    found: dict[int, set[int]] = {}
    for unit, stratum in zip(units.tolist(), strata.tolist(), strict=True):
        found.setdefault(unit, set()).add(stratum)
    codes: dict[frozenset[int], int] = {}
    return np.array([codes.setdefault(frozenset(found[unit]), len(codes)) for unit in sorted(found)])[units]


@dataclass(frozen=True, eq=False)
class Design:
    """Build it with `of`.

    A unit in one class changes label as a whole, with other units that lie in the same strata. Class sizes
    then vary between permutations. A unit that holds both classes is a stratum for its own samples.
    """

    #: 0 or 1 for each sample, int64, read-only.
    y: np.ndarray
    #: Sample positions sorted by name. Draws made in this order do not depend on the order of a file.
    name_order: np.ndarray
    #: A code for each sample's stratum.
    strata: np.ndarray | None = None
    #: A code for each sample's unit, such as the donor of a cell. None where samples are independent.
    units: np.ndarray | None = None
    #: With units: for each sample, the one whose label it takes, which is the first of its unit or itself.
    leaders: np.ndarray | None = None
    #: Permutations exchange labels only between leaders with the same code here.
    pools: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        y: PerSample,
        *,
        sample_names: PerSample | None = None,
        strata: PerSample | None = None,
        units: PerSample | None = None,
    ) -> Self:
        """Wrap labels that the caller has already validated."""
        labels = read_only(np.asarray(y, np.int64))
        order = np.arange(len(y)) if sample_names is None else np.argsort(sample_names, kind="stable")
        strata = None if strata is None else combined_codes(strata)
        units = None if units is None else combined_codes(units)
        if units is None or units.max() + 1 == len(y):
            return cls(labels, order, strata, pools=strata)
        whole, within = holds_one_class(units, labels), np.zeros_like(units) if strata is None else strata
        first = order[np.unique(units[order], return_index=True)[1]]
        leaders = np.where(whole, first[units], np.arange(len(y)))
        pools = combined_codes(
            np.where(whole, -1, units), np.where(whole, _sets_of_strata(units, within), within)
        )
        return cls(labels, order, strata, units, leaders, pools)

    @property
    def class_sizes(self) -> tuple[int, int]:
        n1 = int(np.count_nonzero(self.y))
        return len(self.y) - n1, n1

    @property
    def is_simple(self) -> bool:
        """Whether any two samples may exchange labels, as an analytic two-sample p-value assumes."""
        return self.pools is None

    @property
    def exchanged(self) -> np.ndarray:
        """The samples whose labels are shuffled, in name order. The others follow their leaders."""
        order = self.name_order
        return order if self.leaders is None else order[self.leaders[order] == order]

    def _pool_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """How many labels each pool shuffles, and how many of them are 1."""
        places = self.exchanged
        pools = np.zeros_like(places) if self.pools is None else self.pools[places]
        return np.bincount(pools), np.bincount(pools, self.y[places]).astype(np.int64)

    @property
    def n_permutations(self) -> int:
        """How many distinct permutations of the labels there are, up to `MANY_PERMUTATIONS`."""
        total = 1
        for size, ones in zip(*(counts.tolist() for counts in self._pool_counts()), strict=True):
            total = min(total * math.comb(size, min(ones, size - ones, 60)), MANY_PERMUTATIONS)
        return total

    @property
    def smallest_p_value(self) -> float:
        """That of a score which ignores which class is called 0: swapping the classes ties with it."""
        sizes, ones = self._pool_counts()
        return (2 if (sizes == 2 * ones).all() else 1) / self.n_permutations

    @property
    def fixed(self) -> np.ndarray:
        """Which samples keep their label in every permutation."""
        return holds_one_class(np.zeros_like(self.y) if self.pools is None else self.pools, self.y)

    def within(self, groups: PerSample) -> Self:
        """This design, with permutations further confined to these groups."""
        strata = groups if self.strata is None else combined_codes(self.strata, groups)
        return self.of(self.y, sample_names=np.argsort(self.name_order), strata=strata, units=self.units)

    def subset(self, kept: np.ndarray) -> Self:
        """The design of some of the samples, given as a mask or as positions."""
        strata, units = (None if codes is None else codes[kept] for codes in (self.strata, self.units))
        return self.of(
            self.y[kept], sample_names=np.argsort(self.name_order)[kept], strata=strata, units=units
        )

    def permuted(self, rng: np.random.Generator) -> Self:
        places = self.exchanged
        sources = rng.permutation(places)
        if self.pools is not None:
            places = places[np.argsort(self.pools[places], kind="stable")]
            sources = sources[np.argsort(self.pools[sources], kind="stable")]
        y = np.empty_like(self.y)
        y[places] = self.y[sources]
        return replace(self, y=read_only(y if self.leaders is None else y[self.leaders]))
