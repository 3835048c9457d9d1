"""Names of genes and samples: keeping duplicates apart, and showing a few in a message."""

from collections.abc import Iterable

import pandas as pd

from ..errors import JdebenchError, unknown_name


def some(names: Iterable[object], limit: int = 6) -> str:
    """The first few names, for a message."""
    shown = [str(name)[:60] for name in names]
    more = f" and {len(shown) - limit:,} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def find_name(kind: str, wanted: str, names: Iterable[object]) -> int:
    """The position of a column's name, in any letter case if no exact one is there."""
    texts = list(map(str, names))
    found = [i for i, name in enumerate(texts) if name == wanted]
    found = found or [i for i, name in enumerate(texts) if name.casefold() == wanted.casefold()]
    if not found:
        raise unknown_name(kind, wanted, filter(None, texts))
    if len(found) > 1:
        raise JdebenchError(f"{len(found)} columns are named {wanted!r}. Rename all but one.")
    return found[0]


def keep_apart(names: pd.Index, notes: list[str]) -> pd.Index:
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
        f"Kept the repeats of {counted(len(repeated), 'gene id')} apart as ID.1, ID.2, ...: {some(repeated)}."
    )
    return pd.Index(unique, dtype=object)
