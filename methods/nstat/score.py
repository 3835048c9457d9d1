"""The N-statistic of Hu, Qiu, Glazko, Klebanov and Yakovlev (2009, BMC Bioinformatics 10:20).

A gene's correlation vector is atanh of its Pearson correlations with all other genes, in a subset of one
class. With vectors A and B from the two classes, and Euclidean distance d,

    N = 2 mean d(A, B) - mean d(A, A) - mean d(B, B),

each mean over all ordered pairs. A permutation shuffles the samples, so it cuts its subsets afresh.
A gene that is constant in a subset has correlation 0 there.
"""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from jdebench import Unsuitable, gene_score
from jdebench.kernels import Cohort, map_in_threads
from jdebench.kernels.lanes import aligned_zeros

from .._within_classes import Standardize, standardised
from .distances import BLOCK, Subsets, energy_distances, fill_table, inner_products

#: Among fewer samples, correlations pile up at -1 and 1.
SMALLEST_SUBSET = 4
MAX_VECTORS = 1000
#: float32 serves permutations while cancellation magnifies its rounding by less than this.
_MAX_CANCELLATION = 1e3
#: Shorter subsets give correlations too near 1 for float32.
_SMALLEST_FLOAT32_SUBSET = 7
#: Blocks along the side of a thread's share of the triangle. It fixes the order of sums.
_SHARE = 8
#: Using symmetry means holding the inner products of all genes at once: 300 MB at this many.
_MAX_HELD_PRODUCTS = 40_000_000


