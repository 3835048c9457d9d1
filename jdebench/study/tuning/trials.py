"""Computing candidates through the store, on workers that stay from one batch to the next."""

import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from jdebench.contracts.catalog import load_method
from jdebench.core.errors import JdebenchError
from jdebench.core.estimates import Estimate
from jdebench.study.config.overrides import parse_override
from jdebench.study.execution.run import ComputedStudy, compute_study
from jdebench.study.execution.supervisor import WorkerPool
from jdebench.study.labels import variant_label
from jdebench.study.planning.plan import Plan, replanned
from jdebench.study.planning.variants import ALIAS
from jdebench.study.pooling import pooled
from jdebench.study.record import StudyRecord

from .candidates import Candidate, points_by_method
from .objective import headline_metric, mean_over_scenarios, values_of


class Trial(NamedTuple):
    candidate: Candidate
    #: None if it failed.
    objective: Estimate | None
    cause: str = ""


def plan_for(plan: Plan, candidates: list[Candidate]) -> tuple[Plan, list[set[int]]]:
    """One plan for all, and each candidate's places among its methods."""
    joint, places = replanned(plan, [point for one in candidates for point in one.points])
    remaining = iter(places)
    return joint, [{next(remaining)[0] for _ in one.points} for one in candidates]


def variants_at(plan: Plan, record: StudyRecord, places: set[int]) -> set[str]:
    """The rows of `record.cells` are in the order of the plan's cells."""
    return {
        name for cell, name in zip(plan.cells, record.cells["variant"], strict=True) if cell.method in places
    }


@dataclass
class Trials:
    plan: Plan
    folder: Path
    pool: WorkerPool
    quiet: bool
    #: None until the first results show the headline metric.
    metric: str | None
    done: list[Trial] = field(default_factory=list)
    #: Evaluations computed, reused and rechecked.
    counts: list[int] = field(default_factory=lambda: [0, 0, 0])
    _by_settings: dict[tuple[str, ...], Trial] = field(default_factory=dict)

    def compute(self, plan: Plan, command: str = "", *, quiet: bool) -> ComputedStudy:
        study = compute_study(plan, self.folder, command, quiet=quiet, pool=self.pool)
        self.counts = [total + more for total, more in zip(self.counts, study[1:], strict=True)]
        return study

    def run(self, candidates: list[Candidate], *, quiet: bool) -> list[Trial]:
        plan, places = plan_for(self.plan, candidates)
        record = self.compute(replace(plan, notes=[]), quiet=quiet).record
        whole = pooled(record)
        self.metric = self.metric or headline_metric(whole)
        trials = []
        for candidate, own in zip(candidates, places, strict=True):
            try:
                values = values_of(whole, variants_at(plan, record, own), self.metric)
                trials.append(Trial(candidate, mean_over_scenarios(values)))
            except JdebenchError as error:
                trials.append(Trial(candidate, None, f"{variant_label(*candidate[:2])} {error}"))
        return trials

    def _proposed(self, method: str, overrides: list[str]) -> Candidate:
        axes = list(map(parse_override, overrides))
        if stray := [key for key, _ in axes if not key.startswith(f"params.{method}.")]:
            raise JdebenchError(f"The sweeper set {stray[0]}, but only params.{method}.KEY can be tuned.")
        settings: dict[str, Any] = {key.split(".", 2)[2]: values[0] for key, values in axes}
        return Candidate(method, settings, points_by_method(self.plan, axes)[method])

    def has_tried(self, overrides: list[str]) -> bool:
        return tuple(sorted(overrides)) in self._by_settings

    def for_sweeper(self, method: str, batch: list[list[str]]) -> list[float | Exception]:
        """A setting that is proposed twice is computed once."""
        keys = [tuple(sorted(overrides)) for overrides in batch]
        new = {
            key: self._proposed(method, overrides)
            for key, overrides in zip(keys, batch, strict=True)
            if key not in self._by_settings
        }
        self._by_settings |= dict(zip(new, self._run_valid(list(new.values())), strict=True))
        for trial in (self._by_settings[key] for key in keys):
            self.done.append(trial)
            if not self.quiet:
                found = (
                    trial.objective
                    and f"{variant_label(*trial.candidate[:2])} has {self.metric} {trial.objective.value:.4g}"
                )
                print(f"Trial {len(self.done)}: {found or trial.cause}", file=sys.stderr, flush=True)
        return [
            one.objective.value if one.objective else JdebenchError(one.cause)
            for one in self.done[-len(batch) :]
        ]

    def _run_valid(self, candidates: list[Candidate]) -> list[Trial]:
        """A value that the method refuses fails its own trial, and not the batch."""
        refused = {}
        for place, candidate in enumerate(candidates):
            choice = dict(candidate.points[0]["params"][candidate.method])
            try:
                load_method(choice.pop(ALIAS), **choice)
            except JdebenchError as error:
                refused[place] = Trial(candidate, None, str(error))
        valid = [one for place, one in enumerate(candidates) if place not in refused]
        finished = iter(self.run(valid, quiet=True) if valid else [])
        return [refused.get(place) or next(finished) for place in range(len(candidates))]
