"""From an expression file and a sample sheet to a labelled matrix on a log scale."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import PositiveInt

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import Matrix
from jdebench.io.annotation import check_for_traits
from jdebench.io.formats import existing_file, read_layouts
from jdebench.io.matrix_file import CLASS, choose_genes, class_labels, identify_samples

from . import Transform
from .affected import LEFT_OUT, Affected
from .candidates import listed_genes
from .classes import choose_classes
from .expression import Expression
from .large_files import read_listed, samples_reaching, spread_rows
from .levels import choose_standardize, standardize_arrays
from .per_sample import split_kind
from .scale import apply_transform, choose_transform, raise_to_floor, zeros_as_missing


def _expressed_genes(
    genes: pd.Index, reaching: np.ndarray, count: float, samples: int, affected: list[Affected]
) -> np.ndarray:
    """Which genes reach `count` in at least so many samples."""
    keep, reason = reaching >= samples, f"fewer than {samples} samples reach {count:g}"
    if not keep.any():
        raise JdebenchError(f"No gene reaches {count:g} in {samples} samples. Lower --min-count.")
    affected += [Affected(genes[i], LEFT_OUT, reason, f"{reaching[i]} do") for i in np.flatnonzero(~keep)]
    return keep


def load_expression(
    path: str | Path,
    samples: str | Path | None = None,
    *,
    class_column: str | None = None,
    contrast: Sequence[Any] | None = None,
    transform: Transform = "auto",
    standardize: Literal["arrays", "none"] | None = None,
    floor: float | None = None,
    min_count: float | None = None,
    min_samples: int | None = None,
    two_classes: bool = True,
    sample_column: str | None = None,
    annotations: Sequence[str] = (),
    genes_in: Literal["rows", "columns"] | None = None,
    decimal: Literal[".", ","] | None = None,
    worksheet: str | None = None,
    layer: str | None = None,
    gene_column: str | None = None,
    exclude: Sequence[str] = (),
    sample_filter: str | None = None,
    drop_unmatched: bool = False,
    needed_genes: Sequence[str] | None = None,
) -> Expression:
    """Read a matrix, match it to its sample sheet by name, and put it on a log scale, as a scan does.

    Args:
        path: The matrix, in any format that a scan reads.
        samples: The sample sheet, unless the matrix's file holds the classes.
        class_column: The column of classes; by default `class`, or the only column beside the names.
        contrast: (class 0, class 1), where one may be "rest".
        transform: "auto" chooses one from the values, and says which in `notes`.
        standardize: "arrays" gives each sample mean 0 and standard deviation 1. By default,
            `transform="auto"` does so if the samples' levels differ.
        floor: Raise lower values to this, before the transform.
        min_count: Keep the genes that reach this value in `min_samples` samples.
        min_samples: By default the size of the smaller class.
        two_classes: With False and no `contrast`, every sample is kept, and classes are optional.
        sample_column: The sheet's column of sample names.
        annotations: Rows or columns of the matrix that describe the samples, such as covariates.
        genes_in: The matrix's orientation, where the sheet does not settle it.
        decimal: The matrix's decimal mark, where it is ambiguous.
        worksheet: The matrix's worksheet in a workbook.
        layer: An h5ad file's layer, or "raw".
        gene_column: The column that names the genes; by default the first.
        exclude: Rows or columns of the matrix to leave out.
        sample_filter: Take only the samples whose names contain this text.
        drop_unmatched: Go on where the matrix and the sheet each have samples that the other lacks.
        needed_genes: Of a large h5ad file, keep only these. Depths and scale still come from all genes.

    Returns:
        The data for `scan`, with the attributes `X` (a samples x genes DataFrame), `y`, `class_names`,
        `samples` (the sheet), `transform` and `notes`.

    Examples:
        >>> loaded = jdebench.load_expression("expression.tsv", "samples.tsv", contrast=["normal", "tumor"])
        >>> loaded.X.shape, loaded.transform
        ((62, 50), 'none')
    """
    transform = checked("transform", transform, Transform)
    standardize = checked("standardize", standardize, Literal["arrays", "none"] | None)
    floor, min_count = checked("floor", floor, float | None), checked("min_count", min_count, float | None)
    min_samples = checked("min_samples", min_samples, PositiveInt | None)
    genes_in = checked("genes_in", genes_in, Literal["rows", "columns"] | None)
    decimal = checked("decimal", decimal, Literal[".", ","] | None)
    if min_samples and min_count is None:
        raise JdebenchError("--min-samples belongs to the low-count filter: give --min-count too.")

    exclude = [exclude] if isinstance(exclude, str) else exclude
    annotations = [split_kind(name)[0] for name in annotations]
    asked = {name.casefold() for name in (class_column or CLASS, gene_column, *annotations, *exclude) if name}
    layouts = read_layouts(existing_file(path), asked, decimal=decimal, worksheet=worksheet, layer=layer)
    layouts = [layout for layout in layouts if genes_in in (None, layout.genes_in)]
    if not layouts:
        raise JdebenchError(f"{path} has no matrix with genes in {genes_in or 'rows or columns'}.")
    notes: list[str] = []
    file = identify_samples(
        layouts,
        samples,
        class_column,
        sample_column,
        notes,
        sample_filter=sample_filter,
        drop_unmatched=drop_unmatched,
    )
    file = choose_genes(file, gene_column, exclude, notes)
    two_classes = two_classes or contrast is not None
    labels = class_labels(file.sheet, class_column, required=two_classes)
    kept, y, class_names = np.arange(len(file.sheet)), None, None
    if labels is not None and two_classes:
        kept, y, class_names = choose_classes(labels, contrast, notes)
        labels = labels.iloc[kept]
    # Of a large file, `matrix` holds only some samples at first: enough to choose the scale.
    large = file if needed_genes is not None and file.is_large(kept) else None
    matrix = file.read(kept if large is None else spread_rows(kept, len(file.layout.genes)), notes)
    if file.layout.blocks is None:
        check_for_traits(matrix, file.layout.genes_in, notes, ask=transform == "auto")
    del file, layouts
    pa.default_memory_pool().release_unused()

    kind, zeros_are_missing = None, False
    if transform == "auto":
        transform, kind, zeros_are_missing = choose_transform(matrix.values, floor)
    affected: list[Affected] = []
    if min_count is not None:
        least = min_samples or (1 if y is None else int(np.bincount(y).min()))
        reaching = (
            (matrix.values >= min_count).sum(axis=0)
            if large is None
            else samples_reaching(large, kept, min_count)
        )
        expressed = _expressed_genes(matrix.genes, reaching, min_count, least, affected)
    dropped = matrix.genes[~expressed] if affected else []

    def rescale(matrix: Matrix, notes: list[str]) -> Matrix:
        """Each sample by itself, so that a large file can be done in parts."""
        if zeros_are_missing:
            matrix = zeros_as_missing(matrix, notes)
        if floor is not None:
            matrix = raise_to_floor(matrix, floor, notes)
        # Depth is the sum over all genes, so the filter comes after it.
        transformed = apply_transform(matrix, transform, kind, notes)
        if affected:
            keep = ~matrix.genes.isin(dropped)
            matrix, transformed = matrix.with_genes(keep), transformed[:, keep]
        return matrix.adjusted(transformed) if transform == "logcpm" else replace(matrix, values=transformed)

    def level(matrix: Matrix, notes: list[str]) -> Matrix:
        if standardize != "arrays":
            return matrix
        return matrix.adjusted(standardize_arrays(matrix.values, matrix.samples, notes))

    scale_notes: list[str] = []
    scaled = rescale(matrix, scale_notes)
    if standardize is None:
        standardize = choose_standardize(scaled.values, scale_notes, auto=kind is not None)
    scaled = level(scaled, scale_notes)
    if large is None:
        return Expression(scaled, notes + scale_notes, affected, transform, labels, y, class_names)
    del scaled
    listed = listed_genes(needed_genes, matrix, [], [])
    notes.append(
        f"Kept only the {len(listed):,} listed genes of this large file. What follows on its scale is from "
        f"all genes in {len(matrix.samples):,} evenly spaced samples."
    )
    notes += scale_notes
    whole = standardize == "arrays" or floor is not None
    matrix = read_listed(
        large, kept, matrix, listed, lambda part: level(rescale(part, []), []), needs_every_gene=whole
    )
    return Expression(matrix, notes, affected, transform, labels, y, class_names)
