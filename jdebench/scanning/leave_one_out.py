"""How well each hit's score survives leaving out any one sample."""

from collections import Counter
from dataclasses import replace

import numpy as np

from jdebench import engine
from jdebench.core.design import Design
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.core.progress import progress_bar
from jdebench.engine.pair_run import PairRun
from jdebench.engine.resources import Resources
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.threads import map_in_threads
from jdebench.preprocess.prepare import for_samples

#: Hits x samples^2 that take a few seconds: all of 1,000 hits up to 500 samples.
_WORK = 250_000_000
_LEAST_HITS = 20


def affordable_hits(n_samples: int, permutations: int) -> int:
    """The work grows with the square of the samples, so it is held to a small share of the scan's."""
    return max(_LEAST_HITS, _WORK * (1 + permutations // 20) // n_samples**2)


def lowest_without_one(scan: PairRun, pairs: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's lowest score with one sample left out (NaN if that is undefined), and that sample."""
    method, cohort = scan.method, scan.cohort
    if method.search:
        raise JdebenchError(
            f"{method.name} chooses its own pairs. Rescore them by another method with --pairs."
        )
    # The thresholds for class sizes and ties were met by the whole data; one sample must not tip them.
    method = replace(method, min_class_size=method.min_class_size - 1)
    method = method.configure(max_tied=1) if "max_tied" in method.parameters else method
    name_ranks, single = np.argsort(cohort.design.name_order), Resources(threads=1)

    def rescore(by_gene: np.ndarray, listed: np.ndarray, kept: np.ndarray) -> np.ndarray:
        part = Cohort.of(
            by_gene.compress(kept, axis=1).T, Design.of(cohort.y[kept], sample_names=name_ranks[kept])
        )
        return engine.run(for_samples(method, kept), part, engine.Options(scan.seed, listed, single)).score(
            listed
        )

    genes, places = np.unique(pairs.ravel(), return_inverse=True)
    by_gene, listed, everyone = cohort.by_gene[genes], places.reshape(-1, 2), np.arange(len(cohort.y))
    try:
        alone = np.allclose(rescore(by_gene, listed, everyone >= 0), score, rtol=1e-9, atol=0)
    except JdebenchError:
        alone = False
    if not alone:
        # This method's score of a pair depends on the other genes.
        by_gene, listed = cohort.by_gene, pairs

    with progress_bar(len(everyone), "Leaving out", unit="sample", show=scan.resources.progress) as bar:

        def without(sample: int) -> np.ndarray:
            scores = rescore(by_gene, listed, everyone != sample)
            bar.update()
            return scores

        scores = np.array(map_in_threads(without, cohort.design.name_order.tolist(), scan.resources.threads))
    # argmin takes a NaN first, as it should: that sample alone made the score.
    worst = scores.argmin(axis=0)
    return scores[worst, np.arange(len(pairs))], cohort.design.name_order[worst]


def name_fragile(score: np.ndarray, lowest: np.ndarray, samples: np.ndarray) -> list[str]:
    """A note on the best pairs that rest on one sample, if there are any."""
    best = min(len(score), _LEAST_HITS)
    fragile = [
        i for i in range(best) if samples[i] is not None and score[i] > 0 and not lowest[i] >= score[i] / 2
    ]
    if not fragile:
        return []
    sample, count = Counter(samples[fragile]).most_common(1)[0]
    return [
        f"Of the best {counted(best, 'pair')}, {len(fragile)} lost over half their score without one sample "
        f"({count} without {sample})."
    ]
