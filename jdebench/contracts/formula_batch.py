"""A correlation score's formula, bound to a batch of permutations."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from jdebench.kernels.correlations import NULL_SPREAD
from jdebench.kernels.fusion import BatchFormula
from jdebench.kernels.permuted_correlations import PermutedCorrelations, Sums, pairs_at
from jdebench.kernels.screening import places_not_below

from .formula import Formula
from .formula_error import FormulaError
from .pair import BatchScorer, PairScorer, Tolerance

if TYPE_CHECKING:
    from .correlation import CorrelationMethod

#: A batch does not pay if it leaves more than this share of the pairs to their exact scores.
_MOST_LEFT_EXACT = 0.1

#: Gives the places in a block of the scores that are not below a floor, and those scores.
_Screen = Callable[[Sums, np.float32], tuple[np.ndarray, np.ndarray]]


class _Batch:
    """Permutations with the same class sizes are a family, and share one `Formula`."""

    def __init__(self, method: "CorrelationMethod", correlations: PermutedCorrelations) -> None:
        members = correlations.members
        self.correlations, self.genes = correlations, correlations.cohort.n_genes
        sizes, self.families = np.unique([one.class_sizes[0] for one in members], return_inverse=True)
        #: For each permutation, the number that its first gene has in its family's formula.
        self.starts = np.zeros(len(members), np.intp)
        self.formulas = []
        for family in range(len(sizes)):
            own = np.flatnonzero(self.families == family).tolist()
            if method.sees_genes:
                self.starts[own] = self.genes * np.arange(len(own))
                each = [Formula(method, correlations.of_member(k)) for k in own]
                self.formulas.append(Formula.joined(each))
            else:
                self.formulas.append(Formula(method, correlations.of_member(own[0])))
        self.wanted = self.formulas[0].wanted

    def listed(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        inputs = self.correlations.listed(self.wanted, a, b)
        if len(self.formulas) == 1:
            return self.formulas[0].scores(inputs, np.float64, a.shape, a=a, b=b)
        scores, member = np.empty(len(a)), a // self.genes
        families, shift = self.families[member], self.starts[member] - member * self.genes
        a, b = a + shift, b + shift
        for family in np.flatnonzero(np.bincount(families)):
            own = np.flatnonzero(families == family)
            part = {name: values[own] for name, values in inputs.items()}
            scores[own] = self.formulas[family].scores(part, np.float64, own.shape, a=a[own], b=b[own])
        return scores

    def screen(self, error: FormulaError) -> _Screen:
        traces = [traced for formula in self.formulas if (traced := formula.traced(error))]
        if len(traces) < len(self.formulas) or len({traced.lines for traced in traces}) > 1:
            return partial(self._screen_in_numpy, error.limit)
        owners = zip(self.families, self.starts, strict=True)
        return BatchFormula([traces[family].of_genes(start, self.genes) for family, start in owners])

    def _screen_in_numpy(self, limit: float, block: Sums, floor: np.float32) -> tuple[np.ndarray, np.ndarray]:
        places, kept = [], []
        for member, (family, start) in enumerate(zip(self.families, self.starts, strict=True)):
            top, left, tiles = start + block.top, start + block.left, block.tiles(member)
            rows, columns = slice(top, top + block.height), slice(left, left + block.width)
            scores, _ = self.formulas[family].in_numpy(tiles, np.float32, limit, rows, columns)
            found = places_not_below(scores.ravel(), scores.dtype.type(floor))
            places.append(member * scores.size + found)
            kept.append(scores.ravel()[found])
        return np.concatenate(places), np.concatenate(kept)


def batch_scorer(method: "CorrelationMethod", correlations: PermutedCorrelations) -> BatchScorer | None:
    """None if these permutations are better scored one at a time, by tiles that can turn to float64."""
    batch = _Batch(method, correlations)
    errors = [formula.error(correlations.terms, np.float32, correlations) for formula in batch.formulas]
    absolute, relative, limit = zip(*errors, strict=True)
    error = FormulaError(max(absolute), max(relative), min(limit))
    # A pair has two genes that may be unsafe.
    if np.mean(correlations.sampled_largest > error.limit) + 2 * correlations.unsafe_share > _MOST_LEFT_EXACT:
        return None
    survivors = batch.screen(error)

    def screen(rows: slice, columns: slice, floor: np.float32) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        block = correlations.sums(rows, columns, with_spread=NULL_SPREAD in batch.wanted)
        return pairs_at(block, *survivors(block, floor))

    scorer = PairScorer(batch.listed, None, Tolerance(error.absolute, error.relative), correlations.tied)
    return BatchScorer(scorer, [*correlations.blocks()], screen)
