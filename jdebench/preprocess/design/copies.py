"""Samples that are copies, or near-copies, of each other."""

import numpy as np

from jdebench.core.design import within_classes
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix, as_dense
from jdebench.core.names import first_few

from .units import INDEPENDENT, REPEATED_SHARE

#: So many samples are each compared with all others, on so many genes.
_PROBES, _GENES = 200, 64
#: Among fewer genes, independent samples come close by chance. Only exact copies count then.
_LEAST_GENES = 12
#: A sample's copies are this many times nearer, in squared distance, than the next sample.
_GAP = 5
_MOST_COPIES = 50
_MOST_DISTANCES = 10_000_000


def _informative_genes(matrix: Matrix, rows: np.ndarray) -> np.ndarray:
    """Samples x genes: those of a spread of genes that have the most distinct values."""
    looked_at = _GENES * (4 if len(matrix.samples) < 2000 else 1)
    columns = np.arange(0, len(matrix.genes), 1 + len(matrix.genes) // looked_at)
    values = as_dense(matrix.values[:, columns])[rows]
    values = values[:, (np.abs(np.nan_to_num(values)) < 1e100).all(axis=0)]
    ordered = np.sort(values[:: 1 + len(values) // 1000], axis=0)
    distinct = 1 + (ordered[1:] > ordered[:-1]).sum(axis=0)
    middle = ordered[np.isfinite(ordered).sum(axis=0) // 2, np.arange(values.shape[1])]
    # Where most values are zeros, or at a floor, the emptiest samples agree by chance.
    usable = np.flatnonzero((distinct > 3) & (((ordered == middle) | np.isnan(ordered)).mean(axis=0) < 0.5))
    chosen = usable[np.argsort(-distinct[usable], kind="stable")[:_GENES]]
    return np.where(np.isnan(values[:, chosen]), middle[chosen], values[:, chosen])


def _exact_copies(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    _, first, rows = np.unique(np.column_stack([values, y]), axis=0, return_index=True, return_inverse=True)
    # Rounded values repeat by chance. Then the rows that differ share values too.
    ties = [1 - len(np.unique(gene)) / len(first) for gene in values[first].T]
    if np.prod(ties) * len(y) > 0.1 or values.shape[1] < 2:
        return np.empty((0, 2), np.intp)
    pairs = np.column_stack([first[rows.ravel()], np.arange(len(y))])
    return pairs[pairs[:, 0] != pairs[:, 1]]


def _near_copies(values: np.ndarray, y: np.ndarray, probes: np.ndarray) -> np.ndarray:
    if values.min() >= 0:
        # Unlogged, the samples with low values would all be near each other.
        values = np.log(values + 0.05 * values.mean(axis=0))
    values = within_classes(values, y)
    values /= np.maximum(values.std(axis=0), 1e-100)
    # Along one strong factor, neighbours are close by chance, so the strongest are taken out.
    factors = min(3, 1 + len(y) // 30)
    values = values @ np.linalg.eigh(values.T @ values)[1][:, : values.shape[1] - factors]
    squares, most = (values**2).sum(axis=1), min(_MOST_COPIES, max(1, len(y) // 4))
    distances = squares[probes, None] + squares - 2 * values[probes] @ values.T
    distances[np.arange(len(probes)), probes] = np.inf
    nearest = distances.argmin(axis=1)
    closest = np.sort(np.partition(distances, most, axis=1)[:, : most + 1], axis=1)
    closest = np.maximum(closest, 1e-6 * squares.mean())
    copied = (closest[:, 1:] > _GAP * closest[:, :-1]).any(axis=1) & (y[probes] == y[nearest])
    return np.column_stack([probes, nearest])[copied]


def require_no_copies(matrix: Matrix, rows: np.ndarray, y: np.ndarray, notes: list[str]) -> None:
    """`rows` are the samples that take part, and `y` their classes. Copies in two classes do no harm."""
    values = _informative_genes(matrix, rows)
    if values.shape[1] < _LEAST_GENES:
        pairs = _exact_copies(values, y)
        share = len(np.unique(pairs)) / len(y)
    else:
        probes = np.arange(0, len(y), 1 + max((len(y) - 1) // _PROBES, len(y) ** 2 // _MOST_DISTANCES))
        pairs = _near_copies(values, y, probes)
        share = len(pairs) / len(probes)
    if not len(pairs):
        return
    names = matrix.samples[rows].to_numpy()[np.unique(np.sort(pairs, axis=1), axis=0)]
    examples = first_few((f"{a} and {b}" for a, b in names), 3)
    # Of two copies, one is the repeat. A single pair may be chance, and does little harm.
    if share < 2 * REPEATED_SHARE or len(names) < 2:
        notes.append(f"Took the samples as independent, though some look like copies: {examples}.")
        return
    raise JdebenchError(
        f"The samples do not look independent: {share:.0%} of them have a copy or near-copy, such as "
        f"{examples}. Replicates give false hits unless they change label together. Name each sample's "
        f"source in a column of the sheet and give --unit COLUMN (in Python, unit=), or keep one of each, or "
        f"give --unit {INDEPENDENT} if the samples are independent."
    )
