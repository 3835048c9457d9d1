"""One pass over blocks of pairs, on this machine's threads."""

from collections.abc import Callable
from typing import TypeVar

from tqdm import tqdm

from jdebench.core.progress import progress_bar
from jdebench.kernels.threads import fold_in_threads, map_in_threads

from .blocks import BlockScorer, Place
from .reducers import Reducer
from .resources import Resources

R = TypeVar("R", bound=Reducer)


def pass_bar(places: list[Place], resources: Resources) -> tqdm:
    work = "One pass over the pairs"
    return progress_bar(len(places), "Scoring pairs", unit="block", show=resources.progress, work=work)


def walk(scorer: BlockScorer, start: Callable[[], R], places: list[Place], resources: Resources) -> R:
    """A reducer that has seen all the blocks."""
    threads = min(resources.threads, len(places))
    with pass_bar(places, resources) as bar:

        def step(reducer: R, place: Place) -> None:
            reducer.add(scorer.block(place), scorer)
            bar.update()

        total, *others = parts = fold_in_threads(places, start, step, threads)
    map_in_threads(lambda reducer: reducer.flush(scorer), parts, threads)
    for reducer in others:
        total.merge(reducer)
    total.fell_back = scorer.fell_back
    return total
