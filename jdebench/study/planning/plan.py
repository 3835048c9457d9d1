"""From a request to the list of cells to compute, with every name and value checked before any work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from jdebench.contracts import catalog
from jdebench.contracts.component import Component, checked
from jdebench.contracts.description import describe
from jdebench.contracts.metric import Metric
from jdebench.contracts.user_code.plugins import forget_plugins
from jdebench.core.errors import JdebenchError, unknown_name
from jdebench.evaluation.metrics import is_built_in
from jdebench.simulation.conditions import CONDITION_NAMES
from jdebench.simulation.simulate import resolve_scenario
from jdebench.simulation.switches import idle_error, idle_settings
from jdebench.study.config.request import Request, explaining_examples
from jdebench.study.config.settings import (
    PointSettings,
    RunSettings,
    TuneSettings,
    checked_name,
    checked_tags,
    report_keys,
    tune_settings,
    typed,
)
from jdebench.study.config.sweep import Config, plugin_settings, points, whole_config
from jdebench.study.config.unused import idle_run_settings, refuse_unused
from jdebench.study.execution.digests import digest, value_digest
from jdebench.study.execution.fingerprint import Fingerprint, fingerprint
from jdebench.study.execution.replicate import Cell, PlannedMethod, PlannedScenario

from .analyses import Analysis, checked_analyses
from .variants import ALIAS, Choice, choices, listed_methods, short_name

#: Methods times replicates, over all scenarios.
MAX_EVALUATIONS = 5_000_000


class Code(NamedTuple):
    component: Component
    fingerprint: Fingerprint


@dataclass
class Plan:
    name: str
    config: Config
    run: RunSettings
    report: dict[str, Any] | None
    launcher: dict[str, Any] | None
    analyses: list[Analysis]
    request: Request
    tune: TuneSettings | None
    scenarios: list[PlannedScenario] = field(default_factory=list)
    methods: list[PlannedMethod] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    fingerprints: list[Fingerprint] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    descriptions: dict[str, dict[str, Any]] = field(default_factory=dict)


def _checked_metrics(listed: Any) -> list[tuple[Any, Metric]]:
    """The user's metrics, each with the name or object that loads it."""
    found: dict[str, tuple[Any, Metric]] = {}
    for source in listed if isinstance(listed, list | tuple) else [listed] if listed else []:
        metric = catalog.load_metric(source)
        if is_built_in(metric.name) or metric.name in found:
            raise JdebenchError(f"There is already a metric named {metric.name}. Rename your function.")
        metric.settings  # noqa: B018 (refuses an argument that has no value)
        found[metric.name] = source, metric
    return list(found.values())


