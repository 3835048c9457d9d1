"""`correlation_score`: a pair method written as one formula of the pair's correlations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Literal
from weakref import WeakSet

import numpy as np

from jdebench.kernels.cohort import Cohort, MaxTied
from jdebench.kernels.correlations import (
    CORRELATIONS,
    NULL_SPREAD,
    ClassCorrelations,
    Correlation,
)
from jdebench.kernels.permuted_correlations import PermutedCorrelations
from jdebench.kernels.threads import map_in_threads

from .component import Parameter, decorator
from .formula import GENES, MOMENTS, Formula
from .formula_batch import batch_scorer
from .pair import BatchScorer, PairMethod, PairScorer, Request, Tolerance

#: Up to this many genes, listing every pair is quicker than setting up tiles.
_FEW_GENES = 64
#: Below this many genes, leaving out the tied ones saves nothing.
_MANY_GENES = 400
#: Tiles skip the genes that are always tied if that leaves less than this share.
_MOST_USABLE = 0.95
#: The permutations in a batch. Between these sizes, it holds about this many genes over all of them.
_LARGEST_BATCH, _SMALLEST_BATCH, _BATCH_GENES = 20, 5, 1_000_000
#: BLAS sums in runs of a few hundred terms.
_LONGEST_RUN = 512
_KNOWN_ELEMENTWISE: WeakSet["CorrelationMethod"] = WeakSet()


def _among_all_genes(scorer: PairScorer, usable: np.ndarray, genes: int) -> PairScorer:
    """A scorer of the `usable` genes, as one of all genes in which the others are tied."""
    place = np.zeros(genes, np.intp)
    place[usable] = np.arange(len(usable))
    tied = np.ones(genes, bool)
    tied[np.delete(usable, scorer.tied_genes)] = False
    return replace(
        scorer,
        listed=lambda a, b: scorer.listed(place[a], place[b]),
        tied_genes=np.flatnonzero(tied),
        tiled_genes=usable,
    )


def _batch_among_all_genes(batch: BatchScorer, usable: np.ndarray, genes: int, members: int) -> BatchScorer:
    numbers = (genes * np.arange(members)[:, None] + usable).ravel()

    def screen(rows: slice, columns: slice, floor: np.float32) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        a, b, rough = batch.screen(rows, columns, floor)
        return numbers[a], numbers[b], rough

    return BatchScorer(_among_all_genes(batch.scorer, numbers, genes * members), batch.places, screen)


@dataclass(frozen=True, eq=False, kw_only=True)
class CorrelationMethod(PairMethod):
    #: Returns a dict of arrays with one value per gene, which the formula gets as `gene_a.KEY`, `gene_b.KEY`.
    #: It asks by name for mean0, mean1, sd0, sd1, difference (mean1 - mean0), n0, n1, X, y or cohort.
    per_gene: Callable[..., Mapping[str, np.ndarray]] | None = None
    #: Further columns for reported pairs, as a dict. It asks by name like the formula, and for `score`.
    annotate: Callable[..., Mapping[str, np.ndarray]] | None = None

    pairwise: ClassVar[bool] = True
    INPUTS: ClassVar[frozenset[str]] = frozenset({*CORRELATIONS, "n0", "n1", NULL_SPREAD, *MOMENTS})
    OPTIONS: ClassVar[Mapping[str, Parameter]] = {
        "correlation": Parameter(Correlation, "pearson"),
        "max_tied": Parameter(MaxTied, 0.5),
        "precision": Parameter(Literal["float32", "float64"], "float32"),
        **PairMethod.OPTIONS,
    }

    @cached_property
    def inputs(self) -> frozenset[str]:
        inputs = self.INPUTS | GENES if self.per_gene else self.INPUTS
        return inputs - {NULL_SPREAD} if self.has_own(NULL_SPREAD) else inputs

    @cached_property
    def sees_genes(self) -> bool:
        """Otherwise its formula is the same under all labels with the same class sizes."""
        return any(map(self.asks_for, GENES.union(MOMENTS)))

    @property
    def correlation(self) -> Correlation:
        return self.settings["correlation"]

    def batch_size(self, cohort: Cohort) -> int:
        # Ranks within a class change with the labels, so Spearman's correlations share no product.
        shares_products = (self.correlation, self.settings["precision"]) == ("pearson", "float32")
        if not shares_products or cohort.n_genes <= _FEW_GENES:
            return 1
        return min(max(_BATCH_GENES // cohort.n_genes, _SMALLEST_BATCH), _LARGEST_BATCH)

    def _usable(self, cohort: Cohort) -> tuple[np.ndarray, Cohort] | None:
        """The genes that are not always tied, if that leaves out many, as in a matrix of counts."""
        # `per_gene` is promised all genes.
        if self.per_gene or cohort.n_genes < _MANY_GENES:
            return None
        usable = np.flatnonzero(~cohort.always_tied(max_tied := self.settings["max_tied"]))
        if not _FEW_GENES < len(usable) < _MOST_USABLE * cohort.n_genes:
            return None
        return usable, cohort.shared(("usable", max_tied), lambda: cohort.with_genes(usable))

    def prepare(self, cohort: Cohort, request: Request) -> PairScorer:
        if request.pairs is not None or not (found := self._usable(cohort)):
            return self._scorer(cohort, request)
        usable, fewer = found
        scorer = self._scorer(fewer.labelled(cohort.design), request)
        annotate = self.annotate and partial(self._annotations, self.annotate, cohort)
        return replace(_among_all_genes(scorer, usable, cohort.n_genes), annotate=annotate)

    def prepare_batch(self, cohorts: Sequence[Cohort], threads: int) -> BatchScorer | None:
        usable, scored = self._usable(cohorts[0]) or (None, cohorts[0])
        members, max_tied = [scored.labelled(one.design) for one in cohorts], self.settings["max_tied"]
        tied = map_in_threads(lambda member: member.tied_genes(max_tied), members, threads)
        batch = batch_scorer(self, PermutedCorrelations(members, tied, threads))
        if batch is None or usable is None:
            return batch
        return _batch_among_all_genes(batch, usable, cohorts[0].n_genes, len(cohorts))

    def _annotations(
        self, function: Callable[..., Any], cohort: Cohort, a: np.ndarray, b: np.ndarray
    ) -> dict[str, np.ndarray]:
        """On the whole cohort, since a study also asks about pairs with a tied gene."""
        return Formula(self, ClassCorrelations(cohort, self.correlation)).annotate(function, a, b)

    def _scorer(self, cohort: Cohort, request: Request) -> PairScorer:
        tied, dtype = cohort.tied_genes(self.settings["max_tied"]), np.dtype(self.settings["precision"]).type
        uses_tiles = request.pairs is None and cohort.n_genes > _FEW_GENES
        tiled = uses_tiles and dtype is np.float32
        correlations = ClassCorrelations(cohort, self.correlation, tied, tiled=tiled)
        formula = Formula(self, correlations)
        if self not in _KNOWN_ELEMENTWISE:
            formula.require_elementwise()
            _KNOWN_ELEMENTWISE.add(self)
        tile, tolerance = None, Tolerance()
        if uses_tiles:
            error = formula.error(min(max(cohort.class_sizes), _LONGEST_RUN), dtype, correlations)
            tile = formula.tiles(correlations, dtype, error)
            tolerance = Tolerance(error.absolute, error.relative)
        return PairScorer(
            formula.listed,
            tile,
            tolerance,
            tied_genes=tied,
            annotate=self.annotate and partial(formula.annotate, self.annotate),
        )


def correlation_score(function: Callable[..., Any] | None = None, /, **declared: Any) -> Any:
    """Declare a pair method as an elementwise NumPy formula.

    Args:
        function: It asks by name for any of `r` (all samples), `r0`, `r1` (within a class), `n0`, `n1`, each
            gene's class means and standard deviations (`mean_a0`, `mean_a1`, `mean_b0`, `mean_b1`, and
            `sd_a0` to `sd_b1`), and `null_spread`: how much wider than for normal data the pair's null is, or
            1 unless `robust` is set. Its other arguments are parameters.
        **declared: Traits, and defaults for `correlation`, `max_tied`, `precision` and `robust`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.correlation_score(correlation="spearman")
        ... def change(r0, r1):
        ...     return abs(r0 - r1)
        >>> jdebench.scan(X, y, change, permutations=0).columns[0].tolist() == planted
        True
    """
    return decorator(CorrelationMethod, function, declared)
