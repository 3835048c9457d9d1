"""Copies of the inputs that a user's function gets, so that nothing it does can change other results.

NumPy's read-only flag is not enough: compiled code, such as LAPACK with `overwrite_a=True`, ignores it.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from jdebench.core.design import Design, read_only
from jdebench.kernels.cohort import Cohort

_VALUES_COPIED_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False, kw_only=True)
class _CohortCopy(Cohort):
    """Work shared between permutations stays with the original, and each permutation gets a copy of it."""

    original: Cohort | None = None
    owner: Hashable = None

    def shared(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        def copy_of_shared() -> Any:
            value = self.original.shared((self.owner, key), compute) if self.original else compute()
            # A list or a dict may be the method's own cache, which it means to fill.
            return value if isinstance(value, list | dict) else private_copy(value, self.owner)

        return super().shared(key, copy_of_shared)


def private_copy(value: Any, owner: Hashable) -> Any:
    """A copy of the arrays and containers in `value`, for the function `owner`. Read-only stays read-only."""
    if isinstance(value, np.ndarray):
        # The order in memory is kept, since it decides how sums are rounded.
        return value.copy(order="K") if value.flags.writeable else read_only(value.copy(order="K"))
    if type(value) in (list, tuple):
        return type(value)(private_copy(item, owner) for item in value)
    if type(value) is dict:
        return {key: private_copy(item, owner) for key, item in value.items()}
    if isinstance(value, Design | Cohort):
        parts = {key: private_copy(part, owner) for key, part in vars(value).items() if key[0] != "_"}
        if isinstance(value, Design):
            return replace(value, **{key: parts[key] for key in value.__dataclass_fields__ if key in parts})
        parts.update(original=value, owner=owner)
        return _CohortCopy(**parts)
    return value


def pair_copies(by_gene: np.ndarray, a: np.ndarray, b: np.ndarray, y: np.ndarray) -> Iterator[tuple]:
    """For each pair, read-only copies of its two genes and of the labels."""
    step = max(1, _VALUES_COPIED_AT_ONCE // len(y))
    for start in range(0, len(a), step):
        first, second = by_gene[a[start : start + step]], by_gene[b[start : start + step]]
        yield from zip(*map(read_only, (first, second, np.tile(y, (len(first), 1)))), strict=True)
