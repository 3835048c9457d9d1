"""One pass over blocks of pairs, on this machine's threads."""

from collections.abc import Callable
from typing import TypeVar

from tqdm import tqdm

from jdebench.core.progress import progress_bar
from jdebench.kernels.threads import fold_in_threads, map_in_threads

from .blocks import BlockScorer, ImpreciseTile, Place
from .reducers import Reducer
from .resources import Resources

R = TypeVar("R", bound=Reducer)


def pass_bar(places: list[Place], resources: Resources) -> tqdm:
    work = "One pass over the pairs"
    return progress_bar(len(places), "Scoring pairs", unit="block", show=resources.progress, work=work)


def walk(
    scorers: list[BlockScorer], start: Callable[[], R], places: list[Place], resources: Resources
) -> list[R]:
    """A reducer for each scorer, which has seen all its blocks."""
    while True:
        try:
            return _walk_once(scorers, start, places, resources)
        except ImpreciseTile as error:
            error.scorer.give_up_tiles()


def _walk_once(
    scorers: list[BlockScorer], start: Callable[[], R], places: list[Place], resources: Resources
) -> list[R]:
    threads = min(resources.threads, len(places))
    with pass_bar(places, resources) as bar:

        def step(reducers: list[R], place: Place) -> None:
            for reducer, scorer in zip(reducers, scorers, strict=True):
                reducer.add(scorer.block(place), scorer)
            bar.update()

        by_thread = fold_in_threads(places, lambda: [start() for _ in scorers], step, threads)

    def merged(position: int) -> R:
        total, *others = parts = [reducers[position] for reducers in by_thread]
        for reducer in parts:
            reducer.flush(scorers[position])
        for reducer in others:
            total.merge(reducer)
        total.fell_back = scorers[position].fell_back
        return total

    return map_in_threads(merged, range(len(scorers)), threads)