class _Planner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._code: dict[Any, Code] = {}
        self._owners: dict[tuple[str, str], tuple[Callable[..., Any], Any]] = {}
        self._places: dict[str, int] = {}
        self._asked: dict[str, int] = {}
        self._cells: dict[str, Cell] = {}
        #: By key and value, the settings whose switch was off at some point, and those that took effect.
        self._idle: dict[tuple[str, str], str] = {}
        self._effective: set[tuple[str, str]] = set()
        self._metrics = _checked_metrics(plan.config["metrics"])
        self._metric_code = [fingerprint(one, source) for source, one in self._metrics]
        plan.fingerprints += self._metric_code
        plan.descriptions["metric"] = {
            one.name: {"label": one.label or one.name, "larger_is_better": one.larger_is_better}
            for _, one in self._metrics
        }

    def code(self, kind: Literal["method", "simulator"], source: Any) -> Code:
        """Load a method or a simulator, and fingerprint it, once."""
        if kind == "simulator" and isinstance(source, list | tuple):
            raise JdebenchError(
                "A scenario has one simulator. Sweep over several with simulator=A,B (no brackets), "
                "or under sweep: {simulator: [A, B]}."
            )
        key = (kind, source if isinstance(source, str) else id(source))
        if key not in self._code:
            component = catalog.load_method(source) if kind == "method" else catalog.load_simulator(source)
            found = fingerprint(component, source)
            self._code[key] = Code(component, found)
            self.plan.fingerprints.append(found)
        return self._code[key]

    def _claim(
        self, kind: Literal["method", "simulator"], name: str, component: Component, source: Any
    ) -> None:
        function, first = self._owners.setdefault((kind, name), (component.function, source))
        if function is not component.function:
            both = " and ".join(s if isinstance(s, str) else "a Python object" for s in (first, source))
            alias = f", or list another name and set params.THAT_NAME.{ALIAS}" if kind == "method" else ""
            raise JdebenchError(f"Two {kind}s are named {name}: {both}. Rename one function{alias}.")
        if name not in (described := self.plan.descriptions.setdefault(kind, {})):
            found = describe(kind, component)
            # An alias goes by its own name.
            described[name] = found._asdict() | ({} if name == component.name else {"label": name})

    def _place(self, identity: str, planned: Any, among: list[Any]) -> int:
        if identity not in self._places:
            self._places[identity] = len(among)
            among.append(planned)
        return self._places[identity]

    def scenario(self, source: Any, parameters: dict[str, Any], seed: int, grid: str) -> int:
        component, code = self.code("simulator", source)
        self._claim("simulator", component.name, component, source)
        scenario = resolve_scenario(component, **parameters)  # type: ignore[arg-type]
        if idle := idle_settings(scenario.simulator, scenario.conditions):
            # A sweep may turn a switch on and off. Where it is off, its settings are no part of the scenario.
            self._idle |= {(key, str(scenario.settings[key])): switch for key, switch in idle.items()}
            defaults = {key: component.parameters[key].default for key in idle if key in component.chosen}
            parameters = {key: value for key, value in parameters.items() if key not in idle} | defaults
            scenario = resolve_scenario(component, **parameters)  # type: ignore[arg-type]
        self._effective |= {(key, str(value)) for key, value in scenario.settings.items()}
        identity = digest(scenario.name, scenario.seed_coordinates, seed)[:12]
        version = digest(code.digest, value_digest(scenario.simulator.resolved))
        planned = PlannedScenario(
            identity,
            scenario.name,
            source,
            {**scenario.simulator.chosen, **parameters},
            scenario.settings,
            scenario.seed_coordinates,
            seed,
            grid,
            version,
            code.paths,
        )
        return self._place(identity, planned, self.plan.scenarios)

    def method(self, choice: Choice) -> int:
        source = choice.source if isinstance(choice.source, str) else id(choice.source)
        asked = digest(choice.name, source, value_digest(choice.settings))
        if asked not in self._asked:
            component, code = self.code("method", choice.source)
            self._claim("method", choice.name, component, choice.source)
            method = catalog.load_method(component, **choice.settings)  # type: ignore[arg-type]
            identity = digest(
                code.digest, value_digest(method.settings), *(one.digest for one in self._metric_code)
            )
            planned = PlannedMethod(
                identity,
                choice.name,
                choice.source,
                dict(method.chosen),
                method.settings,
                method.level,
                code.digest,
                code.paths.union(*(one.paths for one in self._metric_code)),
                tuple(source for source, _ in self._metrics),
            )
            self._asked[asked] = self._place(choice.name + identity, planned, self.plan.methods)
        return self._asked[asked]

    def cell(self, scenario: int, method: int, settings: PointSettings) -> None:
        planned = self.plan.scenarios[scenario]
        permutations = settings.permutations_at(self.plan.methods[method].level)
        strata = settings.strata and permutations != 0
        selects = permutations != 0 and self.plan.methods[method].level == "pair"
        test = permutations, strata, settings.fdr if selects else None, settings.unit
        key = digest(planned.id, planned.code) + digest(self.plan.methods[method].id, *test)
        # Two names for one method share stored work, but each has its rows.
        known = self._cells.get(f"{key}{method}")
        replicates = max(settings.replicates, known.replicates if known else 0)
        self._cells[f"{key}{method}"] = Cell(
            key, scenario, method, replicates, permutations, strata, settings.fdr, settings.unit
        )

    def finish(self) -> None:
        for (key, value), switch in self._idle.items():
            if (key, value) not in self._effective:
                raise idle_error(f"simulator.{key}", value, switch)
        genes = any(method.level == "gene" for method in self.plan.methods)
        cells = [cell._replace(genes=genes) for cell in self._cells.values()]
        self.plan.cells = sorted(cells, key=lambda cell: (cell.scenario, cell.method))


def _add_points(planner: _Planner, every: list[Config]) -> list[list[int]]:
    """Returns, for each point, the places of its methods in the plan."""

    def accepted(point: Config) -> set[str]:
        return {*planner.code("simulator", point["simulator"]["name"]).component.parameters, *CONDITION_NAMES}

    # In a sweep over simulators, a key applies to those that have it.
    known = set().union(*map(accepted, every))
    left_out: dict[str, dict[str, None]] = {}
    places = []
    for point in every:
        settings = typed(PointSettings, point)
        parameters = {str(key): value for key, value in point["simulator"].items()}
        source = parameters.pop("name")
        simulator: Any = planner.code("simulator", source).component
        has_one_mode = (simulator.level == "gene" or simulator.is_built_in) and "mode" not in accepted(point)
        if has_one_mode and parameters.get("mode") == "all":
            del parameters["mode"]
        for key in (known & parameters.keys()) - accepted(point):
            left_out.setdefault(key, {})[simulator.name] = None
            del parameters[key]
        scenario = planner.scenario(source, parameters, settings.seed, point["grid"])
        if not (chosen := choices(point)):
            raise JdebenchError("methods is empty. Name some, as in 'methods=[NAME,path/file.py:name]'.")
        places.append([planner.method(choice) for choice in chosen])
        for method in places[-1]:
            planner.cell(scenario, method, settings)
    for key, names in sorted(left_out.items()):
        planner.plan.notes.append(f"simulator.{key} does not apply to {', '.join(names)}.")
    return places


