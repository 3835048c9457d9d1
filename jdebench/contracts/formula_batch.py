"""A correlation score's formula, bound to a batch of permutations."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from jdebench.kernels.correlations import CORRELATIONS, NULL_SPREAD, ClassCorrelations
from jdebench.kernels.fusion import BatchFormula
from jdebench.kernels.permuted_correlations import PermutedCorrelations, Sums, pairs_at
from jdebench.kernels.screening import places_not_below

from .formula import Formula, correlation_limit
from .formula_error import FormulaError
from .pair import BatchScorer, PairScorer, Tolerance

if TYPE_CHECKING:
    from .correlation import CorrelationMethod

#: A batch does not pay if it leaves more than this share of some sampled pairs to their exact scores.
_MANY_UNDECIDED, _SAMPLED_PAIRS = 0.1, 256

#: Gives the places in a block of the scores that are not below a floor, and those scores.
_Screen = Callable[[Sums, np.float32], tuple[np.ndarray, np.ndarray]]


class _Batch:
    """Permutations under which the formula is the same are a family, and share one `Formula`."""

    def __init__(
        self,
        method: "CorrelationMethod",
        members: Sequence[ClassCorrelations],
        correlations: PermutedCorrelations,
    ) -> None:
        keys = [k if method.sees_genes else member.cohort.class_sizes[0] for k, member in enumerate(members)]
        _, firsts, self.families = np.unique(keys, return_index=True, return_inverse=True)
        self.formulas = [Formula(method, members[first]) for first in firsts]
        self.correlations, self.genes = correlations, correlations.cohort.n_genes
        self.wanted = self.formulas[0].wanted

    def listed(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        inputs, member = self.correlations.listed(self.wanted, a, b), a // self.genes
        a, b = a - member * self.genes, b - member * self.genes
        if len(self.formulas) == 1:
            return self.formulas[0].scores(inputs, np.float64, a.shape, a=a, b=b)
        scores, families = np.empty(len(a)), self.families[member]
        for family in np.flatnonzero(np.bincount(families)):
            own = np.flatnonzero(families == family)
            part = {name: values[own] for name, values in inputs.items()}
            scores[own] = self.formulas[family].scores(part, np.float64, own.shape, a=a[own], b=b[own])
        return scores

    def undecided_share(self, error: FormulaError) -> float:
        rng, tied = np.random.default_rng(0), self.correlations.tied.ravel()
        first = self.genes * rng.integers(len(self.families), size=_SAMPLED_PAIRS)
        a, b = first + rng.integers(self.genes, size=(2, _SAMPLED_PAIRS))
        found = self.correlations.listed(self.wanted.intersection(CORRELATIONS), a, b).values()
        limit = correlation_limit(np.float32, error.steep_near_one)
        beyond = np.any([np.abs(r) > limit for r in found], axis=0)
        unsafe = self.correlations.unsafe.ravel()
        return float(np.mean((beyond | unsafe[a] | unsafe[b]) & (a != b) & ~tied[a] & ~tied[b]))

    def screen(self, error: FormulaError) -> _Screen:
        traces = [traced for formula in self.formulas if (traced := formula.traced(error))]
        if len(traces) == len(self.formulas) and len({traced.lines for traced in traces}) == 1:
            return BatchFormula(traces, self.families)
        return partial(self._screen_in_numpy, error.steep_near_one)

    def _screen_in_numpy(
        self, steep_near_one: bool, block: Sums, floor: np.float32
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = slice(block.top, block.top + block.height)
        columns = slice(block.left, block.left + block.width)
        places, kept = [], []
        for member, family in enumerate(self.families):
            scores, _ = self.formulas[family].in_numpy(
                block.tiles(member), np.float32, steep_near_one, rows, columns
            )
            found = places_not_below(scores.ravel(), scores.dtype.type(floor))
            places.append(member * scores.size + found)
            kept.append(scores.ravel()[found])
        return np.concatenate(places), np.concatenate(kept)


def batch_scorer(method: "CorrelationMethod", members: Sequence[ClassCorrelations]) -> BatchScorer | None:
    """None if these permutations are better scored one at a time, by tiles that can turn to float64."""
    correlations = PermutedCorrelations(members)
    batch = _Batch(method, members, correlations)
    errors = [formula.error(correlations.terms, np.float32) for formula in batch.formulas]
    error = FormulaError(*map(max, zip(*errors, strict=True)))
    if batch.undecided_share(error) > _MANY_UNDECIDED:
        return None
    survivors = batch.screen(error)

    def screen(rows: slice, columns: slice, floor: np.float32) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        block = correlations.sums(rows, columns, with_spread=NULL_SPREAD in batch.wanted)
        return pairs_at(block, *survivors(block, floor))

    tolerance, tied = Tolerance(error.absolute, error.relative), np.flatnonzero(correlations.tied)
    return BatchScorer(PairScorer(batch.listed, None, tolerance, tied), [*correlations.blocks()], screen)
