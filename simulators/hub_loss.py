"""Hub loss: a few genes fall out of a background correlation b = 0.5 in class 1.

    x = w * common + sqrt(1 - w^2) * noise,   w = (1 - effect) * sqrt(b) for the hubs in class 1, else sqrt(b)

At `effect=1` the hubs are independent of everything. Every pair with a hub changes and is a true pair, but
only the hubs are true genes: a method that calls their partners has made false positives.
"""

import numpy as np

from jdebench import ClassSize, Dataset, GeneCount, JdebenchError, Share, simulator

from ._modules import MAX_TRUE_PAIRS, Background, Changed, check_layout, gene_level


def _check(n0: int, n1: int, genes: int, changed: int) -> None:
    check_layout(n0, n1, genes, changed)
    if changed * genes > MAX_TRUE_PAIRS:
        raise JdebenchError(
            f"hub_loss: changed x genes is past the limit of {MAX_TRUE_PAIRS:,}. Lower either."
        )


@simulator(
    resolve=_check,
    level="gene",
    others_are_null=True,
    always_in_seed=("effect", "background_correlation", "n0", "n1", "genes", "changed"),
)
def hub_loss(
    rng: np.random.Generator,
    *,
    effect: Share = 1.0,  # share of the hubs' correlation with the others that is lost in class 1
    background_correlation: Background = 0.5,  # between all genes
    n0: ClassSize = 80,
    n1: ClassSize = 80,
    genes: GeneCount = 708,
    changed: Changed = 20,  # hubs
) -> Dataset:
    weight = np.full((n0 + n1, genes), np.sqrt(background_correlation))
    weight[n0:, :changed] *= 1 - effect
    common, noise = rng.standard_normal((n0 + n1, 1)), rng.standard_normal((n0 + n1, genes))
    X = weight * common + np.sqrt(1 - weight**2) * noise
    return gene_level(rng, X, n0, changed, np.column_stack(np.triu_indices(changed, 1, genes)))