def _cut_groups(members: np.ndarray, group_size: int) -> list[np.ndarray]:
    """Consecutive subgroups of near-equal size, the longer ones first."""
    count = -(-len(members) // group_size)
    size, longer = divmod(len(members), count)
    starts = [k * size + min(k, longer) for k in range(count + 1)]
    return [members[starts[k] : starts[k + 1]] for k in range(count)]


def _listed(wholes: list[np.ndarray], parts: list[list[np.ndarray]]) -> Subsets:
    lists = [*wholes, *parts[0], *parts[1]]
    classes = np.array([0] * len(parts[0]) + [1] * len(parts[1]))
    return Subsets(np.concatenate(lists), np.cumsum([0, *map(len, lists)]), classes)


def _blocks(cohort: Cohort) -> np.ndarray:
    """Blocks x samples x BLOCK. Medians are taken off, since an outlier would drag a mean from the rest."""
    centred = cohort.X - np.median(cohort.X, axis=0)
    padded = np.zeros((len(centred), -(-cohort.n_genes // BLOCK) * BLOCK))
    padded[:, : cohort.n_genes] = np.ldexp(centred, -np.frexp(np.abs(centred).max(axis=0))[1])
    blocks = aligned_zeros((padded.shape[1] // BLOCK, len(centred), BLOCK), np.float64)
    blocks[:] = padded.reshape(len(centred), -1, BLOCK).swapaxes(0, 1)
    return blocks


def _table(cohort: Cohort, tied: np.ndarray, subsets: Subsets, dtype: type) -> tuple[np.ndarray, float]:
    blocks = cohort.shared("nstat blocks", lambda: _blocks(cohort))
    left_out = np.ones(len(blocks) * BLOCK, bool)
    left_out[: len(tied)] = tied
    table = aligned_zeros((len(blocks), len(cohort.y) + 2 * len(subsets.classes), BLOCK), dtype)
    return table, fill_table(blocks, left_out.reshape(-1, BLOCK), subsets, table)


def _all_genes(table: np.ndarray, subsets: Subsets, fisher: bool, threads: int) -> np.ndarray:
    """N for every gene, from one triangle of the correlation matrices."""
    shares = [(start, min(start + _SHARE, len(table))) for start in range(0, len(table), _SHARE)]
    earlier: dict[tuple[int, int], np.ndarray] = {}
    found = []
    for position, share in enumerate(shares):
        genes = np.arange(share[0] * BLOCK, share[1] * BLOCK)

        def work(other: tuple[int, int], genes: np.ndarray = genes) -> np.ndarray:
            sums, mirrored = inner_products(table, subsets, fisher, genes, *other, True)
            earlier[other] = np.add(mirrored, earlier.get(other, 0), out=mirrored)
            return sums

        sums = sum(map_in_threads(work, shares[position:], threads))
        found.append(energy_distances(sums + earlier.pop(share), subsets.classes))
    return np.concatenate(found)


def _some_genes(
    table: np.ndarray, subsets: Subsets, fisher: bool, genes: np.ndarray, threads: int
) -> np.ndarray:
    def work(start: int) -> np.ndarray:
        sums, _ = inner_products(
            table, subsets, fisher, genes[start : start + 2 * BLOCK], 0, len(table), False
        )
        return energy_distances(sums, subsets.classes)

    starts = range(0, len(genes), 2 * BLOCK)
    found = map_in_threads(work, starts, threads) if threads > 1 else list(map(work, starts))
    return np.concatenate(found)[: len(genes)]


@gene_score(
    before_permuting=standardised,
    rounding=1e-5,
    invariances=("shift", "scale", "sign"),
)
def nstat(
    cohort: Cohort,
    genes: np.ndarray,
    tied: np.ndarray,
    rng: np.random.Generator,
    permutation: int,
    threads: int,
    *,
    # groups: disjoint subgroups of each class; resamples: overlapping random subsets.
    vectors: Literal["groups", "resamples"] = "groups",
    group_size: Annotated[int, Field(ge=SMALLEST_SUBSET)] = 10,  # the most samples in a subgroup
    resamples: Annotated[int, Field(ge=1, le=MAX_VECTORS // 2)] = 20,  # subsets of each class
    resample_share: Annotated[float, Field(gt=0, le=1)] = 0.75,  # the share of its class in a subset
    fisher: bool = True,  # false compares the correlations themselves, not their atanh
    # given (the paper) takes consecutive samples; a file sorted by batch miscalibrates it.
    order: Literal["shuffled", "given"] = "shuffled",
    # within (the paper) standardises each gene in each class before permuting.
    standardize: Standardize = "none",
) -> np.ndarray:
    in_order = order == "given" and permutation == 0
    samples = np.arange(len(cohort.y)) if in_order else rng.permutation(cohort.design.name_order)
    classes = [samples[cohort.y[samples] == label] for label in (0, 1)]
    nothing = [samples[:0]] * 2
    if vectors == "groups":
        parts = [_cut_groups(members, group_size) for members in classes]
        quickest = _listed(nothing, parts)
    else:
        draws = [rng.permuted(np.tile(members, (resamples, 1)), axis=1) for members in classes]
        sizes = [int(resample_share * len(members) + 0.5) for members in classes]
        parts = [list(drawn[:, :size]) for drawn, size in zip(draws, sizes, strict=True)]
        rests = [list(drawn[:, size:]) for drawn, size in zip(draws, sizes, strict=True)]
        quickest = _listed(classes, rests) if resample_share > 0.5 else _listed(nothing, parts)
    shortest = min(len(parts[0][-1]), len(parts[1][-1]))
    _require_usable(cohort, vectors, shortest, len(quickest.classes))

    subsets, cancellation = quickest, np.inf
    if permutation and shortest >= _SMALLEST_FLOAT32_SUBSET:
        table, cancellation = _table(cohort, tied, subsets, np.float32)
    if cancellation > _MAX_CANCELLATION:
        subsets = _listed(nothing, parts)
        table, _ = _table(cohort, tied, subsets, np.float64)
    if permutation == 0 and len(subsets.classes) ** 2 * cohort.n_genes <= _MAX_HELD_PRODUCTS:
        return _all_genes(table, subsets, fisher, threads)[genes]
    return _some_genes(table, subsets, fisher, genes, threads)


def _require_usable(cohort: Cohort, vectors: str, shortest: int, count: int) -> None:
    if shortest < SMALLEST_SUBSET:
        n0, n1 = cohort.class_sizes
        setting = "group_size" if vectors == "groups" else "resample_share"
        raise Unsuitable(
            f"nstat would correlate subsets of {shortest} samples from classes of {n0} and {n1}, and needs "
            f"at least {SMALLEST_SUBSET}. Raise {setting}."
        )
    if count > MAX_VECTORS:
        raise Unsuitable(f"nstat takes at most {MAX_VECTORS} subgroups, not {count}. Raise group_size.")
