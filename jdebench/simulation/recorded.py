"""Reading a data set whose truth is known."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from jdebench.contracts.simulator import Dataset
from jdebench.core.errors import JdebenchError
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.preprocess import Transform

from .real_matrix import MAX_TIED_IN_BACKGROUND, file_versions, tied_shares

_KEYS = {key: f"simulator.{key}" for key in ("samples", "class_column", "contrast", "transform", "floor")}


def read_recorded(
    data: str,
    samples: str | None = None,
    true_pairs: str | None = None,
    true_genes: str | None = None,
    class_column: str | None = None,
    contrast: tuple[str | int, str | int] | None = None,
    transform: Transform = "auto",
    floor: float | None = None,
) -> Dataset:
    """Read a matrix with a known truth: once for all replicates, and again when a file has changed.

    Args:
        data: The matrix, in any format that a scan reads.
        samples: Its sample sheet.
        true_pairs: A file with two gene names on each line.
        true_genes: A file with one gene name on each line; by default the genes of the true pairs.
        class_column: As in `load_expression`.
        contrast: As in `load_expression`.
        transform: As in `load_expression`.
        floor: As in `load_expression`.

    Returns:
        The data set that the simulator `recorded` uses.

    Examples:
        >>> jdebench.read_recorded("expression.tsv", "samples.tsv", "true_pairs.tsv").true_pairs.shape
        (1, 2)
    """
    files = data, samples, true_pairs, true_genes
    reading = {"class_column": class_column, "contrast": contrast, "transform": transform, "floor": floor}
    with errors_as_keys(_KEYS):
        return _read(*files, file_versions(*files), **reading)


@lru_cache(maxsize=2)
def _read(
    data: str, samples: str | None, true_pairs: str | None, true_genes: str | None, _: tuple, **reading: Any
) -> Dataset:
    from jdebench.io.sheets import read_genes, read_pairs
    from jdebench.preprocess.affected import LEFT_OUT, Affected, count_affected
    from jdebench.preprocess.candidates import listed_genes, listed_pairs
    from jdebench.preprocess.load import load_expression
    from jdebench.preprocess.missing_values import fill_or_drop_genes

    loaded = load_expression(data, samples, **reading)
    notes, affected = list(loaded.notes), list(loaded.affected)
    matrix = fill_or_drop_genes(loaded.matrix, affected)
    if matrix.measured is not None:
        # Methods would leave these unranked, had scaling each sample not hidden their ties.
        tied = tied_shares(matrix.measured) > MAX_TIED_IN_BACKGROUND
        affected += [Affected(gene, LEFT_OUT, "one value in most samples") for gene in matrix.genes[tied]]
        matrix = matrix.with_genes(~tied)
    truth: dict[str, Any] = {}
    try:
        if true_pairs:
            truth["true_pairs"] = listed_pairs(
                read_pairs(true_pairs), loaded.matrix, matrix.genes, affected, notes
            )
        if true_genes:
            truth["true_genes"] = listed_genes(read_genes(true_genes), matrix, affected, notes)
    except JdebenchError as error:
        raise JdebenchError(f"The file of true pairs or genes cannot be used. {error}") from None
    note = as_keys(" ".join([*notes, *count_affected(affected)]), _KEYS)
    return Dataset(matrix.values, np.asarray(loaded.y), **truth, notes=(f"{Path(data).name}: {note}",))
