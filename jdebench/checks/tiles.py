"""Whether a method's tiles, which screen the pairs of a scan, agree with its listed scores."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from jdebench.contracts.correlation import CorrelationMethod
from jdebench.contracts.pair import OnePairMethod
from jdebench.engine.blocks import BlockScorer, Place, tiles
from jdebench.engine.pair_run import PairRun

from .cases import Case
from .differences import distances
from .subject import Failed, Subject


def may_have_tiles(subject: Subject) -> bool:
    method = subject.method
    return subject.scores_pairs and not isinstance(method, OnePairMethod) and not method.asks_for("pairs")


def _require_agreement(
    subject: Subject, blocks: BlockScorer, places: Sequence[Place], labelled: Sequence[Case], where: str
) -> None:
    """`labelled` has the case of each permutation in `blocks`."""
    for place in places:
        block = blocks.block(place)
        first = block.a[:, None] if block.values.ndim == 2 else block.a
        found = block.select((first < block.b) & (block.values < np.inf))
        exact = blocks.exact(found.a, found.b)
        excess = distances(np.fmax(exact, -np.inf), found.rough) - blocks.slack(found.rough)
        if (excess > 0).any():
            k, is_formula = int(np.argmax(excess)), isinstance(subject.method, CorrelationMethod)
            remedy = "Set precision=float64." if is_formula else "Fix the tile, or state a wider tolerance."
            member, a = divmod(found.a[k], blocks.genes)
            raise Failed(
                f"Pair ({a}, {found.b[k] % blocks.genes}) scores {exact[k]:.9g} when listed, but "
                f"{found.rough[k]:.9g} in {where}, where the tolerance is "
                f"{blocks.slack(found.rough[k]):.2g}. A scan could miss such a pair. {remedy}",
                labelled[member],
            )


def compare_tiles(subject: Subject, case: Case) -> bool:
    """Fail where a tile departs from the listed score. Returns whether the method has tiles."""
    with subject.running(case):
        run = cast(PairRun, subject.run(case.cohort()))
        if not run.scorer.tile:
            return False
        genes = case.X.shape[1]
        blocks = BlockScorer(subject.method.name, run.scorer, genes, use_tiles=True)
        _require_agreement(subject, blocks, [*tiles(len(blocks.tiled_genes), genes // 3)], [case], "a tile")
        if batch := run.batch(numbers := range(1, 3), -np.inf):
            permuted = [case.changed("permuted", y=np.array(run.permuted(k).cohort.y)) for k in numbers]
            _require_agreement(subject, batch, batch.places, permuted, "a tile of a batch of permutations")
    return True
