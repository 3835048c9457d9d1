"""Tuning from start to end: the trials, the choice, and the study on fresh seeds that is reported."""

import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from jdebench.core.errors import JdebenchError, describe_failure
from jdebench.study.config.request import explaining_examples
from jdebench.study.execution.run import ComputedStudy
from jdebench.study.execution.supervisor import WorkerPool
from jdebench.study.labels import variant_label
from jdebench.study.planning.plan import Plan, replanned

from . import sweeper
from .candidates import (
    fresh_seeds,
    grid_candidates,
    points_by_method,
    tuned_methods,
)
from .fresh import estimate_fields, measure_afresh
from .objective import natural_direction
from .trials import Trial, Trials


class Tuned(NamedTuple):
    """What the record keeps of one method's tuning."""

    method: str
    metric: str
    direction: str
    #: The sweeper's name; empty for a plain grid.
    sweeper: str
    #: As text, such as "0, 1".
    seeds: str
    fresh_seeds: str
    #: Each has `settings`, `estimate`, `mcse`, `replicates` and the `cause` of a failure.
    trials: list[dict[str, Any]]
    #: The place of the chosen trial.
    best: int
    #: On the fresh seeds. Each has a `variant`, a `role` (tuned, default or other), `estimate`, `mcse` and
    #: `replicates`, and the paired `difference` of the tuned setting from it, between `low` and `high`.
    fresh: list[dict[str, Any]]


def _direction(plan: Plan) -> str:
    assert plan.tune
    natural = natural_direction(plan, plan.tune.metric)
    written = sweeper.checked_settings(plan).get("direction") if plan.request.sweeper else None
    if written and plan.tune.direction not in (None, written):
        raise JdebenchError("tune.direction and hydra.sweeper.direction disagree. Keep one.")
    return written or plan.tune.direction or natural


def describe_tuning(plan: Plan) -> str:
    """Checks all that can be checked before any work, and says what would be done."""
    assert plan.tune
    if not plan.cells:
        raise JdebenchError(f"{plan.name} has no scenarios, so there is nothing to tune on.")
    methods, direction, seeds = tuned_methods(plan), _direction(plan), fresh_seeds(plan)
    own = points_by_method(plan)
    for method in methods:
        settings = grid_candidates(plan, method, own[method])
        if plan.request.sweeper and len(settings) > 1:
            raise JdebenchError(
                f"The sweeper cannot search {', '.join(settings[0].settings)} of {method}, as it is swept. "
                f"Write it as params.{method}.KEY=choice(A,B), or under hydra.sweeper.params."
            )
    for axis in plan.request.sweeper.examples if plan.request.sweeper else ():
        with explaining_examples(plan.request):
            replanned(plan, points_by_method(plan, [axis])[methods[0]])
    how = "a grid"
    if plan.request.sweeper:
        space = ", ".join(f"{key}={text}" for key, text in plan.request.sweeper.space.items())
        how = f"{sweeper.sweeper_name(plan.request.sweeper.settings)} ({space or 'its own search space'})"
    return (
        f"Tuning {', '.join(methods)} with {how}, to {direction} "
        f"{plan.tune.metric or 'the headline metric'} on seed {_listed(seeds)}. "
        f"The best setting is then measured on seed {_listed(*seeds.values())}."
    )


def _listed(*groups: Any) -> str:
    return ", ".join(map(str, sorted({seed for group in groups for seed in group})))


def _search(trials: Trials, method: str, direction: str) -> list[Trial]:
    plan = trials.plan
    if not plan.request.sweeper:
        return trials.run(grid_candidates(plan, method, points_by_method(plan)[method]), quiet=trials.quiet)
    try:
        sweeper.search(plan, direction, trials.folder, partial(trials.for_sweeper, method))
    except Exception as error:
        failed = [trial.cause for trial in trials.done if trial.cause]
        if failed and (str(error) in failed or len(failed) == len(trials.done)):
            raise JdebenchError(
                f"A trial failed, and the sweeper stopped: {failed[-1]}\nFinished trials are stored. "
                "With Optuna, hydra.sweeper.max_failure_rate=1 goes on past a failed trial."
            ) from None
        if isinstance(error, JdebenchError | OSError):
            raise
        raise JdebenchError(f"The sweeper stopped: {describe_failure(error)}") from error
    if (best := sweeper.stored_best(plan, trials.folder)) and not trials.has_tried(best):
        trials.for_sweeper(method, [best])
    return trials.done


def _best(done: list[Trial], direction: str) -> int:
    """Of equal ones, the first."""
    values = {place: trial.objective.value for place, trial in enumerate(done) if trial.objective}
    if not values:
        raise JdebenchError(
            f"No setting can be chosen. {done[0].cause if done else 'The sweeper tried none.'}"
        )
    return (max if direction == "maximize" else min)(values, key=values.__getitem__)


def tune_study(plan: Plan, folder: Path, command: str, *, quiet: bool) -> ComputedStudy:
    """Its record holds only the fresh seeds' results, so that no figure or table rests on the choice."""
    assert plan.tune
    direction, seeds = _direction(plan), fresh_seeds(plan)
    if direction != natural_direction(plan, plan.tune.metric):
        plan.notes.append(f"The search was told to {direction} its metric, so it chose the worst setting.")
    with closing(WorkerPool()) as pool:
        trials = Trials(plan, folder, pool, quiet, plan.tune.metric)
        searches = [_search(trials, method, direction) for method in tuned_methods(plan)]
        best = [_best(done, direction) for done in searches]
        chosen = [done[place].candidate for done, place in zip(searches, best, strict=True)]
        if not quiet:
            names = ", ".join(variant_label(*one[:2]) for one in chosen)
            print(f"Measuring {names} on fresh seeds.", file=sys.stderr, flush=True)
        record, tables = measure_afresh(trials, chosen, command)
    tuning = [
        Tuned(
            one.method,
            str(trials.metric),
            direction,
            sweeper.sweeper_name(plan.request.sweeper.settings) if plan.request.sweeper else "",
            _listed(seeds),
            _listed(*seeds.values()),
            [
                {
                    "settings": trial.candidate.settings,
                    **estimate_fields(trial.objective),
                    "cause": trial.cause,
                }
                for trial in done
            ],
            place,
            table,
        )._asdict()
        for one, done, place, table in zip(chosen, searches, best, tables, strict=True)
    ]
    return ComputedStudy(replace(record, tuning=tuning), *trials.counts)
