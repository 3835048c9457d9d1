"""One gene method under one set of labels."""

from copy import copy
from typing import Self

import numpy as np

from jdebench.contracts.gene import GeneMethod
from jdebench.core.errors import JdebenchError
from jdebench.core.seeds import generator
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.threads import single_threaded_blas

from .base import Options, Ranked, Run
from .gene_inference import GeneInference, infer_genes


class GeneRun(Run):
    method: GeneMethod

    def __init__(self, method: GeneMethod, cohort: Cohort, options: Options) -> None:
        if options.pairs is not None:
            raise JdebenchError(
                f"{method.name} scores genes, not pairs. List the candidates as genes instead."
            )
        super().__init__(method, cohort, options)
        self.cohort = method.prepared(self.cohort)
        self._rng = generator(self.seed, "gene labelling", 0)
        self._scored: tuple[np.ndarray, np.ndarray | None] | None = None

    def permuted(self, number: int) -> Self:
        twin = copy(self)
        # The method goes on drawing from the generator that shuffled the labels.
        twin._rng = generator(self.seed, "gene labelling", number)
        twin.permutation, twin.cohort, twin._scored = number, self.cohort.permuted(twin._rng), None
        return twin

    def evaluate(self, genes: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """Call the method. That uses up this permutation's generator, so it is done once."""
        with single_threaded_blas():
            return self._on_accepted_labels(
                lambda: self.method.evaluate(
                    self.cohort, genes, self._rng, self.permutation, self.resources.threads
                )
            )

    def _scores_and_p_values(self) -> tuple[np.ndarray, np.ndarray | None]:
        self._scored = self._scored or self.evaluate(np.arange(self.cohort.n_genes))
        return self._scored

    @property
    def n_candidates(self) -> int:
        return self.cohort.n_genes

    @property
    def tied_genes(self) -> np.ndarray:
        return self.method.tied_genes(self.cohort)

    def all_candidates(self) -> np.ndarray:
        return np.arange(self.cohort.n_genes)[:, None]

    def gene_best(self) -> np.ndarray:
        return self._scores_and_p_values()[0].copy()

    def score(self, candidates: np.ndarray) -> np.ndarray:
        return self.gene_best()[candidates[:, 0]]

    def top(self, k: int) -> Ranked:
        score = self.gene_best()
        best = np.argsort(-score, kind="stable")[: min(k, int(np.count_nonzero(~np.isnan(score))))]
        return Ranked(best[:, None], score[best])

    def _analytic_p_values(self, candidates: np.ndarray) -> np.ndarray | None:
        p_value = self._scores_and_p_values()[1]
        return None if p_value is None else p_value[candidates[:, 0]]

    def test(self, candidates: np.ndarray, permutations: int | None = None) -> GeneInference | None:
        return infer_genes(self, candidates[:, 0], permutations)
