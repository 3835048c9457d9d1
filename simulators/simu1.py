"""SIMU1 (Hu et al. 2009): among independent genes, a module becomes correlated in class 1.

    x = sqrt(effect) * module + sqrt(1 - effect) * noise    changed genes, class 1
    x = noise                                               otherwise

`module` is one N(0,1) value a sample, so the changed genes have pairwise correlation `effect`. The other
genes are the null.
"""

import numpy as np

from jdebench.contracts.simulator import ClassSize, Dataset, GeneCount, Share, simulator

from ._modules import Background, Changed, check_module, correlated_module


@simulator(resolve=check_module, level="gene")
def simu1(
    rng: np.random.Generator,
    *,
    effect: Share,
    background_correlation: Background,
    n0: ClassSize,
    n1: ClassSize,
    genes: GeneCount,
    changed: Changed,
) -> Dataset:
    return correlated_module(rng, effect, background_correlation, n0, n1, genes, changed)
