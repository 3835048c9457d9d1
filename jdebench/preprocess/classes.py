"""From a label for each sample to the two classes that are compared."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted, first_few, folded, positions_of

REST = "rest"


class Classes(NamedTuple):
    #: Positions of the samples that take part.
    kept: np.ndarray
    #: 0 or 1 for each of those.
    y: np.ndarray
    names: tuple[str, str]


def _text(label: Any) -> str:
    return str(int(label)) if isinstance(label, float | np.floating) and label % 1 == 0 else str(label)


def _position(wanted: Any, levels: list[str], listing: str) -> int:
    text = _text(wanted)
    found = positions_of(text, levels)
    if len(found) != 1:
        raise JdebenchError(f"The contrast names {text!r}, but the classes are {listing}.")
    return found[0]


def _join_spellings(codes: np.ndarray, levels: list[str], notes: list[str]) -> tuple[np.ndarray, list[str]]:
    """Take labels that differ only in letter case as one class, under its commonest spelling."""
    groups = pd.factorize(np.array(list(map(folded, levels))), sort=True)[0]
    counts = np.bincount(codes[codes >= 0])
    notes.append(f"Took {first_few(levels)} as two classes, whatever the letter case.")
    names = [levels[int(np.argmax(counts * (groups == group)))] for group in (0, 1)]
    return np.where(codes < 0, -1, groups[codes]), names


def choose_classes(labels: Any, contrast: Sequence[Any] | None, notes: list[str]) -> Classes:
    """Class 0 is the first of `contrast`; without one, the first in sorted (or a categorical's) order."""
    codes, found = pd.factorize(labels, sort=True)
    levels = [_text(level) for level in found]
    if len(levels) > 2 and len(set(map(folded, levels))) == 2:
        codes, levels = _join_spellings(codes, levels, notes)
    if unlabelled := int(np.count_nonzero(codes < 0)):
        notes.append(f"Left out {counted(unlabelled, 'sample')} with no class.")
    if contrast is None and len(levels) == 2:
        kept = np.flatnonzero(codes >= 0)
        return Classes(kept, codes[kept], (levels[0], levels[1]))

    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    listing = first_few((f"{level} ({count})" for level, count in zip(levels, counts, strict=True)), 20)
    if len(levels) < 2:
        raise JdebenchError(f"Two classes are needed, but the labels hold {listing or 'none'}.")
    if contrast is None:
        raise JdebenchError(
            f"There are {len(levels)} classes: {listing}. Choose two with --contrast A B, or one against "
            f"the others with --contrast A {REST}; in Python, contrast=(A, B)."
        )
    if not pd.api.types.is_list_like(contrast, allow_sets=False) or len(contrast) != 2:
        raise JdebenchError(f"A contrast is class 0 and then class 1, not {contrast!r}. There are {listing}.")
    first, second = (
        None if wanted == REST and REST not in levels else _position(wanted, levels, listing)
        for wanted in contrast
    )
    if first == second:
        raise JdebenchError(f"The contrast names one class twice. There are {listing}.")
    named = [levels[i] for i in (first, second) if i is not None]
    twins = [level for level in levels if level not in named and folded(level) in map(folded, named)]
    if twins and len(set(map(folded, levels))) > 1:
        raise JdebenchError(
            f"{first_few(twins)} differs from a class of the contrast only in case: {listing}. Spell "
            "each class one way."
        )
    kept = np.flatnonzero(codes >= 0 if first is None or second is None else np.isin(codes, [first, second]))
    y = codes[kept] != first if second is None else codes[kept] == second
    if others := len(codes) - unlabelled - len(kept):
        notes.append(f"Left out {counted(others, 'sample')} of other classes.")
    elif len(named) == 1:
        notes.append(
            f"The {REST} are the classes {first_few(level for level in levels if level not in named)}."
        )
    names = (REST if first is None else levels[first], REST if second is None else levels[second])
    return Classes(kept, y.astype(np.int64), names)
