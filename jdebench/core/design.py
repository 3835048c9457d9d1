"""Which class each sample is in, and how those labels may be permuted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

PerSample = Sequence[Any] | np.ndarray


def read_only(values: np.ndarray) -> np.ndarray:
    view = values.view()
    view.flags.writeable = False
    return view


def _codes(groups: PerSample) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Design:
    #: 0 or 1 for each sample, int64, read-only.
    y: np.ndarray
    #: Sample positions sorted by name. Draws made in this order do not depend on the order of a file.
    name_order: np.ndarray
    #: Permutations exchange labels only between samples with the same code.
    strata: np.ndarray | None = None

    @classmethod
    def of(
        cls, y: PerSample, *, sample_names: PerSample | None = None, strata: PerSample | None = None
    ) -> Self:
        """Wrap labels that the caller has already validated."""
        order = np.arange(len(y)) if sample_names is None else np.argsort(sample_names, kind="stable")
        return cls(read_only(np.asarray(y, np.int64)), order, None if strata is None else _codes(strata))

    @property
    def class_sizes(self) -> tuple[int, int]:
        n1 = int(np.count_nonzero(self.y))
        return len(self.y) - n1, n1

    @property
    def is_simple(self) -> bool:
        """Whether any two samples may exchange labels, as an analytic two-sample p-value assumes."""
        return self.strata is None

    def within(self, groups: PerSample) -> Self:
        """This design, with permutations further confined to these groups."""
        codes = _codes(groups)
        return replace(self, strata=codes if self.strata is None else self.strata * len(codes) + codes)

    def permuted(self, rng: np.random.Generator) -> Self:
        places, donors = self.name_order, rng.permutation(self.name_order)
        if self.strata is not None:
            places = places[np.argsort(self.strata[places], kind="stable")]
            donors = donors[np.argsort(self.strata[donors], kind="stable")]
        y = np.empty_like(self.y)
        y[places] = self.y[donors]
        return replace(self, y=read_only(y))
