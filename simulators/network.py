"""A scale-free gene network in which edges are rewired, or hubs are knocked down.

The graph is a tree grown by preferential attachment (Barabasi and Albert 1999), and the genes are a Gaussian
graphical model on it, each N(0,1) in both classes:

    x = w * parent + sqrt(1 - w^2) * noise,   w = +-correlation

Two genes' correlation is the product of w along their path. A changed edge has (1 - effect) * w in one class:

    rewire      random edges; half of them fade in class 1 (lost), and half in class 0 (gained)
    knockdown   every edge of the best-connected genes fades in class 1

The changed edges are the direct truth. The indirect truth adds each pair whose path crosses one, if its
correlation would change by `least_change` or more at effect 1.
"""

import math
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import sparse

from jdebench import ClassSize, Dataset, GeneCount, JdebenchError, Share, check_size, simulator

from ._modules import MAX_TRUE_PAIRS

Count = Annotated[int, Field(ge=1)]


def _check(n0: int, n1: int, genes: int, change: str, edges: int, hubs: int) -> None:
    check_size(n0 + n1, genes)
    name, count = ("edges", edges) if change == "rewire" else ("hubs", hubs)
    if count >= genes:
        raise JdebenchError(f"network: {name} is {count}, but must be below the {genes} genes. Lower it.")


def _tree(rng: np.random.Generator, genes: int) -> np.ndarray:
    """Each edge as (parent, child). Gene k + 1 joins by edge k, at a random end of an earlier edge."""
    ends = [0, 1]
    for child, place in enumerate(rng.integers(2 * np.arange(1, genes - 1)).tolist(), start=2):
        ends += [ends[place], child]
    return np.array(ends).reshape(-1, 2)


def _values(rng: np.random.Generator, tree: np.ndarray, weights: np.ndarray, samples: int) -> np.ndarray:
    by_gene = rng.standard_normal((len(tree) + 1, samples))
    by_gene[1:] *= np.sqrt(1 - weights**2)[:, None]
    drawn = np.arange(len(by_gene)) == 0
    while (ready := drawn[tree[:, 0]] & ~drawn[1:]).any():
        parents, children = tree[ready].T
        by_gene[children] += weights[ready, None] * by_gene[parents]
        drawn[children] = True
    return by_gene.T


def _refuse_many(pairs: float) -> None:
    if pairs > MAX_TRUE_PAIRS:
        raise JdebenchError(
            f"network: more than {MAX_TRUE_PAIRS:,} pairs would change. Raise least_change, or lower "
            "correlation, edges or hubs."
        )


def _paths_across(tree: np.ndarray, crossed: np.ndarray, longest: int) -> sparse.csr_array:
    """Genes x genes, above the diagonal: the paths of 2 to `longest` edges that hold a `crossed` one."""
    genes = len(tree) + 1
    links = sparse.csr_array((np.ones(len(tree), bool), tuple(tree.T)), (genes, genes))
    links, identity = links + links.T, sparse.eye_array(genes, dtype=bool, format="csr")
    degrees = np.bincount(tree.ravel())
    # For each crossed edge, the genes at each distance from one of its ends, going away from the other.
    sides = []
    for near, far in (crossed.T, crossed.T[::-1]):
        rings = [identity[far], identity[near]]
        while len(rings) <= longest and rings[-1].nnz:
            _refuse_many((rings[-1] @ degrees).sum())
            rings.append((rings[-1] @ links) > rings[-2])
        sides.append(rings[1:])
    couples = [
        (left, right) for k, left in enumerate(sides[0]) for right in sides[1][0 if k else 1 : longest - k]
    ]
    _refuse_many(sum(left.sum(axis=1) @ right.sum(axis=1) for left, right in couples))
    paths = sum((left.T @ right for left, right in couples), sparse.csr_array((genes, genes), dtype=bool))
    return sparse.triu(paths + paths.T, format="csr")


@simulator(resolve=_check, switches={"edges": "change=rewire", "hubs": "change=knockdown"})
def network(
    rng: np.random.Generator,
    *,
    effect: Share = 1.0,  # share of a changed edge's correlation that one class lacks
    change: Literal["rewire", "knockdown"] = "rewire",  # of random edges, or of all edges of some hubs
    edges: Count = 20,  # how many are rewired
    hubs: Count = 5,  # how many are knocked down
    correlation: Annotated[float, Field(gt=0, lt=1)] = 0.6,  # along an edge, with a random sign
    truth: Literal["direct", "indirect"] = "direct",  # with direct, the indirect pairs are side effects
    least_change: Annotated[float, Field(gt=0, le=1)] = 0.1,  # that makes a pair count as indirect
    n0: ClassSize = 80,
    n1: ClassSize = 80,
    genes: GeneCount = 1000,
) -> Dataset:
    tree = _tree(rng, genes)
    weights = np.tile(correlation * rng.choice([-1, 1], len(tree)), (2, 1))
    if change == "rewire":
        lost, gained = np.array_split(rng.choice(len(tree), edges, replace=False), 2)
        true_genes = np.unique(tree[np.append(lost, gained)])
    else:
        true_genes = np.argsort(-np.bincount(tree.ravel()), kind="stable")[:hubs]
        lost, gained = np.flatnonzero(np.isin(tree, true_genes).any(axis=1)), np.empty(0, np.intp)
    weights[0, gained] *= 1 - effect
    weights[1, lost] *= 1 - effect
    X = np.vstack([_values(rng, tree, weights[0], n0), _values(rng, tree, weights[1], n1)])
    y, direct = np.repeat([0, 1], [n0, n1]), tree[np.append(lost, gained)]
    if effect == 0 and truth == "direct":
        return Dataset(X, y, direct, true_genes).shuffled(rng)

    longest = max(1, math.floor(math.log(least_change) / math.log(correlation) + 1e-9))
    # A path with both a lost and a gained edge is cut in both classes.
    changed = _paths_across(tree, tree[lost], longest) != _paths_across(tree, tree[gained], longest)
    indirect = np.column_stack(changed.nonzero())
    if truth == "indirect":
        return Dataset(X, y, np.concatenate([direct, indirect])).shuffled(rng)
    return Dataset(X, y, direct, true_genes, side_effect_pairs=indirect).shuffled(rng)
