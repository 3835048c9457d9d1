"""SIMU2 (Hu et al. 2009): a module's correlation rises above a background b = 0.5 among all genes.

    x = sqrt(b) * common + sqrt(effect) * module + sqrt(1 - b - effect) * noise    changed genes, class 1
    x = sqrt(b) * common + sqrt(1 - b) * noise                                     otherwise

`common` and `module` are one N(0,1) value a sample, so the changed genes have pairwise correlation
b + `effect`. The other genes are the null.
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
def simu2(
    rng: np.random.Generator,
    *,
    effect: Share = 0.3,  # rise of the module's correlation in class 1
    background_correlation: Background = 0.5,  # between all genes
    n0: ClassSize = 80,
    n1: ClassSize = 80,
    genes: GeneCount = 708,
    changed: Changed = 100,  # genes in the module
) -> Dataset:
    return correlated_module(rng, effect, background_correlation, n0, n1, genes, changed)
