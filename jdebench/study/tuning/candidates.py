"""What is tuned: a study as points of one method each, and the settings among which to choose."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.study.config.overrides import Axis
from jdebench.study.config.sweep import Config, points
from jdebench.study.planning.plan import Plan, replanned
from jdebench.study.planning.variants import ALIAS, choices
from jdebench.study.record import differing_keys

#: A fresh seed is by default the tuning seed plus a multiple of this.
_SEED_STEP = 1000


class Candidate(NamedTuple):
    method: str
    #: The values of the parameters that are tuned.
    settings: dict[str, Any]
    #: Each runs this method alone.
    points: list[Config]


def points_by_method(plan: Plan, overrides: list[Axis] | None = None) -> dict[str, list[Config]]:
    request, found = plan.request, defaultdict(list)
    for point in points(replace(request, overrides=request.overrides + (overrides or []))):
        for name, source, settings in choices(point):
            alone = {"methods": [name], "add_methods": [], "params": {name: settings | {ALIAS: source}}}
            found[name].append(point | alone)
    return found


def grid_candidates(plan: Plan, method: str, own: list[Config]) -> list[Candidate]:
    """Each setting that the study gives this method."""
    alone, places = replanned(plan, own)
    groups: dict[int, list[Config]] = defaultdict(list)
    for point, (place,) in zip(own, places, strict=True):
        groups[place].append(point)
    cells: dict[int, set[Any]] = defaultdict(set)
    for cell in alone.cells:
        cells[cell.method].add(cell._replace(key="", method=0))
    if any(cells[place] != cells[0] for place in groups):
        raise JdebenchError(
            f"The settings of {method} do not all run on the same scenarios, so none can be called the best. "
            "Sweep its parameters for the whole study, not in one grid."
        )
    keys = differing_keys([one.settings for one in alone.methods])
    return [
        Candidate(method, {key: alone.methods[place].settings[key] for key in keys}, group)
        for place, group in groups.items()
    ]


def at_defaults(plan: Plan, best: Candidate) -> Candidate | None:
    """The same method without its tuned values. None if one of those parameters has no default."""
    name = best.method
    own = [
        point | {"params": {name: {k: v for k, v in point["params"][name].items() if k not in best.settings}}}
        for point in best.points
    ]
    try:
        (method, *_) = replanned(plan, own[:1])[0].methods
    except JdebenchError:
        return None
    return Candidate(name, {key: method.settings[key] for key in best.settings}, own)


def tuned_methods(plan: Plan) -> list[str]:
    assert plan.tune
    names = [method.name for method in plan.methods]
    if plan.tune.method and plan.tune.method not in names:
        raise unknown_name("tune.method", plan.tune.method, set(names))
    if sweeper := plan.request.sweeper:
        varied = list(dict.fromkeys(key.split(".")[1] for key in sweeper.space))
        if sweeper.settings.get("custom_search_space") or sweeper.settings.get("search_space"):
            varied = varied or ([plan.tune.method] if plan.tune.method else names)
        if len(varied) > 1:
            raise JdebenchError(
                f"A sweeper has one objective, so it tunes one method, not {' and '.join(varied)}. Search "
                "the parameters of one (tune.method names it for a custom space), or use a plain grid."
            )
    else:
        varied = [name for name in dict.fromkeys(names) if names.count(name) > 1]
    chosen = [name for name in varied if name in names and plan.tune.method in (None, name)]
    if not chosen:
        example = "interval(0,3)" if sweeper else "1,1.5,2"
        raise JdebenchError(
            f"There is nothing to tune: no parameter of {plan.tune.method or 'a method in `methods`'} is "
            f"swept. Sweep one, as in 'params.corscor_gap.alpha={example}'."
        )
    return chosen


def fresh_seeds(plan: Plan) -> dict[int, list[int]]:
    """For each of the study's seeds, those that take its place in the report."""
    assert plan.tune
    seeds, asked = sorted({scenario.seed for scenario in plan.scenarios}), plan.tune.fresh_seed
    if asked is None:
        step = _SEED_STEP * (1 + (seeds[-1] - seeds[0]) // _SEED_STEP)
        return {seed: [seed + step] for seed in seeds}
    asked = asked if isinstance(asked, list) else [asked]
    if shared := set(asked) & set(seeds):
        raise JdebenchError(f"tune.fresh_seed has {min(shared)}, which is a tuning seed too. Choose another.")
    return dict.fromkeys(seeds, asked)


def on_fresh_seeds(plan: Plan, every: list[Config]) -> list[Config]:
    assert plan.tune
    seeds, replicates = fresh_seeds(plan), plan.tune.fresh_replicates
    return [
        point | {"seed": seed, "replicates": replicates or point["replicates"]}
        for point in every
        for seed in seeds[int(point["seed"])]
    ]
