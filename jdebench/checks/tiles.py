"""Whether a method's tiles, which screen the pairs of a scan, agree with its listed scores."""

import threading
from typing import cast

import numpy as np

from jdebench.contracts.correlation import CorrelationMethod
from jdebench.contracts.pair import OnePairMethod, PairScorer, Request
from jdebench.core.seeds import generator
from jdebench.engine.blocks import BlockScorer, tiles
from jdebench.engine.pair_run import PairRun

from .cases import Case
from .differences import distances
from .subject import Failed, Subject


def may_have_tiles(subject: Subject) -> bool:
    method = subject.method
    return subject.scores_pairs and not isinstance(method, OnePairMethod) and not method.asks_for("pairs")


def _require_agreement(subject: Subject, scorer: PairScorer, case: Case, where: str) -> None:
    genes = case.X.shape[1]
    blocks = BlockScorer(subject.method.name, scorer, genes, use_tiles=True)
    for place in tiles(len(blocks.tiled_genes), genes // 3):
        block = blocks.block(place)
        found = block.select((block.a[:, None] < block.b) & (block.values < np.inf))
        exact = blocks.exact(found.a, found.b)
        excess = distances(np.fmax(exact, -np.inf), found.rough) - blocks.slack(found.rough)
        if (excess > 0).any():
            k, is_formula = int(np.argmax(excess)), isinstance(subject.method, CorrelationMethod)
            remedy = "Set precision=float64." if is_formula else "Fix the tile, or state a wider tolerance."
            raise Failed(
                f"Pair ({found.a[k]}, {found.b[k]}) scores {exact[k]:.9g} when listed, but "
                f"{found.rough[k]:.9g} in {where}, where the tolerance is "
                f"{blocks.slack(found.rough[k]):.2g}. A scan could miss such a pair. {remedy}",
                case,
            )


def compare_tiles(subject: Subject, case: Case) -> bool:
    """Fail where a tile departs from the listed score. Returns whether the method has tiles."""
    with subject.running(case):
        run = cast(PairRun, subject.run(case.cohort()))
        if not run.scorer.tile:
            return False
        _require_agreement(subject, run.scorer, case, "a tile")
        if run.batch_size > 1:
            cohort = run.permuted(1).cohort
            scorer = run.method.prepare(cohort, Request(generator("check", "batch")), threading.local())
            permuted = case.changed("permuted", y=np.array(cohort.y))
            _require_agreement(subject, scorer, permuted, "a tile of a batch of permutations")
    return True
