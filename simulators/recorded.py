"""A real or published data set whose true pairs or genes are known.

Nothing is simulated. A replicate is the data with its columns shuffled or, with `n0` and `n1`, a random
subset of each class. All pairs but the true ones are null.
"""

import math
from typing import Any

import numpy as np

from jdebench import ClassSize, Dataset, InputFile, JdebenchError, Transform, read_recorded, simulator

#: Where there are more pairs than this, a sample of them sets the threshold for power.
_NULL_PAIRS = 100_000

ClassNames = tuple[str | int, str | int]


def _resolve(
    data: str | None,
    samples: str | None,
    true_pairs: str | None,
    true_genes: str | None,
    class_column: str | None,
    contrast: ClassNames | None,
    transform: Transform,
    floor: float | None,
    n0: int | None,
    n1: int | None,
) -> dict[str, Any]:
    if not data or not (true_pairs or true_genes):
        raise JdebenchError(
            "recorded needs simulator.data=MATRIX, with simulator.samples=SHEET unless the matrix has its "
            "classes, and simulator.true_pairs=FILE or simulator.true_genes=FILE."
        )
    whole = read_recorded(data, samples, true_pairs, true_genes, class_column, contrast, transform, floor)
    sizes = dict(zip(("n0", "n1"), np.bincount(whole.y).tolist(), strict=True))
    for key, asked in {"n0": n0, "n1": n1}.items():
        if asked and asked > sizes[key]:
            raise JdebenchError(f"recorded: {key} is {asked}, but that class has {sizes[key]} samples.")
        sizes[key] = asked or sizes[key]
    return sizes


def _other_pairs(rng: np.random.Generator, genes: int, true_pairs: np.ndarray) -> np.ndarray:
    if math.comb(genes, 2) <= _NULL_PAIRS:
        a, b = np.triu_indices(genes, 1)
    else:
        a, b = np.sort(rng.integers(genes, size=(2, _NULL_PAIRS)), axis=0)
    return np.column_stack(np.divmod(np.setdiff1d((a * genes + b)[a < b], true_pairs @ [genes, 1]), genes))


@simulator(resolve=_resolve)
def recorded(
    rng: np.random.Generator,
    *,
    data: InputFile | None = None,  # an expression matrix, in any format that jdebench scan reads
    samples: InputFile | None = None,  # its sample sheet
    true_pairs: InputFile | None = None,  # two gene names a line
    true_genes: InputFile | None = None,  # by default the genes of the true pairs
    class_column: str | None = None,  # these four are as in jdebench scan
    contrast: ClassNames | None = None,
    transform: Transform = "auto",
    floor: float | None = None,
    n0: ClassSize | None = None,  # all of class 0
    n1: ClassSize | None = None,
) -> Dataset:
    assert data  # checked by _resolve
    whole = read_recorded(data, samples, true_pairs, true_genes, class_column, contrast, transform, floor)
    chosen = [rng.permutation(np.flatnonzero(whole.y == label))[:size] for label, size in enumerate((n0, n1))]
    rows = np.sort(np.concatenate(chosen))
    shared = (
        "Every replicate has the same samples" if len(rows) == len(whole.y) else "Replicates share samples"
    )
    return Dataset(
        whole.X[rows],
        whole.y[rows],
        whole.true_pairs,
        whole.true_genes,
        _other_pairs(rng, whole.X.shape[1], whole.true_pairs) if true_pairs else whole.null_pairs,
        notes=(*whole.notes, f"{shared}, so the standard errors do not say how another cohort would differ."),
    ).shuffled(rng)
