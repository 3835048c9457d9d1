"""Pair methods: `block_score`, the general form, and `pair_score`, one pair at a time."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from jdebench.core.errors import JdebenchError
from jdebench.kernels.cohort import Cohort

from .component import arguments_of, decorator
from .method import Method
from .user_code.isolation import pair_copies, private_copy

#: Takes two equally long arrays of column indices, with a < b, and returns one value for each pair.
Listed = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Tolerance(NamedTuple):
    """How far a tile's value may lie from the listed score s: `absolute + relative * abs(s)`.

    Attributes:
        absolute: The part that is the same for every score.
        relative: The part that is proportional to the score.
    """

    absolute: float = 0.0
    relative: float = 0.0


class Request(NamedTuple):
    """What a block score may ask for by name, besides `X`, `y` and `cohort`."""

    #: New for each permutation.
    rng: np.random.Generator
    threads: int = 1
    #: The candidate pairs, or None for all.
    pairs: np.ndarray | None = None
    #: Whether long preparation should show its progress.
    progress: bool = False


@dataclass(frozen=True)
class PairScorer:
    """A pair method prepared for one set of labels. Larger is stronger; NaN is never ranked.

    Several threads call its functions at the same time.

    Attributes:
        listed: `listed(a, b)` gives the exact float64 scores of the pairs `(a[k], b[k])`, with `a < b`. None
            may depend on which others are listed.
        tile: An optional fast form, which may be approximate. `tile(rows, columns)` gives a C-ordered matrix
            of scores for two slices of genes. The engine may change it, and is done with it before it asks
            for the next on that thread. Entries on and below the diagonal of the whole matrix are ignored.
        tolerance: How far a tile's value can lie from the listed one.
        tied_genes: Genes whose pairs have no score under these labels. Any other NaN is a failure in a study.
        tiled_genes: If set, a tile's slices are of this ascending list of genes. It must hold all that are
            not tied, and be the same in every permutation.
        second_key: `second_key(a, b)` orders equal scores, larger first.
        annotate: `annotate(a, b)` gives further columns for reported pairs, as a dict.
        details: Whatever else the method found, such as a ranking of blocks.
    """

    listed: Listed
    tile: Callable[[slice, slice], np.ndarray] | None = None
    tolerance: Tolerance = field(default_factory=Tolerance)
    tied_genes: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    tiled_genes: np.ndarray | None = None
    second_key: Listed | None = None
    annotate: Callable[[np.ndarray, np.ndarray], Mapping[str, np.ndarray]] | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


class BatchScorer(NamedTuple):
    """A method prepared for several permutations at once. Gene g under the k-th is `k * genes + g`."""

    #: It has no tiles. Its tolerance is that of `screen`.
    scorer: PairScorer
    #: The blocks, as rows and columns, that cover all pairs.
    places: list[tuple[slice, slice]]
    #: `screen(rows, columns, floor)` gives a, b and the rough score of each pair that is not below `floor`.
    screen: Callable[[slice, slice, np.float32], tuple[np.ndarray, np.ndarray, np.ndarray]]


@dataclass(frozen=True, eq=False, kw_only=True)
class PairMethod(Method):
    #: A search chooses its own pairs, so it cannot be asked about a list.
    search: bool = False
    #: Names a parameter that, when it holds one id per sample, confines permutations to equal ids.
    permute_within: str | None = None

    level: ClassVar[Literal["pair", "gene"]] = "pair"
    #: Whether the contract shows a score only the pair's own two genes.
    pairwise: ClassVar[bool] = False
    INPUTS: ClassVar[frozenset[str]] = frozenset({"X", "y", "cohort", *Request._fields})

    def batch_size(self, cohort: Cohort) -> int:
        """How many permutations are cheaper together than apart."""
        return 1

    def prepare_batch(self, cohorts: Sequence[Cohort], threads: int) -> BatchScorer | None:
        """For one matrix under several permutations. None if these are better scored one at a time."""
        return None

    def prepare(self, cohort: Cohort, request: Request) -> PairScorer:
        scorer = self.call({"X": cohort.X, "y": cohort.y, "cohort": cohort, **request._asdict()})
        if not isinstance(scorer, PairScorer):
            if not callable(scorer):
                raise JdebenchError(
                    f"{self.name} returned {type(scorer).__name__}. A block score returns a "
                    "jdebench.PairScorer, or a function of two arrays of gene indices."
                )
            scorer = PairScorer(scorer)
        tile = scorer.tile and partial(self.guarded, scorer.tile)
        return replace(scorer, listed=partial(self.guarded, scorer.listed), tile=tile)


def _is_one_number(value: Any) -> bool:
    return np.ndim(value) == 0 and np.asarray(value).dtype.kind in "fiub"


@dataclass(frozen=True, eq=False, kw_only=True)
class OnePairMethod(PairMethod):
    pairwise: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            inspect.signature(self.function).bind_partial("a", "b", "y")
        except TypeError:
            raise JdebenchError(
                f"{self.name} must take two genes and the labels first, as in def {self.name}(a, b, y). "
                "For a formula of r, r0 and r1, use @jdebench.correlation_score."
            ) from None

    @property
    def inputs(self) -> frozenset[str]:
        """The two genes and the labels go by position, under any names."""
        return frozenset(list(arguments_of(self.function))[:3])

    def prepare(self, cohort: Cohort, request: Request) -> PairScorer:
        genes, y = cohort.by_gene, cohort.y
        settings = {key: value for key, value in self.settings.items() if self.asks_for(key)}
        score = partial(self.function, **private_copy(settings, self.function))

        def listed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            with np.errstate(all="ignore"):
                values = [score(*arguments) for arguments in pair_copies(genes, a, b, y)]
            for value in values:
                if not (isinstance(value, float) or _is_one_number(value)):
                    raise JdebenchError(f"{self.name} returned {value!r:.60}; it must return one number.")
            return np.array(values, dtype=np.float64)

        return PairScorer(partial(self.guarded, listed))


def block_score(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a pair method that prepares once, and then scores many pairs at a time.

    Args:
        function: It is called for the observed labels and for each permutation, and asks by name for any of
            `X` (samples x genes), `y`, `cohort`, `rng`, `pairs`, `threads` and `progress`. It returns a
            `PairScorer`, or just its `listed` function.
        **traits: Such as `min_class_size`, `invariances` and `search`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.block_score
        ... def product(X, y):
        ...     weights = np.where(y == 1, 1 / y.sum(), -1 / (1 - y).sum())
        ...     return lambda a, b: abs(weights @ (X[:, a] * X[:, b]))
        >>> jdebench.scan(X, y, product, permutations=0).columns[0].tolist() == planted
        True
    """
    return decorator(PairMethod, function, traits)


def pair_score(function: Callable[..., Any] | None = None, /, **traits: Any) -> Any:
    """Declare a pair method that scores one pair at a time.

    Args:
        function: `f(a, b, y)` takes two genes' values and the labels, and returns one number. Its other
            arguments are parameters.
        **traits: Such as `min_class_size` and `invariances`.

    Returns:
        The method, which goes wherever a built-in name does.

    Examples:
        >>> @jdebench.pair_score
        ... def product(a, b, y):
        ...     return abs((a * b)[y == 0].mean() - (a * b)[y == 1].mean())
        >>> jdebench.scan(X, y, product, top=5, permutations=0).columns[0].tolist() == planted
        True
    """
    return decorator(OnePairMethod, function, traits)
