"""Driving a Hydra sweeper plugin through its own interface."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from jdebench.core.errors import JdebenchError
from jdebench.study.config.sweep import Config, assigned, plugin_settings
from jdebench.study.planning.plan import Plan
from jdebench.study.record import plain

#: How sweepers are told to maximise and to minimise, by the last part of the key.
_DIRECTIONS: dict[str, dict[str, Any]] = {
    "direction": {"maximize": "maximize", "minimize": "minimize"},
    "maximize": {"maximize": True, "minimize": False},
    "minimize": {"maximize": False, "minimize": True},
}


def _direction_keys(node: Config, prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for key, value in node.items():
        if key in _DIRECTIONS:
            yield prefix + key, _DIRECTIONS[key]
        elif isinstance(value, dict):
            yield from _direction_keys(value, f"{prefix}{key}.")


def checked_settings(plan: Plan) -> Config:
    assert plan.request.sweeper
    settings = plugin_settings(plan.request, "sweeper", plan.request.sweeper.settings)
    if settings.get("direction") not in (None, "maximize", "minimize"):
        raise JdebenchError(
            f"hydra.sweeper.direction is {settings['direction']!r:.60}, but should be maximize or minimize. "
            "There is one objective; to weigh several, write a metric of your own."
        )
    for key in ("n_trials", "n_jobs"):
        if key in settings and not (isinstance(settings[key], int) and settings[key] >= 1):
            raise JdebenchError(f"hydra.sweeper.{key} is {settings[key]!r:.60}, but should be 1 or more.")
    return settings


def sweeper_name(settings: Config) -> str:
    return settings["_target_"].rpartition(".")[2].removesuffix("Sweeper")


def search(
    plan: Plan, direction: str, folder: Path, run_trials: Callable[[list[list[str]]], list[float | Exception]]
) -> None:
    from jdebench.study.config.hydra_internals import run_sweeper

    assert plan.request.sweeper
    settings = checked_settings(plan)
    for key, values in list(_direction_keys(settings)):
        settings = assigned(settings, key, values[direction])
    # With a seed, a repeated command makes the same trials and finds them in the store. A search that
    # continues in the sweeper's own storage must not make them again.
    sampler = settings.get("sampler")
    if isinstance(sampler, dict) and sampler.get("seed", 0) is None and not settings.get("storage"):
        settings = assigned(settings, "sampler.seed", plan.scenarios[0].seed % 2**32)
    space = [f"{key}={values}" for key, values in plan.request.sweeper.space.items()]
    run_sweeper(settings, space, run_trials, folder, json.loads(json.dumps(plan.config, default=plain)))


def stored_best(plan: Plan, folder: Path) -> list[str] | None:
    """As overrides, the best of a search that has its own storage. It may be a trial of an earlier run."""
    if checked_settings(plan).get("storage") and (file := folder / "optimization_results.yaml").is_file():
        best = yaml.safe_load(file.read_text(encoding="utf-8"))["best_params"]
        return [f"{key}={value}" for key, value in best.items()]
    return None
