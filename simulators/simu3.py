"""SIMU3 (Hu et al. 2009): a module planted in a real matrix.

The samples of `base` are shuffled into two classes, and each gene is standardised within each class. Then

    x <- sqrt(1 - effect) * x + sqrt(effect) * a    for the changed genes in class 1

with one N(0,1) value of `a` a sample. The weight `effect=0.5` is our reading of the paper. The changed genes
are then standardised again, which moves no class correlation; otherwise they alone would differ in mean.

The other genes are the null, although their correlations with the changed ones shrink: those pairs are
side effects. Without `base`, a matrix of a few normal factors stands in.
"""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from jdebench import (
    ClassSize,
    Dataset,
    GeneCount,
    InputFile,
    Share,
    Transform,
    read_real_matrix,
    simulator,
)

from ._modules import Changed, check_layout, gene_level, pairs_within

ClassNames = tuple[str | int, str | int]

STAND_IN_SHAPE = (160, 1000)
STAND_IN_NOTE = "simu3 has no base=PATH, so a synthetic matrix of {} normal factors stands in for real data."


def _resolve(
    n0: int | None,
    n1: int | None,
    genes: int | None,
    changed: int,
    base: str | None,
    base_samples: str | None,
    base_classes: ClassNames | None,
    base_transform: Transform,
    base_floor: float | None,
) -> dict[str, Any]:
    real = (
        read_real_matrix(base, "base", base_transform, base_floor, base_samples, base_classes)
        if base
        else None
    )
    samples, all_genes = real.X.shape if real else STAND_IN_SHAPE
    n0, n1, genes = n0 or samples // 2, n1 or samples // 2, genes or all_genes
    if real:
        real.check_holds(max(n0 + n1, 4), genes)
    check_layout(n0, n1, genes, changed)
    return {"n0": n0, "n1": n1, "genes": genes}


def _stand_in(rng: np.random.Generator, samples: int, genes: int, factors: int) -> np.ndarray:
    """On average, the factors explain half of a gene's variance."""
    shared = rng.standard_normal((samples, factors)) @ rng.standard_normal((factors, genes))
    return shared / np.sqrt(factors) + rng.standard_normal((samples, genes))


def _standardised(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), np.inf)


@simulator(
    resolve=_resolve,
    level="gene",
    others_are_null=True,
    switches={"factors": "base=null"}
    | dict.fromkeys(("base_samples", "base_classes", "base_transform", "base_floor"), "base"),
    always_in_seed=(
        *("effect", "n0", "n1", "genes", "changed", "factors"),
        *("base", "base_samples", "base_classes", "base_transform", "base_floor"),
    ),
)
def simu3(
    rng: np.random.Generator,
    *,
    # Share of the changed genes' variance that they have in common in class 1 (our reading).
    effect: Share = 0.5,
    n0: ClassSize | None = None,  # half of the base's samples; 80 without a base
    n1: ClassSize | None = None,
    genes: GeneCount | None = None,  # all of the base's genes; 1000 without a base
    changed: Changed = 300,  # genes in the module
    factors: Annotated[int, Field(ge=1, le=100)] = 5,  # of the stand-in
    base: InputFile | None = None,  # path of an expression matrix
    base_samples: InputFile | None = None,  # its sample sheet, needed only for base_classes
    base_classes: ClassNames | None = None,  # use only the samples of these two classes
    base_transform: Transform = "auto",  # as --transform of jdebench scan
    base_floor: float | None = None,  # as its --floor
) -> Dataset:
    assert n0 and n1 and genes  # set by _resolve
    if base:
        real = read_real_matrix(base, "base", base_transform, base_floor, base_samples, base_classes)
        X, notes = real.subset(rng, n0 + n1, genes), real.notes
    else:
        X, notes = _stand_in(rng, n0 + n1, genes, factors), (STAND_IN_NOTE.format(factors),)
    X[:n0], X[n0:] = _standardised(X[:n0]), _standardised(X[n0:])
    blend = np.sqrt(1 - effect) * X[n0:, :changed] + np.sqrt(effect) * rng.standard_normal((n1, 1))
    X[n0:, :changed] = _standardised(blend)
    data = gene_level(rng, X, n0, changed, pairs_within(changed))
    return replace(data, partners_changed=effect > 0, notes=notes)
