"""Gene methods: one score for each gene."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from .component import Parameter, decorator
from .method import Method


class GeneScores(NamedTuple):
    """Scores with analytic p-values, which take the place of permutations."""

    score: np.ndarray
    p_value: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneMethod(Method):
    level: ClassVar[Literal["pair", "gene"]] = "gene"
    INPUTS: ClassVar[frozenset[str]] = frozenset({"X", "y", "rng", "cohort", "threads", "genes"})
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {"pfer": Parameter(Annotated[float, Field(gt=0)], 1.0)}


def gene_score(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a gene method: it returns one score per gene, or `GeneScores`.

    The function asks by name for `X` (samples x genes), `y`, `rng`, `cohort` or `threads`. If it also asks
    for `genes`, it returns scores for just those columns, which makes early stopping cheap.
    """
    return decorator(partial(GeneMethod, **traits), function)
