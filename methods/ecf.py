"""The expected conditional F statistic: Lai et al. (2004).

With w_c = n_c/n, slopes b_c = r_c sy_c/sx_c and class mean differences dx, dy, regressing y on x gives

    w0 w1 sum_c w_c ((dy - b_(1-c) dx)^2 + (b0 - b1)^2 sx_c^2) / sum_c w_c sy_c^2 (1 - r_c^2)

and the score is the mean of both directions. Genes are scaled so that sum_c w_c s_c^2 = 1.
"""

from types import SimpleNamespace as Gene
from typing import Literal

import numpy as np

from jdebench import correlation_score
from jdebench.kernels import clipped


def _scaled(
    difference: np.ndarray, sd0: np.ndarray, sd1: np.ndarray, n0: int, n1: int
) -> dict[str, np.ndarray]:
    scale = np.hypot(sd0 * np.sqrt(n0), sd1 * np.sqrt(n1)) / np.sqrt(n0 + n1)
    return {"d": difference / scale, "s0": sd0 / scale, "s1": sd1 / scale}


@correlation_score(per_gene=_scaled, invariances=("shift", "scale", "sign", "label_swap"))
def ecf(
    r0: np.ndarray,
    r1: np.ndarray,
    n0: int,
    n1: int,
    gene_a: Gene,
    gene_b: Gene,
    *,
    correlation: Literal["pearson"] = "pearson",
) -> np.ndarray:
    w0, w1 = n0 / (n0 + n1), n1 / (n0 + n1)
    unexplained0, unexplained1 = 1 - clipped(r0) ** 2, 1 - clipped(r1) ** 2
    # Weights go on the genes' vectors, not on the much larger tile.
    root0, root1 = w0**0.5, w1**0.5

    def regression(x: Gene, y: Gene) -> np.ndarray:
        b0, b1 = r0 * y.s0 * (1 / x.s0), r1 * y.s1 * (1 / x.s1)
        between = (b1 * (root0 * x.d) - root0 * y.d) ** 2 + (b0 * (root1 * x.d) - root1 * y.d) ** 2
        residual = y.s0**2 * (2 / w1) * unexplained0 + y.s1**2 * (2 / w0) * unexplained1
        return (between + (b0 - b1) ** 2) / residual

    return regression(gene_a, gene_b) + regression(gene_b, gene_a)
