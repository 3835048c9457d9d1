"""What Dettling et al. 2005 compute on one data set, and how it compares with their numbers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from jdebench import engine
from jdebench.contracts.catalog import load_method
from jdebench.contracts.method import Method
from jdebench.contracts.pair import PairMethod
from jdebench.core.errors import Unsuitable
from jdebench.core.estimates import Estimate
from jdebench.core.seeds import generator
from jdebench.engine.pair_run import PairRun, Ranked
from jdebench.kernels.correlations import pair_correlations
from jdebench.papers.verdict import Verdict, compare

from .null import RankNull, rank_null

SHARES = (0, 1e-6, 1e-5, 1e-4, 1e-3)
BEST_PAIRS, HEAT_MAP_GENES, PAPERS_PERMUTATIONS = 3, 50, 100
#: Cells along a side of Figure 6.
GRID = 50


@dataclass(frozen=True)
class Finding:
    """What one method finds."""

    name: str
    scan: PairRun
    best: Ranked
    #: The first genes of the best pairs.
    leading_genes: np.ndarray
    null: RankNull
    #: Observed pairs beyond each of SHARES of the null.
    exceeding: list[Estimate]

    def correlations(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        kind = self.scan.method.correlation
        return dict(zip(("r", "r0", "r1"), pair_correlations(self.scan.cohort, pairs, kind), strict=True))


class Agreement(NamedTuple):
    correlation: float
    pairs: int
    rivals_best: float
    counts: np.ndarray
    extent: np.ndarray


def pair_method(method: Method) -> PairMethod:
    if not isinstance(method, PairMethod):
        raise Unsuitable(
            f"{method.name} scores genes, and this analysis is of pairs. See experiment=hu2009_data."
        )
    return method


def find(name: str, scan: PairRun, permutations: int) -> Finding:
    # So many pairs cannot all lie among fewer genes than the heat map shows.
    pairs, score = scan.top(math.comb(HEAT_MAP_GENES, 2))
    if len(pairs) < BEST_PAIRS:
        raise Unsuitable(f"{name} can score only {len(pairs)} pairs of this data.")
    null = rank_null(scan, permutations, max(SHARES))
    best, genes = Ranked(pairs[:BEST_PAIRS], score[:BEST_PAIRS]), pd.unique(pairs.ravel())[:HEAT_MAP_GENES]
    return Finding(name, scan, best, genes, null, null.pairs_exceeding(scan, SHARES))


def _compared_pairs(genes: int, most: int, seed: int) -> np.ndarray:
    if math.comb(genes, 2) <= most:
        return np.column_stack(np.triu_indices(genes, 1))
    rng = generator(seed, "compared pairs")
    first = rng.integers(genes, size=most)
    return np.column_stack([first, (first + rng.integers(1, genes, size=most)) % genes])


def _agreement(ours: np.ndarray, rivals: np.ndarray, rivals_best: float) -> Agreement | None:
    usable = np.isfinite(ours) & np.isfinite(rivals)
    ours, rivals = ours[usable], rivals[usable]
    if len(ours) < 3 or not (np.ptp(ours) and np.ptp(rivals)):
        return None
    counts, x, y = np.histogram2d(ours, rivals, GRID)
    return Agreement(
        np.corrcoef(ours, rivals)[0, 1], len(ours), rivals_best, counts, np.r_[x[[0, -1]], y[[0, -1]]]
    )


def agreements_with_rivals(
    findings: list[Finding], rivals: dict[str, str], most: int, options: engine.Options
) -> dict[tuple[str, str], Agreement]:
    """Each method against its rival; one that has none, against every rival."""
    first = findings[0].scan
    pairs, found = _compared_pairs(first.cohort.n_genes, most, first.seed), {}
    for rival in dict.fromkeys(rivals.values()):
        matched = [finding for finding in findings if rivals.get(finding.name, rival) == rival]
        if not matched:
            continue
        scan = engine.run(pair_method(load_method(rival)), first.given, options)
        scores = scan.score(pairs)
        best = np.nanmax(scores) if len(pairs) == scan.n_candidates else scan.top(1).score[0]
        for finding in matched:
            if agreement := _agreement(finding.scan.score(pairs), scores, best):
                found[finding.name, rival] = agreement
    return found


def _pair_verdicts(found: Finding, genes: pd.Index, published: list[dict[str, Any]]) -> Iterator[Verdict]:
    for rank, entry in enumerate(published, 1):
        label, pair = f"{found.name} pair {rank}", genes.get_indexer(pd.Index(entry["genes"]))[None]
        if (pair < 0).any():  # The file names its genes in another way.
            pair = found.best.candidates[rank - 1 : rank]
        else:
            yield compare(f"{label}: rank", rank, found.scan.ranks(pair)[0])
        ours = found.correlations(pair) | {"score": found.scan.score(pair)}
        for key in ours:
            if key in entry:
                yield compare(f"{label}: {key}", entry[key], ours[key][0], decimals=2)
        higher = found.null.scores_exceeding(ours["score"][0])
        yield compare(
            f"{label}: null scores above", entry["above"], higher, replicates=PAPERS_PERMUTATIONS, decimals=0
        )


def verdicts_on(
    found: Finding, genes: pd.Index, agreements: dict[tuple[str, str], Agreement], published: dict[str, Any]
) -> Iterator[Verdict]:
    yield from _pair_verdicts(found, genes, published["pairs"])
    for share, count, ours in zip(SHARES, published["exceeding"], found.exceeding, strict=True):
        yield compare(
            f"{found.name}: pairs beyond quantile {share:g}", count, ours, replicates=PAPERS_PERMUTATIONS
        )
    for (name, rival), agreement in agreements.items():
        if name == found.name and rival in published:
            values = published[rival]
            yield compare(
                f"{name}: correlation with {rival}", values["correlation"], agreement.correlation, decimals=2
            )
            if "best" in values:
                yield compare(f"{rival}: best score", values["best"], agreement.rivals_best, decimals=2)
