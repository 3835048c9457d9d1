"""The one loop over permutations: it shares them out, shows progress, and hands back results in order."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar

from jdebench.core.progress import announce_estimate, progress_bar

from .base import Run
from .distribute import distribute
from .resources import Resources

Part = TypeVar("Part")

_TASKS_ON_A_CLUSTER = 256
_TASKS_PER_THREAD = 4
#: The time estimate rests on at least this much work.
_TIMED_SECONDS = 0.5


class NullTally(ABC, Generic[Part]):
    """What is kept of the permutations. They come in rounds, so that a tally can stop them early."""

    @abstractmethod
    def task(self) -> Callable[[Any, range], Part]:
        """What the next round does with the run and some permutation numbers. It must pickle."""

    @abstractmethod
    def add(self, parts: list[Part]) -> None:
        """Take in one round, in the order of the permutation numbers."""

    def next_round(self, done: int, most: int, resources: Resources) -> int:
        """How many permutations come next; 0 stops."""
        return most - done

    def work_left(self, done: int, most: int) -> float:
        """The expected work that remains, in permutations of the present cost."""
        return most - done


class _Progress:
    def __init__(self, run: Run, tally: NullTally, most: int) -> None:
        self.tally, self.most, self.show = tally, most, run.resources.progress
        self.work = f"Up to {most:,} permutations of {run.method.name}"
        self.bar = progress_bar(most, "Permuting", unit="permutation", show=self.show)
        self.done, self.timed_from = 0, (math.inf, 0)

    def advance(self, count: int) -> None:
        self.done += count
        self.bar.update(count)
        now, (since, done_then) = time.perf_counter(), self.timed_from
        if self.done == count:
            # The first task may have paid for compilation.
            self.timed_from = now, self.done
        elif now - since > _TIMED_SECONDS:
            seconds = (now - since) / (self.done - done_then) * self.tally.work_left(self.done, self.most)
            announce_estimate(self.work, seconds, show=self.show)
            self.timed_from = math.inf, 0


def _round(run: Run, task: Callable[[Any, range], Part], numbers: range, progress: _Progress) -> list[Part]:
    outer, inner = run.resources, run.resources.for_one_task()
    size = math.ceil(
        len(numbers) / (_TASKS_ON_A_CLUSTER if outer.scheduler else _TASKS_PER_THREAD * outer.threads)
    )
    if run.is_large and not outer.scheduler:
        outer, inner, size = replace(outer, threads=1), replace(inner, threads=outer.threads), 1
    shares = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    parts: dict[range, Part] = {}

    def collect(share: range, part: Part) -> None:
        parts[share] = part
        progress.advance(len(share))

    distribute(partial(task, run.using(inner)), shares, collect, outer)
    return [parts[share] for share in shares]


def permute(run: Run, tally: NullTally, most: int) -> int:
    """Feed `tally` with permutations 1, 2, ... until it stops or has `most`. Returns how many it got."""
    progress = _Progress(run, tally, most)
    with progress.bar:
        while size := min(tally.next_round(progress.done, most, run.resources), most - progress.done):
            started, first = time.perf_counter(), progress.done + 1
            tally.add(_round(run, tally.task(), range(first, first + size), progress))
            seconds_each = (time.perf_counter() - started) / size
            run = run.using(run.resources.for_steps_of(seconds_each * run.resources.threads))
    return progress.done
