"""Counting a method's warnings, which would otherwise scroll by in some worker."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any


@dataclass
class WarningCount:
    count: int = 0
    first: str = ""

    def add(self, message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        self.count += 1
        self.first = self.first or f"{category.__name__}: {' '.join(str(message).split()):.200}"


@contextmanager
def counting_warnings() -> Iterator[WarningCount]:
    """Every repeat counts. What a filter already ignores, or turns into an error, stays so."""
    counted = WarningCount()
    with warnings.catch_warnings():
        warnings.simplefilter("always", append=True)
        warnings.showwarning = counted.add
        yield counted
