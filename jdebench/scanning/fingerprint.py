"""A fingerprint by which a cohort's samples are recognised later, whatever their names.

It is the order of a few genes within each sample. The genes have similar levels, so the order differs between
any two samples. Logs, depth correction and rounding never reverse it. It holds no value, name or class of a
sample. As text it is `v1.CLASSES.GENES.ORDER.ORDER...`, with names as short hashes and ranks as letters.
"""

import base64
import re
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.matrix import Matrix, as_dense
from jdebench.core.names import folded

#: Its column in hits.csv, and its key in the `attrs` of a result's table.
COLUMN = "sample_fingerprint"

_GENES, _POOL, _MOST_SAMPLES, _MOST_ROWS = 24, 600, 2000, 10_000
_MISSING = ord("z")
_TEXT = re.compile(r"v1\.([\w-]{8})\.((?:[\w-]{4}){1,24})((?:\.[a-z]+)+)")
#: A match counts only if nine in ten samples reverse at least this many pairs of the genes.
_TELLING_REVERSALS = 20
#: And only if this share of the pairs are untied in both.
_UNTIED = 0.7


class Fingerprint(NamedTuple):
    classes: str
    genes: str
    orders: tuple[str, ...]


def _short(name: object) -> str:
    return base64.urlsafe_b64encode(
        zlib.crc32(folded(name).encode(errors="replace")).to_bytes(4)[1:]
    ).decode()


def _values(matrix: Matrix, samples: np.ndarray, genes: np.ndarray) -> np.ndarray:
    values = matrix.values if matrix.measured is None else matrix.measured
    return as_dense(values[np.ix_(samples, genes)])


def _signs(values: np.ndarray) -> np.ndarray:
    """For each sample and each two genes, which is higher: 1, -1, or 0 if they are tied or one is missing."""
    a, b = (values[..., side] for side in np.triu_indices(values.shape[-1], 1))
    return (a > b).astype(np.float32) - (a < b)


def _spaced(items: np.ndarray, most: int) -> np.ndarray:
    return items[:: -(-len(items) // most)]


def _marker_genes(matrix: Matrix, samples: np.ndarray) -> np.ndarray:
    """Of several runs of genes with neighbouring means, the one whose order varies most between samples."""
    pool = _spaced(np.arange(len(matrix.genes)), _POOL)
    if len(pool) <= _GENES:
        return pool
    values = _values(matrix, _spaced(samples, 24), pool)
    starts = np.linspace(0, len(pool) - _GENES, 12).astype(int)
    runs = np.argsort(np.nan_to_num(values / len(values)).sum(axis=0))[starts[:, None] + np.arange(_GENES)]
    signs = _signs(values[:, runs])
    return pool[runs[(signs[1:] * signs[:-1] < 0).sum(axis=(0, 2)).argmax()]]


def take_fingerprint(matrix: Matrix, samples: np.ndarray, class_names: Sequence[str]) -> Fingerprint:
    """Of the samples at these positions, or of evenly spaced ones if they are very many."""
    genes = _marker_genes(matrix, samples)
    values = _values(matrix, _spaced(samples, _MOST_SAMPLES), genes)
    ranks = (values[:, :, None] > values[:, None, :]).sum(axis=2)
    letters = np.where(np.isnan(values), _MISSING, ord("a") + ranks).astype(np.uint8)
    # Shuffled, so that the first rows of a table stand for all parts of the cohort.
    orders = tuple(order.decode() for order in sorted(map(bytes, letters), key=zlib.crc32))
    return Fingerprint("".join(map(_short, class_names)), "".join(map(_short, matrix.genes[genes])), orders)


def recognised(fingerprint: Fingerprint, matrix: Matrix, samples: np.ndarray) -> np.ndarray | None:
    """Which of the samples at these positions are in the fingerprint; None if its genes cannot tell."""
    columns = pd.Series(np.arange(len(matrix.genes)), list(map(_short, matrix.genes)))
    wanted = re.findall("....", fingerprint.genes)
    genes = columns[~columns.index.duplicated(keep=False)].reindex(wanted, fill_value=-1).to_numpy()
    letters = np.frombuffer("".join(fingerprint.orders).encode(), np.uint8).reshape(-1, len(genes))
    known = _signs(np.where(letters == _MISSING, np.nan, letters)[:, genes >= 0])
    here = _signs(_values(matrix, samples, genes[genes >= 0]))
    found, tenth = np.zeros(len(samples), bool), max(1, len(samples) // 10)
    can_tell = False
    for part in np.array_split(known, 1 + len(known) * len(here) // 5_000_000):
        untied = np.abs(part) @ np.abs(here).T
        reversals = (untied - part @ here.T) / 2
        telling = np.partition(reversals, tenth, axis=1)[:, tenth] >= _TELLING_REVERSALS
        found |= ((reversals == 0) & (untied >= _UNTIED * here.shape[1]))[telling].any(axis=0)
        can_tell |= bool(telling.any())
    return found if can_tell else None


def has_classes(fingerprint: Fingerprint, class_names: Sequence[str]) -> int:
    """How many of the two classes have the same name and number in the fingerprint."""
    return sum(fingerprint.classes[4 * c : 4 * c + 4] == _short(name) for c, name in enumerate(class_names))


def as_cells(fingerprints: Sequence[Fingerprint], rows: int) -> list[str]:
    """Text for each row of a table. A row names a few samples, so that any part of the table still serves."""

    def part(fingerprint: Fingerprint, row: int) -> str:
        classes, genes, orders = fingerprint
        each = min(max(2, -(-len(orders) // rows)), len(orders))
        return ".".join(
            ["v1", classes, genes, *(orders[(row * each + i) % len(orders)] for i in range(each))]
        )

    filled = min(rows, _MOST_ROWS)
    return ["/".join(part(one, row) for one in fingerprints) for row in range(filled)] + [""] * (
        rows - filled
    )


def from_cells(cells: Iterable[object]) -> list[Fingerprint]:
    """The table's own comes first, then those of the tables that gave it its candidates."""
    found: dict[tuple[str, str], dict[str, None]] = {}
    for cell in cells:
        for classes, genes, orders in _TEXT.findall(cell) if isinstance(cell, str) else ():
            whole = (order for order in orders.split(".") if 4 * len(order) == len(genes))
            found.setdefault((classes, genes), {}).update(dict.fromkeys(whole))
    return [Fingerprint(*names, tuple(orders)) for names, orders in found.items() if orders]
