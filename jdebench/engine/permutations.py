"""The one loop over permutations: it shares them out, shows progress, and hands back results in order."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from jdebench.core.progress import progress_bar

from .base import Run
from .checkpoints import Checkpoint
from .distribute import distribute
from .resources import Resources

Part = TypeVar("Part")

_TASKS_ON_A_CLUSTER = 256
_TASKS_PER_THREAD = 4
#: With checkpoints, a round is cut to about this length, unless one batch takes longer.
_CHECKPOINT_SECONDS = 5.0


class NullTally(ABC, Generic[Part]):
    """What is kept of the permutations. They come in rounds, so that a tally can stop them early."""

    @abstractmethod
    def task(self) -> Callable[[Any, range], Part]:
        """What the next round does with the run and some permutation numbers. It must pickle."""

    @abstractmethod
    def add(self, parts: list[Part]) -> None:
        """Take in one round, in the order of the permutation numbers."""

    def state(self) -> dict[str, np.ndarray]:
        """All that `add` has changed, and enough else to tell this tally from another."""
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def restore(self, state: dict[str, np.ndarray]) -> None:
        vars(self).update(state)

    def next_round(self, done: int, most: int, resources: Resources) -> int:
        """How many permutations come next; 0 stops."""
        return most - done

    def work_left(self, done: int, most: int) -> float:
        """The expected work that remains, in permutations of the present cost."""
        return most - done


class _Progress:
    def __init__(self, run: Run, tally: NullTally, done: int, most: int) -> None:
        self.done = done
        self.bar = progress_bar(
            most,
            "Permuting",
            unit="permutation",
            show=run.resources.progress,
            work=f"Up to {most:,} permutations of {run.method.name}",
            done=done,
            steps_left=lambda: tally.work_left(self.done, most),
        )

    def advance(self, count: int) -> None:
        self.done += count
        self.bar.update(count)


def _round(run: Run, task: Callable[[Any, range], Part], numbers: range, progress: _Progress) -> list[Part]:
    outer, inner = run.resources, run.resources.for_one_task()
    if run.is_large and not outer.scheduler:
        outer, inner, size = replace(outer, threads=1), replace(inner, threads=outer.threads), run.batch_size
    elif outer.scheduler:
        size = math.ceil(len(numbers) / _TASKS_ON_A_CLUSTER)
    else:
        # Several tasks for each thread even out their loads. A batch is a task.
        per_thread = math.ceil(len(numbers) / outer.threads)
        tasks = math.ceil(per_thread / run.batch_size) if run.batch_size > 1 else _TASKS_PER_THREAD
        size = math.ceil(per_thread / tasks)
    shares = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    parts: dict[range, Part] = {}

    def collect(share: range, part: Part) -> None:
        parts[share] = part
        progress.advance(len(share))

    distribute(partial(task, run.using(inner)), shares, collect, outer)
    return [parts[share] for share in shares]


def permute(run: Run, tally: NullTally, most: int) -> int:
    """Feed `tally` with permutations 1, 2, ... until it stops or has `most`. Returns how many it got."""
    folder = run.resources.checkpoints
    checkpoint = Checkpoint(
        folder, run.seed, most, *vars(run.cohort.design).values(), *tally.state().values()
    )
    kept = checkpoint.load()
    progress = _Progress(run, tally, int(kept.pop("done", 0)), most)
    if kept:
        tally.restore(kept)
    shortest = run.batch_size * (1 if run.is_large else run.resources.threads)
    shortest = _TASKS_ON_A_CLUSTER if run.resources.scheduler else shortest
    longest, saved = shortest if folder else most, time.perf_counter()
    with progress.bar:
        while size := min(
            tally.next_round(progress.done, most, run.resources), most - progress.done, longest
        ):
            started, first = time.perf_counter(), progress.done + 1
            tally.add(_round(run, tally.task(), range(first, first + size), progress))
            seconds_each = (time.perf_counter() - started) / size
            run = run.using(run.resources.for_steps_of(seconds_each * run.resources.threads))
            if folder:
                longest = shortest * max(1, int(_CHECKPOINT_SECONDS / seconds_each / shortest))
                if time.perf_counter() - saved > _CHECKPOINT_SECONDS / 5:
                    checkpoint.save(tally.state() | {"done": progress.done})
                    saved = time.perf_counter()
    checkpoint.save(tally.state() | {"done": progress.done})
    return progress.done
