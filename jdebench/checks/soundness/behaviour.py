"""Checks of what the engine takes for granted about any method."""

from math import comb

import numpy as np

from jdebench.contracts.correlation import CorrelationMethod
from jdebench.contracts.formula import FUSED_GENES
from jdebench.contracts.gene import GeneMethod
from jdebench.contracts.pair import OnePairMethod
from jdebench.core.seeds import generator

from .. import cases
from ..subject import Failed, NotApplicable, Subject
from ..tiles import compare_tiles, may_have_tiles
from .agreement import SAME_ARITHMETIC, part, require_same
from .difficult_data import require_defined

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
    # A formula is evaluated by NumPy on few genes, and compiled on many.
    is_formula = isinstance(subject.method, CorrelationMethod)
    sizes = [100, FUSED_GENES] if is_formula else [max(subject.spec.genes, 70)]
    for genes in sizes:
        case = cases.strained(subject.spec._replace(genes=genes))
        if not (may_have_tiles(subject) and compare_tiles(subject, case)):
            raise NotApplicable("it has no tiles")
    return f"tiles agree with listed scores on {sum(comb(genes, 2) for genes in sizes):,} pairs"
