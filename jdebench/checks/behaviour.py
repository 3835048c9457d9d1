"""Checks of what the engine takes for granted about any method."""

from typing import cast

import numpy as np

from jdebench.contracts.correlation import CorrelationMethod
from jdebench.contracts.gene import GeneMethod
from jdebench.contracts.pair import OnePairMethod
from jdebench.core.seeds import generator
from jdebench.engine.blocks import BlockScorer, tiles
from jdebench.engine.pair_run import PairRun

from . import cases
from .agreement import SAME_ARITHMETIC, distances, part, require_same
from .difficult_data import require_defined
from .subject import Failed, NotApplicable, Subject

_COPY_FIRST = "The data is read-only: write `a = a - 1`, not `a -= 1`, or copy first."


def runs(subject: Subject) -> str:
    require_defined(subject, subject.ordinary, subject.reference)
    return f"scores {len(subject.reference.score)} {subject.method.level}s of ordinary data"


def input_untouched(subject: Subject) -> str:
    try:
        _ = subject.ordinary
    except Failed as failure:
        if "readonly" in str(failure).replace("-", ""):
            raise Failed(f"It writes to its input. {_COPY_FIRST}", *failure.cases) from None
        raise NotApplicable("it does not run") from None
    return "it runs with X and y read-only"


def repeatable(subject: Subject) -> str:
    case, reference = subject.ordinary, subject.reference
    other = cases.null(subject.spec, 0)
    between = subject.scores(other)
    remedy = "Draw only from the `rng` argument (a block or gene score), and keep no state between calls."
    if np.ptp(reference.score) and np.array_equal(between.score, reference.score):
        raise Failed("Other data gets the very same scores. Keep no results between calls.", case, other)
    if subject.method.asks_for("threads"):
        again, change = subject.scores(case, threads=2), "in a second run, on two threads"
    else:
        again, change = subject.scores(case), "in a second run"
    return require_same(
        subject, reference, again.score, change, case, tolerance=SAME_ARITHMETIC, remedy=remedy
    )


def relabelling(subject: Subject) -> str:
    case = subject.ordinary
    if isinstance(subject.method, OnePairMethod):
        raise NotApplicable("it prepares nothing")
    cohort = case.cohort()
    subject.scores(case, cohort=cohort)
    permuted = cohort.permuted(generator("check", "relabelling"))
    relabelled = case.changed("relabelled", y=np.array(permuted.y))
    return require_same(
        subject,
        subject.scores(relabelled),
        subject.scores(relabelled, cohort=permuted).score,
        "when other labels were scored first",
        case,
        relabelled,
        remedy="Cache only what does not depend on the labels, or every permutation p-value is wrong.",
    )


def subsets(subject: Subject) -> str:
    case, method = subject.ordinary, subject.method
    subset = part(subject.reference, slice(-2, None, -3))
    change, remedy = "when fewer are asked for", "A score must not depend on which others are listed."
    if isinstance(method, GeneMethod):
        if not method.asks_for("genes"):
            raise NotApplicable("it always scores every gene")
        subset = part(subset, slice(None, None, -1))
        with subject.running(case):
            cohort = method.prepared(case.cohort())
            every, few = (
                method.evaluate(cohort, genes, generator("check", "subsets"))[0]
                for genes in (np.arange(cohort.n_genes), subset.candidates[:, 0])
            )
        before = subset._replace(score=every[subset.candidates[:, 0]])
        return require_same(subject, before, few, change, case, remedy=remedy)
    if method.asks_for("pairs"):
        few = subject.scores(case, subset.candidates).score
        return require_same(subject, subset, few, change, case, changes_random_draws=True, remedy=remedy)
    with subject.running(case):
        run = subject.run(case.cohort())
        before = subset._replace(score=run.score(subject.reference.candidates)[-2::-3])
        few = run.score(subset.candidates)
    return require_same(subject, before, few, change, case, remedy=remedy)


def tile_scores(subject: Subject) -> str:
    method = subject.method
    if not subject.scores_pairs or isinstance(method, OnePairMethod) or method.asks_for("pairs"):
        raise NotApplicable("it has no tiles")
    # A formula is cheap to list, and its faults in float32 are rare: give it many pairs.
    is_formula = isinstance(method, CorrelationMethod)
    genes = max(subject.spec.genes, 300 if is_formula else 70)
    case = cases.strained(subject.spec._replace(genes=genes))
    remedy = "Set precision=float64." if is_formula else "Fix the tile, or state a wider tolerance."
    with subject.running(case):
        scorer = cast(PairRun, subject.run(case.cohort())).scorer
        blocks = BlockScorer(method.name, scorer, genes, use_tiles=True)
        for place in tiles(genes, genes // 3) if scorer.tile else ():
            block = blocks.block(place)
            found = block.select((block.a[:, None] < block.b) & (block.values < np.inf))
            exact = blocks.exact(found.a, found.b)
            excess = distances(np.fmax(exact, -np.inf), found.rough) - blocks.slack(found.rough)
            if (excess > 0).any():
                k = int(np.argmax(excess))
                raise Failed(
                    f"Pair ({found.a[k]}, {found.b[k]}) scores {exact[k]:.9g} "
                    f"when listed, but {found.rough[k]:.9g} in a tile, where the tolerance is "
                    f"{blocks.slack(found.rough[k]):.2g}. A scan could miss such a pair. {remedy}",
                    case,
                )
    if not scorer.tile:
        raise NotApplicable("it has no tiles")
    return f"tiles agree with listed scores on {genes * (genes - 1) // 2:,} pairs"
