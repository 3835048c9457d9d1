"""How well each hit's score survives leaving out any one sample, or any one unit if samples come in units.

Rescoring a pair without each sample in turn grows with the square of the samples. So that is done for as many
of the best pairs as is cheap. The others are rescored without each of their few most influential samples.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.core.errors import JdebenchError
from jdebench.core.names import counted
from jdebench.core.progress import progress_bar
from jdebench.engine.pair_run import PairRun
from jdebench.kernels.class_moments import ranks_within
from jdebench.kernels.cohort import Cohort
from jdebench.kernels.threads import map_in_threads
from jdebench.preprocess.prepare import Prepared, for_samples

from .influence import influential

#: The best pairs are always covered.
BEST = 20
#: Pairs x samples that are covered, and pairs x samples x groups that are rescored without every group.
_COVERED_VALUES, _EXHAUSTIVE_VALUES = 1_500_000, 5_000_000
#: Genes^2 x samples x groups, above which a method that needs every gene is run at most BEST times.
_WHOLE_MATRIX_WORK = 2_000_000_000


def _groups(data: Prepared) -> tuple[np.ndarray, np.ndarray, str]:
    """What is left out at a time: each sample's code, the name of each code, and a noun."""
    order, units = data.cohort.design.name_order, data.cohort.units
    if units is None or data.unit_names is None:
        return np.argsort(order), data.samples.to_numpy()[order], "sample"
    codes = pd.factorize(units[order])[0]
    names = data.unit_names[order[np.unique(codes, return_index=True)[1]]]
    return codes[np.argsort(order)], names, "unit"


class _Rescorer:
    def __init__(self, run: PairRun, pairs: np.ndarray, groups: np.ndarray) -> None:
        if run.method.search:
            raise JdebenchError(
                f"{run.method.name} chooses its own pairs. Rescore them by another method with --pairs."
            )
        # The thresholds for class sizes and ties were met by the whole data; one group must not tip them.
        least = max(
            run.method.min_class_size - np.bincount(groups).max(), min(run.method.min_class_size - 1, 2)
        )
        self.method = replace(run.method, min_class_size=least).ranking_tied_genes()
        self.cohort, self.seed, self.groups = run.given, run.seed, groups
        self.needs_every_gene = False
        try:
            alone = all(
                np.allclose(self.without(-1, some), run.score(some), rtol=1e-9, atol=0)
                for some in (pairs[:1], pairs[-1:], pairs[:BEST])
            )
        except JdebenchError:
            alone = False
        self.needs_every_gene = not alone

    def without(self, group: int, pairs: np.ndarray) -> np.ndarray:
        X, kept = self.cohort.X, self.groups != group
        if not self.needs_every_gene:
            genes, places = np.unique(pairs.ravel(), return_inverse=True)
            X, pairs = X[:, genes], places.reshape(-1, 2)
        options = engine.Options(self.seed, pairs, engine.Resources(threads=1))
        part = Cohort.of(X[kept], self.cohort.design.subset(kept))
        return engine.run(for_samples(self.method, kept), part, options).score(pairs)


def _to_rescore(run: PairRun, pairs: np.ndarray, groups: np.ndarray, needs_every_gene: bool) -> np.ndarray:
    """A mask of groups x the first so many pairs."""
    cohort, values = run.cohort, len(groups) * (groups.max() + 1)
    covered, exhaustive = max(3 * BEST, _COVERED_VALUES // len(groups)), _EXHAUSTIVE_VALUES // values
    expensive = needs_every_gene and values * cohort.n_genes**2 > _WHOLE_MATRIX_WORK
    pairs = pairs[: BEST if expensive else covered]
    genes, places = np.unique(pairs.ravel(), return_inverse=True)
    part = Cohort.of(cohort.X[:, genes], cohort.y)
    by_gene = ranks_within(part, part.y) if run.method.correlation == "spearman" else part.by_gene
    votes = influential(by_gene, cohort.y, groups, places.reshape(-1, 2))
    if expensive:
        # Each group costs a whole run, which then serves every pair.
        wanted = np.zeros(votes.shape, bool)
        wanted[votes.argmax(axis=0)] = True
        return wanted
    wanted = votes > 0
    if exhaustive >= BEST:
        wanted[:, :exhaustive] = True
    return wanted


def _lowest_without_one(run: PairRun, pairs: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the first so many pairs: the lowest score without one group (NaN if undefined), and that group."""
    rescorer = _Rescorer(run, pairs, groups)
    wanted = _to_rescore(run, pairs, groups, rescorer.needs_every_gene)
    scores, left_out = np.full(wanted.shape, np.inf), np.flatnonzero(wanted.any(axis=1)).tolist()
    with progress_bar(len(left_out), "Leaving out", unit="sample", show=run.resources.progress) as bar:

        def rescore(group: int) -> None:
            scores[group, wanted[group]] = rescorer.without(group, pairs[np.flatnonzero(wanted[group])])
            bar.update()

        map_in_threads(rescore, left_out, run.resources.threads)
    # argmin takes a NaN first, as it should: that group alone made the score.
    return scores.min(axis=0), scores.argmin(axis=0)


def leave_one_out(run: PairRun, pairs: np.ndarray, data: Prepared) -> pd.DataFrame:
    """The columns loo_score, loo_share and loo_sample for these pairs, the most wanted first."""
    score, (groups, names, noun) = run.score(pairs), _groups(data)
    lowest, name = np.full(len(pairs), np.nan), np.full(len(pairs), None, object)
    try:
        if len(pairs):
            found, worst = _lowest_without_one(run, pairs, groups)
            lowest[: len(found)], name[: len(found)] = found, names[worst]
            if len(found) < len(pairs):
                data.notes.append(f"Leave-one-out covers {len(found):,} of the best pairs.")
            _note_fragile(score[:BEST], lowest[:BEST], name[:BEST], noun, data.notes)
    except JdebenchError as error:
        data.notes.append(f"No leave-one-out: {error}")
    with np.errstate(all="ignore"):
        share = np.where(score > 0, lowest / score, np.nan)
    return pd.DataFrame({"loo_score": lowest, "loo_share": share, "loo_sample": name})


def _note_fragile(
    score: np.ndarray, lowest: np.ndarray, names: np.ndarray, noun: str, notes: list[str]
) -> None:
    fragile = names[(score > 0) & ~(lowest >= score / 2)]
    if len(fragile):
        name, count = Counter(fragile).most_common(1)[0]
        notes.append(
            f"Of the best {counted(len(score), 'pair')}, {len(fragile)} lost over half their score without "
            f"one {noun} ({count} without {name})."
        )
