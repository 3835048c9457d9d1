"""SIMU1 (Hu et al. 2009): among independent genes, a module becomes correlated in class 1.

    x = sqrt(effect) * module + sqrt(1 - effect) * noise    changed genes, class 1
    x = noise                                               otherwise

`module` is one N(0,1) value a sample, so the changed genes have pairwise correlation `effect`. The other
genes are the null.
"""

import numpy as np

from jdebench import ClassSize, Dataset, GeneCount, Share, simulator

from ._modules import Background, Changed, check_module, correlated_module


@simulator(
    resolve=check_module,
    level="gene",
    others_are_null=True,
    always_in_seed=("effect", "background_correlation", "n0", "n1", "genes", "changed"),
)
def simu1(
    rng: np.random.Generator,
    *,
    effect: Share = 0.3,  # the module's correlation in class 1
    background_correlation: Background = 0.0,  # between all genes
    n0: ClassSize = 80,
    n1: ClassSize = 80,
    genes: GeneCount = 708,
    changed: Changed = 100,  # genes in the module
) -> Dataset:
    return correlated_module(rng, effect, background_correlation, n0, n1, genes, changed)
