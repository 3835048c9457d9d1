"""The data that a method sees: a finite matrix and the labels of its samples."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self, TypeVar

import numpy as np
from pydantic import Field

from jdebench.core.design import Design, PerSample, read_only

from .jit import kernel

T = TypeVar("T")


MaxTied = Annotated[float, Field(gt=0, le=1)]
"""The annotation of a parameter `max_tied`. Leave-one-out lifts the limit of a parameter of this type."""


class _Memo:
    """Results shared by every permutation of one matrix. Another process starts with none."""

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


def largest_ties(by_gene: np.ndarray) -> np.ndarray:
    """For each gene, how many samples share its commonest value."""
    # A few genes at a time: a sorted copy of the whole matrix would cost more to allocate than to sort.
    parts = np.array_split(by_gene, 1 + by_gene.size // 100_000)
    return np.concatenate([_longest_runs(np.sort(part, axis=1)) for part in parts])


@dataclass(frozen=True, eq=False)
class Cohort:
    """The data that a method sees: a matrix, with the observed labels or one permutation of them.

    Attributes:
        X: Samples x genes: float64, finite and read-only.
        by_gene: The same as C-ordered genes x samples.
        y: 0 or 1 for each sample.
        class_sizes: `(n0, n1)`. With units, they vary between permutations.
        n_genes: The number of genes.
        strata: Each sample's stratum, or None.
        units: Each sample's unit, or None.
        design: Its `name_order` has the samples' positions sorted by name. Random draws made in that order do
            not depend on the order of a file.
        measured: The same samples and genes before they were scaled or adjusted, or None. That spreads a
            detection floor into distinct values, but adds no information, so ties are counted here too.
    """

    X: np.ndarray
    design: Design
    measured: "Cohort | None" = None
    _memo: _Memo = field(default_factory=_Memo, repr=False)

    @classmethod
    def of(cls, X: np.ndarray, y: Design | PerSample, *, measured: np.ndarray | None = None) -> Self:
        """Wrap a matrix that the caller has already validated, with a design or plain labels."""
        design = y if isinstance(y, Design) else Design.of(y)
        return cls(
            read_only(np.asarray(X, np.float64)),
            design,
            None if measured is None else cls.of(measured, design),
        )

    @property
    def y(self) -> np.ndarray:
        return self.design.y

    @property
    def strata(self) -> np.ndarray | None:
        return self.design.strata

    @property
    def units(self) -> np.ndarray | None:
        return self.design.units

    @property
    def class_sizes(self) -> tuple[int, int]:
        return self.design.class_sizes

    @property
    def n_genes(self) -> int:
        return self.X.shape[1]

    @property
    def by_gene(self) -> np.ndarray:
        """Genes x samples, C-ordered."""
        return self.shared("by_gene", lambda: read_only(np.ascontiguousarray(self.X.T)))

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for all permutations.

        Args:
            key: A name for the result.
            compute: A function without arguments. It must not depend on which sample has which label.

        Returns:
            What `compute` returned when this key was first asked for.

        Examples:
            >>> medians = cohort.shared("medians", lambda: np.median(cohort.X, axis=0))
        """
        with self._memo.lock:
            if key not in self._memo.values:
                self._memo.values[key] = compute()
            return self._memo.values[key]

    @property
    def largest_ties(self) -> np.ndarray:
        return self.shared("largest_ties", lambda: largest_ties(self.by_gene))

    def always_tied(self, max_tied: float) -> np.ndarray:
        """A mask of genes with so many equal values that they are tied in some class, whatever the labels."""
        tied = self.largest_ties > max_tied * len(self.y) + 2
        return tied | self.measured.always_tied(max_tied) if self.measured else tied

    def with_genes(self, genes: np.ndarray) -> "Cohort":
        measured = None if self.measured is None else self.measured.X[:, genes]
        return Cohort.of(self.by_gene[genes].T, self.design, measured=measured)

    def tied_genes(self, max_tied: float) -> np.ndarray:
        """Find the genes that have no usable correlation under these labels.

        Args:
            max_tied: The largest share of a class that may have one value.

        Returns:
            The positions of the genes that exceed it in a class, or are constant in one.

        Examples:
            >>> cohort.tied_genes(0.5).size
            0
        """
        tied = np.zeros(self.n_genes, bool)
        for label, size in enumerate(self.class_sizes):
            allowed = max(1, min(max_tied * size, size - 1))
            suspects = np.flatnonzero(self.largest_ties > allowed)
            if suspects.size:
                values = np.ascontiguousarray(self.by_gene[suspects][:, self.y == label])
                tied[suspects] |= largest_ties(values) > allowed
        if self.measured:
            tied[self.measured.labelled(self.design).tied_genes(max_tied)] = True
        return np.flatnonzero(tied)

    def labelled(self, design: Design) -> Self:
        """The same matrix, and the work shared on it, under another design."""
        return replace(self, design=design)

    def permuted(self, rng: np.random.Generator) -> Self:
        return self.labelled(self.design.permuted(rng))

    def with_values(self, X: np.ndarray) -> Self:
        """Other values for the same samples and genes."""
        return replace(self.of(X, self.design), measured=self.measured)
