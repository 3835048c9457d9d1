"""Gene methods: one score for each gene."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from jdebench.core.errors import JdebenchError
from jdebench.kernels.cohort import Cohort, MaxTied

from .component import Parameter, decorator
from .method import Method

_MAX_TIED = Parameter(MaxTied, 0.5)


class GeneScores(NamedTuple):
    """What a gene method returns if it has analytic p-values, which take the place of permutations.

    Attributes:
        score: Each gene's score. Larger is stronger.
        p_value: Each gene's p-value.
    """

    score: np.ndarray
    p_value: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneMethod(Method):
    #: Work done once, under the observed labels. It asks by name for `X`, `y`, `cohort` or a parameter of
    #: the method, and returns the matrix that is then scored and permuted.
    before_permuting: Callable[..., np.ndarray] | None = None
    #: A permuted score within this share of the observed one counts as reaching it.
    rounding: float = 1e-10

    level: ClassVar[Literal["pair", "gene"]] = "gene"
    INPUTS: ClassVar[frozenset[str]] = frozenset(
        {"X", "y", "rng", "cohort", "threads", "genes", "tied", "permutation"}
    )
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {
        "pfer": Parameter(Annotated[float, Field(gt=0)], 1.0),
        "count_observed": Parameter(bool, True),
        **Method.OPTIONS,
    }

    @property
    def parameters(self) -> dict[str, Parameter]:
        return ({"max_tied": _MAX_TIED} if self.asks_for("tied") else {}) | super().parameters

    def prepared(self, cohort: Cohort) -> Cohort:
        """The cohort that is scored and permuted."""
        if self.before_permuting is None:
            return cohort
        X = self.call({"X": cohort.X, "y": cohort.y, "cohort": cohort}, self.before_permuting)
        if X is cohort.X:
            return cohort
        if np.shape(X) != cohort.X.shape or not np.isfinite(X).all():
            raise JdebenchError(f"{self.name}: before_permuting must return a finite matrix shaped like X.")
        return cohort.with_values(X)

    def tied_genes(self, cohort: Cohort) -> np.ndarray:
        return cohort.tied_genes(self.settings["max_tied"]) if self.asks_for("tied") else np.empty(0, np.intp)

    def evaluate(
        self,
        cohort: Cohort,
        genes: np.ndarray,
        rng: np.random.Generator,
        permutation: int = 0,
        threads: int = 1,
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Scores of `genes` under one set of labels, and their p-values if the method has its own."""
        tied = np.zeros(cohort.n_genes, bool)
        tied[self.tied_genes(cohort)] = True
        inputs = {"X": cohort.X, "y": cohort.y, "rng": rng, "cohort": cohort, "threads": threads}
        with np.errstate(all="ignore"):
            found = self.call(
                inputs | {"genes": genes.copy(), "tied": tied.copy(), "permutation": permutation}
            )

        def column(values: Any) -> np.ndarray:
            expected = len(genes) if self.asks_for("genes") else cohort.n_genes
            values = np.asarray(values)
            if values.shape != (expected,) or values.dtype.kind not in "fiub":
                raise JdebenchError(
                    f"{self.name} returned {values.dtype} values of shape {values.shape}; it must return "
                    f"{expected} numbers, one for each gene, or jdebench.GeneScores of two such arrays."
                )
            values = values if self.asks_for("genes") else values[genes]
            return np.where(tied[genes], np.nan, values.astype(np.float64))

        if not isinstance(found, GeneScores):
            return column(found), None
        p_value = column(found.p_value)
        if ((p_value < 0) | (p_value > 1)).any():
            raise JdebenchError(
                f"{self.name} returned p-values outside 0 to 1. GeneScores is (score, p_value)."
            )
        return column(found.score), p_value


def gene_score(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a method that scores each gene.

    Args:
        function: It is called for the observed labels and for each permutation, and returns one score for
            each gene (NaN is never ranked), or `GeneScores`. It asks by name for any of `X` (samples x
            genes), `y`, `cohort`, `threads`, `rng` (new for each call), `permutation` (0 for the observed
            labels), `genes` and `tied`. With `genes` it scores just those columns, each regardless of which
            others are listed. `tied` is a mask of the genes without a usable correlation, which get no score.
        **traits: Such as `min_class_size`, `invariances` and `before_permuting`, and a default for `pfer`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.gene_score
        ... def largest_change(X, y):
        ...     return abs(np.corrcoef(X[y == 0].T) - np.corrcoef(X[y == 1].T)).max(axis=1)
        >>> sorted(jdebench.scan(X, y, largest_change, permutations=0).columns[:2].ravel()) == planted
        True
    """
    return decorator(GeneMethod, function, traits)
