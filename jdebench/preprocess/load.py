"""From an expression file and a sample sheet to a labelled matrix on a log scale."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import Field

from jdebench.contracts.component import checked
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted, keep_apart, some
from jdebench.io.formats import existing_file, read_layouts
from jdebench.io.limits import require_moderate
from jdebench.io.samples import CLASS, class_labels, describe_samples

from .affected import LEFT_OUT, Affected
from .classes import choose_classes
from .expression import Expression
from .scale import Transform, apply_transform, choose_transform, describe_transform, standardize_arrays

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-(Mar|Sep|Oct|Nov|Dec)(-\d\d)?")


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
) -> Expression:
    """Read a matrix, match it to its sample sheet by name, and put it on a log scale.

    The options are those of `jdebench scan`. With `two_classes=False` and no `contrast`, every sample is
    kept, and labels are optional. `annotations` names rows or columns of the matrix that are not genes.
    """
    transform = checked("transform", transform, Transform)
    standardize = checked("standardize", standardize, Literal["arrays", "none"] | None)
    floor, min_count = checked("floor", floor, float | None), checked("min_count", min_count, float | None)
    min_samples = checked("min_samples", min_samples, Annotated[int, Field(ge=1)] | None)
    genes_in = checked("genes_in", genes_in, Literal["rows", "columns"] | None)
    decimal = checked("decimal", decimal, Literal[".", ","] | None)
    if min_samples and min_count is None:
        raise JdebenchError("--min-samples belongs to the low-count filter: give --min-count too.")

    asked = {name.casefold() for name in (class_column or CLASS, *annotations) if name}
    layouts = read_layouts(existing_file(path), asked, decimal=decimal, worksheet=worksheet, layer=layer)
    layouts = [layout for layout in layouts if genes_in in (None, layout.genes_in)]
    if not layouts:
        raise JdebenchError(f"{path} has no matrix with genes in {genes_in or 'rows or columns'}.")
    notes: list[str] = []
    layout, chosen, sheet = describe_samples(layouts, samples, class_column, sample_column, notes)
    notes[:0] = [
        f"Read {counted(len(layout.genes), 'gene')} x {counted(len(chosen), 'sample')}.",
        *layout.notes,
    ]
    labels = class_labels(sheet, class_column, required=two_classes or contrast is not None)
    y = class_names = None
    if labels is not None and (two_classes or contrast is not None):
        kept, y, class_names = choose_classes(labels, contrast, notes)
        chosen, sheet, labels = chosen[kept], sheet.iloc[kept], labels.iloc[kept]

    genes, names = keep_apart(pd.Index(layout.genes), notes), sheet.index.tolist()
    if not len(genes):
        raise JdebenchError(f"{layout.source} holds no genes.")
    if dates := [gene for gene in genes if gene[0].isdigit() and _DATE.fullmatch(gene)]:
        notes.append(f"Some gene names are dates, as when a spreadsheet has read SEPT2: {some(dates)}.")
    # One memory order for every format, so that sums round alike.
    values = np.asfortranarray(layout.values(chosen))
    del layout, layouts
    pa.default_memory_pool().release_unused()

    def place(row: int, column: int) -> str:
        return f"gene {genes[column]}, sample {names[row]}"

    require_moderate(values, place)
    transform, kind = choose_transform(values, floor) if transform == "auto" else (transform, None)
    keep, affected = np.ones(len(genes), bool), []
    if min_count is not None:
        least = min_samples or (1 if y is None else int(np.bincount(y).min()))
        reaching = (values >= min_count).sum(axis=0)
        keep, reason = reaching >= least, f"fewer than {least} samples reach {min_count:g}"
        if not keep.any():
            raise JdebenchError(f"No gene reaches {min_count:g} in {least} samples. Lower --min-count.")
        affected = [Affected(genes[i], LEFT_OUT, reason, f"{reaching[i]} do") for i in np.flatnonzero(~keep)]
    if floor is not None:
        notes.append(f"Raised {counted(int((values < floor).sum()), 'value')} to the floor of {floor:g}.")
        values = np.maximum(values, floor)
    # Depth is the sum over all genes, so the filter comes after it.
    scaled = apply_transform(values, transform, place, names)
    notes.append(describe_transform(transform, kind))
    if not keep.all():
        values, scaled, genes = values[:, keep], scaled[:, keep], genes[keep]
    if standardize == "arrays":
        scaled = standardize_arrays(scaled, names)
        notes.append("Standardised each array to mean 0 and standard deviation 1.")
    measured = values if standardize == "arrays" or transform == "logcpm" else None
    X = pd.DataFrame(scaled, index=sheet.index, columns=genes, copy=False)
    return Expression(X, y, class_names, labels, sheet, transform, notes, affected, measured)
