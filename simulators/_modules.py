"""Models whose truth is a set of genes. They are drawn from factors, in time linear in the matrix."""

from typing import Annotated

import numpy as np
from pydantic import Field

from jdebench import Dataset, JdebenchError, check_size

MAX_TRUE_PAIRS = 20_000_000

Changed = Annotated[int, Field(ge=2, le=5000)]
Background = Annotated[float, Field(ge=0, lt=1)]


def check_layout(n0: int, n1: int, genes: int, changed: int) -> None:
    check_size(n0 + n1, genes)
    if changed >= genes:
        raise JdebenchError(
            f"changed is {changed} of {genes} genes, which leaves none unchanged. Lower changed."
        )


def check_module(
    effect: float, background_correlation: float, n0: int, n1: int, genes: int, changed: int
) -> None:
    check_layout(n0, n1, genes, changed)
    if effect + background_correlation >= 1:
        raise JdebenchError(
            f"effect {effect} on a background_correlation of {background_correlation} makes a correlation "
            f"of 1 or more. Keep effect below {1 - background_correlation:g}."
        )


def pairs_within(changed: int) -> np.ndarray:
    return np.column_stack(np.triu_indices(changed, 1))


def gene_level(
    rng: np.random.Generator, X: np.ndarray, n0: int, changed: int, true_pairs: np.ndarray
) -> Dataset:
    """The data set of a matrix whose first `n0` rows are class 0 and first `changed` columns are true."""
    y = np.repeat([0, 1], [n0, len(X) - n0])
    return Dataset(X, y, true_pairs, np.arange(changed), level="gene").shuffled(rng)


def correlated_module(
    rng: np.random.Generator, effect: float, background: float, n0: int, n1: int, genes: int, changed: int
) -> Dataset:
    own = np.sqrt(1 - background) * rng.standard_normal((n0 + n1, genes))
    own[n0:, :changed] *= np.sqrt(1 - effect / (1 - background))
    own[n0:, :changed] += np.sqrt(effect) * rng.standard_normal((n1, 1))
    own += np.sqrt(background) * rng.standard_normal((n0 + n1, 1))
    return gene_level(rng, own, n0, changed, pairs_within(changed))
