"""Scoring every gene, and testing each against its own permutation null.

A gene is selected where p <= pfer / genes (extended Bonferroni). It stops being permuted at the very
permutation that gives it too many exceedances ever to be selected, and at least `LEAST_EXCEEDANCES`
(Besag and Clifford 1991). So selections equal those of the full run, and batches change no result.
"""

import math
import time
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ..contracts.gene import GeneMethod
from ..errors import JdebenchError
from ..progress import announce_estimate, progress_bar
from ..seeds import generator
from .cohort import Cohort
from .distribute import distribute
from .resources import Resources, single_threaded_blas

LEAST_EXCEEDANCES = 10
LEAST_DEFAULT_PERMUTATIONS = 10_000
MAX_PERMUTATIONS = 100_000_000
#: Null scores held at a time.
_BATCH_VALUES = 1_000_000
_CLUSTER_TASKS = 256


@dataclass(frozen=True, eq=False)
class GeneResult:
    """Each array has one entry per gene. A gene without a score has NaN, and is not selected."""

    score: np.ndarray
    #: The score standardised against the gene's own null if there were permutations, else the score.
    ranking: np.ndarray
    p_value: np.ndarray | None = None
    selected: np.ndarray | None = None
    #: Columns that the observed labels leave without a usable correlation.
    tied_genes: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    #: The most that any gene could get; 0 if none were drawn.
    permutations: int = 0
    pfer: float = 1.0
    #: How many permutations each gene got, and how many of them reached its score.
    draws: np.ndarray | None = None
    exceedances: np.ndarray | None = None
    #: What a reader of the result must know.
    notes: tuple[str, ...] = ()


def default_permutations(n_genes: int, pfer: float) -> int:
    """Enough for a p-value to fall well below pfer / genes."""
    return max(LEAST_DEFAULT_PERMUTATIONS, math.ceil(min(2 * n_genes / pfer, 1e18)))


def _score_permutations(
    method: GeneMethod, cohort: Cohort, seed: int, genes: np.ndarray, numbers: range
) -> np.ndarray:
    scores = np.empty((len(numbers), len(genes)))
    for row, number in enumerate(numbers):
        rng = generator(seed, "gene labelling", number)
        scores[row] = method.evaluate(cohort.permuted(rng), genes, rng, number)[0]
    return scores


def null_scores(
    method: GeneMethod, cohort: Cohort, seed: int, genes: np.ndarray, numbers: range, resources: Resources
) -> np.ndarray:
    """Permutations (numbered from 1) x genes, for a cohort that `method.prepared` has returned."""
    size = math.ceil(len(numbers) / (_CLUSTER_TASKS if resources.scheduler else 4 * resources.threads))
    tasks = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    found: dict[range, np.ndarray] = {}
    distribute(partial(_score_permutations, method, cohort, seed, genes), tasks, found.__setitem__, resources)
    return np.concatenate([found[task] for task in tasks])


class _Tally:
    """Each gene's null so far, up to the permutation at which it stopped."""

    def __init__(self, score: np.ndarray, rounding: float, stop_at: int) -> None:
        self.stop_at = stop_at
        self.origin = np.where(np.isfinite(score), score, 0)
        self.bar = score - rounding * np.abs(self.origin)
        self.active = np.flatnonzero(~np.isnan(score))
        self.draws, self.exceedances = np.zeros((2, len(score)), np.int64)
        #: Count, sum and sum of squares of the finite null scores, measured from the observed score.
        self.moments = np.zeros((3, len(score)))

    def add(self, null: np.ndarray) -> None:
        genes = self.active
        reached = null >= self.bar[genes]
        used = self.exceedances[genes] + np.cumsum(reached, axis=0) - reached < self.stop_at
        self.draws[genes] += used.sum(axis=0)
        self.exceedances[genes] += (reached & used).sum(axis=0)
        used &= np.isfinite(null)
        offsets = np.where(used, null - self.origin[genes], 0)
        for moment, terms in zip(self.moments, (used, offsets, offsets**2), strict=True):
            # A running sum adds in one order, wherever a batch ends.
            moment[genes] = np.cumsum(np.vstack([moment[genes], terms]), axis=0)[-1]
        self.active = genes[self.exceedances[genes] < self.stop_at]

    def standardised(self, score: np.ndarray) -> np.ndarray:
        count, total, squares = self.moments
        if self.draws.max() < 2:
            return score
        with np.errstate(all="ignore"):
            mean = total / count
            z = -mean / np.sqrt(np.maximum(squares - total * mean, 0) / (count - 1))
        return np.where(np.isfinite(score), np.where(np.isnan(z), 0, z), score)

    def p_values(self, permutations: int, count_observed: bool) -> np.ndarray:
        extra = count_observed & (self.draws == permutations)
        with np.errstate(invalid="ignore"):
            return (self.exceedances + extra) / (self.draws + extra)


