"""Settings that would change nothing. A sweep over one would read as "no effect"."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from jdebench.core.errors import JdebenchError, unknown_name

from .request import Request, defaults
from .sweep import Config

if TYPE_CHECKING:
    from jdebench.study.planning.plan import Plan


def refuse_unused(request: Request, plan: "Plan", points: list[Config]) -> None:
    """An experiment's own keys may fall idle when overrides narrow it, so mostly overrides are judged."""
    overrides = dict(request.overrides)
    narrowed = "strata" not in overrides and any(key.startswith("permutations") for key in overrides)
    stratified = [point for point in points if point["strata"]]
    if stratified and not narrowed and not any(point["permutations"] for point in stratified):
        raise JdebenchError("strata=true says how to permute, but permutations is 0. Add permutations=auto.")
    selecting = (cell.permutations and plan.methods[cell.method].level == "pair" for cell in plan.cells)
    if set(overrides.get("fdr", ())) - {defaults()["fdr"]} and not any(selecting) and not plan.analyses:
        raise JdebenchError(
            "fdr is the level at which permutations select pairs, but no pair method permutes. "
            "Add permutations=auto. A gene method selects at its own params.NAME.pfer."
        )
    levels = {method.level for method in plan.methods}
    for level in ("pair", "gene"):
        if any(overrides.get(f"permutations.{level}", ())) and level not in levels and not plan.analyses:
            raise JdebenchError(
                f"permutations.{level} is for {level} methods, and this study has none. "
                "permutations=COUNT applies to every method."
            )
    listed = request.experiment.get("analyses")
    for key, values in request.overrides:
        first, _, name = key.partition(".")
        if first == "analyses" and name and "." not in name and values == [None]:
            known = listed if isinstance(listed, Mapping) else {}
            if name not in known:
                raise unknown_name("analysis", name, known)
    built_in = all(str(one.function.__module__).startswith("jdebench.") for one in plan.analyses)
    if plan.analyses and built_in and "data" not in request.experiment:
        for key in {"data", "samples"} & overrides.keys():
            if f"${{{key}}}" not in repr([request.experiment, request.overrides]):
                raise JdebenchError(f"The experiment {request.name} does not read {key}=. Leave it out.")


def idle_run_settings(plan: "Plan") -> list[str]:
    """Notes on the keys that say how to run. One command may serve a laptop and a cluster, so they pass."""
    notes = []
    if plan.run.jobs and not plan.launcher:
        notes.append("jobs applies only to a launcher (hydra/launcher=NAME). Here, workers sets the cores.")
    if plan.launcher and plan.run.workers is not None and not plan.analyses:
        notes.append("workers does not apply under a launcher. Set jobs or hydra.launcher.cpus_per_task.")
    if not plan.cells and (plan.launcher or plan.run.timeout):
        notes.append(f"{plan.name} has no scenarios, so it runs here, without a launcher or a timeout.")
    return notes
