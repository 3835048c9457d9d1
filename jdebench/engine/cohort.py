"""The data that a method sees: a finite matrix and one labelling of its samples."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

import numpy as np

from .kernels import kernel

T = TypeVar("T")


def _read_only(values: np.ndarray) -> np.ndarray:
    view = values.view()
    view.flags.writeable = False
    return view


class _Memo:
    """Results shared by every labelling of one matrix. Another process starts with none."""

    def __init__(self) -> None:
        self.values: dict[Hashable, Any] = {}
        self.lock = threading.RLock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Memo, ()


@kernel
def _longest_runs(ordered: np.ndarray) -> np.ndarray:
    longest = np.ones(ordered.shape[0], np.int64)
    for gene in range(ordered.shape[0]):
        run = 1
        for sample in range(1, ordered.shape[1]):
            run = run + 1 if ordered[gene, sample] == ordered[gene, sample - 1] else 1
            longest[gene] = max(longest[gene], run)
    return longest


def _largest_ties(by_gene: np.ndarray) -> np.ndarray:
    # A few genes at a time: a sorted copy of the whole matrix would cost more to allocate than to sort.
    parts = np.array_split(by_gene, 1 + by_gene.size // 100_000)
    return np.concatenate([_longest_runs(np.sort(part, axis=1)) for part in parts])


@dataclass(frozen=True, eq=False)
class Cohort:
    #: Samples x genes, float64, finite, read-only.
    X: np.ndarray
    #: 0 or 1 for each sample, int64, read-only.
    y: np.ndarray
    #: Sample positions sorted by name. Draws made in this order do not depend on the order of a file.
    name_order: np.ndarray
    #: Permutations exchange labels only between samples with the same code.
    strata: np.ndarray | None = None
    _memo: _Memo = field(default_factory=_Memo, repr=False)

    @classmethod
    def of(
        cls,
        X: np.ndarray,
        y: np.ndarray,
        *,
        sample_names: Sequence[str] | np.ndarray | None = None,
        strata: Sequence[Any] | np.ndarray | None = None,
    ) -> Self:
        """Wrap a matrix and labels that the caller has already validated."""
        order = np.arange(len(y)) if sample_names is None else np.argsort(sample_names, kind="stable")
        codes = None if strata is None else np.unique(strata, return_inverse=True)[1]
        return cls(_read_only(np.asarray(X, np.float64)), _read_only(np.asarray(y, np.int64)), order, codes)

    @property
    def n_genes(self) -> int:
        return self.X.shape[1]

    @property
    def class_sizes(self) -> tuple[int, int]:
        n1 = int(np.count_nonzero(self.y))
        return len(self.y) - n1, n1

    @property
    def by_gene(self) -> np.ndarray:
        """Genes x samples, C-ordered."""
        return self.shared("by_gene", lambda: _read_only(np.ascontiguousarray(self.X.T)))

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all permutations. It must not depend on which sample has which label."""
        with self._memo.lock:
            if key not in self._memo.values:
                self._memo.values[key] = compute()
            return self._memo.values[key]

    def tied_genes(self, max_tied: float) -> np.ndarray:
        """Genes that are constant in a class, or have one value in more than `max_tied` of it."""
        overall = self.shared("largest_ties", lambda: _largest_ties(self.by_gene))
        tied = np.zeros(self.n_genes, bool)
        for label, size in enumerate(self.class_sizes):
            allowed = max(1, min(max_tied * size, size - 1))
            suspects = np.flatnonzero(overall > allowed)
            if suspects.size:
                values = np.ascontiguousarray(self.by_gene[suspects][:, self.y == label])
                tied[suspects] |= _largest_ties(values) > allowed
        return np.flatnonzero(tied)

    def within(self, groups: Sequence[Any] | np.ndarray) -> Self:
        """The same data, with permutations further confined to these groups."""
        codes = np.unique(groups, return_inverse=True)[1]
        return replace(self, strata=codes if self.strata is None else self.strata * len(codes) + codes)

    def permuted(self, rng: np.random.Generator) -> Self:
        """The same matrix under shuffled labels."""
        places, donors = self.name_order, rng.permutation(self.name_order)
        if self.strata is not None:
            places = places[np.argsort(self.strata[places], kind="stable")]
            donors = donors[np.argsort(self.strata[donors], kind="stable")]
        y = np.empty_like(self.y)
        y[places] = self.y[donors]
        return replace(self, y=_read_only(y))
