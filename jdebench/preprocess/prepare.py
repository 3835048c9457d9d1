"""From what the user passes to the cohort that a method scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from jdebench.contracts.pair import PairMethod
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.kernels.cohort import Cohort

from .affected import Affected
from .candidates import listed_genes, listed_pairs
from .classes import choose_classes
from .covariates import regress_out, require_complete, split_covariates, strata_codes
from .expression import Expression
from .matrix import as_matrix
from .missing_values import mend_genes
from .per_sample import sample_labels, sample_table


@dataclass(frozen=True)
class Prepared:
    cohort: Cohort
    #: Names of the cohort's columns.
    genes: pd.Index
    #: Those, and the candidates that were left out.
    candidates: pd.Index
    samples: pd.Index
    #: Which of the given samples take part.
    taking_part: np.ndarray
    class_names: tuple[str, str]
    pairs: np.ndarray | None
    affected: list[Affected]
    notes: list[str]


def prepare(
    X: Any,
    y: Any,
    *,
    contrast: Sequence[Any] | None = None,
    genes: Any = None,
    pairs: Any = None,
    strata: Any = None,
    covariates: Any = None,
) -> Prepared:
    notes: list[str] = []
    affected: list[Affected] = []
    if isinstance(X, Expression):
        notes, affected = list(X.notes), list(X.affected)
        if y is None:
            y = X.labels if X.y is None else pd.Categorical.from_codes(X.y, X.class_names)
    if y is None:
        raise JdebenchError("y is missing: give each sample's class.")
    matrix = given = as_matrix(X, notes)
    classes = choose_classes(sample_labels(y, given), contrast, notes)
    taking_part = np.zeros(len(given.values), bool)
    taking_part[classes.kept] = True
    if genes is not None:
        matrix = matrix.with_genes(listed_genes(genes, given.genes, affected))
    if not taking_part.all():
        matrix = matrix.with_samples(classes.kept)
    samples = pd.RangeIndex(len(taking_part)) if matrix.samples is None else matrix.samples
    candidates = matrix.genes
    matrix = mend_genes(matrix, affected)

    residuals = codes = None
    if strata is not None or covariates is not None:
        groups, adjusters = (
            pd.DataFrame(index=classes.kept)
            if table is None
            else sample_table(what, table, given)[taking_part]
            for what, table in (("strata", strata), ("covariates", covariates))
        )
        require_complete(groups, matrix)
        require_complete(adjusters, matrix)
        if adjusters.shape[1]:
            design, groups = split_covariates(adjusters, groups, notes)
            matrix, residuals = regress_out(matrix, design, classes.y, affected)
        codes = strata_codes(groups, classes.y, notes) if groups.shape[1] else None
    if not len(matrix.genes):
        raise JdebenchError(
            f"No gene is left to scan: {affected[-1].gene}, for one, is {affected[-1].reason}."
        )

    names = None
    if given.samples is not None:
        names = samples.to_numpy() if samples.dtype.kind == "i" else np.array(list(map(str, samples)))
    measured = matrix.values if matrix.measured is None and residuals is not None else matrix.measured
    cohort = Cohort.of(
        matrix.values if residuals is None else residuals,
        Design.of(classes.y, sample_names=names, strata=codes),
        measured=measured,
    )
    listed = None if pairs is None else listed_pairs(pairs, given.genes, matrix.genes, affected, notes)
    return Prepared(
        cohort, matrix.genes, candidates, samples, taking_part, classes.names, listed, affected, notes
    )


def for_samples(method: PairMethod, taking_part: np.ndarray) -> PairMethod:
    """The method for a subset of the samples: a setting with one id per sample is cut to match."""
    ids: Any = method.settings.get(method.permute_within or "")
    if method.permute_within and np.shape(ids) == taking_part.shape and not taking_part.all():
        return method.configure(**{method.permute_within: np.asarray(ids)[taking_part]})
    return method
