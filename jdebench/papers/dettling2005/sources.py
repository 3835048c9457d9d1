"""Reading a data set for Dettling et al. 2005: one of the paper's own is recognised and prepared as there."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.io.flags import as_keys, errors_as_keys
from jdebench.preprocess.expression import Expression
from jdebench.preprocess.load import load_expression
from jdebench.preprocess.prepare import Prepared, prepare

_KEYS = {key: key for key in ("samples", "class_column", "contrast", "transform", "floor")}


class Source(NamedTuple):
    data: Prepared
    #: The paper's entry for this data set; empty for any other.
    published: dict[str, Any]


def _recognise(path: str, known: dict[str, dict[str, Any]], samples: str | None) -> str:
    """By shape and mean, which no order or naming of genes and samples changes."""
    values = load_expression(
        path, samples, transform="none", standardize="none", two_classes=False
    ).matrix.values
    for name, entry in known.items():
        if list(values.shape) == entry["shape"] and np.isclose(values.mean(), entry["mean"], rtol=1e-4):
            return name
    return "other"


def averaged_by_title(expression: Expression, annotation: Path) -> Expression:
    """Average the rows that share a title; an untitled row or an EST goes by its clone."""
    try:
        genes = pd.read_csv(annotation, sep="\t", dtype=str, keep_default_na=False).set_index("gene")
        titles, clones = (genes.loc[expression.X.columns, column] for column in ("title", "image_clone"))
        keys = titles.where((titles != "") & ~titles.str.startswith("EST"), clones)
        # Rounding keeps ties tied, which Spearman's ranks depend on.
        X = expression.X.T.groupby(keys.to_numpy(), sort=False).mean().round(6).T
    except (OSError, KeyError, ValueError) as error:
        raise JdebenchError(
            f"annotation={annotation} must be a tab-separated file with the columns gene, image_clone and "
            f"title, and one row for each gene of the matrix: {error!s:.200}"
        ) from None
    note = f"Averaged the rows that share a title in {annotation.name}, which leaves {X.shape[1]:,} genes."
    matrix = replace(expression.matrix, values=X.to_numpy(), genes=X.columns, measured=None)
    return replace(expression, matrix=matrix, notes=[*expression.notes, note])


@errors_as_keys(_KEYS)
def read_source(
    path: str,
    samples: str | None,
    *,
    dataset: str,
    known: dict[str, dict[str, Any]],
    annotation: str | None,
    reading: dict[str, Any],
) -> Source:
    """`reading` holds options of `load_expression`; those that are set win over the paper's."""
    if dataset not in ("auto", "other", *known):
        raise unknown_name("dataset", dataset, ["auto", "other", *known])
    entry = known.get(_recognise(path, known, samples) if dataset == "auto" else dataset, {})
    papers = entry.get("reading", {})
    options = (
        {"standardize": "none"} | papers | {key: value for key, value in reading.items() if value is not None}
    )
    expression = load_expression(path, samples, **options)
    notes = [f"This is the paper's {entry['title']} data."] if entry else []
    beside = Path(path).expanduser().with_name(entry.get("annotation", Path(path).name))
    if annotation or ("annotation" in entry and beside.is_file()):
        expression = averaged_by_title(expression, Path(annotation).expanduser() if annotation else beside)
    elif "annotation" in entry:
        notes.append("Without annotation=PATH its repeated genes are not averaged, so its best pairs differ.")
    data = prepare(expression, unit="none")
    same_contrast = "contrast" not in papers or [*options["contrast"]] == papers["contrast"]
    if entry and not (same_contrast and list(data.cohort.class_sizes) == entry["class_sizes"]):
        entry, notes = {}, [*notes, "Its classes are not the paper's, so no published value is compared."]
    return Source(replace(data, notes=[as_keys(note, _KEYS) for note in notes + data.notes]), entry)
