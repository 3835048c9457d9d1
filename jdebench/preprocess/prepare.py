"""From what the user passes to the cohort that a method scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import JdebenchError
from jdebench.core.matrix import LARGE_CELLS
from jdebench.io.arrays import in_float64
from jdebench.kernels.cohort import Cohort

from .affected import Affected, count_affected
from .candidates import listed_genes, listed_pairs, paired_genes
from .classes import choose_classes
from .design.choose import choose_design
from .design.covariates import regress_out
from .design.warnings import few_permutations, unused_confounders
from .expression import as_expression
from .missing_values import fill_or_drop_genes
from .per_sample import sample_labels
from .scale import unequal_depths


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
    #: What the verdict must say of the design, whatever the level.
    warnings: list[str] = field(default_factory=list)
    #: The name of each sample's unit; None unless some samples share one.
    unit_names: np.ndarray | None = None

    def warnings_at(self, level: float, passed: bool = False) -> list[str]:
        """`warnings`, and whether the design can reach this FDR or p-value. `passed` if something did."""
        return few_permutations(self.cohort.design, level, passed) + self.warnings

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
    unit: Any = None,
) -> Prepared:
    loaded = as_expression(X)
    notes, affected = list(loaded.notes), list(loaded.affected)
    if y is None:
        y = loaded.labels if loaded.y is None else pd.Categorical.from_codes(loaded.y, loaded.class_names)
    if y is None:
        raise JdebenchError("y is missing: give each sample's class.")
    matrix = given = loaded.matrix
    labels = sample_labels(y, given)
    classes = choose_classes(labels, contrast, notes)
    sheet = pd.DataFrame(index=given.samples) if given.annotations is None else given.annotations
    sheet = sheet.loc[:, ~sheet.columns.isin([getattr(c, "name", None) for c in (labels, loaded.labels)])]
    chosen = choose_design(
        given, sheet, classes, unit=unit, strata=strata, covariates=covariates, notes=notes
    )
    design, taking_part = chosen.design, np.zeros(len(given.samples), bool)
    taking_part[chosen.kept] = True
    if genes is not None:
        matrix = matrix.with_genes(listed_genes(genes, given, affected, notes))
    elif pairs is not None and hasattr(given.values, "toarray") and np.prod(given.values.shape) > LARGE_CELLS:
        matrix = matrix.with_genes(paired_genes(pairs, given))
    if not taking_part.all():
        matrix = matrix.with_samples(chosen.kept)
    candidates = matrix.genes
    matrix = fill_or_drop_genes(in_float64(matrix), affected, design)
    depths = [] if loaded is X or not matrix.values.size else unequal_depths(matrix.values)
    if chosen.regressors is not None:
        matrix = regress_out(matrix, chosen.regressors, affected)
    if not len(matrix.genes):
        raise JdebenchError(
            f"No gene is left to scan: {affected[-1].gene}, for one, is {affected[-1].reason}."
        )

    unused = sheet.iloc[chosen.kept, ~sheet.columns.isin(chosen.columns)]
    warnings = depths + chosen.warnings + unused_confounders(unused, matrix.values, design)
    cohort = Cohort.of(matrix.values, design, measured=matrix.measured)
    listed = None if pairs is None else listed_pairs(pairs, given, matrix.genes, affected, notes)
    left_out = candidates[~candidates.isin(matrix.genes)]
    return Prepared(
        cohort,
        matrix.genes,
        left_out,
        matrix.samples,
        taking_part,
        classes.names,
        listed,
        affected,
        notes,
        warnings,
        chosen.unit_names,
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
