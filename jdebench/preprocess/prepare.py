"""From what the user passes to the cohort that a method scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import LARGE_CELLS
from jdebench.io.arrays import in_float64
from jdebench.kernels.cohort import Cohort

from .affected import Affected, count_affected
from .candidates import listed_genes, listed_pairs, paired_genes
from .classes import choose_classes
from .covariates import regress_out, require_complete, split_covariates, strata_codes
from .expression import as_expression
from .missing_values import fill_or_drop_genes
from .per_sample import sample_labels, sample_table


@dataclass(frozen=True)
class Prepared:
    """A cohort, with the names of its genes, samples and classes, and what was done to reach it."""

    cohort: Cohort
    #: Names of the cohort's columns.
    genes: pd.Index
    #: The candidate genes that cannot be scored.
    left_out: pd.Index
    samples: pd.Index
    #: Which of the given samples take part.
    taking_part: np.ndarray
    class_names: tuple[str, str]
    pairs: np.ndarray | None
    affected: list[Affected]
    notes: list[str]

    @property
    def all_notes(self) -> list[str]:
        return self.notes + count_affected(self.affected)


def prepare(
    X: Any,
    y: Any = None,
    *,
    contrast: Sequence[Any] | None = None,
    genes: Any = None,
    pairs: Any = None,
    strata: Any = None,
    covariates: Any = None,
) -> Prepared:
    loaded = as_expression(X)
    notes, affected = list(loaded.notes), list(loaded.affected)
    if y is None:
        y = loaded.labels if loaded.y is None else pd.Categorical.from_codes(loaded.y, loaded.class_names)
    if y is None:
        raise JdebenchError("y is missing: give each sample's class.")
    matrix = given = loaded.matrix
    classes = choose_classes(sample_labels(y, given), contrast, notes)
    taking_part = np.zeros(len(given.samples), bool)
    taking_part[classes.kept] = True
    if genes is not None:
        matrix = matrix.with_genes(listed_genes(genes, given, affected, notes))
    elif pairs is not None and hasattr(given.values, "toarray") and np.prod(given.values.shape) > LARGE_CELLS:
        matrix = matrix.with_genes(paired_genes(pairs, given))
    if not taking_part.all():
        matrix = matrix.with_samples(classes.kept)
    candidates = matrix.genes
    matrix = fill_or_drop_genes(in_float64(matrix), affected)

    def complete_table(what: str, values: Any) -> pd.DataFrame:
        if values is None:
            return pd.DataFrame(index=classes.kept)
        table = sample_table(what, values, given)[taking_part]
        require_complete(table, matrix.samples)
        return table

    strata, covariates = complete_table("strata", strata), complete_table("covariates", covariates)
    if covariates.shape[1]:
        regressors, strata = split_covariates(covariates, strata, notes)
        matrix = regress_out(matrix, regressors, classes.y, affected)
    codes = strata_codes(strata, classes.y, notes) if strata.shape[1] else None
    if not len(matrix.genes):
        raise JdebenchError(
            f"No gene is left to scan: {affected[-1].gene}, for one, is {affected[-1].reason}."
        )

    samples = matrix.samples
    names = samples.to_numpy() if samples.dtype.kind == "i" else np.array(list(map(str, samples)))
    design = Design.of(classes.y, sample_names=names, strata=codes)
    cohort = Cohort.of(matrix.values, design, measured=matrix.measured)
    listed = None if pairs is None else listed_pairs(pairs, given, matrix.genes, affected, notes)
    left_out = candidates[~candidates.isin(matrix.genes)]
    return Prepared(
        cohort, matrix.genes, left_out, samples, taking_part, classes.names, listed, affected, notes
    )


def per_sample_setting(method: Method) -> str | None:
    """The parameter that may hold one id for each sample, such as its fold."""
    return method.permute_within if isinstance(method, PairMethod) else None


def for_samples(method: Method, taking_part: np.ndarray) -> Method:
    """The method for a subset of the samples: a setting with one id per sample is cut to match."""
    key = per_sample_setting(method)
    if key and np.shape(method.settings[key]) == taking_part.shape and not taking_part.all():
        return method.configure(**{key: np.asarray(method.settings[key])[taking_part]})
    return method