def _batch_size(done: int, genes: int, resources: Resources) -> int:
    """Batches grow with the count so far, so that little is spent on genes that have just stopped."""
    if resources.scheduler:
        # Each batch sends the data anew, so a cluster gets few.
        return max(1, min(max(32, 2 * done), 8 * _BATCH_VALUES // genes))
    threads = resources.threads
    return threads * max(1, min(done // 16, 200 * threads, _BATCH_VALUES // genes) // threads)


def _permute(
    method: GeneMethod, cohort: Cohort, seed: int, permutations: int, tally: _Tally, resources: Resources
) -> None:
    show, done, batches = resources.progress, 0, 0
    with progress_bar(permutations, f"Permuting {method.name}", unit="permutation", show=show) as bar:
        while done < permutations and len(tally.active):
            size = min(_batch_size(done, len(tally.active), resources), permutations - done)
            started = time.perf_counter()
            tally.add(
                null_scores(method, cohort, seed, tally.active, range(done + 1, done + size + 1), resources)
            )
            done, batches = done + size, batches + 1
            seconds_each = (time.perf_counter() - started) / size
            resources = resources.for_steps_of(seconds_each * resources.threads)
            # Time the second batch: the first may have paid for compilation.
            if batches == 2:
                _announce(method, permutations, tally.stop_at, seconds_each, show)
            bar.set_postfix_str(f"{len(tally.active)} genes left", refresh=False)
            bar.update(size)


def _announce(method: GeneMethod, permutations: int, stop_at: int, seconds_each: float, show: bool) -> None:
    work, passes = f"{permutations:,} permutations of {method.name}", float(permutations)
    if method.asks_for("genes") and stop_at < permutations:
        # The mean number that a gene with a uniform p-value gets.
        passes = stop_at * (1 + math.log(permutations / stop_at))
        work += " (if few genes changed; longer if many did)"
    announce_estimate(work, passes * seconds_each, show=show)


def scan_genes(
    method: GeneMethod,
    cohort: Cohort,
    *,
    permutations: int | None = None,
    seed: int = 0,
    resources: Resources | None = None,
    early_stopping: bool = True,
) -> GeneResult:
    """Score all genes and test them. `permutations=0` gives scores alone, with any analytic p-values."""
    resources, pfer = resources or Resources(), method.settings["pfer"]
    level = pfer / cohort.n_genes
    permutations = default_permutations(cohort.n_genes, pfer) if permutations is None else permutations
    method.require_class_sizes(cohort)
    cohort = method.prepared(cohort)
    with single_threaded_blas():
        rng = generator(seed, "gene labelling", 0)
        score, p_value = method.evaluate(cohort, np.arange(cohort.n_genes), rng, threads=resources.threads)
    result = GeneResult(score, score, tied_genes=method.tied_genes(cohort), pfer=pfer)
    if p_value is not None:
        return replace(result, p_value=p_value, selected=p_value <= level)
    if permutations == 0:
        return result
    if not 0 < permutations <= MAX_PERMUTATIONS:
        raise JdebenchError(
            f"{method.name} can run 0 to {MAX_PERMUTATIONS:,} permutations, not {permutations:,}. "
            "Set permutations, or raise pfer: the default is at least 2 * genes / pfer."
        )

    stop_at = max(LEAST_EXCEEDANCES, math.floor(min(level, 1) * permutations * (1 + 1e-12)) + 1)
    tally = _Tally(score, method.rounding, stop_at if early_stopping else permutations + 1)
    _permute(method, cohort, seed, permutations, tally, resources)
    count_observed = method.settings["count_observed"]
    p_value = tally.p_values(permutations, count_observed)
    notes = []
    if 1 / (permutations + 1) > level:
        harm = "No gene can be selected" if count_observed else "False selections will exceed pfer"
        notes.append(
            f"{harm}: {permutations:,} permutations cannot resolve a p-value of pfer / genes = {level:.2g}. "
            f"Use at least {math.ceil(1 / level - 1e-9) - 1:,}."
        )
    return replace(
        result,
        ranking=tally.standardised(score),
        p_value=p_value,
        selected=p_value <= level,
        permutations=permutations,
        draws=tally.draws,
        exceedances=tally.exceedances,
        notes=tuple(notes),
    )
