"""Pairs that say nothing jointly about the class, and that a sound method must not call.

shift        two independent N(0,1) genes, each moved by +-`shift` in class 1
variance     two independent N(0,1) genes, each with standard deviation `scale` in class 1
correlated   a normal pair with correlation +-`correlation`, the same in both classes
"""

import numpy as np

KINDS = ("shift", "variance", "correlated")


def draw_decoys(
    rng: np.random.Generator, y: np.ndarray, count: int, *, shift: float, scale: float, correlation: float
) -> np.ndarray:
    """Samples x genes: `count` adjacent pairs of each kind, in the order of KINDS."""
    values = rng.standard_normal((len(y), len(KINDS), count, 2))
    shifted, spread, correlated = values.swapaxes(0, 1)
    shifted[y == 1] += shift * rng.choice([-1, 1], (count, 2))
    spread[y == 1] *= scale
    correlated[..., 1] *= np.sqrt(1 - correlation**2)
    correlated[..., 1] += correlation * rng.choice([-1, 1], count) * correlated[..., 0]
    return values.reshape(len(y), -1)


def decoy_pairs(count: int, first_column: int) -> dict[str, np.ndarray]:
    columns = first_column + np.arange(len(KINDS) * count * 2).reshape(len(KINDS), count, 2)
    return dict(zip(KINDS, columns, strict=True))
