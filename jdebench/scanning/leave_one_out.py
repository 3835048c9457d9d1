"""How well each hit's score survives leaving out any one sample."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.core.progress import progress_bar
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.threads import map_in_threads
from jdebench.preprocess.prepare import for_samples

#: Hits x samples^2 that take a few seconds: all of 1,000 hits up to 500 samples.
_WORK = 250_000_000
_LEAST_HITS = 20


def leave_one_out(
    run: PairRun, pairs: np.ndarray, samples: pd.Index, permutations: int, notes: list[str]
) -> pd.DataFrame:
    """The columns loo_score, loo_share and loo_sample for these pairs, best first."""
    score = run.score(pairs)
    lowest, sample = np.full(len(pairs), np.nan), np.full(len(pairs), None, object)
    # The work grows with the square of the samples, so it is held to a small share of the scan's.
    affordable = max(_LEAST_HITS, _WORK * (1 + permutations // 20) // len(samples) ** 2)
    try:
        if done := min(len(pairs), affordable):
            lowest[:done], worst = _lowest_without_one(run, pairs[:done], score[:done])
            sample[:done] = samples[worst]
    except JdebenchError as error:
        notes.append(f"No leave-one-out: {error}")
    else:
        if done < len(pairs):
            notes.append(f"Leave-one-out covers the best {done:,} pairs.")
        _note_fragile(score[:_LEAST_HITS], lowest[:_LEAST_HITS], sample[:_LEAST_HITS], notes)
    with np.errstate(all="ignore"):
        share = np.where(score > 0, lowest / score, np.nan)
    return pd.DataFrame({"loo_score": lowest, "loo_share": share, "loo_sample": sample})


def _lowest_without_one(run: PairRun, pairs: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's lowest score with one sample left out (NaN if that is undefined), and that sample."""
    method, cohort = run.method, run.cohort
    if method.search:
        raise JdebenchError(
            f"{method.name} chooses its own pairs. Rescore them by another method with --pairs."
        )
    # The thresholds for class sizes and ties were met by the whole data; one sample must not tip them.
    method = replace(method, min_class_size=method.min_class_size - 1).ranking_tied_genes()
    name_ranks, single = np.argsort(cohort.design.name_order), engine.Resources(threads=1)

    def rescore(by_gene: np.ndarray, listed: np.ndarray, kept: np.ndarray) -> np.ndarray:
        part = Cohort.of(
            by_gene.compress(kept, axis=1).T, Design.of(cohort.y[kept], sample_names=name_ranks[kept])
        )
        options = engine.Options(run.seed, listed, single)
        return engine.run(for_samples(method, kept), part, options).score(listed)

    genes, places = np.unique(pairs.ravel(), return_inverse=True)
    by_gene, listed, everyone = cohort.by_gene[genes], places.reshape(-1, 2), np.arange(len(cohort.y))
    try:
        alone = np.allclose(rescore(by_gene, listed, everyone >= 0), score, rtol=1e-9, atol=0)
    except JdebenchError:
        alone = False
    if not alone:
        # This method's score of a pair depends on the other genes.
        by_gene, listed = cohort.by_gene, pairs

    with progress_bar(len(everyone), "Leaving out", unit="sample", show=run.resources.progress) as bar:

        def without(sample: int) -> np.ndarray:
            scores = rescore(by_gene, listed, everyone != sample)
            bar.update()
            return scores

        scores = np.array(map_in_threads(without, cohort.design.name_order.tolist(), run.resources.threads))
    # argmin takes a NaN first, as it should: that sample alone made the score.
    worst = scores.argmin(axis=0)
    return scores[worst, np.arange(len(pairs))], cohort.design.name_order[worst]


def _note_fragile(score: np.ndarray, lowest: np.ndarray, samples: np.ndarray, notes: list[str]) -> None:
    fragile = samples[(score > 0) & ~(lowest >= score / 2)]
    if len(fragile):
        sample, count = Counter(fragile).most_common(1)[0]
        notes.append(
            f"Of the best {counted(len(score), 'pair')}, {len(fragile)} lost over half their score without "
            f"one sample ({count} without {sample})."
        )