def _check_params(request: Request, config: Config, every: list[Config]) -> None:
    """Refuse settings for a method that nothing uses, unless the overrides merely dropped that method."""

    def names(configs: list[Any]) -> set[str]:
        wanted = [
            method for one in configs for method in listed_methods({"methods": [], "add_methods": []} | one)
        ]
        return {short_name(method) for method in wanted} | {one for one in wanted if isinstance(one, str)}

    used = names([config, *every] if config["analyses"] or not every else every)
    parts = [request.experiment, *(request.experiment.get("grids") or [])]
    swept = [{"methods": value} for part in parts for value in (part.get("sweep") or {}).get("methods", [])]
    dormant = names(parts + swept) | set(catalog.names("method"))
    overridden = {key.split(".")[1] for key, _ in request.overrides if key.startswith("params.")}
    for key, values in request.overrides:
        overridden.update(*(value for value in values if key == "params" and isinstance(value, Mapping)))
    for name, settings in {
        k: v for one in (config, *every) for k, v in (one["params"] or {}).items()
    }.items():
        if name not in used and (name in overridden or not (name in dormant or ALIAS in settings)):
            raise unknown_name(
                "method in params:", name, used, "Only a method in `methods` takes parameters."
            )


def _check_all_used(request: Request, plan: Plan, has_scenarios: bool) -> None:
    if not has_scenarios and not plan.analyses:
        raise JdebenchError("There is nothing to run. Choose a simulator, as in simulator=gap.")
    for key, values in request.overrides:
        if not plan.config["scenarios"] and len(values) > 1:
            raise JdebenchError(f"{key} cannot be swept in {request.name}; run the command for each value.")
        sets_simulator = key.startswith("simulator.") and plan.config["scenarios"]
        if not has_scenarios and (len(values) > 1 or sets_simulator):
            raise JdebenchError(
                f"{key}: {request.name} has no scenarios, so it has no simulator and no sweep."
            )
    read = repr([request.experiment, request.overrides])
    for key in ("data", "samples"):
        if plan.config[key] is not None and not plan.analyses and f"${{{key}}}" not in read:
            raise JdebenchError(
                f"This study does not read {key}=. To scan your own data, use `jdebench scan`; to "
                f"compare methods on data with a known truth, simulator=recorded simulator.{key}=PATH."
            )


def make_plan(request: Request) -> Plan:
    forget_plugins()
    every, config = points(request), whole_config(request)
    if not checked("scenarios", config["scenarios"], bool):
        every = []
    run, report = typed(RunSettings, config), report_keys(config)
    if run.workers == 0 and run.timeout is not None:
        raise JdebenchError("A timeout needs a worker process to stop. Remove workers=0, or the timeout.")
    name = request.name if config["name"] is None else checked_name(config["name"])
    config |= {"experiment": request.name, "tags": checked_tags(config["tags"])}
    launcher = request.launcher and plugin_settings(request, "launcher", request.launcher)
    tune = tune_settings(config, has_sweeper=request.sweeper is not None)
    plan = Plan(name, config, run, report, launcher, checked_analyses(config), request, tune)
    plan.notes += request.notes
    _check_all_used(request, plan, bool(every))
    if plan.analyses:
        # Analyses read these from the record.
        config |= typed(PointSettings, config)._asdict()
        config |= {"workers": run.workers, "threads": run.threads}
    planner = _Planner(plan)
    with explaining_examples(request):
        _add_points(planner, every)
    planner.finish()
    if plan.analyses and not every:
        for choice in choices(config):
            planner.method(choice)
        plan.methods.clear()
    _check_params(request, config, every)
    refuse_unused(request, plan, every)
    plan.notes += idle_run_settings(plan)
    _check_size(plan)
    return plan


def _check_size(plan: Plan) -> None:
    if (total := sum(cell.replicates for cell in plan.cells)) > MAX_EVALUATIONS:
        raise JdebenchError(
            f"This study has {total:,} evaluations (scenarios x methods x replicates), and the limit is "
            f"{MAX_EVALUATIONS:,}. Split it into several runs."
        )


def replanned(plan: Plan, every: list[Config]) -> tuple[Plan, list[list[int]]]:
    """A plan that runs other points in the same way, and for each point the places of its methods."""
    new = replace(plan, scenarios=[], methods=[], cells=[], fingerprints=[], notes=[], descriptions={})
    places = _add_points(planner := _Planner(new), every)
    planner.finish()
    _check_size(new)
    return new, places
