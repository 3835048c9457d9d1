"""Names of genes and samples: keeping duplicates apart, and showing a few in a message."""

import unicodedata
from collections.abc import Iterable

import pandas as pd

from .errors import JdebenchError, unknown_name


def first_few(names: Iterable[object], limit: int = 6) -> str:
    """The first few names, for a message."""
    names = list(names)
    shown = (str(name)[:60] for name in names[:limit])
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(name if name.isprintable() else repr(name) for name in shown) + more


def folded(name: object) -> str:
    """The same for any letter case, and for accents stored either way."""
    return unicodedata.normalize("NFKC", str(name)).casefold()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def positions_of(wanted: str, names: list[str]) -> list[int]:
    """Where a name stands, in any letter case if no exact one is there."""
    exact = [i for i, name in enumerate(names) if name == wanted]
    return exact or [i for i, name in enumerate(names) if folded(name) == folded(wanted)]


def find_name(kind: str, wanted: str, names: Iterable[object]) -> int:
    """The position of the one column of this name."""
    texts = list(map(str, names))
    found = positions_of(wanted, texts)
    if not found:
        raise unknown_name(kind, wanted, filter(None, texts))
    if len(found) > 1:
        raise JdebenchError(f"{len(found)} columns are named {wanted!r}. Rename all but one.")
    return found[0]


def make_unique(names: pd.Index, notes: list[str]) -> pd.Index:
    """Give each repeat of a gene id the first free suffix .1, .2, ..., as R's make.unique does."""
    if names.is_unique:
        return names
    texts = [str(name) for name in names]
    taken, last_suffix, unique = set(texts), dict[str, int](), []
    for text in texts:
        name = text
        if text in last_suffix:
            while name in taken:
                last_suffix[text] += 1
                name = f"{text}.{last_suffix[text]}"
            taken.add(name)
        last_suffix.setdefault(text, 0)
        unique.append(name)
    repeated = names[names.duplicated()].unique()
    notes.append(
        f"Kept the repeats of {counted(len(repeated), 'gene id')} apart as ID.1, ID.2, ...: "
        f"{first_few(repeated)}."
    )
    return pd.Index(unique)
